#include "verdict/gate/explain.h"

#include "alloc/alloc.h"
#include "verdict/gate/line_pairs.h"

enum {
	USUAL_CALLERS = 4,   /* a longer path is shown only to reach a branch */
	LINE_DEVIATIONS = 2, /* a line's rise must exceed so many of its sampling errors */
};

/* A path goes on while one caller has this much of it. */
static const double dominant = 0.75;
/* The least share of the rise for which a callee is named, and a path or a line. */
static const double least_callee_share = 0.1, least_share = 0.15;
/* Pairings of lines count as equally good within this share of the rise. */
static const double pairing_tolerance = 0.1;

/* One stack's part of the rise. */
struct stack_rise {
	uint32_t node;
	uint32_t frame; /* the function's deepest node in the stack; later, a caller's */
	uint32_t name;	/* by which the stacks are being grouped; 0 for none */
	double rise;
};

struct stack_group {
	struct stack_rise *first, *end;
	double rise;
	uint32_t name;
};

struct explainer {
	const struct cost_tree *tree;
	const struct cost_node *nodes;
	struct names *names;
	struct stack_group all;
};

static int by_name(const void *left, const void *right)
{
	const struct stack_rise *a = left, *b = right;

	return a->name != b->name ? COMPARE(a->name, b->name) : COMPARE(a->node, b->node);
}

/* Finds the named groups that rose most, the largest first. The rest of `best` is empty. */
static void find_groups(struct stack_group all, struct stack_group best[MOST_PARTS])
{
	memset(best, 0, MOST_PARTS * sizeof *best);
	if (!all.first)
		return;
	qsort(all.first, (size_t)(all.end - all.first), sizeof *all.first, by_name);
	for (struct stack_group g = { all.first, all.first, 0, 0 }; g.first < all.end;
	     g.first = g.end) {
		g.name = g.first->name;
		for (g.rise = 0; g.end < all.end && g.end->name == g.name; g.end++)
			g.rise += g.end->rise;

		struct stack_group held = g;

		for (size_t i = 0; i < MOST_PARTS && g.name; i++) {
			const struct stack_group known = best[i];

			best[i] = held.rise > known.rise ? held : known;
			held = held.rise > known.rise ? known : held;
		}
	}
}

/* System code goes by the name that a program calls it by: "free", not "cfree@GLIBC_2.2.5". */
static uint32_t name_of(const struct explainer *e, uint32_t node)
{
	struct span name = names_get(&e->tree->aggregate->names, e->nodes[node].location.symbol);

	if (e->nodes[node].ownership != CODE_SYSTEM)
		return names_add(e->names, name);
	name = span_split(&name, '@');
	if (span_skip(&name, "__GI_"))
		span_take_any(&name, "_");
	if (!span_skip(&name, "__libc_"))
		span_skip(&name, "libc_");
	return names_add(e->names, span_is(name, "cfree") ? SPAN("free") : name);
}

/* What the frame calls in this stack: the next function of the program, or else of any name; or 0.
 */
static uint32_t callee_name(const struct explainer *e, const struct stack_rise *stack)
{
	uint32_t named = 0, own = 0;

	if (e->nodes[stack->frame].ownership == CODE_SYSTEM)
		return name_of(e, stack->node);
	for (uint32_t node = stack->node; node != stack->frame; node = e->nodes[node].parent) {
		if (!e->nodes[node].location.symbol || e->nodes[node].is_interpreter)
			continue;
		named = node;
		own = e->nodes[node].ownership == CODE_OWN ? node : own;
	}
	return named ? name_of(e, own ? own : named) : 0;
}

/* The deepest function below the frame that is not system code, or 0. */
static uint32_t leaf_name(const struct explainer *e, const struct stack_rise *stack)
{
	uint32_t node = stack->node;

	while (node != stack->frame &&
	       (e->nodes[node].ownership == CODE_SYSTEM || e->nodes[node].is_interpreter))
		node = e->nodes[node].parent;
	return node != stack->frame ? name_of(e, node) : 0;
}

