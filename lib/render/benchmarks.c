#include "render/benchmarks.h"

#include "alloc/alloc.h"
#include "render/columns.h"
#include "render/notes.h"

/* The columns of each run. */
enum benchmark_column {
	BENCHMARK_VALUE,
	BENCHMARK_DEVIATION,
	BENCHMARK_REPEATS,
	BENCHMARK_CHANGE,
	BENCHMARK_VERDICT,
	BENCHMARK_COLUMNS,
};

static const enum figure figures[BENCHMARK_COLUMNS] = {
	[BENCHMARK_VALUE] = FIGURE_VALUE,
	[BENCHMARK_DEVIATION] = FIGURE_DEVIATION,
	[BENCHMARK_CHANGE] = FIGURE_CHANGE,
	[BENCHMARK_VERDICT] = FIGURE_VERDICT,
};

struct list_layout {
	struct page *page;
	const struct report *report;
	const struct benchmark_list *list;
	const uint32_t *runs; /* their names */
	size_t run_count;
};

static void add_columns(const struct list_layout *l)
{
	page_add_column(l->page, SPAN("benchmark"), COLUMN_NAME, ESSENTIAL);
	for (size_t run = 0; run < l->run_count; run++) {
		for (enum benchmark_column c = 0; c < BENCHMARK_COLUMNS; c++) {
			if (c == BENCHMARK_REPEATS)
				page_add_column(l->page, SPAN("n"), COLUMN_NUMBER, DETAIL);
			else
				columns_add_figure(l->page, figures[c]);
			page_add_title(l->page, table_set_name(&l->report->set, l->runs[run]),
				       1 + run);
		}
	}
}

static void add_blanks(struct page *page, enum benchmark_column from, enum benchmark_column to)
{
	for (enum benchmark_column c = from; c < to; c++)
		page_end_cell(page, "", TONE_PLAIN);
}

/* A benchmark that the baseline lacks has another first run, and so no change to show. */
static void add_run(const struct list_layout *l, struct benchmark_line line, size_t run)
{
	const struct table *t = line.table;
	const struct cell cell = report_cell(l->report, t, benchmark_row(t), run, line.measure);
	const bool has_change =
		run > 0 && t->runs.items[0].name == l->runs[0] && !benchmark_failure(t, 0);
	const enum benchmark_column end = has_change ? BENCHMARK_COLUMNS : BENCHMARK_CHANGE;

	for (enum benchmark_column c = 0; c < end; c++)
		if (c == BENCHMARK_REPEATS)
			page_end_cell(l->page,
				      cell.repeats > 1 ? figure_count(cell.repeats).text : "",
				      TONE_PLAIN);
		else
			columns_add_cell(l->page, figures[c], &cell, t,
					 table_column(t, run, line.measure));
	add_blanks(l->page, end, BENCHMARK_COLUMNS);
}

static void add_line(const struct list_layout *l, struct benchmark_line line)
{
	const struct span name = table_name(line.table, line.table->bench);

	page_end_name(l->page, name.len ? name : SPAN("total"));
	for (size_t i = 0; i < l->run_count; i++) {
		const struct optional_id run = table_find_run(line.table, l->runs[i]);

		if (has_id(run) && !benchmark_failure(line.table, id_of(run))) {
			add_run(l, line, id_of(run));
			continue;
		}
		page_end_cell(l->page, has_id(run) ? "failed" : "NA",
			      has_id(run) ? TONE_BAD : TONE_PLAIN);
		add_blanks(l->page, BENCHMARK_DEVIATION, BENCHMARK_COLUMNS);
	}
}

struct ranked_line {
	size_t position;
	double change; /* the largest in any run, as a ratio either way; infinite for a failure */
};

static double largest_change(const struct report *report, struct benchmark_line line)
{
	const struct table *t = line.table;
	double largest = 0;

	for (size_t run = 0; run < t->runs.count; run++) {
		const double change =
			report_cell(report, t, benchmark_row(t), run, line.measure).change;

		largest = fmax(largest, benchmark_failure(t, run) ? INFINITY : fabs(log1p(change)));
	}
	return largest;
}

