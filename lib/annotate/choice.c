#include "annotate/choice.h"

#include "annotate/costs.h"

/* Of the baseline's total. A function that changed by less is not listed unasked. */
#define LEAST_CHANGE 0.01
/* Of a run's total. A smaller function is not hot. */
#define LEAST_SIZE 0.005

/* For each path, the deepest function of the program's own. */
static struct optional_id *find_owners(const struct code_index *index, bool only_called)
{
	const struct aggregate *agg = table_aggregate(index->t);
	struct optional_id *owners = xcalloc(tree_limit(&agg->paths), sizeof *owners);

	for (uint32_t path = 1; path < tree_limit(&agg->paths); path++) {
		const struct location leaf = aggregate_leaf(agg, path);
		const struct optional_id function = code_index_function(index, leaf);
		const bool owns =
			has_id(function) && code_index_is_own(index, leaf.source) &&
			(!only_called || index->functions.values.items[id_of(function)].is_called);

		owners[path] = owns ? function : owners[aggregate_parent(agg, path)];
	}
	return owners;
}

static void charge_owner(struct item_costs *costs, const void *items, uint32_t path)
{
	const struct optional_id *owners = items;

	if (has_id(owners[path]))
		item_costs_charge(costs, id_of(owners[path]), true);
}

/* Both figures are shares of a run's total, and the largest of any run. */
struct ranked_function {
	uint32_t function;
	double change; /* 0 if it is below LEAST_CHANGE */
	double size;
};

typedef ARRAY(struct ranked_function) ranked_function_array;

static struct ranked_function rank(const struct item_costs *costs, uint32_t function)
{
	const struct table *t = costs->t;
	const struct run_cost base = item_costs_get(costs, some_id(function), 0);
	const double base_total = table_column(t, 0, costs->measure)->total;
	struct ranked_function ranked = { .function = function };

	for (size_t run = 0; run < t->runs.count; run++) {
		const struct column *column = table_column(t, run, costs->measure);
		const struct run_cost own = item_costs_get(costs, some_id(function), run);
		const double change = fabs(own.total.mean - base.total.mean);

		ranked.size = fmax(ranked.size, fabs(own.total.mean / column->total));
		if (change >= LEAST_CHANGE * base_total && column->comparable &&
		    run_has_lines(t, 0, costs->measure) && run_has_lines(t, run, costs->measure))
			ranked.change = fmax(ranked.change, change / base_total);
	}
	return ranked;
}

static bool is_wanted(const struct code_index *index, const struct selection *wanted,
		      uint32_t function)
{
	const uint32_t symbol = index->functions.keys.items[function].second;
	const char *name = names_get(&table_aggregate(index->t)->names, symbol).ptr;

	return selection_try(wanted, KEY_SYMBOL, name) == OUTCOME_WANTED;
}

static bool is_notable(struct ranked_function f, enum choice_basis basis)
{
	return (basis != CHOSEN_AS_HOTTEST && f.change > 0) ||
	       (basis != CHOSEN_AS_CHANGED && f.size >= LEAST_SIZE);
}

/*
 * A change is pinned on the deepest function, even if that is inlined. Mere size counts toward the
 * function that is called, whose listing shows its inlined code in context.
 */
static ranked_function_array rank_all(const struct code_index *index, enum choice_basis basis,
				      const struct selection *wanted)
{
	struct item_costs costs = { .t = index->t, .measure = index->measure };
	struct optional_id *owners = find_owners(index, basis == CHOSEN_AS_HOTTEST);
	ranked_function_array all = { 0 };

	item_costs_add_up(&costs, charge_owner, owners);
	for (uint32_t i = 0; i < index->functions.values.count; i++) {
		if (!index->functions.values.items[i].has_lines)
			continue;

		const struct ranked_function f = rank(&costs, i);

		if (basis == CHOSEN_BY_NAME ? is_wanted(index, wanted, i) : is_notable(f, basis))
			ARRAY_PUSH(all, f);
	}
	ARRAY_SORT_FALLING(all, size);
	if (basis != CHOSEN_AS_HOTTEST)
		ARRAY_SORT_FALLING(all, change);
	free(owners);
	item_costs_release(&costs);
	return all;
}

struct function_choice choose_functions(const struct code_index *index, enum choice_basis basis,
					const struct selection *wanted, size_t most)
{
	const bool is_alone = basis == CHOSEN_AS_CHANGED && index->t->runs.count == 1;
	struct function_choice choice = { .basis = is_alone ? CHOSEN_AS_HOTTEST : basis };
	ranked_function_array all = rank_all(index, choice.basis, wanted);

	if (all.count == 0 && choice.basis == CHOSEN_AS_CHANGED) {
		choice.basis = CHOSEN_AS_HOTTEST;
		all = rank_all(index, choice.basis, wanted);
	}
	for (size_t i = 0; i < all.count && i < most; i++)
		ARRAY_PUSH(choice.functions, all.items[i].function);
	choice.left_out = all.count - choice.functions.count;
	ARRAY_RELEASE(all);
	return choice;
}
