/* Settles what a report is broken down by, and what it measures. */
#ifndef ANALYSIS_PLAN_H
#define ANALYSIS_PLAN_H

#include "stream/catalog.h"

/* What the user asked for. NULL means the default. */
struct query {
	const char *keys;    /* comma-separated, or "total" */
	const char *metrics; /* comma-separated; A/B is the first of A and B that a run has */
	bool absolute;	     /* by default, a metric that is no percentage, if there is one */
	bool all_metrics;    /* by default, every stored metric rather than one */
	size_t ordered_rows; /* of the matched and of the unmatched, so many need their order; 0 for
				all */
};

struct plan {
	key_set keys;
	enum key columns[KEY_COUNT]; /* the keys that tell a table's rows apart, in order */
	size_t column_count;
	/* The things measured, as the query spells them. An empty one is each run's main metric. */
	ARRAY(struct span) measures;
};

enum derivation {
	NOT_MEASURED,
	STORED,
	DERIVED_INCLUSIVE,
	DERIVED_STACK_CHANGES,
	DERIVED_CALLS,
};

/* How one profile supplies one measure. */
struct supply {
	enum derivation derivation;
	uint32_t index; /* of a stored metric */
	struct metric metric;
};

/* The plan borrows from the query and the catalog. Release it whatever the result. */
MUST_CHECK int plan_make(struct plan *plan, const struct query *query, const struct catalog *cat,
			 struct error *err);
void plan_release(struct plan *plan);

/* Whether both give the same dataset. */
bool plan_equal(const struct plan *a, const struct plan *b);

struct supply plan_supply(const struct profile *profile, struct span measure);

/* Whether a measure's shares mean something and its totals do not. */
static inline bool supply_is_relative(const struct supply *supply)
{
	return supply->derivation == DERIVED_CALLS;
}

static inline bool supply_adds_up(const struct supply *supply)
{
	return supply->derivation != NOT_MEASURED &&
	       (supply->metric.combine == COMBINE_SUM || supply->metric.combine == COMBINE_CALLS);
}

#endif
