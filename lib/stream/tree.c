#include "stream/tree.h"

uint32_t tree_add_new(struct tree *tree, struct node node)
{
	const size_t id = tree->nodes.count;

	if (id >= INT32_MAX || !ARRAY_RESERVE(tree->nodes, id + 1) ||
	    (node.parent != id &&
	     !index_add(&tree->index, hash_pair(node.parent, node.frame), id))) {
		tree->failed = true;
		return 0;
	}
	tree->nodes.items[tree->nodes.count++] = node;
	return (uint32_t)tree->nodes.count;
}

bool tree_frames(const struct tree *tree, uint32_t stack, id_array *frames)
{
	frames->count = 0;
	for (; stack; stack = tree_get(tree, stack).parent)
		if (!ARRAY_PUSH(*frames, tree_get(tree, stack).frame))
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
