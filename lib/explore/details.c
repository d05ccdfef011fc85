#include "explore/details.h"
#include "table/build.h"

#include "alloc/alloc.h"

enum {
	/* A split with more values than this has each function's own cost only. */
	MOST_INCLUSIVE_VALUES = 150000,
};

struct detailer {
	struct details *out;
	struct labels *labels;
	const struct report *report;
	const struct aggregate *agg;
	struct error *err;
};

bool details_have_key(const struct aggregate *agg, enum key key, struct error *advice)
{
	struct error ignored;

	return SET_COUNT(agg->contexts) > 0 &&
	       query_check(&(struct query){ .across = KEY_BIT(key) }, agg,
			   advice ? advice : &ignored) == 0;
}

static bool is_recorded(const struct detailer *d, enum key key)
{
	return details_have_key(d->agg, key, NULL);
}

/* Its tables are of the same benchmarks and events as the report's. */
static struct plan plan_for(const struct detailer *d, struct key_list keys,
			    struct measure *measures, size_t count)
{
	keys.set |= d->report->set.plan.keys.set & KEY_BIT(KEY_EVENT);
	return (struct plan){ .keys = keys,
			      .measures = { measures, count, count },
			      .baseline = d->report->set.plan.baseline,
			      .frame_keys = d->labels->function_keys.set };
}

static int build_tables(const struct detailer *d, struct table_set *set, struct plan plan)
{
	return table_set_build(set, d->agg, &plan, d->err);
}

static struct plan with_key(const struct detailer *d, struct plan plan, enum key key)
{
	plan_add_key(&plan, d->agg, key);
	return plan;
}

static struct plan own_cost_only(struct plan plan)
{
	plan.measures.count = 1;
	return plan;
}

static struct plan total_by(const struct detailer *d, enum key key)
{
	return with_key(d, plan_for(d, (struct key_list){ 0 }, d->out->measures, 1), key);
}

static bool is_large(const table_array *tables)
{
	for (size_t i = 0; i < tables->count; i++)
		if (tables->items[i].links.count > MOST_INCLUSIVE_VALUES)
			return true;
	return false;
}

static void add_splits(const struct detailer *d, enum split_kind kind, const table_array *tables,
		       enum key part_key, size_t cost_kinds)
{
	for (size_t i = 0; i < tables->count; i++) {
		struct split split =
			split_of_table(d->labels, &tables->items[i], part_key, cost_kinds);

		split.runs = kind == SPLIT_CALLS ? &tables->items[i]
						 : &d->out->functions.tables.items[i];
		ARRAY_PUSH(d->out->splits[kind], split);
	}
}

/* Own costs are cheap to find, and there are at least as many inclusive ones, so they go first. */
static int split_by(const struct detailer *d, enum split_kind kind, struct plan plan, enum key key)
{
	struct table_set b;
	int status = build_tables(d, &b, own_cost_only(plan));

	if (status == 0 && plan.measures.count > 1 && !is_large(&b.tables)) {
		table_set_release(&b);
		status = build_tables(d, &b, plan);
	}
	if (status == 0)
		add_splits(d, kind, &b.tables, key,
			   is_large(&b.tables) ? 1 : b.plan.measures.count);
	table_set_release(&b);
	return status;
}

/* The function's cost by a key, with that of its callees if there are stacks. */
static int split_functions_by(const struct detailer *d, enum split_kind kind, enum key key)
{
	return split_by(d, kind, with_key(d, d->out->functions.plan, key), key);
}

static int add_counted_calls(const struct detailer *d)
{
	struct table_set *calls = &d->out->counted_calls;
	const struct plan plan = plan_for(d, d->labels->function_keys, &d->out->calls, 1);

	if (!is_recorded(d, KEY_CALLER) || !aggregate_stores(d->agg, SPAN(METRIC_CALLS)))
		return 0;
	if (build_tables(d, calls, with_key(d, plan, KEY_CALLER)) < 0)
		return -1;
	add_splits(d, SPLIT_CALLS, &calls->tables, KEY_CALLER, 1);
	return 0;
}

static int add_stacks(const struct detailer *d)
{
	struct table_set b;
	const int status = build_tables(d, &b, total_by(d, KEY_STACK));

	for (size_t i = 0; i < b.tables.count && status == 0; i++) {
		struct weighted_stacks stacks = stacks_weigh(d->labels, &b.tables.items[i]);
		struct split calls = split_of_stacks(&stacks);

		calls.runs = &d->out->functions.tables.items[i];
		ARRAY_PUSH(d->out->splits[SPLIT_CALLS], calls);
		ARRAY_PUSH(d->out->flames, flame_of_stacks(&stacks));
		stacks_release(&stacks);
	}
	table_set_release(&b);
	return status;
}

static imbalance_array list_imbalances(const struct detailer *d, const struct spreads *spreads,
				       const struct table *t)
{
	imbalance_array list = { 0 };

	for (size_t row = 0; row < t->rows.count; row++) {
		const uint32_t function =
			labels_add_row(d->labels, t, row, &d->labels->function_keys);

		for (size_t run = 0; run < t->runs.count; run = table_next_run(t, row, run)) {
			const struct spread own = spreads_get(spreads, t, row, run, COST_OWN);
			const struct spread all =
				spreads_get(spreads, t, row, run, table_measures(t) - 1);

			if (own.parts > 1 || all.parts > 1)
				ARRAY_PUSH(list,
					   (struct imbalance){ function, (uint32_t)run, own, all });
		}
	}
	return list;
}

