#include "symbols/ranges.h"

enum {
	LOOK_BACK = 16,
};

/* On a large program's symbols, qsort would take longer than reading the samples. */
void ranges_sort(struct ranges *ranges)
{
	size_t sorted = 1;

	while (sorted < ranges->count &&
	       ranges->items[sorted - 1].start <= ranges->items[sorted].start)
		sorted++;
	if (sorted < ranges->count)
		ARRAY_SORT_BY(*ranges, start);
}

const struct range *ranges_last_up_to(const struct ranges *ranges, uint64_t address)
{
	const struct range *low = ranges->items;

	if (ranges->count == 0 || address < low->start)
		return NULL;
	for (size_t left = ranges->count; left > 1; left -= left / 2) {
		__builtin_prefetch(low + left / 4);
		__builtin_prefetch(low + left / 2 + left / 4);
		low += low[left / 2].start <= address ? left / 2 : 0;
	}
	return low;
}

const struct range *ranges_find(const struct ranges *ranges, uint64_t address)
{
	const struct range *last = ranges_last_up_to(ranges, address);

	for (ptrdiff_t back = 0; last && back < LOOK_BACK && back <= last - ranges->items; back++)
		if (range_holds(last - back, address))
			return last - back;
	return NULL;
}
