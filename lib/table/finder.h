/* Finds the key of the row that an entry falls into. It adds new keys to the table set. */
#ifndef TABLE_FINDER_H
#define TABLE_FINDER_H

#include "table/runtime.h"
#include "table/table.h"

/* The row key that a leaf or path was last given, and the context's key that it had then. */
struct recent_key {
	struct optional_id context_key;
	uint32_t key;
};

/* Set `set` and zero the rest. */
struct key_finder {
	struct table_set *set;
	ARRAY(struct recent_key) recent; /* for each slot; see key_finder_path */
	runtime_cache runtimes;
};

/* The row key that has only the keys of a context and a rank. */
uint32_t key_finder_context(struct key_finder *f, const struct context_key *context, uint32_t rank);

/* The slow part of key_finder_path. */
uint32_t key_finder_add(struct key_finder *f, uint32_t context_key, uint32_t path, size_t slot);

/*
 * Adds the keys of a path to those from key_finder_context. All paths with the same slot get the
 * same row: a slot stands for a runtime, a leaf, or if callers matter, a whole path.
 */
static inline uint32_t key_finder_path(struct key_finder *f, uint32_t context_key, uint32_t path)
{
	const struct aggregate *agg = f->set->agg;
	size_t slot = path;

	if (path && !(f->set->plan.keys.set & PATH_KEYS)) {
		slot = f->set->plan.groups_runtimes ? runtime_of_path(&f->runtimes, agg, path)
						    : NO_RUNTIME;
		slot = slot ? slot : RUNTIME_OF_CALLER + (size_t)tree_get(&agg->paths, path).frame;
	}
	if (slot < f->recent.count && is_id(f->recent.items[slot].context_key, context_key))
		return f->recent.items[slot].key;
	return key_finder_add(f, context_key, path, slot);
}

/* The key that stands for the same code as a row key, whoever called that code. */
uint32_t key_of_code(struct table_set *set, uint32_t key);

void key_finder_release(struct key_finder *f);

#endif
