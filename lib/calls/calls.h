/*
 * Estimates calls from samples. The few instructions at a function's entry, in its PLT stub and
 * just after its return run once per call however long the call takes, so the samples that land
 * there are in proportion to calls. profpipe-statistics(7) has the method and its measured error.
 */
#ifndef CALLS_CALLS_H
#define CALLS_CALLS_H

#include "aggregate/aggregate.h"
#include "table/statistics.h"

#define NO_FRAME UINT32_MAX
#define NO_OFFSET UINT32_MAX

/* A frame in the aggregate's numbers, so that it outlasts a dictionary. */
struct call_frame {
	uint32_t location;
	uint32_t offset; /* from the function's start, or NO_OFFSET */
	uint64_t address;
};

/* A stack's last real call. Frames inlined into a known host are left out. */
struct step {
	uint32_t callee;
	uint32_t caller; /* NO_FRAME if it is unknown, or across the kernel's boundary */
};

struct leaf_step {
	uint32_t context;
	struct step step;
};

/* All that a walk over the stacks needs of a dictionary's frame, in 8 bytes. */
struct known_frame {
	uint32_t number; /* in the graph, unless it is inlined */
	bool inlined, kernel, has_module;
};

/* Who was seen to call whom, and from which addresses. Set the first three and zero the rest. */
struct callgraph {
	struct aggregate *agg; /* the stacks are those of its last profile */
	const struct dict *dict;
	const id_array *names; /* for each of the dictionary's strings, the aggregate's */
	SET(struct call_frame) frames;
	MAP(struct leaf_step, double) leaves; /* the samples whose stacks end there */
	MAP(struct step, double) edges;	      /* the samples whose stacks go on from there */
	size_t size_limit; /* if not 0, the graph stops growing there, and is useless */
	bool failed;
	/* For the current dictionary. */
	ARRAY(struct known_frame) known;
	ARRAY(double) stack_samples; /* of the stacks that extend each */
};

/* These two leave failures in graph->failed. */
void callgraph_add(struct callgraph *graph, uint32_t context, uint32_t stack, double samples);
void callgraph_end_dictionary(struct callgraph *graph);
void callgraph_release(struct callgraph *graph);

static inline bool callgraph_is_too_large(const struct callgraph *graph)
{
	return graph->size_limit &&
	       SET_COUNT(graph->frames) + graph->leaves.values.count + graph->edges.values.count >
		       graph->size_limit;
}

/* Adds each caller's calls of each callee to the profile's sums. False when memory runs out. */
MUST_CHECK bool calls_estimate(const struct callgraph *graph);

/* The 95% interval of the share of a row that has `weight` of all rows' `total`. */
struct interval calls_interval(double weight, double total, enum call_method method, key_set keys);

const char *calls_method_name(enum call_method method);

#endif
