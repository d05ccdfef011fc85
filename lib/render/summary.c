#include "render/summary.h"

#include "render/figure.h"
#include "render/notes.h"

#include <stdio.h>

enum {
	USUAL_UNMATCHED_ROWS = 10,
};

/* What one number column of a grid shows. */
struct slot {
	size_t run, measure;
	enum figure figure;
};

struct layout {
	const struct view *view;
	const struct table *t;
	size_t shared_prefix; /* of the runs' names, left out of titles */
	struct grid grid;
	ARRAY(struct slot) slots;
};

/* Long names of runs tend to be paths that differ only at the end. */
static struct layout start(const struct page *page, const struct table *t)
{
	struct span shared = table_name(t, t->runs.items[0].name);
	bool long_names = false;

	for (size_t run = 0; run < t->runs.count; run++) {
		const struct span name = table_name(t, t->runs.items[run].name);

		long_names |= name.len > MAX_TITLE;
		while (shared.len &&
		       (shared.len >= name.len || !strchr("/-_", shared.ptr[shared.len - 1]) ||
			!span_equal(shared, span_head(name, shared.len))))
			shared.len--;
	}
	return (struct layout){ .view = page->view,
				.t = t,
				.shared_prefix = long_names && t->runs.count > 1 ? shared.len : 0 };
}

static void add_slot(struct layout *l, struct slot slot)
{
	const struct column *source = table_column(l->t, slot.run, slot.measure);
	struct grid_column column = figure_column(slot.figure);

	column.title =
		span_from(table_name(l->t, l->t->runs.items[slot.run].name), l->shared_prefix);
	column.group = 1 + slot.measure * l->t->runs.count + slot.run;
	if (slot.figure == FIGURE_VALUE && l->t->data->plan->column_count)
		column.label = table_metric_name(l->t, slot.run, slot.measure);
	/* Where values do not compare, shares are all there is. */
	if ((slot.figure == FIGURE_SHARE || slot.figure == FIGURE_DIFFERENCE) &&
	    !(source->comparable &&
	      table_column(l->t, l->t->runs.count - 1, slot.measure)->comparable))
		column.importance = ESSENTIAL;
	else if (source->judged && slot.figure == FIGURE_CHANGE)
		column.importance = DETAIL;
	grid_add_column(&l->grid, column);
	l->grid.text.failed |= !ARRAY_PUSH(l->slots, slot);
}

static bool shows(const struct layout *l, struct slot slot)
{
	const struct column *column = table_column(l->t, slot.run, slot.measure);
	const bool is_share = column->supply && strcmp(column->supply->metric.unit, "%") == 0;

	if (slot.figure == FIGURE_BAR)
		return l->view->terminal && l->t->runs.count <= 2;
	if (slot.figure == FIGURE_SHARE)
		return !is_share || !column->comparable;
	return slot.figure != FIGURE_DIFFERENCE ||
	       !(column->judged || (is_share && column->comparable));
}

/* Many rows as one. It has a value only where they add up. */
static struct cell merged_cell(const struct layout *l, size_t first, size_t end, struct slot slot)
{
	const struct supply *supply = table_column(l->t, slot.run, slot.measure)->supply;
	struct cell cell = { .deviation = NAN,
			     .share_interval = { NAN, NAN },
			     .abs_diff = NAN,
			     .change = NAN,
			     .judgement = { .change = NAN } };
	const bool fine =
		supply && supply_adds_up(supply) && supply->derivation != DERIVED_INCLUSIVE &&
		table_add_rows(l->t, first, end, slot.run, slot.measure, &cell.value, &cell.share);

	if (!fine)
		cell.value = (struct amount){ 0 };
	if (!fine || first >= l->t->matched)
		cell.share = NAN;
	return cell;
}

/* Adds the figures of one row or, if there are several, of their sum. */
static void add_figures(struct layout *l, size_t first, size_t count)
{
	struct cell cell = { 0 };

	for (size_t i = 0; i < l->slots.count; i++) {
		const struct slot slot = l->slots.items[i];

		if (slot.figure == FIGURE_VALUE)
			cell = count > 1 ? merged_cell(l, first, first + count, slot)
					 : report_cell(l->view->report, l->t, first, slot.run,
						       slot.measure);
		if (first == TOTAL_ROW)
			cell.share = cell.abs_diff = NAN;
		if ((first == TOTAL_ROW || count > 1) && cell.value.kind == AMOUNT_MISSING)
			grid_end_cell(&l->grid, TONE_PLAIN);
		else
			figure_add(&l->grid, slot.figure, &cell,
				   table_column(l->t, slot.run, slot.measure));
	}
}

/* The top rows, then one row for the rest. */
static void add_rows(struct layout *l, size_t first, size_t count, size_t usual)
{
	size_t shown = view_rows(l->view, count, usual);
	char label[48];

	if (shown + 1 == count && l->view->top == DEFAULT_TOP)
		shown = count;
	for (size_t row = first; row < first + shown; row++) {
		figure_row_names(&l->grid, l->t, row);
		add_figures(l, row, 1);
	}
	if (shown == count)
		return;
	snprintf(label, sizeof label, "(%zu other)", count - shown);
	figure_row_label(&l->grid, l->t->data->plan, span_of(label));
	add_figures(l, first + shown, count - shown);
}

static void finish(struct page *page, struct layout *l)
{
	page_grid(page, &l->grid);
	ARRAY_RELEASE(l->slots);
}