/* The key that the report is about, or else the coarsest that was recorded. */
static enum key key_of_spread(const struct detailer *d)
{
	if (d->report->spreads.key != KEY_BENCH)
		return d->report->spreads.key;
	return is_recorded(d, KEY_RANK) ? KEY_RANK : KEY_THREAD;
}

static int add_spread(const struct detailer *d, enum key key)
{
	struct table_set *functions = &d->out->functions;
	struct plan totals = total_by(d, key);
	struct spreads spreads;
	const int status = spreads_build(&spreads, functions, key, d->err);
	const bool has_parts = status == 0 && spreads.most_parts > 1;

	for (size_t i = 0; i < functions->tables.count && has_parts; i++)
		ARRAY_PUSH(d->out->imbalances,
			   list_imbalances(d, &spreads, &functions->tables.items[i]));
	spreads_release(&spreads);
	if (!has_parts)
		return status;
	if (key == KEY_THREAD && is_recorded(d, KEY_COMM))
		totals = with_key(d, totals, KEY_COMM);
	return split_by(d, SPLIT_SPREAD_TOTAL, totals, key) < 0
		       ? -1
		       : split_functions_by(d, SPLIT_SPREAD, key);
}

/* Of estimated calls, only shares mean something. */
static int add_time(const struct detailer *d)
{
	if (!is_recorded(d, KEY_TIME) || span_is(d->out->measures[COST_OWN].name, METRIC_CALLS))
		return 0;
	return split_functions_by(d, SPLIT_TIME, KEY_TIME) < 0
		       ? -1
		       : split_by(d, SPLIT_TIME_TOTAL, total_by(d, KEY_TIME), KEY_TIME);
}

static int add_functions(const struct detailer *d, bool has_stacks)
{
	struct table_set *functions = &d->out->functions;
	struct plan plan =
		plan_for(d, d->labels->function_keys, d->out->measures, has_stacks ? 2 : 1);

	plan.groups_runtimes = d->report->set.plan.groups_runtimes;
	if (build_tables(d, functions, plan) < 0)
		return -1;
	for (size_t i = 0; i < functions->tables.count; i++)
		if (table_compare(&functions->tables.items[i], d->err) < 0)
			return -1;
	add_splits(d, SPLIT_FUNCTIONS, &functions->tables, KEY_BENCH, plan.measures.count);
	return 0;
}

static int add_all(const struct detailer *d, bool has_stacks)
{
	const enum key parts = key_of_spread(d);

	if (add_functions(d, has_stacks) < 0 ||
	    (has_stacks ? add_stacks(d) : add_counted_calls(d)) < 0 ||
	    (is_recorded(d, parts) && add_spread(d, parts) < 0) || add_time(d) < 0)
		return -1;

	const struct plan own = own_cost_only(d->out->functions.plan);

	if (is_recorded(d, KEY_SOURCE) &&
	    split_by(d, SPLIT_LINES, with_key(d, own, KEY_SOURCE), KEY_SOURCE) < 0)
		return -1;
	return is_recorded(d, KEY_RANK)
		       ? balances_build(&d->out->balances, d->labels, d->agg, own,
					d->report->verdicts.criteria.min_share, d->err)
		       : 0;
}

/* Whether some profile has the measure as a sum; and, for an inclusive one, has callers too. */
static bool any_adds_up(const struct aggregate *agg, struct measure measure)
{
	for (size_t i = 0; i < agg->profiles.count; i++) {
		const struct metric_source source =
			measure_source(&agg->profiles.items[i], SPAN(""), 0, measure);

		if (source_adds_up(&source) &&
		    (!measure.inclusive || agg->contents.items[i].has_callers))
			return true;
	}
	return false;
}

/* Details that nobody asked for must not fail the report, so those made until a failure stay. */
struct details *details_build(struct labels *labels, const struct report *report,
			      struct span metric)
{
	const struct measure own = { metric, false }, inclusive = { metric, true };
	struct error err;

	if (labels->function_keys.count == 0 || !any_adds_up(report->aggregate, own))
		return NULL;

	struct details *details = xcalloc(1, sizeof *details);
	const struct detailer d = { details, labels, report, report->aggregate, &err };

	details->measures[COST_OWN] = own;
	details->measures[COST_INCLUSIVE] = inclusive;
	details->calls.name = SPAN(METRIC_CALLS);
	if (add_all(&d, any_adds_up(report->aggregate, inclusive)) < 0)
		details->failure = err;
	return details;
}

void details_free(struct details *details)
{
	for (size_t kind = 0; kind < SPLIT_KIND_COUNT; kind++)
		splits_release(&details->splits[kind]);
	for (size_t i = 0; i < details->imbalances.count; i++)
		ARRAY_RELEASE(details->imbalances.items[i]);
	for (size_t i = 0; i < details->flames.count; i++)
		flame_release(&details->flames.items[i]);
	ARRAY_RELEASE(details->imbalances);
	ARRAY_RELEASE(details->flames);
	balances_release(&details->balances);
	table_set_release(&details->functions);
	table_set_release(&details->counted_calls);
	free(details);
}

size_t details_size(const struct details *details)
{
	size_t size = 0;

	for (size_t kind = 0; kind < SPLIT_KIND_COUNT; kind++)
		for (size_t i = 0; i < details->splits[kind].count; i++)
			size += details->splits[kind].items[i].costs.count;
	for (size_t i = 0; i < details->flames.count; i++)
		size += details->flames.items[i].top_down.nodes.count +
			details->flames.items[i].bottom_up.nodes.count;
	return size;
}
