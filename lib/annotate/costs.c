#include "annotate/costs.h"
#include "table/repeats.h"

#include "alloc/alloc.h"

#define ALPHA 0.05

/* In a flat profile a source is where a function starts, not where its cost is. */
bool run_has_lines(const struct table *t, size_t run, size_t measure)
{
	const struct table_run *own = &t->runs.items[run];

	for (size_t member = own->first; member < own->end; member++)
		for (size_t n = 0; n < table_profile_count(t, member); n++) {
			const struct profile *profile = table_profile(t, member, n);

			if (profile->kind != PROFILE_FLAT && profile->keys & KEY_BIT(KEY_SOURCE))
				return table_column(t, run, measure)->source != NULL;
		}
	return false;
}

void item_costs_charge(struct item_costs *costs, uint32_t item, bool is_own)
{
	const struct id_pair key = { item, costs->repeat };
	struct repeat_cost *cost = MAP_ADD(costs->sums, &key);
	const double value = amount_as_real(costs->stack.value);

	if (cost->last_stack == costs->stacks)
		return;
	cost->last_stack = costs->stacks;
	cost->own += is_own ? value : 0;
	cost->total += value;
	cost->variance += costs->stack.variance;
}

void item_costs_add_up(struct item_costs *costs, path_charger *charge, const void *items)
{
	const struct table *t = costs->t;
	path_cost_array paths = { 0 };

	for (size_t run = 0; run < t->runs.count; run++) {
		const struct table_run *own = &t->runs.items[run];

		if (!run_has_lines(t, run, costs->measure))
			continue;
		for (costs->repeat = own->first; costs->repeat < own->end; costs->repeat++) {
			table_path_costs(t, costs->repeat, costs->measure, &paths);
			for (size_t i = 0; i < paths.count; i++) {
				costs->stack = paths.items[i].tally;
				costs->stacks++;
				charge(costs, items, paths.items[i].path);
			}
		}
	}
	ARRAY_RELEASE(paths);
}

static struct repeat_cost cost_in_repeat(const struct item_costs *costs, struct optional_id item,
					 uint32_t repeat)
{
	const struct id_pair key = { has_id(item) ? id_of(item) : UINT32_MAX, repeat };
	const struct repeat_cost *cost = MAP_FIND(costs->sums, &key);

	return cost ? *cost : (struct repeat_cost){ 0 };
}

struct run_cost item_costs_get(const struct item_costs *costs, struct optional_id item, size_t run)
{
	const struct table *t = costs->t;
	struct run_cost cost = { 0 };
	struct moments own = { 0 };

	for (uint32_t i = t->runs.items[run].first; i < t->runs.items[run].end; i++) {
		const struct repeat_cost repeat = cost_in_repeat(costs, item, i);

		if (t->repeats.items[i].sources[costs->measure].derivation == NOT_MEASURED)
			continue;
		moments_add(&cost.total, repeat.total);
		moments_add(&own, repeat.own);
		cost.sampling_variance += repeat.variance;
		cost.present |= repeat.last_stack != 0;
	}
	cost.own = own.mean;
	cost.sampling_variance /= fmax(1, pow((double)own.n, 2));
	return cost;
}

void item_costs_release(struct item_costs *costs)
{
	MAP_RELEASE(costs->sums);
}

static struct cost_error error_of_mean(const struct moments *values, double sampling_variance)
{
	return (struct cost_error){ sampling_variance,
				    moments_deviation(values) / sqrt((double)values->n),
				    values->n ? values->n - 1 : 0 };
}

struct cost_error run_cost_error(const struct run_cost *cost)
{
	return error_of_mean(&cost->total, cost->sampling_variance);
}

static struct moments paired_differences(const struct item_costs *costs,
					 const struct optional_id items[SIDES],
					 const struct design *design)
{
	const size_t pairs = design->model.repeats[BASELINE];
	const struct design_repeat *repeats = design->repeats.items;
	struct moments differences = { 0 };

	for (size_t i = 0; i < pairs; i++)
		moments_add(
			&differences,
			cost_in_repeat(costs, items[CANDIDATE], repeats[pairs + i].index).total -
				cost_in_repeat(costs, items[BASELINE], repeats[i].index).total);
	return differences;
}

struct cost_error item_costs_difference_error(const struct item_costs *costs,
					      const struct optional_id items[SIDES], size_t run,
					      const struct design *design)
{
	const struct run_cost a = item_costs_get(costs, items[BASELINE], 0);
	const struct run_cost b = item_costs_get(costs, items[CANDIDATE], run);
	struct cost_error error = { .sampling_variance =
					    a.sampling_variance + b.sampling_variance };

	if (design->model.paired) {
		const struct moments differences = paired_differences(costs, items, design);

		return error_of_mean(&differences, error.sampling_variance);
	}
	if (a.total.n + b.total.n > 2) {
		error.standard_error = pooled_deviation(&a.total, &b.total) *
				       sqrt(1 / (double)a.total.n + 1 / (double)b.total.n);
		error.degrees = a.total.n + b.total.n - 2;
	}
	return error;
}

/* A few repeats may agree by chance, so the error of sampling is the least that is claimed. */
double cost_error_margin(struct cost_error error, size_t comparisons)
{
	const double alpha = ALPHA / (double)comparisons;
	const double sampling = normal_critical(alpha) * sqrt(error.sampling_variance);

	if (error.degrees == 0)
		return sampling > 0 ? sampling : NAN;
	if (error.standard_error == 0)
		return sampling;
	return fmax(sampling, student_critical(alpha, error.degrees) * error.standard_error);
}
