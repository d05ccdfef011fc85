/*
 * A hash index from 32-bit hashes to the numbers of items that are kept elsewhere. It offers
 * candidates; the caller compares them, so a hash alone never decides equality. All zeros is empty.
 *
 *	struct probe p = index_probe(hash);
 *	while (index_next(ix, &p))
 *		if (equal(items[p.id], wanted))
 *			return p.id;
 */
#ifndef BASE_INDEX_H
#define BASE_INDEX_H

#include "base/error.h"

struct index_slot {
	uint32_t hash;
	uint32_t id_plus_one; /* 0 in a free slot */
};

struct index {
	struct index_slot *slots;
	size_t size; /* a power of two, at least twice count */
	size_t count;
};

struct probe {
	uint32_t hash, position, id;
};

static inline struct probe index_probe(uint32_t hash)
{
	return (struct probe){ hash, hash, 0 };
}

static inline bool index_next(const struct index *ix, struct probe *p)
{
	while (ix->size) {
		const struct index_slot slot = ix->slots[p->position++ & (ix->size - 1)];

		if (!slot.id_plus_one)
			break;
		if (slot.hash == p->hash) {
			p->id = slot.id_plus_one - 1;
			return true;
		}
	}
	return false;
}

/* For callers with many look-ups to make: the slot is fetched while they do something else. */
static inline void index_prefetch(const struct index *ix, uint32_t hash)
{
	if (ix->size)
		__builtin_prefetch(&ix->slots[hash & (ix->size - 1)]);
}

/* One more than the likely candidate in an index that is not empty, or 0. It has no branch. */
static inline uint32_t index_guess(const struct index *ix, uint32_t hash)
{
	const struct index_slot first = ix->slots[hash & (ix->size - 1)];
	const struct index_slot second = ix->slots[(hash + 1) & (ix->size - 1)];
	const uint32_t a = first.id_plus_one * (first.hash == hash);
	const uint32_t b = second.id_plus_one * (second.hash == hash);

	return a > b ? a : b;
}

/* False when memory or numbers run out. */
MUST_CHECK bool index_add(struct index *ix, uint32_t hash, size_t id);

static inline size_t index_bytes(const struct index *ix)
{
	return ix->size * sizeof *ix->slots;
}

void index_release(struct index *ix);

#endif
