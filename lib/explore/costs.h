/* Each function's cost in each run, split into parts: by caller, line, thread, rank or interval. */
#ifndef EXPLORE_COSTS_H
#define EXPLORE_COSTS_H

#include "explore/stacks.h"

/*
 * Of a split by caller, each kind adds up to a whole, even where functions recurse: a function's
 * own costs over its callers to its own cost; its inclusive costs over its callers to its inclusive
 * cost; and its own cost and what goes through its callees to its inclusive cost too.
 */
enum cost_kind {
	COST_OWN,
	COST_INCLUSIVE, /* with callees; by caller, under the function's outermost frame */
	COST_THROUGH,	/* only by caller: the stacks in which the caller's innermost frame calls it
			 */
	COST_KIND_COUNT,
};

struct cost {
	uint32_t function, part; /* labels; the function is NO_LABEL for the total */
	uint32_t run;
	double values[COST_KIND_COUNT]; /* means over the run's repeats */
};

/* What a run has to say in a split. */
struct run_coverage {
	bool recorded; /* it has the metric and the parts' key: the split means something */
	bool complete; /* a function or part that it does not list costs 0, and is not unknown */
};

/* Of one benchmark and event. */
struct split {
	const struct table *runs; /* a table with the same runs and metric, to name them by */
	struct key_list part_keys;
	size_t kinds;			     /* the first so many of enum cost_kind have values */
	ARRAY(struct run_coverage) coverage; /* for each run */
	ARRAY(struct cost) costs;	     /* those of a function are together */
};

/* For each table of the report; or empty, if the recording cannot be split in this way. */
typedef ARRAY(struct split) split_array;

/*
 * From a table whose keys are the functions', the parts', or both, and whose measures are the
 * first `kinds` kinds. A run has recorded the split if it knows some row's name for `part_key`;
 * KEY_BENCH stands for a table without parts. The caller sets `runs`.
 */
struct split split_of_table(struct labels *labels, const struct table *t, enum key part_key,
			    size_t kinds);

/* The split by caller, with all three kinds. The caller sets `runs`. */
struct split split_of_stacks(const struct weighted_stacks *stacks);

void splits_release(split_array *splits);

#endif
