/* What the user asks of the records. plan.h settles what a query leaves open. */
#ifndef TABLE_QUERY_H
#define TABLE_QUERY_H

#include "table/keys.h"

/* What is measured if the query names no metrics. */
enum default_metrics {
	METRICS_COMPARABLE, /* the metric by which the runs compare best */
	METRICS_MAIN,	    /* each run's main metric */
	METRICS_STORED,	    /* all the metrics that are in the records */
};

/* All zeros is the default. */
struct query {
	/* The tables. */
	struct key_list keys;
	bool has_keys;	     /* else they are module and symbol, as far as every run has them */
	const char *metrics; /* comma-separated; A/B is the first of A and B that a run has */
	enum default_metrics defaults;
	const char *baseline; /* a run's name; NULL for the stream's baseline, or its first run */
	uint64_t step;	      /* the length of an interval of KEY_TIME, in nanoseconds */
	key_set frame_keys;   /* what tells a stack's frames apart, besides their symbols */
	bool addresses;	      /* so do their addresses */
	bool tree;	      /* rows are the call tree's nodes */
	bool gating;	      /* the report is for a gate, which leaves noisy counters out */
	/* What comes with the tables. */
	bool needs_calls; /* who calls whom, even if there are no verdicts */
	key_set across;	  /* each row's spread over this one key */
	bool timeline;	  /* each row's course over time */
	/* Detail that the aggregate is to keep for further views. */
	key_set extra_keys;
	bool whole_stacks;
	/* The order of the rows. */
	double min_share;    /* smaller rows are left out of a tree, and go last with `across` */
	size_t ordered_rows; /* so many matched and unmatched rows need their order; 0 for all */
	bool unordered;	     /* no row does */
};

/* Where time is one of several keys, asks for a timeline of each row in place of that key. */
void query_fold_time(struct query *query);

/* The key over which totals are spread: a thread, process or rank. KEY_BENCH stands for none. */
enum key query_parts(const struct query *query);

/* What the aggregate must keep in order to answer a query. */
struct detail query_detail(const struct query *query);

/* Fails, saying how to record it, if no profile has a key that the query names. */
MUST_CHECK int query_check(const struct query *query, const struct aggregate *agg,
			   struct error *err);

#endif
