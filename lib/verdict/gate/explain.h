/* Says where a function's rise lies: in which callees, under which callers and on which lines. */
#ifndef VERDICT_GATE_EXPLAIN_H
#define VERDICT_GATE_EXPLAIN_H

#include "verdict/gate/cost_tree.h"

/*
 * The rise is that of the stacks that are charged to the function or, with `subtree`, of all
 * stacks through it. The explanation's names are kept in `names`.
 */
struct explanation explain_rise(const struct cost_tree *tree, uint32_t function, bool subtree,
				struct names *names);

#endif
