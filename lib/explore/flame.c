#include "explore/flame.h"

#include "alloc/alloc.h"

enum {
	MOST_NODES = 15000, /* in each tree; the narrowest are left out */
};

/* The bottom-up tree does not follow the callers of a node narrower than this. */
static const double least_followed = 1e-5;

/* A row's stack, on its way into the tree. */
struct flame_cursor {
	uint32_t rest; /* the stack that is yet to be added */
	uint32_t node;
	double width; /* the mean of its shares of the runs */
};

/* A tree while it still has all its nodes. */
struct grower {
	const struct weighted_stacks *stacks;
	struct flame_cursor *cursors; /* for each row */
	struct tree tree;	      /* of labels */
	ARRAY(double) widths;	      /* for each node, with all below it */
	bool cut_short;		      /* some stack was not followed to its end */
};

/* A negative weight, as in a profile of differences, has no width. */
static void place_cursors(struct grower *g)
{
	const struct table *t = g->stacks->t;
	const struct stack_weight *first = g->stacks->weights.items;
	const size_t count = g->stacks->weights.count;
	double *totals = xcalloc(t->runs.count, sizeof *totals);

	g->cursors = xcalloc(t->rows.count, sizeof *g->cursors);
	for (size_t row = 0; row < t->rows.count; row++)
		g->cursors[row].rest = stacks_of_row(g->stacks, row);
	for (size_t i = 0; i < count; i++)
		totals[first[i].run] += fmax(0, first[i].value);
	for (size_t i = 0; i < count; i++)
		if (first[i].value > 0)
			g->cursors[first[i].row].width +=
				first[i].value / totals[first[i].run] / (double)t->runs.count;
	free(totals);
}

static void advance(struct grower *g, struct flame_cursor *cursor, uint32_t function)
{
	cursor->node = tree_add(&g->tree, cursor->node, function);
	ARRAY_EXTEND(g->widths, tree_limit(&g->tree));
	g->widths.items[cursor->node] += cursor->width;
}

static void grow_top_down(struct grower *g)
{
	id_array functions = { 0 };

	for (size_t row = 0; row < g->stacks->t->rows.count; row++) {
		stacks_list_functions(g->stacks, row, &functions);
		while (g->cursors[row].rest && functions.count)
			advance(g, &g->cursors[row], functions.items[--functions.count]);
	}
	ARRAY_RELEASE(functions);
}

/*
 * Reversed stacks share little, and all of them would make a huge tree. So it grows a level at a
 * time, and only where it is wide.
 */
static void grow_bottom_up(struct grower *g)
{
	id_array moving = { 0 };

	for (uint32_t row = 0; row < g->stacks->t->rows.count; row++)
		if (g->cursors[row].rest)
			ARRAY_PUSH(moving, row);
	for (size_t kept = 0; moving.count; moving.count = kept, kept = 0) {
		for (size_t i = 0; i < moving.count; i++) {
			struct flame_cursor *cursor = &g->cursors[moving.items[i]];

			advance(g, cursor, stacks_function(g->stacks, cursor->rest));
			cursor->rest = stacks_parent(g->stacks, cursor->rest);
		}
		for (size_t i = 0; i < moving.count; i++) {
			const struct flame_cursor *cursor = &g->cursors[moving.items[i]];

			if (cursor->rest && g->widths.items[cursor->node] >= least_followed)
				moving.items[kept++] = moving.items[i];
			else
				g->cut_short |= cursor->rest != 0;
		}
	}
	ARRAY_RELEASE(moving);
}

static size_t count_wider(const struct grower *g, double floor)
{
	size_t count = 0;

	for (size_t node = 1; node < g->widths.count; node++)
		count += g->widths.items[node] > floor;
	return count;
}

/* Returns, for each node, its number among those kept; or else that of its nearest kept ancestor.
 * The caller frees it.
 */
static uint32_t *keep_widest(struct flame_tree *kept, const struct grower *g)
{
	uint32_t *numbers = xcalloc(tree_limit(&g->tree), sizeof *numbers);
	double floor = 0;

	while (count_wider(g, floor) > MOST_NODES)
		floor = fmax(floor * 1.2, least_followed);
	kept->floor = g->cut_short ? fmax(floor, least_followed) : floor;
	for (uint32_t node = 1; node < g->widths.count; node++) {
		const struct node own = tree_get(&g->tree, node);

		numbers[node] = numbers[own.parent];
		if (!(g->widths.items[node] > floor))
			continue;
		ARRAY_PUSH(kept->nodes, (struct flame_node){ numbers[node], own.frame });
		numbers[node] = (uint32_t)kept->nodes.count;
	}
	return numbers;
}

static void add_weights(struct flame_tree *kept, const struct grower *g, const uint32_t *numbers)
{
	ARRAY(struct flame_weight) all = { 0 };

	for (size_t i = 0; i < g->stacks->weights.count; i++) {
		const struct stack_weight weight = g->stacks->weights.items[i];
		const uint32_t node = numbers[g->cursors[weight.row].node];

		if (weight.value > 0)
			ARRAY_PUSH(all, (struct flame_weight){ weight.run, node, weight.value });
	}
	ARRAY_SORT_BY(all, node);
	ARRAY_SORT_BY(all, run);
	for (size_t i = 0; i < all.count; i++) {
		const struct flame_weight *weight = &all.items[i];

		if (i > 0 && weight[-1].run == weight->run && weight[-1].node == weight->node)
			ARRAY_LAST(kept->weights).value += weight->value;
		else
			ARRAY_PUSH(kept->weights, *weight);
	}
	ARRAY_RELEASE(all);
}

static struct flame_tree make_tree(const struct weighted_stacks *stacks,
				   void (*grow)(struct grower *g))
{
	struct grower g = { .stacks = stacks };
	struct flame_tree kept = { 0 };

	place_cursors(&g);
	grow(&g);

	uint32_t *numbers = keep_widest(&kept, &g);

	add_weights(&kept, &g, numbers);
	free(numbers);
	free(g.cursors);
	ARRAY_RELEASE(g.widths);
	tree_release(&g.tree);
	return kept;
}

struct flame flame_of_stacks(const struct weighted_stacks *stacks)
{
	return (struct flame){ make_tree(stacks, grow_top_down),
			       make_tree(stacks, grow_bottom_up) };
}

void flame_release(struct flame *flame)
{
	ARRAY_RELEASE(flame->top_down.nodes);
	ARRAY_RELEASE(flame->top_down.weights);
	ARRAY_RELEASE(flame->bottom_up.nodes);
	ARRAY_RELEASE(flame->bottom_up.weights);
}
