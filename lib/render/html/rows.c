#include "alloc/alloc.h"
#include "render/figure.h"
#include "render/html/data.h"
#include "render/notes.h"

struct page_rows {
	const struct report *report;
	const struct table *t;
	size_t measure;
	size_t shared_prefix;	   /* of the runs' names */
	bool counters;		   /* there are no keys, so the measures take the place of rows */
	size_t matched, count;	   /* of the page's rows, of which the unmatched come last */
	double *unmatched;	   /* for each run, the share of those */
	ARRAY(id_array) positions; /* for each run, of the rows that it or the baseline has */
};

static struct place place_of(const struct page_rows *l, size_t position)
{
	if (l->counters)
		return (struct place){ l->t->rows.count ? 0 : TOTAL_ROW, position };
	return (struct place){ position < l->matched ? position
						     : l->t->matched + position - l->matched,
			       l->measure };
}

static void list_positions(struct page_rows *l)
{
	const struct table *t = l->t;

	ARRAY_EXTEND(l->positions, t->runs.count);
	for (uint32_t position = 0; position < l->count; position++)
		for (size_t run = 0; run < t->runs.count;
		     run = l->counters ? run + 1
				       : table_next_run(t, place_of(l, position).row, run))
			ARRAY_PUSH(l->positions.items[run], position);
}

/* The first position that is not in a rising list. */
static size_t first_gap(const id_array *positions)
{
	size_t gap = 0;

	while (gap < positions->count && positions->items[gap] == gap)
		gap++;
	return gap;
}

/* All the rows that neither a run nor the baseline has look alike, so one stands for them. */
static void list_places(const struct page_rows *l, struct run_cells *cells)
{
	const id_array *positions = &l->positions.items[cells->run];

	for (size_t i = 0; i < positions->count; i++)
		ARRAY_PUSH(cells->places, place_of(l, positions->items[i]));
	if (positions->count < l->count)
		ARRAY_PUSH(cells->places, place_of(l, first_gap(positions)));
	ARRAY_PUSH(cells->places, (struct place){ TOTAL_ROW, l->measure });
}

static void emit_run_facts(struct html_emitter *e, const struct page_rows *l, size_t run)
{
	const struct table *t = l->t;
	const struct column *column = table_column(t, run, l->measure);
	const char *name = table_run_name(t, run);
	const double samples = report_cell(l->report, t, TOTAL_ROW, run, l->measure).samples;
	const double unmatched = l->unmatched[run];

	emit_word(e, "name", name);
	emit_word(e, "label", name + l->shared_prefix);
	emit_count(e, "repeats", t->runs.items[run].end - t->runs.items[run].first);
	emit_real(e, "total", column->total);
	emit_word(e, "meanDiff", figure_percent(column->agreement.mean).text);
	emit_word(e, "maxDiff", figure_percent(column->agreement.max).text);
	emit_word(e, "misplaced", figure_percent(column->agreement.misplaced).text);
	names_emit_metric(e, t, run, l->measure);
	if (benchmark_failure(t, run))
		emit_word(e, "failure", benchmark_failure(t, run));
	if (samples > 0)
		emit_printf(e, "samples", "%s %s%s", figure_samples(samples).text,
			    table_is_waiting(t) ? "wait" : "sample",
			    round(samples) == 1 ? "" : "s");
	if (unmatched > 0)
		emit_printf(e, "unmatched", " %s of %s in %s is unmatched.",
			    figure_percent(unmatched).text, column->source->metric.name, name);
}

static void emit_run(struct html_emitter *e, const struct page_rows *l, struct run_cells *cells)
{
	const id_array *positions = &l->positions.items[cells->run];

	emit_open(e, NULL, '{');
	emit_run_facts(e, l, cells->run);
	headline_emit(e, cells);
	if (positions->count < l->count) {
		emit_open(e, "positions", '[');
		for (size_t i = 0; i < positions->count; i++)
			emit_count(e, NULL, positions->items[i]);
		emit_close(e, ']');
	}
	cells_emit(e, "columns", cells);
	if (l->report->query.tree) {
		for (size_t i = 0; i < cells->places.count; i++)
			cells->places.items[i].measure = 1;
		cells_emit(e, "selfColumns", cells);
	}
	emit_close(e, '}');
}

