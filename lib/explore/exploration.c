#include "explore/exploration.h"

#include "alloc/alloc.h"

/* These keep the memory, and the page, small. */
enum {
	/* Every baseline costs as much as the first. Of two runs, each always gets to be one. */
	MOST_BASELINES = 12,
	MOST_CELLS_OF_OTHER_BASELINES = 50000,
	/* A further metric gets details only if all of them together have so few values. */
	MOST_DETAIL_VALUES = 200000,
};

/* A function is told by the names that the report's rows have for it. */
static struct key_list choose_function_keys(const struct report *report)
{
	const bool by_symbol =
		plan_has(&report->set.plan, KEY_SYMBOL) && !plan_has(&report->set.plan, KEY_MODULE);
	struct key_list keys = { 0 };

	if (!by_symbol && details_have_key(report->aggregate, KEY_MODULE, NULL))
		key_list_add(&keys, KEY_MODULE);
	if (details_have_key(report->aggregate, KEY_SYMBOL, NULL))
		key_list_add(&keys, KEY_SYMBOL);
	return keys;
}

/* A tree's first measure is inclusive, and its second is the own cost by the same metric. */
static size_t named_measure(const struct report *report, size_t measure)
{
	return report->query.tree ? 1 : measure;
}

/* A measure as the user spelled it, or else as the first run that has it does. */
static struct span name_of_measure(const struct report *report, size_t measure)
{
	const struct span asked = report->set.plan.measures.items[measure].name;

	for (size_t i = 0; i < report->set.repeats.count && !asked.len; i++)
		if (report->set.repeats.items[i].sources[measure].derivation)
			return span_of(report->set.repeats.items[i].sources[measure].metric.name);
	return asked;
}

static void add_perspectives(struct exploration *x, const struct report *report)
{
	const bool has_one = report->query.tree || report->set.plan.keys.count == 0;

	for (size_t m = 0; m < (has_one ? 1 : report->set.plan.measures.count); m++) {
		const struct span metric = name_of_measure(report, named_measure(report, m));
		const bool inclusive = report->query.tree || span_is(metric, MEASURE_INCLUSIVE);

		ARRAY_PUSH(x->perspectives,
			   (struct perspective){ report, m, metric, inclusive, NO_ID });
	}
}

/* NULL if it cannot be had. */
static const struct report *add_report(struct exploration *x, const struct query *query)
{
	const struct report *asked = x->perspectives.items[0].report;
	struct report *report = xmalloc(sizeof *report);
	struct error err;

	if (report_build(report, asked->aggregate, query, &asked->verdicts.criteria, &err) == 0) {
		/* NOLINTNEXTLINE(bugprone-sizeof-expression): an array of pointers */
		ARRAY_PUSH(x->reports, report);
		return report;
	}
	names_add(&x->failures, span_of(err.text));
	report_release(report);
	free(report);
	return NULL;
}

/* The metrics that the stream holds, and "inclusive" if it has stacks. */
static void list_metrics(struct names *metrics, const struct aggregate *agg)
{
	bool has_stacks = false;

	for (size_t i = 0; i < agg->profiles.count; i++) {
		const struct profile *profile = &agg->profiles.items[i];

		for (size_t m = 0; m < profile->metrics.count; m++)
			names_add(metrics, span_of(profile->metrics.items[m].name));
		has_stacks |= profile->kind != PROFILE_FLAT && agg->contents.items[i].has_callers;
	}
	if (has_stacks)
		names_add(metrics, SPAN(MEASURE_INCLUSIVE));
}

static void add_other_metrics(struct exploration *x, const struct report *asked)
{
	struct query query = asked->query;

	for (size_t m = 0; m < asked->set.plan.measures.count; m++)
		names_add(&x->metrics, name_of_measure(asked, m));
	if (query.tree || !(asked->set.plan.keys.set & FRAME_KEYS))
		names_add(&x->metrics, SPAN(MEASURE_INCLUSIVE));

	const uint32_t first = names_limit(&x->metrics);

	list_metrics(&x->metrics, asked->aggregate);
	for (uint32_t id = first; id < names_limit(&x->metrics); id++) {
		query.metrics = names_get(&x->metrics, id).ptr;

		const struct report *report = add_report(x, &query);

		if (report)
			add_perspectives(x, report);
	}
}

