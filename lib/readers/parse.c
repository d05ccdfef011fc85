#include "readers/parse.h"

#include <limits.h>

struct span parse_file_stem(struct span path)
{
	struct span stem = span_basename(path);
	size_t dot;

	if (span_starts(path, "/dev/fd/") || span_starts(path, "/proc/self/") ||
	    span_is(path, "/dev/stdin"))
		return SPAN("");
	if (!span_chop(&stem, ".zst"))
		span_chop(&stem, ".gz");
	dot = span_find_last(stem, ".");
	return dot == 0 ? stem : span_head(stem, dot);
}

void parse_profile_label(struct profile *profile, const struct parse_job *job, const char *tool,
			 struct span own_run, struct span own_bench)
{
	struct span run = job->run ? span_of(job->run) : own_run;
	char directory[PATH_MAX];

	if (run.len == 0 && job->directory && realpath(job->directory, directory))
		run = span_basename(span_of(directory));
	if (run.len == 0)
		run = parse_file_stem(span_of(job->in->path));
	profile->run = profile_keep(profile, run.len ? run : span_of(tool));
	profile->named = job->run != NULL;
	profile->bench = profile_keep(profile, job->bench ? span_of(job->bench) : own_bench);
	profile->tool = profile_keep(profile, span_of(tool));
	profile->path = profile_keep(profile, span_of(job->in->path));
}

void parse_profile_init(struct profile *profile, const struct parse_job *job, const char *tool,
			struct span own_run, struct span own_bench)
{
	profile_init(profile);
	parse_profile_label(profile, job, tool, own_run, own_bench);
}

int parse_end_profile(struct parse_job *job, struct error *err)
{
	const struct profile *profile = job->out->profile;

	job->skipped_lines += profile->skipped_lines;
	job->lost_samples += profile->lost_samples;
	for (size_t i = 0; job->notes && i < profile->notes.count; i++)
		names_add(job->notes, span_of(profile->notes.items[i]));
	return writer_end_profile(job->out, err);
}
