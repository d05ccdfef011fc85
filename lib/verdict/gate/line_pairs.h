/* Pairs a function's lines between two builds, in which the same line may have another number. */
#ifndef VERDICT_GATE_LINE_PAIRS_H
#define VERDICT_GATE_LINE_PAIRS_H

#include "base/array.h"
#include "verdict/significance.h"

/* What one line number spends in one callee. The two sides may be different lines. */
struct line_cost {
	struct span source; /* "FILE:LINE" */
	uint32_t callee;    /* any number for its name; 0 for the line's own cost */
	double means[SIDES];
	double variance; /* of their difference, from sampling */
	double rise;	 /* the result: how much the candidate's line rose at least */
};

typedef ARRAY(struct line_cost) line_cost_array;

/*
 * Sorts the costs by file and line, and sets each rise. A line pairs only with a line that has the
 * same callee, and the pairs keep their order. Pairings that explain the costs equally well, to
 * within `tolerance`, are all possible; a rise is the least that any of them gives.
 */
void line_pairs_find_rises(line_cost_array *costs, double tolerance);

#endif
