#include "verdict/gate/cost_tree.h"
#include "table/repeats.h"

#include "alloc/alloc.h"

static uint32_t function_of(struct cost_tree *tree, struct location location, uint32_t comm)
{
	const struct function_name name = { tree->by_module ? location.module : 0, location.symbol,
					    comm };

	return SET_ADD(tree->functions, &name);
}

static uint32_t add_node(struct cost_tree *tree, uint32_t parent, struct location location,
			 uint32_t comm)
{
	ARRAY_PUSH(tree->nodes,
		   (struct cost_node){ parent, .location = location,
				       .function = function_of(tree, location, comm) });
	return (uint32_t)tree->nodes.count - 1;
}

/* The node of a path, or with path 0 that of the thread with this comm. It is 0 until it is set. */
static uint32_t *known_node(struct cost_tree *tree, uint32_t path, uint32_t comm)
{
	const struct id_pair key = { path, comm };

	return MAP_ADD(tree->seen, &key);
}

static uint32_t node_of_thread(struct cost_tree *tree, uint32_t comm)
{
	uint32_t *node = known_node(tree, 0, comm);

	if (!*node)
		*node = add_node(tree, 0, (struct location){ 0 }, comm);
	return *node;
}

/* Frames that only repeat their host get no node. `pending` is scratch space. */
static uint32_t node_of_path(struct cost_tree *tree, uint32_t path, id_array *pending)
{
	uint32_t node = 0;

	for (; path && !(node = *known_node(tree, path, 0));
	     path = aggregate_parent(tree->aggregate, path))
		ARRAY_PUSH(*pending, path);
	while (pending->count) {
		path = pending->items[--pending->count];
		if (!node || !aggregate_is_folded(tree->aggregate, path))
			node = add_node(tree, node, aggregate_leaf(tree->aggregate, path), 0);
		*known_node(tree, path, 0) = node;
	}
	return node;
}

static void begin(struct cost_tree *tree, struct design_repeat from)
{
	tree->aggregate = table_aggregate(from.table);
	if (!tree->nodes.count)
		add_node(tree, 0, (struct location){ 0 }, 0);
}

static bool is_wanted_wait(const struct cost_tree *tree, uint32_t path)
{
	const struct aggregate *agg = tree->aggregate;
	enum wait_kind kind = WAIT_OTHER;
	bool is_own = false;

	for (; path; path = aggregate_parent(agg, path)) {
		const struct location at = aggregate_leaf(agg, path);
		const enum wait_kind own_kind = wait_kind_of(names_get(&agg->names, at.symbol));

		kind = own_kind > kind ? own_kind : kind;
		is_own = is_own || (tree->wanted == COSTS_OWN_WAITS &&
				    ownership_of(&agg->names, at) == CODE_OWN);
	}
	return kind == WAIT_OTHER || (kind == WAIT_FOR_WORK && is_own);
}

/* Waits are measured, not sampled, so they have no variance. Without a stack they go by thread. */
void cost_tree_add(struct cost_tree *tree, size_t repeat, struct design_repeat from, size_t measure)
{
	const bool waits = tree->wanted != COSTS_ALL;
	path_cost_array costs = { 0 };
	id_array pending = { 0 };

	begin(tree, from);
	table_path_costs(from.table, from.index, measure, &costs);
	for (const struct path_cost *cost = costs.items; cost != costs.items + costs.count;
	     cost++) {
		const uint32_t comm = tree->aggregate->contexts.items[cost->context].context.comm;
		const struct observation observation = { amount_as_real(cost->tally.value),
							 waits ? 0 : cost->tally.variance };

		if (waits && !is_wanted_wait(tree, cost->path))
			continue;

		const uint32_t node = cost->path ? node_of_path(tree, cost->path, &pending)
						 : node_of_thread(tree, waits ? comm : 0);

		ARRAY_PUSH(tree->costs, (struct stack_cost){ node, (uint32_t)repeat, observation });
	}
	ARRAY_RELEASE(costs);
	ARRAY_RELEASE(pending);
}

/* Until now parents only come before their children. This puts each subtree in one range. */
static void order_depth_first(struct cost_tree *tree)
{
	const uint32_t count = (uint32_t)tree->nodes.count;
	struct cost_node *old = tree->nodes.items, *ordered = xcalloc(count + 1, sizeof *ordered);
	uint32_t *positions = xcalloc(count, sizeof *positions);

	for (uint32_t node = count; node-- > 1;)
		old[old[node].parent].end += old[node].end + 1; /* counts the descendants */
	ordered[0] = old[0];
	ordered[0].end = 1; /* while this loop runs, where the next child goes */
	for (uint32_t node = 1; node < count; node++) {
		const uint32_t parent = positions[old[node].parent], position = ordered[parent].end;

		positions[node] = position;
		ordered[parent].end += old[node].end + 1;
		ordered[position] = old[node];
		ordered[position].parent = parent;
		ordered[position].end = position + 1;
	}
	for (size_t i = 0; i < tree->costs.count; i++)
		tree->costs.items[i].node = positions[tree->costs.items[i].node];
	free(old);
	free(positions);
	tree->nodes.items = ordered;
	tree->nodes.count = tree->nodes.capacity = count + 1;
}

