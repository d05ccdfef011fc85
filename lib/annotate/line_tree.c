#include "annotate/line_tree.h"

#include "alloc/alloc.h"

/* The last frame of a path is in a line node for each chosen function that it is, or is inside. */
struct path_lines {
	uint32_t first, end; /* in line_walker.lines */
	uint32_t caller;     /* the nearest shorter path that has any, or 0 */
};

struct line_visit {
	uint32_t node, depth;
};

struct line_walker {
	const struct code_index *index;
	struct line_tree *tree;
	struct optional_id *roots; /* for each function of the index */
	struct path_lines *paths;
	ARRAY(struct line_visit) lines;
};

static uint32_t add_line(struct line_walker *w, uint32_t function_node, uint32_t source)
{
	return tree_add(&w->tree->nodes, function_node,
			code_index_line(w->index, source).line ? source : 0);
}

/*
 * Library code that is inlined into the program's own is one node, however deep it goes. The
 * program's code that the library calls back, such as a lambda, stands under that node.
 */
static struct line_visit enter_inlined(struct line_walker *w, struct line_visit call,
				       struct location inlined)
{
	const uint32_t label = line_tree_label(w->tree, call.node);
	const bool is_library = !code_index_is_own(w->index, inlined.source) &&
				(label == LIBRARY_LINE || code_index_is_own(w->index, label));

	if (is_library && label == LIBRARY_LINE)
		return call;

	const uint32_t function = tree_add(&w->tree->nodes, call.node,
					   location_is_folded(&inlined) ? 0 : inlined.symbol);

	return (struct line_visit){ is_library ? tree_add(&w->tree->nodes, function, LIBRARY_LINE)
					       : add_line(w, function, inlined.source),
				    call.depth + 1 };
}

static void add_path(struct line_walker *w, uint32_t path)
{
	const struct aggregate *agg = table_aggregate(w->index->t);
	const struct location leaf = aggregate_leaf(agg, path);
	const struct optional_id function = code_index_function(w->index, leaf);
	const uint32_t parent = aggregate_parent(agg, path);
	const struct path_lines above = w->paths[parent];
	const uint32_t first = (uint32_t)w->lines.count;

	for (uint32_t i = above.first; i < above.end && code_index_nests(w->index, path); i++) {
		if (w->lines.items[i].depth == MAX_INLINE_DEPTH ||
		    i - above.first > MAX_INLINE_DEPTH)
			continue;

		const struct line_visit inside = enter_inlined(w, w->lines.items[i], leaf);

		ARRAY_PUSH(w->lines, inside);
	}
	if (has_id(function) && has_id(w->roots[id_of(function)]))
		ARRAY_PUSH(w->lines,
			   (struct line_visit){
				   add_line(w, id_of(w->roots[id_of(function)]), leaf.source), 0 });
	w->paths[path] = (struct path_lines){ first, (uint32_t)w->lines.count,
					      above.first < above.end ? parent : above.caller };
}

static void charge_lines(struct item_costs *costs, const void *items, uint32_t leaf)
{
	const struct line_walker *w = items;

	for (uint32_t path = leaf; path; path = w->paths[path].caller)
		for (uint32_t i = w->paths[path].first; i < w->paths[path].end; i++) {
			const uint32_t line = w->lines.items[i].node;

			item_costs_charge(costs, line, path == leaf);
			item_costs_charge(costs, tree_get(&w->tree->nodes, line).parent,
					  path == leaf);
		}
}

static void link_nodes(struct line_tree *tree)
{
	ARRAY_EXTEND(tree->links, tree_limit(&tree->nodes));
	for (uint32_t node = tree_limit(&tree->nodes); node-- > 1;) {
		struct line_node *parent = &tree->links.items[tree_get(&tree->nodes, node).parent];

		tree->links.items[node].next_sibling = parent->first_child;
		parent->first_child = some_id(node);
	}
}

void line_tree_build(struct line_tree *tree, const struct code_index *index,
		     const id_array *functions)
{
	const uint32_t paths = tree_limit(&table_aggregate(index->t)->paths);
	struct line_walker w = { index, tree,
				 xcalloc(index->functions.values.count, sizeof *w.roots),
				 .paths = xcalloc(paths, sizeof *w.paths) };

	*tree = (struct line_tree){ index, .costs = { .t = index->t, .measure = index->measure } };
	for (size_t i = 0; i < functions->count; i++) {
		ARRAY_PUSH(tree->roots, tree_add(&tree->nodes, 0, functions->items[i]));
		w.roots[functions->items[i]] = some_id(ARRAY_LAST(tree->roots));
	}
	ARRAY_RESERVE(w.lines, 1); /* so that the analyzer sees no null array */
	for (uint32_t path = 1; path < paths; path++)
		add_path(&w, path);
	item_costs_add_up(&tree->costs, charge_lines, &w);
	link_nodes(tree);
	free(w.roots);
	free(w.paths);
	ARRAY_RELEASE(w.lines);
}

void line_tree_release(struct line_tree *tree)
{
	tree_release(&tree->nodes);
	ARRAY_RELEASE(tree->links);
	ARRAY_RELEASE(tree->roots);
	item_costs_release(&tree->costs);
}

bool line_tree_has(const struct line_tree *tree, struct optional_id node, size_t run)
{
	return item_costs_get(&tree->costs, node, run).present;
}
