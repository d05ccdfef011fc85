#include "render/figure.h"
#include "render/html/data.h"
#include "render/opening.h"

enum {
	MOST_OPENINGS = 8,
};

static void emit_overview(struct html_emitter *e, const struct table_set *set,
			  const struct overview *o)
{
	struct buffer *line = &e->page.line;

	buffer_printf(line, "%s against %s, %.*s%s%s, over %zu benchmarks",
		      table_set_name(set, o->run).ptr, table_set_name(set, o->baseline).ptr,
		      (int)o->label.len, o->label.ptr, o->event ? " of " : "",
		      table_set_name(set, o->event).ptr, o->benches);
	if (o->left_out)
		buffer_printf(line, " (%zu more do not compare)", o->left_out);
	if (!isnan(o->change))
		buffer_printf(line, ": the geometric mean is %s", figure_change(o->change).text);
	if (set->plan.keys.count && !isnan(o->agreement.misplaced))
		buffer_printf(line, "; shares differ by mean %s, max %s; misplaced %s on average",
			      figure_percent(o->agreement.mean).text,
			      figure_percent(o->agreement.max).text,
			      figure_percent(o->agreement.misplaced).text);
	emit_printf(e, NULL, ".");
}

/* Over all benchmarks, a sentence for each run; none if there is one benchmark, or many runs. */
static void emit_openings(struct html_emitter *e, const struct report *report)
{
	const struct view view = emitter_view_of(e, report);
	const struct names *runs = &view.exploration->runs;
	const bool wanted =
		opening_has_benchmarks(report) && runs->spans.count <= MOST_OPENINGS + 1;

	emit_open(e, "opening", '[');
	for (uint32_t id = 1; id < names_limit(runs) && wanted; id++) {
		const uint32_t run = row_keys_find_name(&report->set.keys, names_get(runs, id));

		if (run == report->set.baseline)
			continue;
		opening_add_benchmarks(&e->page.line, &view, run);
		emit_printf(e, NULL, ".");
	}
	emit_close(e, ']');
}

static void emit_view(struct html_emitter *e, const struct perspective *p)
{
	const struct report *report = p->report;

	emit_open(e, NULL, '{');
	emit_text(e, "baseline", table_set_name(&report->set, report->set.baseline));
	emit_text(e, "metric", p->metric);
	emit_boolean(e, "asked", report == e->page.view->report);
	emit_boolean(e, "inclusive", p->inclusive);
	if (has_id(p->details))
		emit_count(e, "details", id_of(p->details));
	emit_openings(e, report);
	emit_open(e, "overview", '[');
	for (size_t i = 0; i < report->overviews.count; i++)
		emit_overview(e, &report->set, &report->overviews.items[i]);
	emit_close(e, ']');
	emit_open(e, "tables", '[');
	for (size_t i = 0; i < report->set.tables.count; i++)
		rows_emit(e, report, &report->set.tables.items[i], p->measure);
	emit_close(e, ']');
	emit_close(e, '}');
}

static void emit_names(struct html_emitter *e, const char *field, const struct names *names)
{
	emit_open(e, field, '[');
	for (uint32_t id = 1; id < names_limit(names); id++)
		emit_text(e, NULL, names_get(names, id));
	emit_close(e, ']');
}

void views_emit(struct html_emitter *e, const struct exploration *x)
{
	const struct report *asked = e->page.view->report;

	emit_names(e, "runs", &x->runs);
	emit_names(e, "failures", &x->failures);
	emit_word(e, "tablesAre",
		  !asked->names_event  ? "Benchmark"
		  : asked->names_bench ? "Table"
				       : "Event");
	emit_boolean(e, "hasBenchmarks", opening_has_benchmarks(asked));
	emit_open(e, "views", '[');
	for (size_t i = 0; i < x->perspectives.count; i++)
		emit_view(e, &x->perspectives.items[i]);
	emit_close(e, ']');
}
