#include "render/figure.h"
#include "render/html/data.h"
#include "table/build.h"

enum {
	/* A further metric gets details only if all stay within this size, uncompressed. */
	DETAILS_BUDGET = 3 << 20,
	LARGE_DETAILS = 1 << 20, /* are compressed */
	/* A breakdown with more values than this has each function's own cost only. */
	MOST_INCLUSIVE_VALUES = 150000,
	SELF = 0,
	INCLUSIVE = 1,
};

struct detailer {
	struct emitter *e;
	const struct report *report;
	const struct aggregate *agg;
	struct error *err;
	struct key_list function_keys;
	struct measure measures[2]; /* SELF and INCLUSIVE */
};

/* With `why`, it says how the key is recorded. */
static bool is_recorded(const struct detailer *d, enum key key, struct error *why)
{
	struct error ignored;

	return SET_COUNT(d->agg->contexts) > 0 &&
	       query_check(&(struct query){ .across = KEY_BIT(key) }, d->agg,
			   why ? why : &ignored) == 0;
}

/* A function is told by the names that the report's rows have for it. */
static void choose_function_keys(struct detailer *d)
{
	const struct plan *plan = &d->report->set.plan;
	const bool by_symbol = plan_has(plan, KEY_SYMBOL) && !plan_has(plan, KEY_MODULE);

	if (!by_symbol && is_recorded(d, KEY_MODULE, NULL))
		key_list_add(&d->function_keys, KEY_MODULE);
	if (is_recorded(d, KEY_SYMBOL, NULL))
		key_list_add(&d->function_keys, KEY_SYMBOL);
}

