/* Address ranges that are added in any order, sorted once, and searched. All zeros is empty. */
#ifndef SYMBOLS_RANGES_H
#define SYMBOLS_RANGES_H

#include "alloc/alloc.h"

struct range {
	uint64_t start;
	uint32_t size;
	uint32_t item; /* whatever the owner wants to find */
};

struct ranges {
	struct range *items;
	size_t count, capacity;
};

/* A size beyond 4 GiB is cut to that. */
static inline void ranges_add(struct ranges *ranges, uint64_t start, uint64_t size, uint32_t item)
{
	const struct range range = { start, size < UINT32_MAX ? (uint32_t)size : UINT32_MAX, item };

	ARRAY_PUSH(*ranges, range);
}

static inline bool range_holds(const struct range *range, uint64_t address)
{
	return address - range->start < range->size;
}

/* Sorts by start. Ranges with the same start stay in the order in which they were added. */
void ranges_sort(struct ranges *ranges);

/* The last range that starts at or before the address, or NULL. It may end before the address. */
const struct range *ranges_last_up_to(const struct ranges *ranges, uint64_t address);

/* The last range that holds the address, or NULL. It looks back past a few that do not. */
const struct range *ranges_find(const struct ranges *ranges, uint64_t address);

#endif
