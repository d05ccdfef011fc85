/*
 * Checks a function's rise against inlining. Inlining, its undoing, a rename and a split all add or
 * remove calls. Code under a call that only one run makes is therefore counted with its caller,
 * and the cost of such a group does not change.
 */
#ifndef VERDICT_GATE_INLINING_H
#define VERDICT_GATE_INLINING_H

#include "verdict/comparison.h"
#include "verdict/gate/cost_tree.h"

/* For each node, the function that heads its group. The caller frees the result. */
uint32_t *inlining_find_hosts(const struct cost_tree *tree);

/*
 * Withdraws the verdict on a function whose groups did not rise with it. The function moved if
 * another in those groups fell clearly, and is unsure otherwise.
 */
void inlining_check_rise(const struct cost_tree *tree, const uint32_t *hosts, struct comparison *c,
			 uint32_t function, struct judgement *j);

#endif
