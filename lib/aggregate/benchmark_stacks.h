/* Finds in each stack of an aggregate whether a harness was running, and which benchmark. */
#ifndef AGGREGATE_BENCHMARK_STACKS_H
#define AGGREGATE_BENCHMARK_STACKS_H

#include "aggregate/aggregate.h"

enum {
	MAX_BENCHMARK_FUNCTIONS = 2,
};

/* What a benchmark's function may be called, as numbers in benchmark_stacks.functions, or 0. */
struct benchmark_functions {
	uint32_t names[MAX_BENCHMARK_FUNCTIONS];
};

enum harness_state {
	OUTSIDE_HARNESS,
	IN_HARNESS, /* in its own work, such as statistics */
	IN_TIMED_LOOP,
};

struct stack_owner {
	enum harness_state state;
	uint32_t function; /* the outermost in the stack that is a benchmark's, or 0 */
};

/* All zeros is empty. */
struct benchmark_stacks {
	struct names functions;
	ARRAY(struct stack_owner) owners; /* for each of the aggregate's paths */
};

/* Call this for each benchmark first. It goes by the naming rules of the result's harness. */
struct benchmark_functions benchmark_stacks_expect(struct benchmark_stacks *stacks,
						   const struct profile *result);

void benchmark_stacks_find(struct benchmark_stacks *stacks, const struct aggregate *agg);
void benchmark_stacks_release(struct benchmark_stacks *stacks);

#endif
