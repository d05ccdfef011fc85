/*
 * Numbers for distinct stacks, kept as a tree: a stack is its caller's stack plus one frame.
 * Stack 0 is the empty one, and a parent's number is below its child's. All zeros is empty.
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

uint32_t tree_add_new(struct tree *tree, struct node node);

/*
 * New stacks mostly come as chains, in which each node directly follows its parent. Those are
 * found by looking there, and are kept out of the index.
 */
static inline uint32_t tree_add(struct tree *tree, uint32_t parent, uint32_t frame)
{
	const struct node *nodes = tree->nodes.items;

	if (parent < tree->nodes.count) {
		if (nodes[parent].parent == parent && nodes[parent].frame == frame)
			return parent + 1;

		struct probe p = index_probe(hash_pair(parent, frame));

		while (index_next(&tree->index, &p))
			if (nodes[p.id].parent == parent && nodes[p.id].frame == frame)
				return p.id + 1;
	}
	return tree_add_new(tree, (struct node){ parent, frame });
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
