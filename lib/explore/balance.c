#include "explore/balance.h"
#include "table/build.h"

#include "alloc/alloc.h"
#include "table/runtime.h"

static bool is_runtime(const struct labels *labels, const struct table *t, size_t row)
{
	return runtime_is_named(table_row_name(t, row, labels->function_keys.columns[0]));
}

/* What the whole job would gain if the cost were spread evenly. */
static double excess(const struct rank_spread *spread)
{
	return spread->costs.max - spread->costs.mean;
}

static void keep_if_worst(struct balance *balance, struct rank_spread spread)
{
	size_t at = balance->worst_count;

	balance->worst_count += at < MOST_UNBALANCED;
	for (; at > 0 && excess(&balance->worst[at - 1]) < excess(&spread); at--)
		if (at < MOST_UNBALANCED)
			balance->worst[at] = balance->worst[at - 1];
	if (at < MOST_UNBALANCED)
		balance->worst[at] = spread;
}

/* The row may be WORK_ROW. */
static struct rank_spread read_spread(struct labels *labels, const struct spreads *spreads,
				      const struct table *t, size_t row, size_t run)
{
	const struct spread costs = spreads_get(spreads, t, row, run, 0);

	return (struct rank_spread){
		row == WORK_ROW ? NO_LABEL : labels_add_row(labels, t, row, &labels->function_keys),
		labels_add_name(labels, table_name(t, costs.slowest)), costs
	};
}

static balance_array find_worst(struct labels *labels, const struct table *t,
				const struct spreads *spreads, double min_share)
{
	balance_array runs = { 0 };

	for (size_t run = 0; run < t->runs.count; run++)
		ARRAY_PUSH(runs, (struct balance){
					 .work = read_spread(labels, spreads, t, WORK_ROW, run) });
	for (size_t row = 0; row < t->rows.count; row++) {
		if (is_runtime(labels, t, row))
			continue;
		for (size_t run = 0; run < t->runs.count; run = table_next_run(t, row, run)) {
			const struct rank_spread spread = read_spread(labels, spreads, t, row, run);

			if (excess(&spread) > 0 &&
			    spread.costs.mean >=
				    min_share * spreads_get(spreads, t, TOTAL_ROW, run, 0).mean)
				keep_if_worst(&runs.items[run], spread);
		}
	}
	return runs;
}

/* What each run and rank, as a label, spends in the runtimes. */
typedef MAP(struct id_pair, double) runtime_costs;

/* The table is by rank, and by module or function. */
static runtime_costs add_up_runtimes(struct labels *labels, const struct table *t,
				     const struct key_list *rank_key)
{
	runtime_costs costs = { 0 };

	for (size_t row = 0; row < t->rows.count; row++) {
		if (!is_runtime(labels, t, row))
			continue;
		for (size_t run = 0; run < t->runs.count; run = table_next_run(t, row, run)) {
			const struct id_pair key = { (uint32_t)run,
						     labels_add_row(labels, t, row, rank_key) };

			*MAP_ADD(costs, &key) += fmax(0, table_mean(t, row, run, 0));
		}
	}
	return costs;
}

/* The table `ranks` is by rank alone, and so has a row even for an idle rank. */
static void add_ranks(balance_array *runs, struct labels *labels, const struct table *ranks,
		      const struct table *modules)
{
	const struct key_list *rank_key = &ranks->plan->keys;
	runtime_costs runtimes = add_up_runtimes(labels, modules, rank_key);

	for (size_t row = 0; row < ranks->rows.count; row++)
		for (size_t run = 0; run < ranks->runs.count;
		     run = table_next_run(ranks, row, run)) {
			const struct tally_stats total = table_read(ranks, row, run, 0);
			const struct id_pair key = { (uint32_t)run,
						     labels_add_row(labels, ranks, row, rank_key) };
			const double *runtime = MAP_FIND(runtimes, &key);

			if (total.present)
				ARRAY_PUSH(runs->items[run].ranks,
					   (struct rank_cost){ key.second, total.moments.mean,
							       runtime ? *runtime : 0 });
		}
	MAP_RELEASE(runtimes);
}

static int build_worst(balance_tables *balances, struct labels *labels, const struct aggregate *agg,
		       struct plan plan, double min_share, struct error *err)
{
	struct table_set functions;
	struct spreads spreads = { 0 };
	const int status = table_set_build(&functions, agg, &plan, err) < 0
				   ? -1
				   : spreads_build(&spreads, &functions, KEY_RANK, err);

	for (size_t i = 0; i < functions.tables.count && status == 0; i++)
		ARRAY_PUSH(*balances,
			   find_worst(labels, &functions.tables.items[i], &spreads, min_share));
	spreads_release(&spreads);
	table_set_release(&functions);
	return status;
}

static int build_ranks(balance_tables *balances, struct labels *labels, const struct aggregate *agg,
		       struct plan plan, struct error *err)
{
	struct table_set ranks, modules = { 0 };

	plan.keys = (struct key_list){ .set = plan.keys.set & KEY_BIT(KEY_EVENT) };
	key_list_add(&plan.keys, KEY_RANK);

	int status = table_set_build(&ranks, agg, &plan, err);

	key_list_add(&plan.keys, labels->function_keys.columns[0]);
	if (status == 0)
		status = table_set_build(&modules, agg, &plan, err);
	for (size_t i = 0; i < balances->count && status == 0; i++)
		add_ranks(&balances->items[i], labels, &ranks.tables.items[i],
			  &modules.tables.items[i]);
	table_set_release(&ranks);
	table_set_release(&modules);
	return status;
}

int balances_build(balance_tables *balances, struct labels *labels, const struct aggregate *agg,
		   struct plan plan, double min_share, struct error *err)
{
	plan.groups_runtimes = true;
	return build_worst(balances, labels, agg, plan, min_share, err) < 0
		       ? -1
		       : build_ranks(balances, labels, agg, plan, err);
}

void balances_release(balance_tables *balances)
{
	for (size_t i = 0; i < balances->count; i++) {
		for (size_t run = 0; run < balances->items[i].count; run++)
			ARRAY_RELEASE(balances->items[i].items[run].ranks);
		ARRAY_RELEASE(balances->items[i]);
	}
	ARRAY_RELEASE(*balances);
}