static void emit_runs(struct html_emitter *e, struct page_rows *l)
{
	struct run_cells cells = { l->report, l->t, .run = 0 };

	l->unmatched = notes_unmatched_shares(l->t, l->measure);
	list_positions(l);
	emit_open(e, "runs", '[');
	for (; cells.run < l->positions.count; cells.run++, cells.places.count = 0) {
		list_places(l, &cells);
		emit_run(e, l, &cells);
		ARRAY_RELEASE(l->positions.items[cells.run]);
	}
	emit_close(e, ']');
	ARRAY_RELEASE(cells.places);
	ARRAY_RELEASE(l->positions);
	free(l->unmatched);
}

static void emit_row_names(struct html_emitter *e, const struct page_rows *l)
{
	const struct key_list *keys = &l->report->set.plan.keys;

	names_emit_keys(e, "keys", keys);
	emit_open(e, "rows", '[');
	for (size_t i = 0; i < l->count; i++) {
		if (l->counters) {
			figure_metric(&e->page.line, l->t, 0, i);
			emit_line(e, NULL);
		} else {
			names_emit_row(e, l->t, place_of(l, i).row, keys);
		}
	}
	emit_close(e, ']');
	emit_count(e, "matched", l->matched);
	emit_count(e, "omitted", l->counters ? 0 : l->t->rows.count - l->count);
}

/* Pairs of a row's position and the module to show for it, where that is not the row's name. */
static void emit_new_modules(struct html_emitter *e, const struct page_rows *l)
{
	emit_open(e, "newModules", '[');
	for (size_t i = 0; i < l->count && plan_has(l->t->plan, KEY_MODULE); i++) {
		const size_t row = place_of(l, i).row;
		const struct span module = table_row_module(l->t, row);

		if (span_equal(module, table_row_name(l->t, row, KEY_MODULE)))
			continue;
		emit_open(e, NULL, '[');
		emit_count(e, NULL, i);
		emit_text(e, NULL, module);
		emit_close(e, ']');
	}
	emit_close(e, ']');
}

static void emit_depths(struct html_emitter *e, const struct page_rows *l)
{
	emit_open(e, "depths", '[');
	for (size_t row = 0; row < l->count; row++)
		emit_count(e, NULL, l->t->rows.items[row].depth);
	emit_close(e, ']');
	emit_open(e, "chained", '[');
	for (size_t row = 0; row < l->count; row++)
		emit_boolean(e, NULL, l->t->rows.items[row].chained && row + 1 < l->count);
	emit_close(e, ']');
}

static void emit_notes(struct html_emitter *e, const struct page_rows *l)
{
	emit_open(e, "introduction", '[');
	notes_introduce(&e->page, l->report, l->t);
	emit_close(e, ']');
	emit_open(e, "conclusion", '[');
	notes_conclude(&e->page, l->report, l->t);
	emit_close(e, ']');
}

void rows_emit(struct html_emitter *e, const struct report *report, const struct table *t,
	       size_t measure)
{
	const struct view *view = e->page.view;
	struct page_rows l = { report, t, measure, figure_shared_prefix(t),
			       .counters = report->set.plan.keys.count == 0 };

	l.matched = l.counters ? table_measures(t) : view_rows(view, t->matched, 0);
	l.count = l.matched + (l.counters ? 0 : view_rows(view, t->rows.count - t->matched, 0));
	emit_open(e, NULL, '{');
	names_emit_title(e, t);
	emit_notes(e, &l);
	emit_row_names(e, &l);
	emit_new_modules(e, &l);
	emit_boolean(e, "neverWaited", table_is_waiting(t) && t->rows.count == 0);
	emit_boolean(e, "ordered", measure == 0);
	if (report->query.tree)
		emit_depths(e, &l);
	emit_runs(e, &l);
	emit_close(e, '}');
}
