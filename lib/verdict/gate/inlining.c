#include "verdict/gate/inlining.h"

#include "alloc/alloc.h"

/* A group that has this much of a function's rise is tested with it. */
static const double least_group_share = 0.1;
/* This much of a rise must have a source, for the verdict `moved`. */
static const double most_of_rise = 0.5;

static struct id_pair call_of(const struct cost_tree *tree, uint32_t node)
{
	return (struct id_pair){ tree->nodes.items[cost_tree_caller(tree, node)].function,
				 tree->nodes.items[node].function };
}

uint32_t *inlining_find_hosts(const struct cost_tree *tree)
{
	const struct cost_node *nodes = tree->nodes.items;
	uint32_t *hosts = xcalloc(cost_tree_size(tree), sizeof *hosts);
	MAP(struct id_pair, unsigned) sides = { 0 }; /* a bit for each side that makes the call */

	for (uint32_t node = 1; node < cost_tree_size(tree); node++) {
		const struct id_pair call = call_of(tree, node);

		for (enum side side = 0; side < SIDES && nodes[node].payer == node; side++)
			*MAP_ADD(sides, &call) |= (unsigned)(nodes[node].inclusive[side] > 0)
						  << side;
	}
	for (uint32_t node = 1; node < cost_tree_size(tree); node++) {
		const struct id_pair call = call_of(tree, node);
		const uint32_t caller = cost_tree_caller(tree, node);

		if (nodes[node].payer != node)
			hosts[node] = hosts[nodes[node].payer];
		else if (caller && *MAP_ADD(sides, &call) != (1U << SIDES) - 1)
			hosts[node] = hosts[caller];
		else
			hosts[node] = nodes[node].function;
	}
	MAP_RELEASE(sides);
	return hosts;
}

/* A function, and the stacks that are tested with it. */
struct rise_check {
	const struct cost_tree *tree;
	const uint32_t *hosts;
	uint32_t function;
	double rise;
	double *rises; /* for each function: first of the checked function's stacks in its group */
	id_array nodes;
};

/* System code without a caller is tested with all of its module, since stacks may be cut short. */
static void list_nodes(struct rise_check *check)
{
	const struct cost_tree *tree = check->tree;
	const struct function_name *name = &tree->functions.items[check->function];

	for (uint32_t node = 1; node < cost_tree_size(tree); node++) {
		if (cost_tree_charged(tree, node) != check->function)
			continue;
		check->rises[check->hosts[node]] += rise_of(tree->nodes.items[node].own);
		check->rise += rise_of(tree->nodes.items[node].own);
	}
	for (uint32_t node = 1; node < cost_tree_size(tree); node++) {
		const struct cost_node *own = &tree->nodes.items[node];

		if (cost_tree_charged(tree, node) == check->function ||
		    check->rises[check->hosts[node]] >= least_group_share * check->rise ||
		    (!name->symbol && name->module && own->ownership == CODE_SYSTEM &&
		     own->location.module == name->module))
			ARRAY_PUSH(check->nodes, node);
	}
}

/* Of the listed stacks that are charged to one function, or with NO_ID of all. */
static struct estimate estimate_nodes(const struct rise_check *check, struct comparison *c,
				      struct optional_id function)
{
	struct observation *sums = xcalloc(c->design.repeats.count, sizeof *sums);

	for (size_t i = 0; i < check->nodes.count; i++)
		if (!has_id(function) ||
		    is_id(function, cost_tree_charged(check->tree, check->nodes.items[i])))
			cost_tree_observe(check->tree, check->nodes.items[i], sums);

	const struct estimate e = comparison_estimate(c, sums);

	free(sums);
	return e;
}

/* Sets check->rises to each function's rise in the listed stacks. Returns the others' rise. */
static double weigh_others(struct rise_check *check)
{
	double others = 0;

	memset(check->rises, 0, SET_COUNT(check->tree->functions) * sizeof *check->rises);
	for (size_t i = 0; i < check->nodes.count; i++) {
		const uint32_t node = check->nodes.items[i];
		const uint32_t function = cost_tree_charged(check->tree, node);
		const double rise = rise_of(check->tree->nodes.items[node].own);

		check->rises[function] += rise;
		others += function != check->function ? rise : 0;
	}
	return others;
}

static void name_source(const struct rise_check *check, struct comparison *c, double others,
			struct judgement *j)
{
	uint32_t source = check->function, count = 0;

	for (uint32_t id = 0; id < SET_COUNT(check->tree->functions); id++) {
		count += check->rises[id] < 0;
		source = check->rises[id] < check->rises[source] ? id : source;
	}

	const struct estimate fall = estimate_nodes(check, c, some_id(source));

	if (j->moved >= most_of_rise || !(estimate_rise(&fall) < 0) ||
	    !estimate_is_clear(&fall, c->levels, LEVEL_ONE_ROW))
		return;
	j->moved = fmin(1, -others / check->rise);
	j->partners = count;
	j->partner = source;
	j->partner_is_namesake = false;
}

void inlining_check_rise(const struct cost_tree *tree, const uint32_t *hosts, struct comparison *c,
			 uint32_t function, struct judgement *j)
{
	struct rise_check check = { tree, hosts, function,
				    .rises = xcalloc(SET_COUNT(tree->functions),
						     sizeof *check.rises) };

	list_nodes(&check);

	const double others = weigh_others(&check);

	if (check.rise > 0 && others < -least_group_share * check.rise) {
		const struct estimate whole = estimate_nodes(&check, c, NO_ID);
		const double before = fmin(whole.means[BASELINE], check.rise);

		if (!estimate_is_clear(&whole, c->levels, LEVEL_ONE_ROW) ||
		    !exceeds_threshold(estimate_rise(&whole), j->threshold * before)) {
			name_source(&check, c, others, j);
			judgement_withdraw(j, most_of_rise);
		}
	}
	free(check.rises);
	ARRAY_RELEASE(check.nodes);
}
