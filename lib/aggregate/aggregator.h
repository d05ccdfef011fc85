/* The only way to add to an aggregate. An aggregator exists only while the inputs are read. */
#ifndef AGGREGATE_AGGREGATOR_H
#define AGGREGATE_AGGREGATOR_H

#include "aggregate/aggregate.h"

/* Set `agg` and zero the rest. */
struct aggregator {
	struct aggregate *agg;
	/* For each derived metric, whether a profile so far stores a metric of the same name. */
	bool stored_somewhere[MAX_DERIVED_METRICS];
	/* Times are rounded down to the grain, which holds until the duration reaches its limit. */
	uint64_t grain, grain_limit;
	/* Caches that answer most look-ups without hashing. */
	id_array symbol_locations;	       /* from symbol to location; may be stale */
	id_array root_paths;		       /* from location to the path of it alone, or 0 */
	id_array first_entries[TALLIES_COUNT]; /* from path to its first entry; may be stale */
};

void aggregator_release(struct aggregator *a);

uint32_t aggregator_add_location(struct aggregator *a, const struct location *location);

/* The path `parent` with one more location. */
uint32_t aggregator_extend(struct aggregator *a, uint32_t parent, uint32_t location);

/* The entry for a context and path, in the tallies number `kind` of the profile being read. */
uint32_t aggregator_add_entry(struct aggregator *a, size_t kind, uint32_t context, uint32_t path);

/*
 * Takes in a sample's time since the start of its profile, which may lengthen the duration. True
 * if that makes the grain coarser. The caller must then call aggregator_merge_intervals.
 */
bool aggregator_see_time(struct aggregator *a, uint64_t elapsed);

/* Rounds the times of the profile being read to the grain. Its entries get new numbers. */
void aggregator_merge_intervals(struct aggregator *a);

#endif
