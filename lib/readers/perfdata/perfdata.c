#include "readers/perfdata/perfdata.h"

#include "readers/perfdata/records.h"
#include "readers/perfdata/session.h"

static int write_samples(struct session *s, struct records *records, struct profile *profile,
			 struct error *err)
{
	struct perf_record record;
	enum records_status status;

	while ((status = records_next(records, &record, err)) == RECORDS_READ)
		if (session_take(s, record, records_last(records), err) < 0)
			return records_locate(records, s->position, err);
	if (status == RECORDS_FAILED)
		return -1;
	if (session_finish(s, profile, err) < 0)
		return records_locate(records, s->position, err);
	if (s->writer.samples == 0 && s->writer.waits.written == 0)
		return error_at(err, records->source.in->name, 0, "no samples in this recording");
	return 0;
}

static struct session *open_session(const struct parse_job *job,
				    const struct perfdata_options *options, struct source *source)
{
	struct session *s = session_open(job->out);

	s->source = source;
	s->search.symfs = options->symfs;
	s->search.wants_lines = options->lines;
	origin_set_file(&s->header.origin, job->in->fd);
	return s;
}

/* Writes the profile of the recording whose header has been read. */
static int write_profile(struct session *s, struct records *records, struct parse_job *job,
			 const struct perfdata_options *options, struct error *err)
{
	struct source *source = &records->source;
	struct profile profile;
	int status = 0;

	if (options->threads > 1 && source_is_mapped(source))
		read_ahead_start(&source->read_ahead, source->unread);
	if (perf_profile_begin(job, &profile, err) < 0 ||
	    write_samples(s, records, &profile, err) < 0 || parse_end_profile(job, err) < 0)
		status = -1;
	profile_release(&profile);
	records_end(records);
	return status;
}

int perfdata_parse(struct parse_job *job, const struct perfdata_options *options, struct error *err)
{
	struct records records = { 0 };
	struct source *source = &records.source;
	int status = 1;

	for (bool is_first = true; status > 0; is_first = false) {
		struct session *s = open_session(job, options, source);

		status = is_first ? source_open(source, job->in, &s->header, err)
				  : source_begin_next(source, &s->header, err);
		if (status == 0)
			status = write_profile(s, &records, job, options, err);
		session_close(s);
		if (status == 0)
			status = source_find_next(source, err);
	}
	source_close(source);
	return status;
}
