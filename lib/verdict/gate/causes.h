/*
 * Finds the causes of a rise in profiles that have stacks. A cause is the deepest function of the
 * program's own that carries the rise, and one change is one cause.
 */
#ifndef VERDICT_GATE_CAUSES_H
#define VERDICT_GATE_CAUSES_H

#include "verdict/gate/cause_query.h"

/* Adds the causes, of any size, as findings. Their explanations' names are kept in `names`. */
void causes_find(const struct cause_query *query, finding_array *findings, struct names *names);

#endif
