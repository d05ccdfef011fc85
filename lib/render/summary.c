/* Lays out a whole report on a page. */
#include "alloc/alloc.h"
#include "render/benchmarks.h"
#include "render/columns.h"
#include "render/notes.h"
#include "render/opening.h"

enum {
	USUAL_UNMATCHED_ROWS = 10,
	SPARKLINE_SIZE = 30,
	MOST_WIDE_INDENTS = 8,
};

/* What one number column of a grid shows. */
struct grid_slot {
	size_t run, measure;
	enum figure figure;
};

struct summary_layout {
	struct page *page;
	const struct report *report;
	const struct table *t;
	size_t shared_prefix; /* of the runs' names, left out of titles */
	ARRAY(struct grid_slot) slots;
};

static enum importance importance_of(const struct summary_layout *l, struct grid_slot slot)
{
	const struct column *column = table_column(l->t, slot.run, slot.measure);
	const struct column *last = table_column(l->t, l->t->runs.count - 1, slot.measure);

	/* Where values do not compare, shares are all there is. */
	if ((slot.figure == FIGURE_SHARE || slot.figure == FIGURE_DIFFERENCE) &&
	    !(column->comparable && last->comparable))
		return ESSENTIAL;
	if (slot.figure == FIGURE_BAR && plan_has(&l->report->set.plan, KEY_TIME))
		return USEFUL;
	if (slot.figure == FIGURE_SHARE && column->judged)
		return DETAIL;
	return figure_columns[slot.figure].importance;
}

static void add_slot(struct summary_layout *l, struct grid_slot slot)
{
	const struct span run = span_of(table_run_name(l->t, slot.run));
	struct span label = span_of(figure_columns[slot.figure].label);

	if (slot.figure == FIGURE_VALUE && l->report->query.tree && slot.measure)
		label = SPAN("self");
	else if (slot.figure == FIGURE_VALUE && l->report->set.plan.keys.count)
		label = table_metric_label(l->t, slot.run, slot.measure);
	page_add_column(l->page, label, figure_columns[slot.figure].kind, importance_of(l, slot));
	page_add_title(l->page, span_from(run, l->shared_prefix),
		       1 + slot.measure * l->t->runs.count + slot.run);
	ARRAY_PUSH(l->slots, slot);
}

static bool shows(const struct summary_layout *l, struct grid_slot slot)
{
	const struct column *column = table_column(l->t, slot.run, slot.measure);
	const enum figure figure = slot.figure;

	if (l->report->query.tree && (slot.measure || figure == FIGURE_DEVIATION))
		return figure == FIGURE_VALUE;
	/* Different metrics have no shares. */
	if (l->report->set.plan.keys.count == 0 &&
	    (figure == FIGURE_SHARE || figure == FIGURE_BAR || figure == FIGURE_SHARE_INTERVAL ||
	     figure == FIGURE_TIMELINE || figure == FIGURE_DIFFERENCE))
		return false;
	if (figure == FIGURE_TIMELINE)
		return l->report->query.timeline && column->source &&
		       source_adds_up(column->source);
	if (figure == FIGURE_BAR)
		return (l->page->view->terminal || plan_has(&l->report->set.plan, KEY_TIME)) &&
		       l->t->runs.count <= 2;
	return columns_show(figure, column);
}

static void add_slots(struct summary_layout *l, size_t measures)
{
	for (struct grid_slot s = { 0 }; s.measure < measures; s.measure++)
		for (s.run = 0; s.run < l->t->runs.count; s.run++)
			for (s.figure = 0; s.figure < FIGURE_COUNT; s.figure++)
				if (shows(l, s))
					add_slot(l, s);
}

/* Many rows as one. It has a value only where they add up. */
static struct cell merged_cell(const struct summary_layout *l, const struct row_sum *sums,
			       bool matched, struct grid_slot slot)
{
	const struct row_sum *sum = &sums[slot.run * table_measures(l->t) + slot.measure];
	const bool adds_up =
		column_has_sums(table_column(l->t, slot.run, slot.measure)) && !sum->overflowed;

	return (struct cell){ .value = adds_up ? sum->value : (struct amount){ 0 },
			      .deviation = NAN,
			      .share = adds_up && matched ? sum->share : NAN,
			      .share_interval = { NAN, NAN },
			      .abs_diff = NAN,
			      .change = NAN,
			      .judgement = { .change = NAN } };
}

static void add_timeline(struct summary_layout *l, size_t row, struct grid_slot slot)
{
	const size_t intervals = report_intervals(l->report),
		     merged = intervals / (SPARKLINE_SIZE + 1) + 1;
	const size_t count = (intervals + merged - 1) / merged;
	double values[SPARKLINE_SIZE + 1];

	report_timeline(l->report, l->t, row, slot.run, slot.measure, values, count, merged);
	figure_sparkline(&l->page->line, values, count);
}

