#include "readers/perfdata/maps.h"

static size_t first_ending_after(const struct maps *maps, uint64_t address)
{
	size_t low = 0, high = maps->count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (maps->items[middle].end <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

bool maps_insert(struct maps *maps, struct map map)
{
	const size_t first = first_ending_after(maps, map.start);
	size_t end = first, count = 0;
	struct map pieces[3];

	if (!ARRAY_TRY_RESERVE(*maps, maps->count + 2))
		return false;
	while (end < maps->count && maps->items[end].start < map.end)
		end++;
	if (first < end && maps->items[first].start < map.start) {
		pieces[count] = maps->items[first];
		pieces[count++].end = map.start;
	}
	pieces[count++] = map;
	if (first < end && maps->items[end - 1].end > map.end) {
		pieces[count] = maps->items[end - 1];
		pieces[count++].start = map.end;
	}
	memmove(maps->items + first + count, maps->items + end, (maps->count - end) * sizeof map);
	memcpy(maps->items + first, pieces, count * sizeof map);
	maps->count += count - (end - first);
	return true;
}

bool maps_copy(struct maps *to, const struct maps *from)
{
	if (!ARRAY_TRY_RESERVE(*to, from->count))
		return false;
	for (to->count = 0; to->count < from->count; to->count++)
		to->items[to->count] = from->items[to->count];
	return true;
}

const struct map *maps_find(const struct maps *maps, uint64_t address)
{
	const size_t at = first_ending_after(maps, address);

	return at < maps->count && maps->items[at].start <= address ? &maps->items[at] : NULL;
}