static void add_name(const struct explainer *e, struct rise_part *part, uint32_t name)
{
	part->names[part->count++] = names_get(e->names, name);
}

static void find_callees(const struct explainer *e, struct rise_parts *callees)
{
	struct stack_group best[MOST_PARTS], leaves[MOST_PARTS];

	for (struct stack_rise *stack = e->all.first; stack < e->all.end; stack++)
		stack->name = callee_name(e, stack);
	find_groups(e->all, best);
	for (size_t i = 0; i < MOST_PARTS && best[i].rise >= least_callee_share * e->all.rise;
	     i++) {
		struct rise_part *part = &callees->items[callees->count++];

		part->rise = best[i].rise;
		add_name(e, part, best[i].name);
		for (struct stack_rise *stack = best[i].first; stack < best[i].end; stack++)
			stack->name = leaf_name(e, stack);
		find_groups(best[i], leaves);
		if (leaves[0].rise > best[i].rise / 2 && leaves[0].name != best[i].name)
			add_name(e, part, leaves[0].name);
	}
}

static void list_line_costs(const struct explainer *e, line_cost_array *costs)
{
	const struct names *sources = &e->tree->aggregate->names;
	pair_set seen = { 0 };

	for (const struct stack_rise *stack = e->all.first; stack < e->all.end; stack++) {
		const struct cost_node *node = &e->nodes[stack->node];
		const uint32_t source = e->nodes[stack->frame].location.source;
		const uint32_t callee = callee_name(e, stack);
		const uint32_t at = pair_set_add(&seen, source, callee);

		ARRAY_EXTEND(*costs, (size_t)at + 1);
		costs->items[at].source = names_get(sources, source);
		costs->items[at].callee = callee;
		for (enum side side = 0; side < SIDES; side++)
			costs->items[at].means[side] += node->own[side];
		costs->items[at].variance += node->variance;
	}
	SET_RELEASE(seen);
}

static bool has_line_number(struct span source)
{
	const struct span digits = span_take_last(&source, is_digit);

	return digits.len && !span_is(digits, "0") && span_ends(source, ":");
}

/* Without the baseline's lines, every line would look new. */
static bool baseline_has_lines(const line_cost_array *costs)
{
	double all = 0, numbered = 0;

	for (size_t i = 0; i < costs->count; i++) {
		all += costs->items[i].means[BASELINE];
		numbered += has_line_number(costs->items[i].source)
				    ? costs->items[i].means[BASELINE]
				    : 0;
	}
	return numbered >= dominant * all;
}

static void keep_if_large(struct rise_parts *parts, struct rise_part part)
{
	size_t at = parts->count < MOST_PARTS ? parts->count++ : MOST_PARTS;

	for (; at > 0 && parts->items[at - 1].rise < part.rise; at--)
		if (at < MOST_PARTS)
			parts->items[at] = parts->items[at - 1];
	if (at < MOST_PARTS)
		parts->items[at] = part;
}

static void find_lines(const struct explainer *e, struct rise_parts *lines)
{
	line_cost_array costs = { 0 };

	list_line_costs(e, &costs);
	if (baseline_has_lines(&costs))
		line_pairs_find_rises(&costs, pairing_tolerance * e->all.rise);
	for (size_t first = 0, end = 0; first < costs.count; first = end) {
		const struct span source = costs.items[first].source;
		double rise = 0, variance = 0;

		for (; end < costs.count && span_equal(costs.items[end].source, source); end++) {
			rise += costs.items[end].rise;
			variance += costs.items[end].variance;
		}
		if (has_line_number(source) && rise >= least_share * e->all.rise &&
		    rise > LINE_DEVIATIONS * sqrt(variance))
			keep_if_large(lines, (struct rise_part){ rise, .names = { source }, 1 });
	}
	ARRAY_RELEASE(costs);
}

/* The next caller that is not the same function again. What starts the program is left out. */
static uint32_t next_caller(const struct explainer *e, uint32_t frame)
{
	const struct cost_node *callee = &e->nodes[frame];

	if (span_is(names_get(&e->tree->aggregate->names, callee->location.symbol), "main"))
		return 0;
	while (frame && e->nodes[frame].location.symbol == callee->location.symbol)
		frame = cost_tree_caller(e->tree, frame);
	return e->nodes[frame].ownership >= callee->ownership ? frame : 0;
}