/* Adds the figures of one row or, if there are several, of their sum. */
static void add_figures(struct summary_layout *l, size_t first, size_t count)
{
	struct row_sum *sums = count > 1 ? table_add_rows(l->t, first, first + count) : NULL;
	struct cell cell = { 0 };

	for (size_t i = 0; i < l->slots.count; i++) {
		const struct grid_slot slot = l->slots.items[i];

		if (slot.figure == FIGURE_VALUE)
			cell = sums ? merged_cell(l, sums, first < l->t->matched, slot)
				    : report_cell(l->report, l->t, first, slot.run, slot.measure);
		if (first == TOTAL_ROW)
			cell.share = cell.abs_diff = NAN;
		if (slot.figure == FIGURE_TIMELINE && count == 1)
			add_timeline(l, first, slot);
		if ((first == TOTAL_ROW || count > 1) && cell.value.kind == AMOUNT_MISSING)
			page_end_cell(l->page, "", TONE_PLAIN);
		else
			columns_add_cell(l->page, slot.figure, &cell, l->t,
					 table_column(l->t, slot.run, slot.measure));
	}
	free(sums);
}

/* A row's figures, and where its cost moved. */
static void end_row(struct summary_layout *l, size_t row)
{
	add_figures(l, row, 1);
	for (size_t run = 1; run < l->t->runs.count; run++) {
		const struct judgement j = verdicts_get(&l->report->verdicts, l->t, row, run, 0);

		if (j.verdict != VERDICT_MOVED)
			continue;
		if (l->t->runs.count > 2)
			buffer_printf(&l->page->line, "%s: ", table_run_name(l->t, run));
		figure_move(l->page, l->t, &j);
		page_end_remark(l->page);
	}
}

/* A chain of callers that say the same as their last callee takes one line: "main > ... > f". */
static void add_tree(struct summary_layout *l)
{
	const struct table *t = l->t;
	struct buffer *name = &l->page->line;
	uint32_t deepest = 0;

	for (size_t row = 0; row < t->rows.count; row++)
		deepest = t->rows.items[row].depth > deepest ? t->rows.items[row].depth : deepest;
	for (size_t first = 0, row = 0; row < t->rows.count; first = ++row) {
		buffer_printf(name, "%*s",
			      (int)t->rows.items[row].depth * (deepest > MOST_WIDE_INDENTS ? 1 : 2),
			      "");
		for (; t->rows.items[row].chained; row++)
			if (row <= first + 1)
				buffer_printf(name, "%s > ",
					      row > first && t->rows.items[row + 1].chained
						      ? "..."
						      : table_row_name(t, row, KEY_STACK).ptr);
		page_end_name(l->page, table_row_name(t, row, KEY_STACK));
		end_row(l, row);
	}
}

/* The top rows, then one row for the rest. */
static void add_rows(struct summary_layout *l, size_t first, size_t count, size_t usual)
{
	size_t shown = view_rows(l->page->view, count, usual);

	if (shown + 1 == count && l->page->view->top == DEFAULT_TOP)
		shown = count;
	for (size_t row = first; row < first + shown; row++) {
		columns_add_names(l->page, l->t, row);
		end_row(l, row);
	}
	if (shown == count)
		return;
	buffer_printf(&l->page->line, "(%zu", count - shown);
	columns_add_label(l->page, l->t, " other)");
	add_figures(l, first + shown, count - shown);
}

static void lay_out_rows(struct summary_layout *l)
{
	const bool tree = l->report->query.tree;

	if (tree)
		page_add_column(l->page, SPAN("function"), COLUMN_NAME, ESSENTIAL);
	else
		columns_add_keys(l->page, l->t, false);
	add_slots(l, table_measures(l->t));
	if (tree)
		add_tree(l);
	else
		add_rows(l, 0, l->t->matched,
			 plan_has(&l->report->set.plan, KEY_TIME) ? 0 : USUAL_ROWS);
	columns_add_names(l->page, l->t, TOTAL_ROW);
	add_figures(l, TOTAL_ROW, 1);
	l->page->grid.footer_rows = 1;
}

static bool has_unmatched(const struct table *t, struct grid_slot slot)
{
	for (size_t row = t->matched; row < t->rows.count; row++)
		if (table_read(t, row, slot.run, slot.measure).present)
			return true;
	return false;
}

