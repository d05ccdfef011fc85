#include "aggregate/aggregator.h"

#include "alloc/alloc.h"

void aggregator_release(struct aggregator *a)
{
	ARRAY_RELEASE(a->symbol_locations);
	ARRAY_RELEASE(a->root_paths);
	for (size_t kind = 0; kind < TALLIES_COUNT; kind++)
		ARRAY_RELEASE(a->first_entries[kind]);
}

static bool is_same(const struct location *a, const struct location *b)
{
	return a->module == b->module && a->symbol == b->symbol && a->source == b->source &&
	       a->host == b->host && a->flags == b->flags && a->address == b->address;
}

uint32_t aggregator_add_location(struct aggregator *a, const struct location *location)
{
	location_set *locations = &a->agg->locations;

	ARRAY_EXTEND(a->symbol_locations, (size_t)location->symbol + 1);

	uint32_t *last = &a->symbol_locations.items[location->symbol];

	if (*last >= SET_COUNT(*locations) || !is_same(&locations->items[*last], location))
		*last = SET_ADD(*locations, location);
	return *last;
}

uint32_t aggregator_extend(struct aggregator *a, uint32_t parent, uint32_t location)
{
	if (parent)
		return tree_add(&a->agg->paths, parent, location);
	ARRAY_EXTEND(a->root_paths, (size_t)location + 1);
	if (!a->root_paths.items[location])
		a->root_paths.items[location] = tree_add(&a->agg->paths, 0, location);
	return a->root_paths.items[location];
}

/* A path's first entry is found through the path. Only entries of further contexts are hashed. */
uint32_t aggregator_add_entry(struct aggregator *a, size_t kind, uint32_t context, uint32_t path)
{
	struct tallies *tallies = &ARRAY_LAST(a->agg->contents).tallies[kind];
	const struct id_pair key = { context, path };

	ARRAY_EXTEND(a->first_entries[kind], (size_t)path + 1);
	ARRAY_RESERVE(tallies->values, tallies->values.count + tallies->width);

	uint32_t entry = a->first_entries[kind].items[path];

	if (entry >= SET_COUNT(tallies->entries) || tallies->entries.items[entry].second != path)
		entry = a->first_entries[kind].items[path] = SET_APPEND(tallies->entries, &key);
	else if (tallies->entries.items[entry].first != context)
		entry = SET_ADD(tallies->entries, &key);
	while (tallies->values.count < SET_COUNT(tallies->entries) * tallies->width)
		tallies->values.items[tallies->values.count++] =
			(struct packed_tally){ .variance = NAN };
	return entry;
}
