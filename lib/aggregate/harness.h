/*
 * Recognizes the functions of benchmark harnesses that repeat an operation for a fixed time. Under
 * such a harness, slower code runs fewer operations, so a profile's total says nothing of speed.
 */
#ifndef AGGREGATE_HARNESS_H
#define AGGREGATE_HARNESS_H

#include "stream/location.h"

struct harness_frame {
	const char *harness;  /* such as "go test" or "JMH"; NULL if the function is no harness's */
	bool calls_benchmark; /* what it calls is timed, unlike the harness's own statistics */
};

/* The name is a symbol, or the path of a module. */
struct harness_frame harness_frame_of(struct span name);

/* Goes by the module where there is no symbol, as in a stripped library. */
struct harness_frame harness_frame_at(const struct names *names, struct location location);

#endif
