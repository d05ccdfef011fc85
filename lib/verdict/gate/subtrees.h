/* The last step of finding causes: a function with all that it calls may be the one cause. */
#ifndef VERDICT_GATE_SUBTREES_H
#define VERDICT_GATE_SUBTREES_H

#include "verdict/gate/cause_query.h"

struct cause {
	uint32_t function;
	bool subtree;
	bool absorbed; /* by a subtree that holds it */
	double means[SIDES];
	struct judgement judgement;
	double within[SIDES]; /* scratch: its means under the subtree that is being weighed */
};

struct function_cost {
	double charged[SIDES], inclusive[SIDES];
	struct optional_id row; /* in the comparison */
	uint32_t first_node;	/* its first position in cause_finder.outermost */
	uint32_t last_node;
	bool unplaced;
	double threshold;
	double rise_within; /* scratch: its unexplained rise under the subtree that is being weighed
			     */
};

struct cause_finder {
	const struct cause_query *query;
	const struct cost_tree *tree;
	const struct cost_node *nodes;
	struct comparison comparison;
	struct function_cost *functions;
	ARRAY(struct id_pair) outermost; /* a function and a node, in order of function */
	call_array calls;
	ARRAY(struct cause) causes;
	struct optional_id *owners; /* for each node, the cause that explains its rise */
};

/* Adds such functions to f->causes, and marks the causes within them as absorbed. */
void subtrees_find(struct cause_finder *f);

#endif
