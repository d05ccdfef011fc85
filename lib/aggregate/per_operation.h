/*
 * Profiles per operation. Where a run has both a harness's results and profiles of CPU time, each
 * result's time is divided among the stacks as the profile's samples are, and the profile is
 * dropped. The result stays a result, with the same total and stated errors, but is no longer flat.
 */
#ifndef AGGREGATE_PER_OPERATION_H
#define AGGREGATE_PER_OPERATION_H

#include "aggregate/aggregate.h"

/* The runs must have their final names. Notes on the results say what could not be scaled. */
void per_operation_scale(struct aggregate *agg);

/* The rest is shared by per_operation.c, which chooses the samples, and scaled_result.c. */

struct weighted_path {
	uint32_t path;
	double weight;
	double samples; /* NAN if the profile does not count them */
};

/* The samples of one profile that belong to one benchmark. */
struct profile_part {
	uint32_t profile;
	ARRAY(struct weighted_path) paths;
	double weight;
};

typedef ARRAY(struct profile_part) profile_parts;

/* Lists the stacks of a profile with their CPU time. It has none if it measures something else. */
struct profile_part scaled_result_read_part(const struct aggregate *agg, uint32_t profile);

/* Whether a result states a time per operation, or operations per second. */
bool scaled_result_has_time(const struct aggregate *agg, uint32_t result);

/* Divides the time of a benchmark's results in one run, which are repeats, among its parts. */
void scaled_results_make(struct aggregate *agg, const id_array *results,
			 const profile_parts *parts);

#endif
