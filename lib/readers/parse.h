/* What every reader is given, and the labelling that they share. */
#ifndef READERS_PARSE_H
#define READERS_PARSE_H

#include "stream/writer.h"

struct parse_job {
	struct input *in;
	struct writer *out;
	const char *bench, *run; /* the user's labels, or NULL */
	const char *directory;	 /* in which the input was found, if the user named that; or NULL */
	/* A reader adds to these; the program reports them. */
	uint64_t skipped_lines, lost_samples;
	struct names *notes; /* if set, collects the notes of the profiles */
};

/* The file name less ".zst" or ".gz", and then less one extension; empty for /dev/fd/63. */
struct span parse_file_stem(struct span path);

/*
 * Labels a profile. The run is the user's, else `own_run` (the name that the input gives it) unless
 * that is empty, else the directory's name, else the file's stem, else the tool. The benchmark is
 * the user's, else `own_bench`.
 */
void parse_profile_label(struct profile *profile, const struct parse_job *job, const char *tool,
			 struct span own_run, struct span own_bench);

/* Initializes a profile and labels it. The caller then sets its kind, metrics and completeness. */
void parse_profile_init(struct profile *profile, const struct parse_job *job, const char *tool,
			struct span own_run, struct span own_bench);

/* Ends the writer's profile, and adds its skipped lines, lost samples and notes to the job's. */
MUST_CHECK int parse_end_profile(struct parse_job *job, struct error *err);

#endif
