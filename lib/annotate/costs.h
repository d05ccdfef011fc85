/* The costs of numbered items, such as functions or lines, over the repeats of each run. */
#ifndef ANNOTATE_COSTS_H
#define ANNOTATE_COSTS_H

#include "verdict/design.h"

/* An item's cost in one run. Values are means over the repeats. */
struct run_cost {
	struct moments total; /* its own cost and its callees' */
	double own;
	double sampling_variance; /* of the mean total */
	bool present;		  /* some stack of the run has the item */
};

/* An item's cost in one repeat. */
struct repeat_cost {
	double own, total, variance;
	uint64_t last_stack; /* the last that was charged to the item */
};

/* Set the first two fields and zero the rest. */
struct item_costs {
	const struct table *t;
	size_t measure;
	MAP(struct id_pair, struct repeat_cost) sums; /* by item and repeat */
	/* What is being charged: */
	uint32_t repeat;
	struct tally stack;
	uint64_t stacks; /* so far */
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

/* How exactly a mean cost, or the difference of two, is known. */
struct cost_error {
	double sampling_variance;
	double standard_error; /* from the repeats, if there are degrees of freedom */
	size_t degrees;
};

struct cost_error run_cost_error(const struct run_cost *cost);

/*
 * The error of an item in a run less an item in the baseline. `design` is that of the run's column;
 * repeats that it pairs are compared pair by pair.
 */
struct cost_error item_costs_difference_error(const struct item_costs *costs,
					      const struct optional_id items[SIDES], size_t run,
					      const struct design *design);

/*
 * Half the width of the 95% interval. With several `comparisons` it is wider, so that the 95% holds
 * for all of them together. NAN without repeats or a count of samples.
 */
double cost_error_margin(struct cost_error error, size_t comparisons);

#endif
