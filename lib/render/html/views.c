#include "render/figure.h"
#include "render/html/data.h"

/* Every baseline costs as much as the first, so only so many runs, and bytes, get to be one. */
enum {
	MOST_BASELINES = 12,
	OTHER_BASELINES_BUDGET = 4 << 20,
};

void views_list_metrics(struct names *metrics, const struct aggregate *agg)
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

static void emit_overview(struct emitter *e, const struct table_set *set, const struct overview *o)
{
	struct buffer *line = &e->page.line;

	buffer_printf(line, "%s against %s, %.*s%s%s, over %zu benchmarks",
		      table_set_name(set, o->run).ptr, table_set_name(set, o->baseline).ptr,
		      (int)o->metric.len, o->metric.ptr, o->event ? " of " : "",
		      table_set_name(set, o->event).ptr, o->benches);
	if (o->left_out)
		buffer_printf(line, " (%zu more do not compare)", o->left_out);
	if (!isnan(o->change))
		buffer_printf(line, ": the geometric mean is %s", figure_change(o->change).text);
	if (!isnan(o->agreement.misplaced))
		buffer_printf(line, "; shares differ by mean %s, max %s; misplaced %s on average",
			      figure_percent(o->agreement.mean).text,
			      figure_percent(o->agreement.max).text,
			      figure_percent(o->agreement.misplaced).text);
	emit_printf(e, NULL, ".");
}

/* A tree's two measures stand side by side, and without keys the measures are the rows. */
static size_t count_views(const struct report *report)
{
	return report->query.tree || report->set.plan.keys.count == 0
		       ? 1
		       : report->set.plan.measures.count;
}

/* A measure as the user spelled it, or else as the first run that has it does. */
static struct span metric_of(const struct report *report, size_t measure)
{
	const struct span asked = report->set.plan.measures.items[measure].name;

	for (size_t i = 0; i < report->set.repeats.count && !asked.len; i++)
		if (report->set.repeats.items[i].sources[measure].derivation)
			return span_of(report->set.repeats.items[i].sources[measure].metric.name);
	return asked;
}

static void emit_report(struct emitter *e, const struct report *report)
{
	for (size_t m = 0; m < count_views(report); m++) {
		emit_open(e, NULL, '{');
		emit_text(e, "baseline", table_set_name(&report->set, report->set.baseline));
		emit_text(e, "metric", metric_of(report, m + report->query.tree));
		emit_open(e, "overview", '[');
		for (size_t i = 0; i < report->overviews.count; i++)
			emit_overview(e, &report->set, &report->overviews.items[i]);
		emit_close(e, ']');
		emit_open(e, "tables", '[');
		for (size_t i = 0; i < report->set.tables.count; i++)
			rows_emit(e, report, &report->set.tables.items[i], m);
		emit_close(e, ']');
		emit_close(e, '}');
	}
}

/* A view that nobody asked for must not fail the page, which says instead why it is missing. */
static int emit_query(struct emitter *e, const struct query *query, struct error *err)
{
	const struct report *asked = e->page.view->report;
	struct report report;
	const int status =
		report_build(&report, asked->aggregate, query, &asked->verdicts.criteria, err);

	if (status == 0) {
		emit_report(e, &report);
	} else {
		emit_open(e, NULL, '{');
		emit_word(e, "failure", err->text);
		emit_close(e, '}');
	}
	report_release(&report);
	return status < 0 && error_is_memory(err) ? -1 : 0;
}

static int emit_other_metrics(struct emitter *e, struct query query, struct error *err)
{
	const struct report *asked = e->page.view->report;
	struct names metrics = { 0 };
	int status = 0;

	for (size_t m = 0; m < asked->set.plan.measures.count; m++)
		names_add(&metrics, metric_of(asked, m));
	if (query.tree || !(asked->set.plan.keys.set & FRAME_KEYS))
		names_add(&metrics, SPAN(MEASURE_INCLUSIVE));

	const uint32_t first = names_limit(&metrics);

	views_list_metrics(&metrics, asked->aggregate);
	for (uint32_t id = first; id < names_limit(&metrics) && status == 0; id++) {
		query.metrics = names_get(&metrics, id).ptr;
		status = emit_query(e, &query, err);
	}
	e->failed |= metrics.failed;
	names_release(&metrics);
	return status;
}

/* The runs are listed with the baseline first. `size` is what that one's views took. */
static int emit_other_baselines(struct emitter *e, const struct names *runs, size_t size,
				struct error *err)
{
	struct query query = e->page.view->report->query;
	const size_t count = runs->spans.count;

	if (count != 2 && (count > MOST_BASELINES || size * (count - 1) > OTHER_BASELINES_BUDGET))
		return 0;
	for (uint32_t id = 2; id <= count; id++) {
		query.baseline = names_get(runs, id).ptr;
		if (emit_query(e, &query, err) < 0 || emit_other_metrics(e, query, err) < 0)
			return -1;
	}
	return 0;
}

static void emit_runs(struct emitter *e, struct names *runs, const struct report *report)
{
	names_add(runs, table_set_name(&report->set, report->set.baseline));
	for (size_t i = 0; i < report->aggregate->profiles.count; i++)
		names_add(runs, span_of(report->aggregate->profiles.items[i].run));
	e->failed |= runs->failed;
	emit_open(e, "runs", '[');
	for (uint32_t id = 1; id < names_limit(runs); id++)
		emit_text(e, NULL, names_get(runs, id));
	emit_close(e, ']');
}

int views_emit(struct emitter *e, struct error *err)
{
	struct names runs = { 0 };

	emit_runs(e, &runs, e->page.view->report);

	const size_t start = emitter_size(e);

	emit_open(e, "views", '[');
	emit_report(e, e->page.view->report);

	const int status = emit_other_metrics(e, e->page.view->report->query, err) < 0
				   ? -1
				   : emit_other_baselines(e, &runs, emitter_size(e) - start, err);

	emit_close(e, ']');
	names_release(&runs);
	return status;
}