/* All lines in the harness's order or, with --top, those that changed most. */
static void add_lines(const struct list_layout *l)
{
	const size_t count = l->list->lines.count, shown = view_rows(l->page->view, count, 0);
	ARRAY(struct ranked_line) order = { 0 };

	for (size_t i = 0; i < count; i++)
		ARRAY_PUSH(order, (struct ranked_line){
					  i, shown < count ? largest_change(l->report,
									    l->list->lines.items[i])
							   : 0 });
	if (shown < count)
		ARRAY_SORT_FALLING(order, change);
	for (size_t i = 0; i < shown && i < order.count; i++)
		add_line(l, l->list->lines.items[order.items[i].position]);
	ARRAY_RELEASE(order);
	if (shown == count)
		return;
	buffer_printf(&l->page->line, "(%zu", count - shown);
	page_end_cell(l->page, " other)", TONE_PLAIN);
	for (size_t run = 0; run < l->run_count; run++)
		add_blanks(l->page, 0, BENCHMARK_COLUMNS);
}

static void add_geomeans(const struct list_layout *l)
{
	const double *means = l->list->geomeans.items;

	if (l->list->averaged < l->list->lines.count)
		buffer_printf(&l->page->line, "geomean of %zu", l->list->averaged);
	page_end_cell(l->page, l->page->line.len ? "" : "geomean", TONE_PLAIN);
	for (size_t run = 0; run < l->run_count; run++) {
		page_end_cell(l->page, figure_value(amount_real(means[run]), l->list->source).text,
			      TONE_PLAIN);
		add_blanks(l->page, BENCHMARK_DEVIATION, BENCHMARK_CHANGE);
		page_end_cell(l->page, run ? figure_change(means[run] / means[0] - 1).text : "",
			      TONE_PLAIN);
		add_blanks(l->page, BENCHMARK_VERDICT, BENCHMARK_COLUMNS);
	}
	l->page->grid.footer_rows = 1;
}

static void write_heading(const struct list_layout *l)
{
	const struct metric_source *source = l->list->source;
	struct buffer *line = &l->page->line;

	buffer_add_string(line, source->metric.name);
	if (*source->metric.unit && !source->unit.dimension)
		buffer_printf(line, " (%s)", source->metric.unit);
	buffer_add_string(line, " by benchmark");
	if (source->metric.direction == LOWER_IS_WORSE)
		buffer_add_string(line, "; higher is better");
	if (l->run_count > 1)
		buffer_printf(line, "; baseline %s",
			      table_set_name(&l->report->set, l->runs[0]).ptr);
	page_end_text(l->page, HEADING_BLOCK);
}

static void note_failures(struct page *page, const struct table *t)
{
	for (size_t run = 0; run < t->runs.count; run++)
		if (benchmark_failure(t, run))
			page_note(page, "%s failed in %s: %s", table_name(t, t->bench).ptr,
				  table_run_name(t, run), benchmark_failure(t, run));
}

/* One note serves all the benchmarks. */
static void explain_verdicts(struct page *page, const struct table_set *set)
{
	for (const struct table *t = set->tables.items; t < set->tables.items + set->tables.count;
	     t++) {
		for (size_t c = 0; c < t->columns.count && table_is_benchmark(t); c++) {
			if (t->columns.items[c].judged) {
				notes_explain_verdicts(page, t);
				return;
			}
		}
	}
}

void benchmarks_write(struct page *page, const struct report *report)
{
	const struct benchmark_lists *all = &report->benchmarks;
	bool left_out = false;

	for (size_t i = 0; i < all->lists.count; i++) {
		const struct list_layout l = { page, report, &all->lists.items[i], all->runs.items,
					       SET_COUNT(all->runs) };

		write_heading(&l);
		add_columns(&l);
		add_lines(&l);
		if (l.list->averaged > 1)
			add_geomeans(&l);
		page_end_grid(page);
		left_out |= l.list->averaged > 1 && l.list->averaged < l.list->lines.count;
	}
	if (report->set.plan.keys.count == 0) /* else the tables of functions do */
		explain_verdicts(page, &report->set);
	if (left_out)
		page_note(page, "A geometric mean leaves out the benchmarks that are 0 or missing "
				"in some run.");
	for (size_t i = 0; i < report->set.tables.count; i++)
		note_failures(page, &report->set.tables.items[i]);
}
