/* The stacks of two runs as one tree, with each stack charged to a function. */
#ifndef VERDICT_GATE_COST_TREE_H
#define VERDICT_GATE_COST_TREE_H

#include "verdict/gate/finding.h"
#include "verdict/gate/ownership.h"

/* Names are the aggregate's. Code whose caller was not recorded has only a module, or a thread. */
struct function_name {
	uint32_t module, symbol, comm;
};

/* A stack. Nodes are in depth-first order, and node 0 is the root, above all stacks. */
struct cost_node {
	uint32_t parent;
	uint32_t end; /* the node's descendants are those after it, up to this */
	struct location location;
	enum ownership ownership;
	bool is_interpreter; /* see symbol_is_interpreter */
	uint32_t function;   /* of its last frame */
	uint32_t payer;	     /* the node whose function is charged: itself or an ancestor */
	bool outermost;	     /* no ancestor has the same function */
	uint32_t first_cost; /* its costs go up to those of the next node */
	double own[SIDES];   /* the mean cost of exactly this stack */
	double inclusive[SIDES];
	double variance; /* of the difference of `own`, from sampling */
};

struct stack_cost {
	uint32_t node, repeat;
	struct observation observation;
};

enum charging {
	CHARGE_LEAF,	 /* each stack to its last frame */
	CHARGE_OWN_CODE, /* see enum ownership */
};

enum tree_costs {
	COSTS_ALL,
	COSTS_BUSY_WAITS, /* waits of the kind WAIT_OTHER */
	COSTS_OWN_WAITS,  /* those, and the program's own waits for work */
};

/* Set the first four fields and zero the rest. Add each repeat, and then finish the tree. */
struct cost_tree {
	const struct design *design;
	enum charging charging;
	bool by_module; /* functions of one name in two modules differ */
	enum tree_costs wanted;
	const struct aggregate *aggregate;
	ARRAY(struct cost_node) nodes; /* and one more at the end, for first_cost */
	SET(struct function_name) functions;
	ARRAY(struct stack_cost) costs;	    /* in order of node */
	MAP(struct id_pair, uint32_t) seen; /* until it is finished: each path and comm's node */
};

/* Adds the stacks of a table's repeat, as the design's nth repeat. */
void cost_tree_add(struct cost_tree *tree, size_t repeat, struct design_repeat from,
		   size_t measure);
void cost_tree_finish(struct cost_tree *tree);
void cost_tree_release(struct cost_tree *tree);

static inline uint32_t cost_tree_size(const struct cost_tree *tree)
{
	return tree->nodes.items[0].end;
}

/* The function that a stack is charged to. */
static inline uint32_t cost_tree_charged(const struct cost_tree *tree, uint32_t node)
{
	return tree->nodes.items[tree->nodes.items[node].payer].function;
}

/* The nearest node above that pays for itself and is neither system code nor unnamed; or 0. */
uint32_t cost_tree_caller(const struct cost_tree *tree, uint32_t node);

/* Adds a stack's own cost in each repeat to an array of observations. */
void cost_tree_observe(const struct cost_tree *tree, uint32_t node, struct observation *sums);

#endif
