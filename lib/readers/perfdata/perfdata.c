#include "readers/perfdata/perfdata.h"

#include "readers/perfdata/notes.h"
#include "readers/perfdata/order.h"
#include "readers/perfdata/records.h"

#include <sys/stat.h>

/* Since 6.1, perf ends a recording with each event's total of what the buffers had no room for. */
struct losses {
	uint64_t in_buffers, in_totals, in_hardware;
};

struct session {
	struct perf_header header;
	struct records records;
	struct order order;
	struct machine machine;
	struct search search;
	struct sample_writer writer;
	struct losses losses;
	bool reads_ahead;
};

static void add_saturating(uint64_t *sum, uint64_t more)
{
	if (__builtin_add_overflow(*sum, more, sum))
		*sum = UINT64_MAX;
}

static void count_loss(struct session *s, struct perf_record record)
{
	struct cursor c = record_body(record);
	const uint64_t first = take_u64(&c);

	if (record_type(record) == PERF_RECORD_LOST)
		add_saturating(&s->losses.in_buffers, take_u64(&c));
	else if (event_list_time_of(&s->header.events, record))
		add_saturating(&s->losses.in_hardware, first);
	else if (!(record_misc(record) & MISC_LOST_SAMPLES_BPF))
		add_saturating(&s->losses.in_totals, first);
}

static uint64_t total_loss(const struct losses *losses)
{
	uint64_t total = losses->in_totals ? losses->in_totals : losses->in_buffers;

	add_saturating(&total, losses->in_hardware);
	return total;
}

static int deliver(struct session *s, struct perf_record record, struct error *err)
{
	const uint32_t type = record_type(record);
	int status = 0;

	if (type == PERF_RECORD_SAMPLE)
		status = sample_writer_write(&s->writer, record, err);
	else if (type == PERF_RECORD_LOST || type == PERF_RECORD_LOST_SAMPLES)
		count_loss(s, record);
	else
		status = machine_update(&s->machine, record, err);
	return status < 0 ? records_locate(&s->records, record.position, err) : 0;
}

static int end_round(struct session *s, bool is_last, struct error *err)
{
	if (!order_end_round(&s->order, is_last))
		return error_memory(err);
	for (struct perf_record record; order_take(&s->order, &record);) {
		source_touch(&s->records.source, record_size(record));
		if (deliver(s, record, err) < 0)
			return -1;
	}
	return 0;
}

static void set_architecture(struct session *s)
{
	if (!s->writer.locations.rules.arch)
		s->writer.locations.rules.arch = callchain_architecture(s->header.arch);
}

static int take_record(struct session *s, struct perf_record record, struct error *err)
{
	const uint32_t type = record_type(record);

	if (type == RECORD_FINISHED_ROUND)
		return end_round(s, false, err);
	if (type >= RECORD_ATTR || type == RECORD_CALLCHAIN_DEFERRED) {
		if (perf_header_update(&s->header, record, err) < 0)
			return records_locate(&s->records, record.position, err);
		set_architecture(s);
		return 0;
	}

	const uint64_t time = event_list_time_of(&s->header.events, record);

	if (time == 0)
		return deliver(s, record, err);
	if (!order_add(&s->order, time, record, records_last(&s->records)))
		return error_memory(err);
	return order_is_full(&s->order) ? end_round(s, false, err) : 0;
}

static int write_samples(struct session *s, struct error *err)
{
	struct source *source = &s->records.source;
	struct perf_record record;
	enum records_status status;

	set_architecture(s);
	if (s->reads_ahead && source_is_mapped(source))
		read_ahead_start(&source->read_ahead, source->unread);
	while ((status = records_next(&s->records, &record, err)) == RECORDS_READ)
		if (take_record(s, record, err) < 0)
			return -1;
	if (status == RECORDS_FAILED || end_round(s, true, err) < 0)
		return -1;
	if (s->writer.samples == 0)
		return error_at(err, source->in->name, 0, "no samples in this recording");
	return 0;
}

static int write_profile(struct session *s, struct parse_job *job, struct profile *profile,
			 struct error *err)
{
	if (source_open(&s->records.source, job->in, &s->header, err) < 0 ||
	    perf_profile_begin(job, profile, err) < 0 || write_samples(s, err) < 0)
		return -1;
	profile->lost_samples = total_loss(&s->losses);
	perfdata_add_notes(profile, &s->writer);
	return profile->arena.failed ? error_memory(err) : parse_end_profile(job, err);
}

static void session_init(struct session *s, const struct parse_job *job,
			 const struct perfdata_options *options)
{
	struct stat st;

	s->reads_ahead = options->threads > 1;
	s->machine.header = &s->header;
	s->search = (struct search){ .symfs = options->symfs,
				     .wants_lines = options->lines,
				     .host = s->header.host,
				     .release = s->header.release };
	if (job->in->regular && fstat(job->in->fd, &st) == 0)
		s->search.end = st.st_mtim;
	s->writer.out = job->out;
	s->writer.locations.dict = &job->out->dict;
	s->writer.locations.machine = &s->machine;
	s->writer.locations.search = &s->search;
}

static void session_release(struct session *s)
{
	sample_writer_release(&s->writer);
	machine_release(&s->machine);
	order_release(&s->order);
	records_close(&s->records);
	perf_header_release(&s->header);
}

int perfdata_parse(struct parse_job *job, const struct perfdata_options *options, struct error *err)
{
	struct session *s = calloc(1, sizeof *s);
	struct profile profile;

	if (!s)
		return error_memory(err);
	session_init(s, job, options);
	profile_init(&profile);

	const int status = write_profile(s, job, &profile, err);

	profile_release(&profile);
	session_release(s);
	free(s);
	return status;
}
