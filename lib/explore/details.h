/* All that can be told of each function by one metric, beyond its row in the report. */
#ifndef EXPLORE_DETAILS_H
#define EXPLORE_DETAILS_H

#include "base/optional_id.h"
#include "explore/balance.h"
#include "explore/costs.h"
#include "explore/flame.h"
#include "report/report.h"

enum split_kind {
	SPLIT_FUNCTIONS, /* without parts */
	SPLIT_CALLS,	 /* by caller: the cost in stacks or, without stacks, the counted calls */
	SPLIT_LINES,
	SPLIT_SPREAD,	    /* by rank or, without ranks, by thread */
	SPLIT_SPREAD_TOTAL, /* the total by the same, and a thread under each of its comms */
	SPLIT_TIME,
	SPLIT_TIME_TOTAL,
	SPLIT_KIND_COUNT,
};

/* How a function's costs spread over the parts of SPLIT_SPREAD. */
struct imbalance {
	uint32_t function, run;
	struct spread own, inclusive;
};

typedef ARRAY(struct imbalance) imbalance_array;

/* Each array has an item for each of the report's tables, or is empty. It must not be moved. */
struct details {
	struct measure measures[2]; /* the metric, by COST_OWN and by COST_INCLUSIVE */
	struct measure calls;
	struct table_set functions, counted_calls; /* the tables that name the splits' runs */
	split_array splits[SPLIT_KIND_COUNT];
	ARRAY(imbalance_array) imbalances;
	ARRAY(struct flame) flames;
	balance_tables balances;
	struct error failure; /* why some of them are missing, or empty */
};

/* Whether some profile has recorded a key. If not, and with `advice`, that says how to record it.
 */
bool details_have_key(const struct aggregate *agg, enum key key, struct error *advice);

/*
 * NULL for a metric that does not add up, such as a latency. The name must outlast the details; an
 * empty one stands for each run's main metric.
 */
struct details *details_build(struct labels *labels, const struct report *report,
			      struct span metric);
void details_free(struct details *details);

/* How many values they hold. */
size_t details_size(const struct details *details);

#endif
