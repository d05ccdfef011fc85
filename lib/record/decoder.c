#include "record/decoder.h"

#include "readers/perfdata/mapping.h"
#include "record/frame_pointer.h"

#include <stdio.h>
#include <sys/utsname.h>

enum {
	BATCH_SIZE = 4 << 20,
	MAX_BACKLOG_SIZE = 128 << 20,
	MAX_QUEUE_SIZE = 64 << 20, /* past this the caller waits, and the kernel counts losses */
};

static void describe_machine(struct perf_header *header)
{
	struct utsname names;

	if (uname(&names) < 0)
		return;
	snprintf(header->origin.host, sizeof header->origin.host, "%s", names.nodename);
	snprintf(header->origin.release, sizeof header->origin.release, "%s", names.release);
	snprintf(header->arch, sizeof header->arch, "%s", names.machine);
}

void decoder_open(struct decoder *d, struct writer *out, const struct sampler *sampler,
		  bool wants_lines)
{
	*d = (struct decoder){ .out = out,
			       .session = session_open(out),
			       .is_sampled = sampler_is_open(sampler) };
	profile_init(&d->profile);
	describe_machine(&d->session->header);
	d->session->search.wants_lines = wants_lines;
	d->session->search.lines_are_optional = true;
	d->session->writer.waits.is_polled = true;
	d->session->writer.find_frame_pointer = frame_pointer_find;
	sampler_describe(sampler, &d->session->header.events);
}

int decoder_begin(struct decoder *d, const char *bench, const char *run, struct error *err)
{
	struct profile *profile = &d->profile;

	profile_release(profile);
	profile_init(profile);
	profile->bench = bench;
	profile->run = run;
	profile->named = true;
	profile->tool = "record-runs";
	if (perf_profile_start(d->out, profile, err) < 0)
		return -1;
	if (d->is_sampled) {
		perf_profile_declare(
			d->out, span_of(d->session->header.events.list.items[RECORDED_CPU].name));
		waits_watch(&d->session->writer.waits);
	}
	return 0;
}

/* Empties the buffer. `lasts` says that nothing is added to it before session_finish. */
static int decode(struct session *session, struct buffer *records, bool lasts, struct error *err)
{
	for (size_t at = 0; at < records->len;) {
		const struct perf_record record = { records->bytes + at, 0 };

		if (session_take(session, record, lasts, err) < 0)
			return -1;
		at += record_size(record);
	}
	records->len = 0;
	return 0;
}

static bool maps_generated_code(const struct buffer *records)
{
	for (size_t at = 0; at < records->len;) {
		const struct perf_record record = { records->bytes + at, 0 };
		struct mapping m;

		if (record_type(record) == PERF_RECORD_MMAP2 && mapping_decode(&m, record) &&
		    (span_is(m.name, "//anon") || span_starts(m.name, "[anon:") ||
		     span_starts(m.name, "/memfd:")))
			return true;
		at += record_size(record);
	}
	return false;
}

/* Decodes the oldest batches of the backlog, until it has no more than so many bytes. */
static int reduce_backlog(struct decoder *d, size_t limit, struct error *err)
{
	while (d->backlog.bytes > limit) {
		backlog_take(&d->backlog, &d->batch);
		if (decode(d->session, &d->batch, false, err) < 0)
			return -1;
	}
	return 0;
}

static int take_batch(struct decoder *d, struct error *err)
{
	if (d->backlog.bytes == 0 && !maps_generated_code(&d->batch))
		return decode(d->session, &d->batch, false, err);
	backlog_add(&d->backlog, buffer_span(&d->batch));
	d->batch.len = 0;
	return reduce_backlog(d, MAX_BACKLOG_SIZE, err);
}

static void *run_thread(void *argument)
{
	struct decoder *d = argument;

	d->status = take_batch(d, &d->err);
	return NULL;
}

static int await_batch(struct decoder *d, struct error *err)
{
	if (d->is_busy)
		pthread_join(d->thread, NULL);
	d->is_busy = false;
	if (d->status < 0)
		*err = d->err;
	return d->status;
}

int decoder_advance(struct decoder *d, struct error *err)
{
	if (d->queue.len < BATCH_SIZE)
		return 0;
	if (d->is_busy && pthread_tryjoin_np(d->thread, NULL) == 0)
		d->is_busy = false;
	if (d->is_busy && d->queue.len < MAX_QUEUE_SIZE)
		return 0;
	if (await_batch(d, err) < 0)
		return -1;

	const struct buffer emptied = d->batch;

	d->batch = d->queue;
	d->queue = emptied;
	d->is_busy = pthread_create(&d->thread, NULL, run_thread, d) == 0;
	return d->is_busy ? 0 : take_batch(d, err);
}

int decoder_finish(struct decoder *d, struct error *err)
{
	if (await_batch(d, err) < 0 || reduce_backlog(d, 0, err) < 0 ||
	    decode(d->session, &d->queue, true, err) < 0)
		return -1;
	return session_finish(d->session, &d->profile, err);
}

void decoder_close(struct decoder *d)
{
	if (!d->session)
		return;
	if (d->is_busy)
		pthread_join(d->thread, NULL);
	session_close(d->session);
	profile_release(&d->profile);
	buffer_release(&d->queue);
	buffer_release(&d->batch);
	backlog_release(&d->backlog);
}
