/* Which of many profiles are one run, and which run is the baseline. */
#ifndef STREAM_RUNS_H
#define STREAM_RUNS_H

#include "stream/profile.h"

enum {
	MAX_RUNS = 1024, /* in one benchmark */
};

/* What the user says about all the profiles. NULL leaves things as they are. */
struct run_labels {
	const char *bench, *run, *baseline;
	bool sum; /* add up each benchmark's profiles as a run called `run` or else "sum" */
};

/*
 * Applies the labels, and renames profiles whose default run name clashes with another's in the
 * same benchmark: to the path they were parsed from, else to the stream's path, else by numbering
 * them. Afterwards, equal names mean repeats. In a sum, the old run names become the ranks.
 * The benchmark results of one input are renamed together, and keep their benchmarks after a label.
 */
MUST_CHECK int runs_label(profile_array *all, const struct run_labels *labels, struct error *err);

/* Lists, for each profile, the first profile of its repeat. Only a sum's later ranks differ. */
MUST_CHECK bool runs_find_repeats(const profile_array *all, id_array *firsts);

/* The first run that is marked as the baseline, or else the first of all. */
const char *runs_baseline(const profile_array *all);

#endif