static void step_up(const struct explainer *e, struct stack_group g)
{
	for (struct stack_rise *stack = g.first; stack < g.end; stack++) {
		stack->frame = next_caller(e, stack->frame);
		stack->name = stack->frame ? name_of(e, stack->frame) : 0;
	}
}

/* Lengthens a path while one caller dominates. Leaves in `next` the callers where it stops. */
static void follow(const struct explainer *e, struct stack_group g, size_t most,
		   struct rise_part *path, struct stack_group next[MOST_PARTS])
{
	for (;; g = next[0]) {
		path->rise = g.rise;
		step_up(e, g);
		find_groups(g, next);
		if (next[0].rise < dominant * g.rise)
			return;
		path->goes_on = path->count >= most;
		if (path->goes_on)
			return;
		add_name(e, path, next[0].name);
	}
}

/* Follows the callers that the whole rise shares, and then each large branch. */
static void find_callers(const struct explainer *e, struct rise_parts *paths)
{
	struct stack_group branches[MOST_PARTS], unused[MOST_PARTS];
	struct rise_part trunk = { 0 };

	follow(e, e->all, USUAL_CALLERS, &trunk, branches);
	for (size_t i = 0; i < MOST_PARTS && trunk.count < USUAL_CALLERS - 1 &&
			   branches[i].rise >= least_share * e->all.rise;
	     i++) {
		struct rise_part *path = &paths->items[paths->count++];

		*path = trunk;
		add_name(e, path, branches[i].name);
		follow(e, branches[i], USUAL_CALLERS, path, unused);
	}
	if (!paths->count && trunk.count)
		paths->items[paths->count++] = trunk;
}

/* Where other parts fell, those that rose add up to more than the whole. */
static void set_shares(struct rise_parts *parts, double rise)
{
	double sum = 0;

	for (size_t i = 0; i < parts->count; i++)
		sum += parts->items[i].rise;
	for (size_t i = 0; i < parts->count; i++)
		parts->items[i].share = parts->items[i].rise / fmax(rise, sum);
}

typedef ARRAY(struct stack_rise) stack_rise_array;

static void list_stacks(const struct cost_tree *tree, uint32_t function, bool subtree,
			stack_rise_array *stacks)
{
	const struct cost_node *nodes = tree->nodes.items;
	uint32_t *frames = xcalloc(cost_tree_size(tree), sizeof *frames);

	for (uint32_t node = 1; node < cost_tree_size(tree); node++) {
		if (cost_tree_charged(tree, node) == function)
			frames[node] = nodes[node].payer;
		else if (subtree)
			frames[node] = frames[nodes[node].parent];
		if (frames[node] && nodes[node].first_cost < nodes[node + 1].first_cost)
			ARRAY_PUSH(*stacks,
				   (struct stack_rise){ node, frames[node],
							.rise = rise_of(nodes[node].own) });
	}
	free(frames);
}

struct explanation explain_rise(const struct cost_tree *tree, uint32_t function, bool subtree,
				struct names *names)
{
	struct explainer e = { tree, tree->nodes.items, .names = names };
	struct explanation why = { 0 };
	stack_rise_array stacks = { 0 };

	list_stacks(tree, function, subtree, &stacks);
	for (size_t i = 0; i < stacks.count; i++)
		e.all.rise += stacks.items[i].rise;
	if (e.all.rise > 0) {
		e.all.first = stacks.items;
		e.all.end = stacks.items + stacks.count;
		find_callees(&e, &why.callees);
		if (tree->functions.items[function].symbol)
			find_lines(&e, &why.lines);
		find_callers(&e, &why.callers);
		set_shares(&why.callees, e.all.rise);
		set_shares(&why.lines, e.all.rise);
		set_shares(&why.callers, e.all.rise);
	}
	ARRAY_RELEASE(stacks);
	return why;
}
