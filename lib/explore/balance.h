/* How evenly a run of several ranks spreads its work: what --by rank and --across rank tell. */
#ifndef EXPLORE_BALANCE_H
#define EXPLORE_BALANCE_H

#include "explore/labels.h"
#include "table/spread.h"

enum {
	MOST_UNBALANCED = 8,
};

struct rank_cost {
	uint32_t rank; /* a label */
	double total;
	double runtime; /* the part of it in MPI or OpenMP, which is mostly waiting */
};

struct rank_spread {
	uint32_t function, busiest; /* labels; the second is a rank's */
	struct spread costs;
};

/* Of one run. */
struct balance {
	struct rank_spread
		work; /* of the ranks' totals less their runtimes; no parts without ranks */
	ARRAY(struct rank_cost) ranks;
	/* Those whose busiest rank is furthest above the mean, the furthest first. */
	struct rank_spread worst[MOST_UNBALANCED];
	size_t worst_count;
};

/* For each run of one benchmark and event. */
typedef ARRAY(struct balance) balance_array;

/* For each table of the report. */
typedef ARRAY(balance_array) balance_tables;

/*
 * The plan is of the functions' own costs. A function of less than `min_share` is not among the
 * worst. Release the balances whatever the result.
 */
MUST_CHECK int balances_build(balance_tables *balances, struct labels *labels,
			      const struct aggregate *agg, struct plan plan, double min_share,
			      struct error *err);
void balances_release(balance_tables *balances);

#endif