static struct plan plan_for(const struct detailer *d, struct key_list keys, measure_array measures)
{
	keys.set |= d->report->set.plan.keys.set & KEY_BIT(KEY_EVENT);
	return (struct plan){ .keys = keys,
			      .measures = measures,
			      .baseline = d->report->set.plan.baseline,
			      .frame_keys = d->function_keys.set };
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

static void emit_runs(struct emitter *e, const struct table *t)
{
	emit_open(e, "runs", '[');
	for (size_t run = 0; run < t->runs.count; run++) {
		emit_open(e, NULL, '{');
		emit_word(e, "name", table_run_name(t, run));
		emit_boolean(e, "comparable", table_column(t, run, SELF)->comparable);
		labels_emit_metric(e, t, run, SELF);
		emit_close(e, '}');
	}
	emit_close(e, ']');
}

static void emit_tables(struct emitter *e, const char *field, const table_array *tables,
			size_t measures)
{
	emit_open(e, field, '[');
	for (const struct table *t = tables->items; t < tables->items + tables->count; t++) {
		emit_open(e, NULL, '{');
		emit_runs(e, t);
		if (plan_has(t->plan, KEY_STACK))
			flame_emit(e, t);
		else
			groups_emit(e, t, measures);
		emit_close(e, '}');
	}
	emit_close(e, ']');
}

static bool is_large(const table_array *tables)
{
	for (size_t i = 0; i < tables->count; i++)
		if (tables->items[i].links.count > MOST_INCLUSIVE_VALUES)
			return true;
	return false;
}

/* Own costs are cheap to find, and there are at least as many inclusive ones, so they go first. */
static int emit_breakdown(const struct detailer *d, const char *field, struct plan plan)
{
	const struct plan own_cost = own_cost_only(plan);
	struct table_set b;
	int status = table_set_build(&b, d->agg, &own_cost, d->err);

	if (status == 0 && plan.measures.count > 1 && !is_large(&b.tables)) {
		table_set_release(&b);
		status = table_set_build(&b, d->agg, &plan, d->err);
	}
	if (status == 0)
		emit_tables(d->e, field, &b.tables,
			    is_large(&b.tables) ? 1 : b.plan.measures.count);
	table_set_release(&b);
	return status;
}

/* The whole profile's own cost by a key. */
static struct plan total_by(struct detailer *d, enum key key)
{
	return with_key(
		d, plan_for(d, (struct key_list){ 0 }, (measure_array){ d->measures, 1, 1 }), key);
}

/* Stacks give each call's inclusive cost. Without them, only counted calls know their callers. */
static int emit_callers(struct detailer *d, bool has_stacks)
{
	struct measure calls = { .name = SPAN(METRIC_CALLS) };
	const bool counts = span_is(d->measures[SELF].name, METRIC_CALLS) || !has_stacks;
	const measure_array measures = { counts ? &calls : &d->measures[INCLUSIVE], 1, 1 };

	if (!is_recorded(d, KEY_CALLER, NULL) ||
	    (counts && !aggregate_stores(d->agg, SPAN(METRIC_CALLS))))
		return 0;
	return emit_breakdown(d, "callers",
			      with_key(d, plan_for(d, d->function_keys, measures), KEY_CALLER));
}

/* For each function and run: the pooled function, the run, and each measure's pooled imbalance. */
static void emit_imbalances(const struct detailer *d, const struct spreads *spreads,
			    const struct table *t)
{
	emit_open(d->e, NULL, '[');
	for (size_t row = 0; row < t->rows.count; row++)
		for (size_t run = 0; run < t->runs.count; run = table_next_run(t, row, run)) {
			const size_t last = table_measures(t) - 1;
			const struct spread own = spreads_get(spreads, t, row, run, SELF);
			const struct spread all = spreads_get(spreads, t, row, run, last);

			if (own.parts < 2 && all.parts < 2)
				continue;
			labels_emit_row(d->e, t, row, &d->function_keys);
			emit_count(d->e, NULL, run);
			emit_name(d->e, span_of(figure_imbalance(&own).text));
			emit_name(d->e, span_of(figure_imbalance(&all).text));
		}
	emit_close(d->e, ']');
}

/* The key that the report is about, or else the coarsest that was recorded. */
static enum key key_of_spread(const struct detailer *d)
{
	if (d->report->spreads.key != KEY_BENCH)
		return d->report->spreads.key;
	return is_recorded(d, KEY_RANK, NULL) ? KEY_RANK : KEY_THREAD;
}

/* "parts" lists every rank or thread, and a thread under each of its names. */
static int emit_spread(struct detailer *d, struct table_set *functions, enum key key)
{
	struct plan parts = total_by(d, key);
	struct spreads spreads;
	int status = spreads_build(&spreads, functions, key, d->err);

	if (key == KEY_THREAD && is_recorded(d, KEY_COMM, NULL))
		parts = with_key(d, parts, KEY_COMM);
	if (status == 0 && spreads.most_parts > 1) {
		emit_open(d->e, "imbalances", '[');
		for (size_t i = 0; i < functions->tables.count; i++)
			emit_imbalances(d, &spreads, &functions->tables.items[i]);
		emit_close(d->e, ']');
		if (emit_breakdown(d, "parts", parts) < 0 ||
		    emit_breakdown(d, "spread", with_key(d, functions->plan, key)) < 0)
			status = -1;
	}
	spreads_release(&spreads);
	return status;
}

static int emit_functions(struct detailer *d, struct table_set *functions)
{
	const struct plan plan = functions->plan;
	const bool has_stacks = plan.measures.count > 1;
	const enum key parts = key_of_spread(d);

	emit_tables(d->e, "functions", &functions->tables, plan.measures.count);
	if (emit_callers(d, has_stacks) < 0 ||
	    (is_recorded(d, parts, NULL) && emit_spread(d, functions, parts) < 0))
		return -1;
	if (is_recorded(d, KEY_SOURCE, NULL) &&
	    emit_breakdown(d, "lines", with_key(d, own_cost_only(plan), KEY_SOURCE)) < 0)
		return -1;
	/* Of estimated calls, only shares mean something. */
	if (is_recorded(d, KEY_TIME, NULL) && !span_is(d->measures[SELF].name, METRIC_CALLS) &&
	    (emit_breakdown(d, "time", with_key(d, plan, KEY_TIME)) < 0 ||
	     emit_breakdown(d, "timeTotal", total_by(d, KEY_TIME)) < 0))
		return -1;
	return has_stacks ? emit_breakdown(d, "flame", total_by(d, KEY_STACK)) : 0;
}

/* Whether some profile has the metric as a sum; for INCLUSIVE, with callers too. */
static bool any_adds_up(const struct detailer *d, size_t measure)
{
	for (size_t i = 0; i < d->agg->profiles.count; i++) {
		const struct metric_source source = measure_source(
			&d->agg->profiles.items[i], SPAN(""), 0, d->measures[measure]);

		if (source_adds_up(&source) &&
		    (measure == SELF || d->agg->contents.items[i].has_callers))
			return true;
	}
	return false;
}

/* Details that nobody asked for must not fail the page: it keeps those that could be had. */
static int emit_metric(struct detailer *d, struct span name)
{
	struct table_set functions;

	d->measures[SELF] = (struct measure){ name, false };
	d->measures[INCLUSIVE] = (struct measure){ name, true };
	if (span_is(name, MEASURE_INCLUSIVE) || !any_adds_up(d, SELF))
		return 0;

	const size_t count = any_adds_up(d, INCLUSIVE) ? 2 : 1;
	struct plan plan =
		plan_for(d, d->function_keys, (measure_array){ d->measures, count, count });

	plan.groups_runtimes = d->report->set.plan.groups_runtimes;
	emit_open(d->e, NULL, '{');
	emit_text(d->e, "metric", name);

	const bool fine = table_set_build(&functions, d->agg, &plan, d->err) == 0 &&
			  emit_functions(d, &functions) == 0;

	if (!fine)
		emit_word(d->e, "failure", d->err->text);
	emit_close(d->e, '}');
	table_set_release(&functions);
	return !fine && error_is_memory(d->err) ? -1 : 0;
}

/* The report's own metric comes first, so that it always has its details. */
static int emit_metrics(struct detailer *d)
{
	const struct span asked = d->report->set.plan.measures.items[0].name;
	const struct measure first = { .name = span_is(asked, MEASURE_INCLUSIVE) ? SPAN("")
										 : asked };
	const char *done = measure_source(d->agg->profiles.items, SPAN(""), 0, first).metric.name;
	struct names metrics = { 0 };
	const size_t start = d->e->json.len;
	int status = emit_metric(d, first.name);
	const size_t size = d->e->json.len - start;

	views_list_metrics(&metrics, d->agg);
	for (uint32_t id = 1; id < names_limit(&metrics) && status == 0; id++)
		if (!span_is(names_get(&metrics, id), done) &&
		    d->e->json.len - start + size <= DETAILS_BUDGET)
			status = emit_metric(d, names_get(&metrics, id));
	d->e->failed |= metrics.failed;
	names_release(&metrics);
	return status;
}

static void emit_lacking(const struct detailer *d)
{
	static const enum key keys[] = { KEY_STACK, KEY_SOURCE };

	emit_open(d->e, "lacking", '{');
	for (size_t i = 0; i < COUNT_OF(keys); i++) {
		struct error why = { "" };

		if (!is_recorded(d, keys[i], &why) && *why.text)
			emit_word(d->e, key_name(keys[i]), why.text);
	}
	emit_close(d->e, '}');
}

int details_emit(struct emitter *e, struct error *err)
{
	const struct report *report = e->page.view->report;
	struct detailer d = { e, report, report->aggregate, .err = err };

	choose_function_keys(&d);
	labels_emit_keys(e, "functionKeys", &d.function_keys);
	emit_real(e, "step", (double)aggregate_step(d.agg));
	emit_count(e, "intervals", report_intervals(report));
	emit_lacking(&d);
	emit_open(e, "details", '[');

	const size_t start = e->json.len - 1;

	if (d.function_keys.count && emit_metrics(&d) < 0)
		return -1;
	emit_close(e, ']');
	if (!e->json.failed && e->json.len - start > LARGE_DETAILS)
		emit_compress(e, start);
	return 0;
}
