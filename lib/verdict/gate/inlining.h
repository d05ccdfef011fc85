/*
 * Checks a function's rise against inlining. Inlining, its undoing, a rename and a split all add or
 * remove calls, but leave the inclusive cost of the caller as it was. So each stack that only one
 * run has is grouped with its deepest caller that both runs have, and the groups are compared.
 */
#ifndef VERDICT_GATE_INLINING_H
#define VERDICT_GATE_INLINING_H

#include "verdict/comparison.h"
#include "verdict/gate/cost_tree.h"

/* For each node, the function that heads its group. The caller frees the result. */
uint32_t *inlining_find_hosts(const struct cost_tree *tree);

/*
 * Withdraws the verdict on a function whose groups did not rise with it. The function moved if
 * another in those groups clearly lost what appeared there, and is unsure otherwise.
 */
void inlining_check_rise(const struct cost_tree *tree, const uint32_t *hosts, struct comparison *c,
			 uint32_t function, double rise, struct judgement *j);

/* Whether a function's groups clearly rose by most of what the function did. */
bool inlining_rules_out_move(const struct cost_tree *tree, const uint32_t *hosts,
			     struct comparison *c, uint32_t function, double rise);

#endif
