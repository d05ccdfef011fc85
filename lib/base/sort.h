/* Ordering and grouping. */
#ifndef BASE_SORT_H
#define BASE_SORT_H

#include "base/array.h"

/*
 * A stable sort by an unsigned field of 32 or 64 bits, in linear time. To order by several fields,
 * sort by the last of them first. False when memory runs out.
 */
#define ARRAY_TRY_SORT_BY(a, field) RADIX_SORT(a, field, false)
/* The same by a double, the greatest first. */
#define ARRAY_TRY_SORT_FALLING(a, field) RADIX_SORT(a, field, true)

/* The macros' workings. */
#define RADIX_SORT(a, field, real)                                                                 \
	((a).count < 2 ||                                                                          \
	 radix_sort((a).items, (a).count,                                                          \
		    (struct sort_key){ sizeof *(a).items, offsetof(__typeof__(*(a).items), field), \
				       sizeof((a).items->field), real }))

struct sort_key {
	size_t item_size, offset, size;
	bool real;
};

MUST_CHECK bool radix_sort(void *items, size_t count, struct sort_key key);

/* Union-find: each id names one nearer to its group's leader, who names itself. */
static inline uint32_t find_leader(const id_array *leaders, uint32_t id)
{
	while (leaders->items[id] != id)
		id = leaders->items[id] = leaders->items[leaders->items[id]];
	return id;
}

#endif
