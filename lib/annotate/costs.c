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
	ARRAY_EXTEND(costs->current, (size_t)item + 1);

	struct repeat_cost *cost = &costs->current.items[item];
	const double value = amount_as_real(costs->stack.value);

	if (cost->last_stack == costs->stacks)
		return;
	if (!cost->last_stack)
		ARRAY_PUSH(costs->charged, item);
	cost->last_stack = costs->stacks;
	cost->own += is_own ? value : 0;
	cost->total += value;
	cost->variance += costs->stack.variance;
}

static void end_repeat(struct item_costs *costs, uint32_t run)
{
	for (; costs->charged.count; costs->charged.count--) {
		const struct id_pair key = { ARRAY_LAST(costs->charged), run };
		struct repeat_cost *repeat = &costs->current.items[key.first];
		struct run_cost *sum = MAP_ADD(costs->sums, &key);

		moments_add(&sum->total, repeat->total);
		sum->own += repeat->own;
		sum->sampling_variance += repeat->variance;
		*repeat = (struct repeat_cost){ 0 };
	}
}

void item_costs_add_up(struct item_costs *costs, path_charger *charge, const void *items)
{
	const struct table *t = costs->t;
	path_cost_array paths = { 0 };

	for (uint32_t run = 0; run < t->runs.count; run++) {
		if (!run_has_lines(t, run, costs->measure))
			continue;
		for (size_t i = t->runs.items[run].first; i < t->runs.items[run].end; i++) {
			table_path_costs(t, i, costs->measure, &paths);
			for (size_t n = 0; n < paths.count; n++) {
				costs->stack = paths.items[n].tally;
				costs->stacks++;
				charge(costs, items, paths.items[n].path);
			}
			end_repeat(costs, run);
		}
	}
	ARRAY_RELEASE(paths);
}

struct run_cost item_costs_get(const struct item_costs *costs, struct optional_id item, size_t run)
{
	const struct id_pair key = { has_id(item) ? id_of(item) : UINT32_MAX, (uint32_t)run };
	const struct run_cost *sum = MAP_FIND(costs->sums, &key);
	const size_t repeats = table_column(costs->t, run, costs->measure)->repeats;
	struct run_cost cost = sum ? *sum : (struct run_cost){ 0 };

	if (repeats > cost.total.n)
		moments_add_zeros(&cost.total, repeats - cost.total.n);
	if (sum) {
		cost.own /= (double)cost.total.n;
		cost.sampling_variance /= pow((double)cost.total.n, 2);
	}
	return cost;
}

void item_costs_release(struct item_costs *costs)
{
	MAP_RELEASE(costs->sums);
	ARRAY_RELEASE(costs->current);
	ARRAY_RELEASE(costs->charged);
}

/* As for a verdict, the larger of Student's margin and the sampling error's counts. */
static double margin(double sampling_variance, double standard_error, size_t degrees, double alpha)
{
	const double sampling = normal_critical(alpha) * sqrt(sampling_variance);

	if (degrees == 0)
		return sampling > 0 ? sampling : NAN;
	return fmax(sampling, student_critical(alpha, degrees) * standard_error);
}

double run_cost_noise(const struct run_cost *cost)
{
	const size_t n = cost->total.n;

	return margin(cost->sampling_variance, moments_deviation(&cost->total) / sqrt((double)n),
		      n ? n - 1 : 0, ALPHA);
}

double run_cost_difference_noise(const struct run_cost *a, const struct run_cost *b,
				 size_t comparisons)
{
	const size_t n = a->total.n + b->total.n;
	const double variance = a->sampling_variance + b->sampling_variance;
	const double alpha = ALPHA / (double)comparisons;

	if (n <= 2)
		return margin(variance, NAN, 0, alpha);
	return margin(variance,
		      pooled_deviation(&a->total, &b->total) *
			      sqrt(1 / (double)a->total.n + 1 / (double)b->total.n),
		      n - 2, alpha);
}
