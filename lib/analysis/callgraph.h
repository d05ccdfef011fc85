/* Who was seen to call whom in a profile's stacks, and from which addresses. */
#ifndef ANALYSIS_CALLGRAPH_H
#define ANALYSIS_CALLGRAPH_H

#include "analysis/stacks.h"

#define NO_FRAME UINT32_MAX

/* A stack's last real step. Frames inlined into a known host are left out. */
struct step {
	uint32_t callee; /* NO_FRAME for the empty stack */
	uint32_t caller; /* NO_FRAME if it is unknown, or across the kernel's boundary */
};

struct call_edge {
	uint32_t module; /* with the address, the call site */
	uint64_t address;
	struct step step;
	double samples;
};

struct function_facts {
	double seen, entered; /* samples with a known caller, and with one from outside the key */
	uint64_t lowest_address;
};

/* All zeros is empty. */
struct callgraph {
	ARRAY(struct step) steps;		/* for each stack */
	ARRAY(bool) stubs;			/* for each frame, whether it is in the PLT */
	ARRAY(struct call_edge) edges;		/* in order of site */
	ARRAY(struct function_facts) functions; /* see struct frame_role */
};

/* False when memory runs out. */
MUST_CHECK bool callgraph_build(struct callgraph *graph, const struct stack_weights *weights,
				const struct ledger *ledger);
void callgraph_release(struct callgraph *graph);

/* A run of edges with one site. */
struct site {
	uint32_t first, end;
};

/* The nearest site at most `reach` bytes before a frame's address; it has no edges if none is. */
struct site callgraph_find_site(const struct callgraph *graph, const struct frame *frame,
				uint64_t reach);

#endif