static void write_rows(struct page *page, const struct table *t)
{
	struct layout l = start(page, t);

	figure_key_columns(&l.grid, t->data->plan);
	for (struct slot s = { 0 }; s.measure < table_measures(t); s.measure++)
		for (s.run = 0; s.run < t->runs.count; s.run++)
			for (s.figure = 0; s.figure < FIGURE_COUNT; s.figure++)
				if (shows(&l, s))
					add_slot(&l, s);
	add_rows(&l, 0, t->matched, USUAL_ROWS);
	figure_row_label(&l.grid, t->data->plan, SPAN("total"));
	add_figures(&l, TOTAL_ROW, 1);
	l.grid.footer_rows = 1;
	finish(page, &l);
}

static void note_unmatched_weight(struct page *page, const struct layout *l, struct slot slot)
{
	const double weight =
		amount_as_real(merged_cell(l, l->t->matched, l->t->rows.count, slot).value);
	const double total = table_column(l->t, slot.run, slot.measure)->total;

	if (!(weight > 0) || slot.measure > 0)
		return;
	buffer_printf(&page->line, "%s: ", table_name(l->t, l->t->runs.items[slot.run].name).ptr);
	figure_percent(&page->line, weight / (weight + (isnan(total) ? 0 : total)));
	buffer_printf(&page->line, " of its %s is unmatched",
		      table_column(l->t, slot.run, slot.measure)->supply->metric.name);
	page_note(page);
}

static bool has_unmatched(const struct table *t, struct slot slot)
{
	for (size_t row = t->matched; row < t->rows.count; row++)
		if (table_read(t, row, slot.run, slot.measure, false).present)
			return true;
	return false;
}

static void write_unmatched(struct page *page, const struct table *t)
{
	struct layout l = start(page, t);

	buffer_add_string(&page->line,
			  "unmatched: not listed by every partial run, so left out of the shares");
	page_heading(page);
	figure_key_columns(&l.grid, t->data->plan);
	for (struct slot s = { 0 }; s.measure < table_measures(t); s.measure++)
		for (s.run = 0; s.run < t->runs.count; s.run++)
			if (has_unmatched(t, s)) {
				add_slot(&l, s);
				note_unmatched_weight(page, &l, s);
			}
	add_rows(&l, t->matched, t->rows.count - t->matched, USUAL_UNMATCHED_ROWS);
	finish(page, &l);
}

/* With no keys there is one row at most, so the measures take the place of rows. */
static void write_counters(struct page *page, const struct table *t)
{
	static const enum figure figures[] = { FIGURE_VALUE, FIGURE_SPREAD, FIGURE_CHANGE,
					       FIGURE_NET_CHANGE, FIGURE_VERDICT };
	struct layout l = start(page, t);

	grid_add_column(&l.grid,
			(struct grid_column){ .importance = ESSENTIAL, .label = SPAN("metric") });
	for (size_t run = 0; run < t->runs.count; run++)
		for (size_t i = 0; i < COUNT_OF(figures); i++)
			add_slot(&l, (struct slot){ run, 0, figures[i] });
	for (size_t m = 0; m < table_measures(t); m++) {
		for (size_t i = 0; i < l.slots.count; i++)
			l.slots.items[i].measure = m;
		grid_add_name(&l.grid, table_metric_name(t, 0, m));
		add_figures(&l, t->rows.count ? 0 : TOTAL_ROW, 1);
	}
	finish(page, &l);
}

static void add_overview(struct grid *grid, const struct names *names, const struct overview *o)
{
	const double shares[] = { o->agreement.mean, o->agreement.max, o->agreement.misplaced };

	grid_add_name(grid, names_get(names, o->run));
	grid_add_name(grid, names_get(names, o->baseline));
	grid_add_name(grid, o->metric);
	grid_add_name(grid, names_get(names, o->event));
	figure_number(&grid->text, amount_count(o->benches), true);
	grid_end_cell(grid, TONE_PLAIN);
	figure_change(&grid->text, o->change);
	grid_end_cell(grid, TONE_PLAIN);
	for (size_t i = 0; i < COUNT_OF(shares); i++) {
		figure_percent(&grid->text, shares[i]);
		grid_end_cell(grid, TONE_PLAIN);
	}
}

static void write_overview(struct page *page, const struct report *report)
{
	static const char *const labels[] = { "run",	   "baseline",	 "metric",
					      "event",	   "benchmarks", "geomean change",
					      "mean diff", "max diff",	 "mean misplaced" };
	struct grid grid = { 0 };

	buffer_add_string(&page->line, "overview of all benchmarks");
	page_heading(page);
	for (size_t i = 0; i < COUNT_OF(labels); i++)
		grid_add_column(&grid, (struct grid_column){ .kind = i < 3    ? COLUMN_NAME
								     : i == 3 ? COLUMN_WORD
									      : COLUMN_NUMBER,
							     .importance = ESSENTIAL,
							     .label = span_of(labels[i]) });
	for (size_t i = 0; i < report->overviews.count; i++)
		add_overview(&grid, &report->data.names, &report->overviews.items[i]);
	page_grid(page, &grid);
}

void summary_write(struct page *page)
{
	const struct report *report = page->view->report;

	for (size_t i = 0; i < report->tables.count; i++) {
		const struct table *t = &report->tables.items[i];

		notes_introduce(page, t);
		(report->plan.column_count ? write_rows : write_counters)(page, t);
		notes_conclude(page, t);
		if (t->matched < t->rows.count && report->plan.column_count)
			write_unmatched(page, t);
	}
	if (report->overviews.count)
		write_overview(page, report);
	notes_gaps(page);
}
