#include "readers/perf/perf.h"

#include "base/lines.h"
#include "readers/perf/crew.h"

static int write_samples(struct parse_job *job, const struct perf_options *options,
			 struct profile *profile, struct error *err)
{
	struct span head = input_head(job->in);

	span_skip(&head, BYTE_ORDER_MARK);

	const struct layout layout = layout_detect(head);
	struct chunker chunker = { .in = job->in,
				   .layout = &layout,
				   .size = options->chunk_size ? options->chunk_size : CHUNK_SIZE };
	struct committer committer = { .out = job->out, .profile = profile, .file = job->in->name };
	int status = crew_run(&chunker, &committer, options, err);

	if (status == 0 && committer.samples == 0)
		status = error_at(err, job->in->name, 0, "no samples in this perf script text");
	chunker_release(&chunker);
	committer_release(&committer);
	return status;
}

int perf_parse(struct parse_job *job, const struct perf_options *options, struct error *err)
{
	struct profile profile;
	int status = -1;

	parse_profile_init(&profile, job, "perf", SPAN(""), SPAN(""));
	profile.kind = PROFILE_SAMPLES;
	profile.complete = true;
	if (commit_declare_metrics(&profile, err) == 0 &&
	    writer_begin_profile(job->out, &profile, err) == 0 &&
	    write_samples(job, options, &profile, err) == 0)
		status = parse_end_profile(job, err);
	profile_release(&profile);
	return status;
}
