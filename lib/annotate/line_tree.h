/*
 * The costs of the chosen functions' lines, and of the code that is inlined at each line.
 *
 * Function nodes and line nodes alternate. A root is a chosen function, and is labelled with its
 * number in the index. Its children are its lines, labelled with their sources ("a.c:12"). A line's
 * children are the functions inlined there, labelled with their symbols, and so on. The label is 0
 * for an unknown line, and for a function whose name join-runs has replaced by its host's.
 */
#ifndef ANNOTATE_LINE_TREE_H
#define ANNOTATE_LINE_TREE_H

#include "annotate/code_index.h"
#include "annotate/costs.h"

enum {
	MAX_INLINE_DEPTH = 32, /* deeper code counts as a callee */
};

/* The label of the one line that stands for all of an inlined library function. */
#define LIBRARY_LINE UINT32_MAX

struct line_node {
	struct optional_id first_child, next_sibling;
};

struct line_tree {
	const struct code_index *index;
	struct tree nodes;
	ARRAY(struct line_node) links; /* for each node */
	id_array roots;		       /* for each chosen function */
	struct item_costs costs;       /* of the nodes */
};

void line_tree_build(struct line_tree *tree, const struct code_index *index,
		     const id_array *functions);
void line_tree_release(struct line_tree *tree);

static inline uint32_t line_tree_label(const struct line_tree *tree, uint32_t node)
{
	return tree_get(&tree->nodes, node).frame;
}

/* To walk the children of a node, which may be absent itself. */
static inline struct optional_id line_tree_first(const struct line_tree *tree,
						 struct optional_id node)
{
	return has_id(node) ? tree->links.items[id_of(node)].first_child : NO_ID;
}

static inline struct optional_id line_tree_next(const struct line_tree *tree,
						struct optional_id node)
{
	return tree->links.items[id_of(node)].next_sibling;
}

/* Whether any stack of a run passed through a node. */
bool line_tree_has(const struct line_tree *tree, struct optional_id node, size_t run);

#endif
