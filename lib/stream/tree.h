/*
 * Numbers for distinct stacks, kept as a tree: a stack is its caller's stack plus one frame.
 * Stack 0 has no frames, and a parent's number is below its child's. All zeros is empty.
 * A failed allocation sets `failed` and gives 0.
 */
#ifndef STREAM_TREE_H
#define STREAM_TREE_H

#include "base/array.h"
#include "base/hash.h"
#include "base/index.h"

struct node {
	uint32_t parent, frame;
};

struct tree {
	ARRAY(struct node) nodes; /* of stack 1 onward */
	struct index index;
	bool failed;
};

/* The stack `parent` with one more frame. */
uint32_t tree_add(struct tree *tree, uint32_t parent, uint32_t frame);

/*
 * Gives `count` stacks, at least one, new numbers, for the caller to fill in; tree_add will not
 * find them. NULL after a failure.
 */
static inline struct node *tree_extend(struct tree *tree, size_t count)
{
	const size_t first = tree->nodes.count;

	if (first + count > INT32_MAX || !ARRAY_TRY_RESERVE(tree->nodes, first + count)) {
		tree->failed = true;
		return NULL;
	}
	tree->nodes.count += count;
	return &tree->nodes.items[first];
}

/* As tree_extend for a single stack. Returns the stack's number. */
static inline uint32_t tree_append(struct tree *tree, struct node node)
{
	struct node *added = tree_extend(tree, 1);

	if (added)
		*added = node;
	return added ? (uint32_t)tree->nodes.count : 0;
}

/* The leaf and parent of a stack other than 0. */
static inline struct node tree_get(const struct tree *tree, uint32_t stack)
{
	return tree->nodes.items[stack - 1];
}

/* One more than the highest stack number. */
static inline uint32_t tree_limit(const struct tree *tree)
{
	return (uint32_t)tree->nodes.count + 1;
}

/* Replaces *frames with a stack's frames, leaf first. False when memory runs out. */
MUST_CHECK bool tree_frames(const struct tree *tree, uint32_t stack, id_array *frames);

size_t tree_bytes(const struct tree *tree);
void tree_release(struct tree *tree);

#endif
