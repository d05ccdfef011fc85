#include "stream/tree.h"

static bool is_at(const struct tree *tree, uint32_t at, struct node node)
{
	return memcmp(&tree->nodes.items[at], &node, sizeof node) == 0;
}

static void add_to_index(struct tree *tree, uint32_t at, uint32_t hash)
{
	if (tree->nodes.items[at].parent != at && !index_add(&tree->index, hash, at))
		tree->failed = true;
}

uint32_t tree_find_or_add(struct tree *tree, struct node node, uint32_t hash)
{
	if (node.parent < tree->nodes.count) {
		if (is_at(tree, node.parent, node))
			return node.parent + 1;
		for (struct probe p = index_probe(hash); index_next(&tree->index, &p);)
			if (is_at(tree, p.id, node))
				return p.id + 1;
	}

	const uint32_t stack = tree_append(tree, node);

	if (stack)
		add_to_index(tree, stack - 1, hash);
	return stack;
}

void tree_make_index(struct tree *tree)
{
	for (uint32_t at = 0; at < tree->nodes.count; at++)
		add_to_index(tree, at,
			     hash_pair(tree->nodes.items[at].parent, tree->nodes.items[at].frame));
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
