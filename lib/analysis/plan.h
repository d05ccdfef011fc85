/* Settles what a report is broken down by, and what it measures. */
#ifndef ANALYSIS_PLAN_H
#define ANALYSIS_PLAN_H

#include "analysis/measure.h"

#define KEY_NAMES                                                                                  \
	"bench, event, module, symbol, source, caller, stack, thread, comm, process, cpu, "        \
	"window, "                                                                                 \
	"rank, time"

#define PATH_KEYS (KEY_BIT(KEY_CALLER) | KEY_BIT(KEY_STACK))

struct key_list {
	key_set set;
	enum key columns[ROW_KEY_COUNT]; /* those that tell a table's rows apart, in order */
	size_t count;
};

void key_list_add(struct key_list *list, enum key key);

/* Adds each of "module,symbol"; "total" adds none. */
MUST_CHECK int key_list_parse(struct key_list *list, const char *names, struct error *err);

enum default_metrics {
	METRICS_COMPARABLE, /* the one by which the runs compare best */
	METRICS_MAIN,	    /* each run's main one */
	METRICS_STORED,	    /* all that are in the records */
};

/* What the user asked for. All zeros is the default. */
struct query {
	struct key_list keys;
	bool has_keys;
	const char *metrics; /* comma-separated; A/B is the first of A and B that a run has */
	enum default_metrics defaults;
	bool gating;	    /* the report is for a gate */
	bool needs_calls;   /* as in struct plan, even without verdicts */
	bool tree;	    /* rows are the call tree's nodes */
	double min_share;   /* smaller rows are left out of a tree, and go last in a list of spreads
			     */
	key_set across;	    /* the one key over which each row's spread is wanted, or none */
	bool timeline;	    /* each row's course over time is wanted */
	key_set frame_keys; /* what tells a stack's frames apart, besides their symbols */
	uint64_t step;	    /* of KEY_TIME, in nanoseconds */
	size_t ordered_rows; /* so many matched and unmatched rows need their order; 0 for all */
	bool unordered;	     /* none does */
};

/* Where time is one of several keys, asks for a timeline of each row in its place. */
void query_fold_time(struct query *query);

/* The key over which totals are spread: that of --across, or of a list of threads, processes or
 * ranks. Else KEY_BENCH. */
enum key query_parts(const struct query *query);

/* What the aggregate must keep in order to answer a query. */
struct detail query_detail(const struct query *query);

/* Fails, saying how to record it, if no profile has a key that the query names. */
MUST_CHECK int query_check(const struct query *query, const struct aggregate *agg,
			   struct error *err);

struct plan {
	struct key_list keys;
	measure_array measures;
	key_set frame_keys;   /* with KEY_SOURCE, inlined frames are told apart too */
	bool groups_runtimes; /* each parallel runtime is one row */
	bool needs_calls;     /* the dataset is to list who calls whom */
};

/* The plan borrows from its arguments. Release it whatever the result. */
MUST_CHECK int plan_make(struct plan *plan, const struct query *query, const struct aggregate *agg,
			 struct error *err);
void plan_release(struct plan *plan);

/* Adds a key, and the rank if that is needed to tell its names apart. */
void plan_add_key(struct plan *plan, const struct aggregate *agg, enum key key);

static inline bool plan_has(const struct plan *plan, enum key key)
{
	return plan->keys.set & KEY_BIT(key);
}

#endif
