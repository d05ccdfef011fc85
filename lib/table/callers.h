/*
 * Who calls whom, in a table set whose plan needs calls. Callers and callees are code: row keys
 * without KEY_CALLER and KEY_STACK. Where the plan has neither, each row is its own code.
 */
#ifndef TABLE_CALLERS_H
#define TABLE_CALLERS_H

#include "table/finder.h"

struct call_range {
	const struct call *first, *end;
};

/* Adds a run's calls, each a caller and its callee. Sort the array when it has all runs. */
void calls_add(call_array *calls, uint32_t run, const pair_set *pairs);
void calls_sort(call_array *calls);

/* The callers and callees of some code in the run with this name. A call may be listed twice. */
struct call_range calls_find(const call_array *calls, uint32_t run, uint32_t code);

/* The code of a row key. */
static inline uint32_t table_set_code(const struct table_set *set, uint32_t key)
{
	return key < set->codes.count ? set->codes.items[key] : key;
}

/* Gathers the calls while the set is built. Set `set` and zero the rest. */
struct call_noter {
	struct table_set *set;
	uint32_t run;
	pair_set calls; /* of that run: each a caller and its callee */
	id_array noted; /* for each path, the last batch that noted all its calls */
};

void call_noter_begin_run(struct call_noter *n, uint32_t run);

/* Notes the last call of a path. */
void call_noter_add_last(struct call_noter *n, struct key_finder *f, uint32_t context_key,
			 uint32_t path);

/* Notes all calls of a path. Batches count from 1, and each has a single context's key. */
void call_noter_add_all(struct call_noter *n, struct key_finder *f, uint32_t context_key,
			uint32_t path, uint32_t batch);

/* Fills in the set's calls and codes. */
void call_noter_finish(struct call_noter *n);
void call_noter_release(struct call_noter *n);

#endif
