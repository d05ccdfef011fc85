#include "stream/tree.h"

static bool is_at(const struct tree *tree, uint32_t at, struct node node)
{
	return memcmp(&tree->nodes.items[at], &node, sizeof node) == 0;
}

/*
 * New stacks mostly come as chains, in which each node directly follows its parent. Those are
 * found by looking there, and are kept out of the index.
 */
uint32_t tree_add(struct tree *tree, uint32_t parent, uint32_t frame)
{
	const struct node node = { parent, frame };
	const uint32_t hash = hash_pair(parent, frame);

	if (parent < tree->nodes.count) {
		if (is_at(tree, parent, node))
			return parent + 1;
		for (struct probe p = index_probe(hash); index_next(&tree->index, &p);)
			if (is_at(tree, p.id, node))
				return p.id + 1;
	}

	const uint32_t stack = tree_append(tree, node);

	if (stack && stack != parent + 1 && !index_add(&tree->index, hash, stack - 1))
		tree->failed = true;
	return stack;
}

bool tree_frames(const struct tree *tree, uint32_t stack, id_array *frames)
{
	frames->count = 0;
	for (; stack; stack = tree_get(tree, stack).parent)
		if (!ARRAY_TRY_PUSH(*frames, tree_get(tree, stack).frame))
			return false;
	return true;
}

size_t tree_bytes(const struct tree *tree)
{
	return tree->nodes.count * sizeof(struct node) + index_bytes(&tree->index);
}

void tree_release(struct tree *tree)
{
	ARRAY_RELEASE(tree->nodes);
	index_release(&tree->index);
	tree->failed = false;
}
