/* Who was seen to call whom, and from which addresses: all that the estimate of calls needs. */
#ifndef CALLS_CALLGRAPH_H
#define CALLS_CALLGRAPH_H

#include "aggregate/derived.h"

#define NO_FRAME UINT32_MAX
#define NO_OFFSET UINT32_MAX

/* A frame in the aggregate's numbers, so that it outlasts a dictionary. */
struct call_frame {
	uint32_t location;
	uint32_t offset; /* from the function's start, or NO_OFFSET */
	uint64_t address;
};

/* A stack's last real call. Frames inlined into a known host are left out. */
struct call_step {
	uint32_t callee;
	uint32_t caller; /* NO_FRAME if it is unknown, or across the kernel's boundary */
};

struct leaf_step {
	uint32_t context;
	struct call_step step;
};

/* All that a walk over the stacks needs of a dictionary's frame, in 8 bytes. */
struct known_frame {
	uint32_t number; /* in the graph, unless it is inlined */
	bool inlined, kernel, has_module;
};

/* Of one profile. The deriver comes first, so a pointer to it is a pointer to the graph. */
struct callgraph {
	struct deriver deriver;
	SET(struct call_frame) frames;
	MAP(struct leaf_step, double) leaves; /* the samples whose stacks end there */
	MAP(struct call_step, double) edges;  /* the samples whose stacks go on from there */
	/* For the current dictionary. */
	ARRAY(struct known_frame) known;
	ARRAY(double) stack_samples; /* for each stack, the samples of the stacks that extend it */
};

/* The graph's part in `struct derived_metric`. If it is not needed, it gives up when large. */
void callgraph_add_stack(struct deriver *d, uint32_t context, uint32_t stack, double samples);
void callgraph_end_dictionary(struct deriver *d);
void callgraph_release(struct deriver *d);

#endif
