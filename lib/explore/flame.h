/* The two trees of a flame graph, without their narrowest nodes. */
#ifndef EXPLORE_FLAME_H
#define EXPLORE_FLAME_H

#include "explore/stacks.h"

/* Nodes are numbered from 1, each after its parent. Node 0 is the root. */
struct flame_node {
	uint32_t parent;
	uint32_t function; /* a label */
};

/* What the stacks weigh that end in a node, or in a node below it that was left out. */
struct flame_weight {
	uint32_t run, node;
	double value;
};

struct flame_tree {
	ARRAY(struct flame_node) nodes;	    /* from node 1 */
	ARRAY(struct flame_weight) weights; /* in order of run, and then of node */
	double floor; /* nodes of a smaller share were left out; 0 if the tree is whole */
};

/* Of one benchmark and event. */
struct flame {
	struct flame_tree top_down, bottom_up;
};

struct flame flame_of_stacks(const struct weighted_stacks *stacks);
void flame_release(struct flame *flame);

#endif