static void lay_out_unmatched(struct summary_layout *l)
{
	const struct table *t = l->t;
	double *shares = notes_unmatched_shares(t, 0);

	page_heading(l->page,
		     "unmatched: not listed by every partial run, so left out of the shares");
	for (size_t run = 0; run < t->runs.count; run++)
		if (shares[run] > 0)
			page_note(l->page, "%s: %s of its %s is unmatched", table_run_name(t, run),
				  figure_percent(shares[run]).text,
				  table_metric_label(t, run, 0).ptr);
	free(shares);
	columns_add_keys(l->page, t, false);
	for (struct grid_slot s = { 0 }; s.measure < table_measures(t); s.measure++)
		for (s.run = 0; s.run < t->runs.count; s.run++)
			if (has_unmatched(t, s))
				add_slot(l, s);
	add_rows(l, t->matched, t->rows.count - t->matched, USUAL_UNMATCHED_ROWS);
}

static bool is_estimated(const struct table *t, size_t measure)
{
	for (size_t run = 0; run < t->runs.count; run++)
		if (table_column(t, run, measure)->source &&
		    table_column(t, run, measure)->source->metric.estimated)
			return true;
	return false;
}

/* With no keys there is one row at most, so the measures take the place of rows. */
static void lay_out_counters(struct summary_layout *l)
{
	const struct table *t = l->t;

	columns_add_keys(l->page, t, true);
	add_slots(l, 1);
	for (size_t m = 0; m < table_measures(t); m++) {
		for (size_t i = 0; i < l->slots.count; i++)
			l->slots.items[i].measure = m;
		figure_metric(&l->page->line, t, 0, m);
		page_end_name(l->page, table_measures(t) > 1 && is_estimated(t, m)
					       ? SPAN(", estimated")
					       : SPAN(""));
		add_figures(l, t->rows.count ? 0 : TOTAL_ROW, 1);
	}
}

static void write_grid(struct page *page, const struct report *report, const struct table *t,
		       void (*lay_out)(struct summary_layout *l))
{
	struct summary_layout l = { page, report, t, .shared_prefix = figure_shared_prefix(t) };

	lay_out(&l);
	page_end_grid(page);
	ARRAY_RELEASE(l.slots);
}

static void add_overview(struct page *page, const struct table_set *set, const struct overview *o)
{
	page_end_name(page, table_set_name(set, o->run));
	page_end_name(page, table_set_name(set, o->baseline));
	page_end_name(page, o->label);
	page_end_name(page, table_set_name(set, o->event));
	page_end_cell(page, figure_count(o->benches).text, TONE_PLAIN);
	page_end_cell(page, o->left_out ? figure_count(o->left_out).text : "", TONE_PLAIN);
	page_end_cell(page, figure_change(o->change).text, TONE_PLAIN);
	page_end_cell(page, figure_percent(o->agreement.mean).text, TONE_PLAIN);
	page_end_cell(page, figure_percent(o->agreement.max).text, TONE_PLAIN);
	page_end_cell(page, figure_percent(o->agreement.misplaced).text, TONE_PLAIN);
}

static void write_overview(struct page *page, const struct report *report)
{
	static const char *const labels[] = {
		"run",	    "baseline",	      "metric",	   "event",    "benchmarks",
		"left out", "geomean change", "mean diff", "max diff", "mean misplaced"
	};
	bool left_out = false;

	page_heading(page, "overview of all benchmarks");
	for (size_t i = 0; i < COUNT_OF(labels); i++)
		page_add_column(page, span_of(labels[i]),
				i < 3	 ? COLUMN_NAME
				: i == 3 ? COLUMN_WORD
					 : COLUMN_NUMBER,
				ESSENTIAL);
	for (size_t i = 0; i < report->overviews.count; i++) {
		add_overview(page, &report->set, &report->overviews.items[i]);
		left_out |= report->overviews.items[i].left_out > 0;
	}
	page_end_grid(page);
	if (left_out)
		page_note(page, "A benchmark is left out of the geometric mean if a total is 0 or "
				"does not compare.");
}

void summary_write(struct page *page)
{
	const struct report *report = page->view->report, *rows = page->view->rows_over_time;
	size_t profiles = 0;

	opening_write(page);
	benchmarks_write(page, report);
	for (size_t i = 0; i < report->set.tables.count; i++) {
		const struct table *t = &report->set.tables.items[i];

		if (table_is_benchmark(t) &&
		    !(table_is_per_operation(t) && report->set.plan.keys.count))
			continue;
		if (table_is_waiting(t) && t->rows.count == 0)
			continue;
		profiles += !table_is_benchmark(t) && !table_is_waiting(t);
		notes_introduce(page, report, t);
		write_grid(page, report, t,
			   report->set.plan.keys.count ? lay_out_rows : lay_out_counters);
		notes_conclude(page, report, t);
		if (t->matched < t->rows.count && report->set.plan.keys.count)
			write_grid(page, report, t, lay_out_unmatched);
		if (rows)
			write_grid(page, rows, &rows->set.tables.items[i], lay_out_rows);
	}
	if (report->overviews.count && profiles > 1)
		write_overview(page, report);
	notes_gaps(page);
}
