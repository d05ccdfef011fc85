/* The costs of numbered items, such as functions or lines, over the repeats of each run. */
#ifndef ANNOTATE_COSTS_H
#define ANNOTATE_COSTS_H

#include "base/optional_id.h"
#include "table/table.h"

/* An item's cost in one run. Values are means over the repeats. */
struct run_cost {
	struct moments total; /* its own cost and its callees' */
	double own;
	double sampling_variance; /* of the mean total */
};

/* An item in the repeat that is being added up. */
struct repeat_cost {
	double own, total, variance;
	uint64_t last_stack; /* the last that was charged to it, or 0 */
};

/* Set the first two fields and zero the rest. */
struct item_costs {
	const struct table *t;
	size_t measure;
	MAP(struct id_pair, struct run_cost) sums; /* by item and run; not yet means */
	ARRAY(struct repeat_cost) current;
	id_array charged; /* the items that the current repeat has */
	struct tally stack;
	uint64_t stacks;
};

/* Calls item_costs_charge for each item that a path's cost belongs to. */
typedef void path_charger(struct item_costs *costs, const void *items, uint32_t path);

/* Adds up every path of every run that has source lines. */
void item_costs_add_up(struct item_costs *costs, path_charger *charge, const void *items);

/* An item that a stack holds several times, by recursion, is charged once. */
void item_costs_charge(struct item_costs *costs, uint32_t item, bool is_own);

/* An absent item costs nothing. */
struct run_cost item_costs_get(const struct item_costs *costs, struct optional_id item, size_t run);

void item_costs_release(struct item_costs *costs);

/* Whether a run has the measure, and says which lines were running. */
bool run_has_lines(const struct table *t, size_t run, size_t measure);

/* Half the width of the total's 95% interval. NAN without repeats or a count of samples. */
double run_cost_noise(const struct run_cost *cost);

/*
 * The same for the difference between two runs' totals. With several `comparisons` it is wider, so
 * that the 95% holds for all of them together.
 */
double run_cost_difference_noise(const struct run_cost *a, const struct run_cost *b,
				 size_t comparisons);

#endif
