/* A plan is a query with nothing left open: its keys, measures and baseline are all settled. */
#ifndef TABLE_PLAN_H
#define TABLE_PLAN_H

#include "table/query.h"
#include "table/source.h"

struct plan {
	struct key_list keys;
	measure_array measures;
	const char *baseline; /* the name of one of the runs */
	key_set frame_keys;   /* as in the query; with KEY_SOURCE, inlined frames are told apart */
	bool addresses;	      /* as in struct query */
	bool groups_runtimes; /* each parallel runtime is one row */
	bool needs_calls;     /* the table set is to list who calls whom */
};

/* The plan borrows from its arguments. Release it whatever the result. */
MUST_CHECK int plan_make(struct plan *plan, const struct query *query, const struct aggregate *agg,
			 struct error *err);
void plan_release(struct plan *plan);

/* Adds a key. Threads and processes come with their rank, since two ranks may use the same id. */
void plan_add_key(struct plan *plan, const struct aggregate *agg, enum key key);

static inline bool plan_has(const struct plan *plan, enum key key)
{
	return plan->keys.set & KEY_BIT(key);
}

/* Whether its rows are code with all that it calls, and so overlap. */
static inline bool plan_is_inclusive_list(const struct plan *plan)
{
	return plan->keys.set & FRAME_KEYS && !(plan->keys.set & PATH_KEYS) &&
	       span_is(plan->measures.items[0].name, MEASURE_INCLUSIVE);
}

#endif