/* The measure's name for its own cost, which is empty for each run's main metric. */
static struct span own_metric(const struct perspective *p)
{
	const struct span name =
		p->report->set.plan.measures.items[named_measure(p->report, p->measure)].name;

	return span_is(name, MEASURE_INCLUSIVE) ? SPAN("") : name;
}

/* Whether two names of metrics, of which either may be empty, mean the same in the first profile.
 */
static bool is_same_metric(const struct aggregate *agg, struct span a, struct span b)
{
	const char *main_metric = measure_source(agg->profiles.items, SPAN(""), 0,
						 (struct measure){ SPAN(""), false })
					  .metric.name;

	return span_equal(a, b) ||
	       (main_metric && (!a.len || !b.len) && span_is(a.len ? a : b, main_metric));
}

/* The report's own metric comes first, so that it always has its details. */
static struct optional_id find_details(struct exploration *x, struct span metric)
{
	const struct report *asked = x->perspectives.items[0].report;
	size_t size = x->details.count ? details_size(x->details.items[0]) : 0;

	for (size_t i = 0; i < x->details.count; i++) {
		if (is_same_metric(asked->aggregate, x->details.items[i]->measures[COST_OWN].name,
				   metric))
			return some_id(i);
		size += details_size(x->details.items[i]);
	}

	struct details *details =
		size <= MOST_DETAIL_VALUES ? details_build(&x->labels, asked, metric) : NULL;

	if (!details)
		return NO_ID;
	names_add(&x->failures, span_of(details->failure.text));
	/* NOLINTNEXTLINE(bugprone-sizeof-expression): an array of pointers */
	ARRAY_PUSH(x->details, details);
	return some_id(x->details.count - 1);
}

static size_t count_cells(const struct exploration *x)
{
	size_t cells = 0;

	for (size_t p = 0; p < x->perspectives.count; p++) {
		const table_array *tables = &x->perspectives.items[p].report->set.tables;

		for (size_t i = 0; i < tables->count; i++)
			cells += (tables->items[i].rows.count + 1) * tables->items[i].runs.count;
	}
	return cells;
}

/* Repeats the first `count` perspectives. */
static void add_baseline(struct exploration *x, const char *baseline, size_t count)
{
	const struct report *report = NULL;

	for (size_t i = 0; i < count; i++) {
		struct perspective p = x->perspectives.items[i];
		struct query query = p.report->query;

		query.baseline = baseline;
		p.report = report = p.measure == 0 ? add_report(x, &query) : report;
		if (report)
			ARRAY_PUSH(x->perspectives, p);
	}
}

static void add_other_baselines(struct exploration *x)
{
	const size_t others = names_limit(&x->runs) - 2, count = x->perspectives.count;

	if (others > 1 &&
	    (others >= MOST_BASELINES || count_cells(x) * others > MOST_CELLS_OF_OTHER_BASELINES))
		return;
	for (uint32_t id = 2; id < names_limit(&x->runs); id++)
		add_baseline(x, names_get(&x->runs, id).ptr, count);
}

void exploration_build(struct exploration *x, const struct report *report)
{
	const struct aggregate *agg = report->aggregate;

	*x = (struct exploration){ 0 };
	labels_init(&x->labels, choose_function_keys(report));
	details_have_key(agg, KEY_STACK, &x->stack_advice);
	details_have_key(agg, KEY_SOURCE, &x->source_advice);
	names_add(&x->runs, table_set_name(&report->set, report->set.baseline));
	for (size_t i = 0; i < agg->profiles.count; i++)
		names_add(&x->runs, span_of(agg->profiles.items[i].run));
	add_perspectives(x, report);
	add_other_metrics(x, report);
	for (size_t i = 0; i < x->perspectives.count; i++)
		x->perspectives.items[i].details =
			find_details(x, own_metric(&x->perspectives.items[i]));
	add_other_baselines(x);
}

void exploration_release(struct exploration *x)
{
	for (size_t i = 0; i < x->details.count; i++)
		details_free(x->details.items[i]);
	for (size_t i = 0; i < x->reports.count; i++) {
		report_release(x->reports.items[i]);
		free(x->reports.items[i]);
	}
	ARRAY_RELEASE(x->details);
	ARRAY_RELEASE(x->reports);
	ARRAY_RELEASE(x->perspectives);
	labels_release(&x->labels);
	names_release(&x->runs);
	names_release(&x->metrics);
	names_release(&x->failures);
}
