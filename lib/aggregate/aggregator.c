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

/*
 * The step is not known until the end, so the grain must divide every step that may yet be chosen.
 * Of the steps 1, 2, 5, 10, 20 and so on, only 2 does not divide those after it.
 */
bool aggregator_see_time(struct aggregator *a, uint64_t elapsed)
{
	struct aggregate *agg = a->agg;
	const uint64_t before = a->grain;
	const uint64_t end = elapsed - (agg->detail.step ? 0 : elapsed % FINEST_STEP) + 1;

	agg->duration = end > agg->duration ? end : agg->duration;
	if (agg->duration < a->grain_limit)
		return false;

	const uint64_t step = aggregate_step(agg);
	uint64_t leading = step;

	while (leading >= 10)
		leading /= 10;
	a->grain = leading == 2 && !agg->detail.step ? step / 2 : step;
	if (agg->detail.step ||
	    __builtin_mul_overflow(step, MOST_CHOSEN_INTERVALS, &a->grain_limit))
		a->grain_limit = UINT64_MAX;
	return before && a->grain != before;
}

void aggregator_merge_intervals(struct aggregator *a)
{
	for (size_t kind = 0; kind < TALLIES_COUNT; kind++) {
		struct tallies *merged = &ARRAY_LAST(a->agg->contents).tallies[kind], old = *merged;

		*merged = (struct tallies){ old.metrics, old.width, old.samples,
					    .overflowed = old.overflowed };
		for (uint32_t i = 0; i < SET_COUNT(old.entries); i++) {
			const struct id_pair entry = old.entries.items[i];
			struct context_key key = a->agg->contexts.items[entry.first];

			key.time -= key.time ? (key.time - 1) % a->grain : 0;

			const uint32_t context = SET_ADD(a->agg->contexts, &key);

			tallies_merge(merged, aggregator_add_entry(a, kind, context, entry.second),
				      &old, i);
		}
		tallies_release(&old);
	}
}
