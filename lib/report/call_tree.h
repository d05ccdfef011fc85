/* Arranges a table whose rows are stacks as a call tree. */
#ifndef REPORT_CALL_TREE_H
#define REPORT_CALL_TREE_H

#include "table/table.h"

/*
 * Lists the rows depth first from the root, and sets their `depth` and `chained`. It keeps the
 * nodes of at least this share, or in a comparison those that changed by as much, with their
 * callers. With `most` other than 0, the floor rises until the tree has only so many lines.
 */
void call_tree_arrange(struct table *t, double min_share, size_t most);

/* Whether a caller changed by about as much as its callee, and so says nothing of its own. */
bool rows_changed_alike(const struct row *caller, const struct row *callee);

#endif
