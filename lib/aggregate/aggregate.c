#include "aggregate/aggregate.h"

void aggregate_release_profile(struct aggregate *agg, size_t profile)
{
	struct profile_contents *contents = &agg->contents.items[profile];

	for (size_t kind = 0; kind < TALLIES_COUNT; kind++)
		tallies_release(&contents->tallies[kind]);
	SET_RELEASE(contents->events);
	ARRAY_RELEASE(contents->spans);
	profile_release(&agg->profiles.items[profile]);
}

void aggregate_release(struct aggregate *agg)
{
	for (size_t i = 0; i < agg->profiles.count; i++)
		aggregate_release_profile(agg, i);
	ARRAY_RELEASE(agg->profiles);
	ARRAY_RELEASE(agg->contents);
	names_release(&agg->names);
	SET_RELEASE(agg->locations);
	tree_release(&agg->paths);
	SET_RELEASE(agg->contexts);
}

bool aggregate_stores(const struct aggregate *agg, struct span metric)
{
	for (size_t i = 0; i < agg->profiles.count; i++)
		if (profile_find_metric(&agg->profiles.items[i], metric) >= 0)
			return true;
	return false;
}

struct time_span aggregate_span(const struct aggregate *agg, size_t profile)
{
	const struct profile_contents *contents = &agg->contents.items[profile];
	struct time_span all = { 0 };

	for (size_t i = 0; i < contents->spans.count; i++)
		time_span_join(&all, contents->spans.items[i]);
	return all;
}

/* A chosen step is 1, 2 or 5 times a power of ten. */
uint64_t aggregate_step(const struct aggregate *agg)
{
	static const uint64_t multiples[] = { 1, 2, 5 };

	for (uint64_t power = FINEST_STEP; !agg->detail.step; power *= 10)
		for (size_t i = 0; i < COUNT_OF(multiples); i++)
			if (agg->duration / (power * multiples[i]) < MOST_CHOSEN_INTERVALS)
				return power * multiples[i];
	return agg->detail.step;
}