static void add_up(struct cost_tree *tree)
{
	struct cost_node *nodes = tree->nodes.items;

	ARRAY_SORT_BY(tree->costs, node);
	for (uint32_t node = 0, next = 0; node <= cost_tree_size(tree); node++) {
		nodes[node].first_cost = next;
		for (; next < tree->costs.count && tree->costs.items[next].node == node; next++) {
			const struct stack_cost *cost = &tree->costs.items[next];
			const enum side side = design_side(tree->design, cost->repeat);
			const double repeats = (double)tree->design->model.repeats[side];

			nodes[node].own[side] += cost->observation.value / repeats;
			nodes[node].variance += cost->observation.variance / repeats / repeats;
		}
	}
	for (uint32_t node = cost_tree_size(tree); node-- > 0;) {
		for (enum side side = 0; side < SIDES; side++) {
			nodes[node].inclusive[side] += nodes[node].own[side];
			if (node)
				nodes[nodes[node].parent].inclusive[side] +=
					nodes[node].inclusive[side];
		}
	}
}

/* Nodes with one location are classified once, by the first of them. */
static void classify(struct cost_tree *tree)
{
	MAP(struct location, uint32_t) firsts = { 0 };
	const struct names *names = &tree->aggregate->names;

	for (uint32_t node = 1; node < cost_tree_size(tree); node++) {
		struct cost_node *own = &tree->nodes.items[node];
		uint32_t *first = MAP_ADD(firsts, &own->location);

		if (*first) {
			own->ownership = tree->nodes.items[*first].ownership;
			own->is_interpreter = tree->nodes.items[*first].is_interpreter;
			continue;
		}
		*first = node;
		own->ownership = tree->charging == CHARGE_LEAF ? CODE_OWN
							       : ownership_of(names, own->location);
		own->is_interpreter = symbol_is_interpreter(names_get(names, own->location.symbol));
	}
	MAP_RELEASE(firsts);
}

/*
 * A stack of nothing but system code pays for itself, under the name of its module: who asked for
 * it was not recorded.
 */
static void charge(struct cost_tree *tree)
{
	struct cost_node *nodes = tree->nodes.items;

	for (uint32_t node = 1; node < cost_tree_size(tree); node++) {
		struct cost_node *own = &nodes[node];
		const uint32_t above = nodes[own->parent].payer;

		own->payer = own->ownership >= nodes[above].ownership ? node : above;
		if (own->payer == node && own->ownership == CODE_SYSTEM && tree->by_module &&
		    own->location.module)
			own->function = function_of(
				tree, (struct location){ .module = own->location.module }, 0);
	}
}

static void mark_outermost(struct cost_tree *tree)
{
	/* For each function, the end of the subtree of its last outermost node. */
	uint32_t *ends = xcalloc(SET_COUNT(tree->functions), sizeof *ends);

	for (uint32_t node = 1; node < cost_tree_size(tree); node++) {
		struct cost_node *own = &tree->nodes.items[node];

		own->outermost = own->payer == node && node >= ends[own->function];
		if (own->outermost)
			ends[own->function] = own->end;
	}
	free(ends);
}

void cost_tree_finish(struct cost_tree *tree)
{
	begin(tree, tree->design->repeats.items[0]);
	MAP_RELEASE(tree->seen);
	order_depth_first(tree);
	add_up(tree);
	classify(tree);
	charge(tree);
	mark_outermost(tree);
}

uint32_t cost_tree_caller(const struct cost_tree *tree, uint32_t node)
{
	const struct cost_node *nodes = tree->nodes.items;

	do
		node = nodes[nodes[node].parent].payer;
	while (node && (!nodes[node].location.symbol || nodes[node].ownership == CODE_SYSTEM));
	return node;
}

void cost_tree_observe(const struct cost_tree *tree, uint32_t node, struct observation *sums)
{
	for (uint32_t i = tree->nodes.items[node].first_cost;
	     i < tree->nodes.items[node + 1].first_cost; i++) {
		const struct stack_cost *cost = &tree->costs.items[i];

		sums[cost->repeat].value += cost->observation.value;
		sums[cost->repeat].variance += cost->observation.variance;
	}
}

void cost_tree_release(struct cost_tree *tree)
{
	ARRAY_RELEASE(tree->nodes);
	SET_RELEASE(tree->functions);
	ARRAY_RELEASE(tree->costs);
	MAP_RELEASE(tree->seen);
}
