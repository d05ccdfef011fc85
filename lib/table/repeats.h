/* The first step of the builder: which of the aggregate's profiles and entries form each repeat. */
#ifndef TABLE_REPEATS_H
#define TABLE_REPEATS_H

#include "table/table.h"

/* Lists the set's repeats, with no rows yet. Even a profile without records makes a repeat. */
void repeats_list(struct table_set *set);
void repeat_release(struct repeat *repeat);

/* Names an entry of the aggregate. */
struct entry_ref {
	uint32_t profile, tallies, entry;
	uint32_t group; /* for the caller to sort by */
};

struct entry_refs {
	struct entry_ref *items;
	size_t count;
};

static inline const struct tallies *entry_ref_tallies(const struct aggregate *agg,
						      struct entry_ref ref)
{
	return &agg->contents.items[ref.profile].tallies[ref.tallies];
}

static inline uint32_t entry_ref_context(const struct aggregate *agg, struct entry_ref ref)
{
	return entry_ref_tallies(agg, ref)->entries.items[ref.entry].first;
}

static inline uint32_t entry_ref_path(const struct aggregate *agg, struct entry_ref ref)
{
	return entry_ref_tallies(agg, ref)->entries.items[ref.entry].second;
}

/* Removes and returns the leading entries of a group, which may be none. */
struct entry_refs entry_refs_take(struct entry_refs *rest, uint32_t group);

/* Set the first two fields and zero the rest. */
struct entry_lister {
	const struct table_set *set;
	key_set keys; /* they choose among a profile's views */
	/* The entries of the last repeat's profiles, in order of repeat. */
	ARRAY(struct entry_ref) refs;
	struct entry_refs rest;
	struct optional_id next; /* the repeat that `rest` starts with */
};

/*
 * A repeat's entries, which last until the next call and may be reordered. It is fastest to ask
 * for the repeats in the set's order.
 */
struct entry_refs entry_lister_get(struct entry_lister *lister, const struct repeat *repeat);
void entry_lister_release(struct entry_lister *lister);

/* What one of the aggregate's entries adds to a measure, in the table's unit. */
struct path_cost {
	uint32_t context, path;
	struct tally tally;
};

typedef ARRAY(struct path_cost) path_cost_array;

/*
 * Replaces *costs with a repeat's entries that have a value for the measure. A path may be listed
 * several times. An inclusive measure gives each path its own cost, without that of its callees.
 */
void table_path_costs(const struct table *t, size_t repeat, size_t measure, path_cost_array *costs);

#endif
