#include "record/decoder.h"

#include <stdio.h>
#include <sys/utsname.h>

enum {
	BATCH_SIZE = 8 << 20,
	MAX_QUEUE_SIZE = 64 << 20, /* past this the caller waits, and the kernel counts losses */
};

static void describe_machine(struct perf_header *header)
{
	struct utsname names;

	if (uname(&names) < 0)
		return;
	snprintf(header->host, sizeof header->host, "%s", names.nodename);
	snprintf(header->release, sizeof header->release, "%s", names.release);
	snprintf(header->arch, sizeof header->arch, "%s", names.machine);
}

void decoder_open(struct decoder *d, struct writer *out, const struct sampler *sampler,
		  bool wants_lines)
{
	*d = (struct decoder){ .out = out, .session = session_open(out) };
	profile_init(&d->profile);
	describe_machine(&d->session->header);
	d->session->search.wants_lines = wants_lines;
	d->session->writer.waits.is_polled = true;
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
	return perf_profile_start(d->out, profile, err);
}

static int decode(struct session *session, struct buffer *records, struct error *err)
{
	for (size_t at = 0; at < records->len;) {
		const struct perf_record record = { records->bytes + at, 0 };

		if (session_take(session, record, false, err) < 0)
			return -1;
		at += record_size(record);
	}
	records->len = 0;
	return 0;
}

static void *decode_batch(void *argument)
{
	struct decoder *d = argument;

	d->status = decode(d->session, &d->batch, &d->err);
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
	d->is_busy = pthread_create(&d->thread, NULL, decode_batch, d) == 0;
	return d->is_busy ? 0 : decode(d->session, &d->batch, err);
}

/* "7% of the stacks were cut short" is no news after "6% of the stacks were cut short". */
static bool is_news(struct names *earlier, struct span note)
{
	const uint32_t limit = names_limit(earlier);
	struct buffer words = { 0 };

	for (size_t i = 0; i < note.len; i++)
		if (!is_digit(note.ptr[i]))
			buffer_add_byte(&words, note.ptr[i]);

	const bool is_new = names_add(earlier, buffer_span(&words)) == limit;

	buffer_release(&words);
	return is_new;
}

static void keep_new_notes(struct decoder *d, struct names *notes)
{
	size_t kept = 0;

	for (size_t i = 0; i < d->profile.notes.count; i++) {
		const char *note = d->profile.notes.items[i];

		if (is_news(&d->notes, span_of(note))) {
			d->profile.notes.items[kept++] = note;
			names_add(notes, span_of(note));
		}
	}
	d->profile.notes.count = kept;
}

int decoder_end(struct decoder *d, struct names *notes, struct error *err)
{
	if (await_batch(d, err) < 0 || decode(d->session, &d->queue, err) < 0 ||
	    session_finish(d->session, &d->profile, err) < 0)
		return -1;
	keep_new_notes(d, notes);
	return writer_end_profile(d->out, err);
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
	names_release(&d->notes);
}
