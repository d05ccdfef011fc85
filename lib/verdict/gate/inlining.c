#include "verdict/gate/inlining.h"

#include "alloc/alloc.h"

/* A group that has this much of a function's rise is tested with it. */
static const double least_group_share = 0.1;
/* This much of a rise must have a source, for the verdict `moved`. */
static const double most_of_rise = 0.5;
/* A source is named only if what appeared in the groups has about its size. */
static const double size_tolerance = 0.25;

uint32_t *inlining_find_hosts(const struct cost_tree *tree)
{
	const struct cost_node *nodes = tree->nodes.items;
	uint32_t *hosts = xcalloc(cost_tree_size(tree), sizeof *hosts);

	for (uint32_t node = 1; node < cost_tree_size(tree); node++) {
		const struct cost_node *payer = &nodes[nodes[node].payer];
		const uint32_t caller = cost_tree_caller(tree, nodes[node].payer);
		const bool in_both_runs =
			payer->inclusive[BASELINE] > 0 && payer->inclusive[CANDIDATE] > 0;

		hosts[node] = in_both_runs || !caller ? payer->function : hosts[caller];
	}
	return hosts;
}

/* A function, and the stacks that are tested with it. */
struct rise_check {
	const struct cost_tree *tree;
	const uint32_t *hosts;
	uint32_t function;
	double rise;
	double *rises; /* for each function; see list_nodes and weigh_others */
	id_array nodes;
};

/* Lists the stacks of the groups in which the function rose; check->rises gets its rise in each.
 System code without a caller is tested with all of its module, since stacks may be cut short. */
static void list_nodes(struct rise_check *check)
{
	const struct cost_tree *tree = check->tree;
	const struct function_name *name = &tree->functions.items[check->function];

	for (uint32_t node = 1; node < cost_tree_size(tree); node++)
		if (cost_tree_charged(tree, node) == check->function)
			check->rises[check->hosts[node]] += rise_of(tree->nodes.items[node].own);
	for (uint32_t node = 1; node < cost_tree_size(tree); node++) {
		const struct cost_node *own = &tree->nodes.items[node];

		if (cost_tree_charged(tree, node) == check->function ||
		    check->rises[check->hosts[node]] >= least_group_share * check->rise ||
		    (!name->symbol && name->module && own->ownership == CODE_SYSTEM &&
		     own->location.module == name->module))
			ARRAY_PUSH(check->nodes, node);
	}
}

/* Adds up the listed stacks that are charged to a function, or with NO_ID all. Free the result. */
static struct observation *observe_nodes(const struct rise_check *check,
					 struct optional_id function)
{
	struct observation *sums = xcalloc(check->tree->design->repeats.count, sizeof *sums);

	for (size_t i = 0; i < check->nodes.count; i++)
		if (!has_id(function) ||
		    is_id(function, cost_tree_charged(check->tree, check->nodes.items[i])))
			cost_tree_observe(check->tree, check->nodes.items[i], sums);
	return sums;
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

/* The less of the function's rise the groups keep, the surer their own rise must be. */
static bool groups_rose(const struct rise_check *check, struct comparison *c, double threshold)
{
	struct observation *sums = observe_nodes(check, NO_ID);
	const bool rose = comparison_rose(c, sums, most_of_rise * check->rise, LEVEL_ONE_ROW) ||
			  comparison_rose(c, sums, threshold * check->rise, LEVEL_ALL_ROWS);

	free(sums);
	return rose;
}

static void name_source(const struct rise_check *check, struct comparison *c, double others,
			struct judgement *j)
{
	uint32_t source = check->function, count = 0;

	for (uint32_t id = 0; id < SET_COUNT(check->tree->functions); id++) {
		count += check->rises[id] < 0;
		source = check->rises[id] < check->rises[source] ? id : source;
	}

	struct observation *sums = observe_nodes(check, some_id(source));
	const struct estimate fall = comparison_estimate(c, sums);

	free(sums);

	if (j->moved >= most_of_rise ||
	    -others - check->rise > size_tolerance * -check->rises[source] ||
	    !(estimate_rise(&fall) < 0) || !estimate_is_clear(&fall, c->levels, LEVEL_ONE_ROW))
		return;
	j->moved = fmin(1, -others / check->rise);
	j->partners = count;
	j->partner = source;
	j->partner_is_namesake = false;
}

static struct rise_check begin_check(const struct cost_tree *tree, const uint32_t *hosts,
				     uint32_t function, double rise)
{
	struct rise_check check = { tree, hosts, function, rise,
				    .rises = xcalloc(SET_COUNT(tree->functions),
						     sizeof *check.rises) };

	list_nodes(&check);
	return check;
}

static void end_check(struct rise_check *check)
{
	free(check->rises);
	ARRAY_RELEASE(check->nodes);
}

void inlining_check_rise(const struct cost_tree *tree, const uint32_t *hosts, struct comparison *c,
			 uint32_t function, double rise, struct judgement *j)
{
	struct rise_check check = begin_check(tree, hosts, function, rise);
	const double others = weigh_others(&check);

	if (others < -least_group_share * rise && !groups_rose(&check, c, j->threshold)) {
		name_source(&check, c, others, j);
		judgement_withdraw(j, most_of_rise);
	}
	end_check(&check);
}

bool inlining_rules_out_move(const struct cost_tree *tree, const uint32_t *hosts,
			     struct comparison *c, uint32_t function, double rise)
{
	struct rise_check check = begin_check(tree, hosts, function, rise);
	const bool rose = groups_rose(&check, c, most_of_rise);

	end_check(&check);
	return rose;
}
