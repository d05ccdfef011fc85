#include "symbols/ranges.h"

enum {
	LOOK_BACK = 16,
	MAX_BUCKET_LENGTH = 1024,
};

/* Equal parts of the addresses from the lowest start to the highest. */
struct address_buckets {
	uint64_t lowest;
	unsigned shift;
	id_array ends; /* of each bucket's ranges so far, in the sorted list */
};

static uint32_t *bucket_of(const struct address_buckets *buckets, const struct range *range)
{
	return &buckets->ends.items[(range->start - buckets->lowest) >> buckets->shift];
}

/* Makes about one bucket for each range, all empty. False if some bucket would be crowded. */
static bool make_buckets(struct address_buckets *buckets, const struct ranges *ranges)
{
	uint64_t highest = 0;
	uint32_t total = 0;

	buckets->lowest = UINT64_MAX;
	for (const struct range *r = ranges->items; r < ranges->items + ranges->count; r++) {
		buckets->lowest = r->start < buckets->lowest ? r->start : buckets->lowest;
		highest = r->start > highest ? r->start : highest;
	}
	while ((highest - buckets->lowest) >> buckets->shift >= ranges->count)
		buckets->shift++;
	ARRAY_EXTEND(buckets->ends, ((highest - buckets->lowest) >> buckets->shift) + 1);
	for (const struct range *r = ranges->items; r < ranges->items + ranges->count; r++)
		if (++*bucket_of(buckets, r) > MAX_BUCKET_LENGTH)
			return false;
	for (size_t i = 0; i < buckets->ends.count; i++) {
		const uint32_t length = buckets->ends.items[i];

		buckets->ends.items[i] = total;
		total += length;
	}
	return true;
}

/* After each range has gone to its bucket, an insertion sort has little left to move. */
static void sort_by_buckets(struct ranges *ranges, const struct address_buckets *buckets)
{
	struct range *sorted = xmalloc(ranges->count * sizeof *sorted);

	for (const struct range *r = ranges->items; r < ranges->items + ranges->count; r++)
		sorted[(*bucket_of(buckets, r))++] = *r;
	for (size_t i = 0; i < ranges->count; i++) {
		size_t at = i;

		for (; at && ranges->items[at - 1].start > sorted[i].start; at--)
			ranges->items[at] = ranges->items[at - 1];
		ranges->items[at] = sorted[i];
	}
	free(sorted);
}

/* Functions are spread evenly, so buckets sort them in half the time of a radix sort. */
void ranges_sort(struct ranges *ranges)
{
	struct address_buckets buckets = { 0 };
	size_t sorted = 1;

	while (sorted < ranges->count &&
	       ranges->items[sorted - 1].start <= ranges->items[sorted].start)
		sorted++;
	if (sorted >= ranges->count)
		return;
	if (make_buckets(&buckets, ranges))
		sort_by_buckets(ranges, &buckets);
	else
		ARRAY_SORT_BY(*ranges, start);
	ARRAY_RELEASE(buckets.ends);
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
