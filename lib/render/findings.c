#include "render/findings.h"

#include "render/figure.h"
#include "render/notes.h"

static void add_label(struct grid *grid, const char *label, enum column_kind kind)
{
	grid_add_column(grid, (struct grid_column){ .kind = kind,
						    .importance = ESSENTIAL,
						    .label = span_of(label) });
}

static void add_columns(struct grid *grid, const struct table *t)
{
	figure_key_columns(grid, t->data->plan);
	if (table_measures(t) > 1 || t->data->plan->column_count == 0)
		add_label(grid, "metric", COLUMN_NAME);
	add_label(grid, "run", COLUMN_NAME);
	add_label(grid, "baseline", COLUMN_NUMBER);
	grid_add_column(grid, figure_column(FIGURE_VALUE));
	grid_add_column(grid, figure_column(FIGURE_NET_CHANGE));
	grid_add_column(grid, (struct grid_column){ .kind = COLUMN_NUMBER,
						    .importance = DETAIL,
						    .label = SPAN("threshold") });
	grid_add_column(grid, figure_column(FIGURE_VERDICT));
}

static void add_finding(struct grid *grid, const struct report *report, const struct finding *f)
{
	const struct table *t = f->table;
	const struct column *column = table_column(t, f->run, f->measure);
	const struct cell base = report_cell(report, t, f->row, 0, f->measure);
	const struct cell cell = report_cell(report, t, f->row, f->run, f->measure);

	if (f->row == TOTAL_ROW)
		figure_row_label(grid, &report->plan, SPAN("total"));
	else
		figure_row_names(grid, t, f->row);
	if (table_measures(t) > 1 || report->plan.column_count == 0)
		grid_add_name(grid, table_metric_name(t, f->run, f->measure));
	grid_add_name(grid, table_name(t, t->runs.items[f->run].name));
	figure_add(grid, FIGURE_VALUE, &base, column);
	figure_add(grid, FIGURE_VALUE, &cell, column);
	figure_add(grid, FIGURE_NET_CHANGE, &cell, column);
	figure_percent(&grid->text, cell.judgement.threshold);
	grid_end_cell(grid, TONE_PLAIN);
	if (f->concern == CONCERN_UNLISTED)
		grid_add_name(grid, SPAN("unsure: not in the partial baseline"));
	else
		figure_add(grid, FIGURE_VERDICT, &cell, column);
}

/* Writes the findings of one table, the certain ones first, and returns where they end. */
static size_t write_table(struct page *page, size_t first)
{
	const struct gate *gate = page->view->gate;
	const struct table *t = gate->findings.items[first].table;
	struct grid grid = { 0 };
	size_t end = first;

	while (end < gate->findings.count && gate->findings.items[end].table == t)
		end++;
	notes_introduce(page, t);
	add_columns(&grid, t);
	for (enum concern concern = CONCERN_WORSE; concern <= CONCERN_UNLISTED; concern++)
		for (size_t i = first; i < end; i++)
			if (gate->findings.items[i].concern == concern)
				add_finding(&grid, page->view->report, &gate->findings.items[i]);
	page_grid(page, &grid);
	return end;
}

static void write_verdict(struct page *page)
{
	const struct gate *gate = page->view->gate;
	const struct judge *judge = &page->view->report->judge;

	buffer_printf(&page->line,
		      "%s: %zu worse and %zu unsure, of %zu rows and totals compared at a "
		      "threshold of %g%%",
		      gate->failed ? "FAILED" : "passed", gate->worse, gate->doubtful, judge->tests,
		      100 * judge->criteria.threshold);
	page_heading(page);
	if (gate->single_runs) {
		buffer_add_string(
			&page->line,
			"Single runs: the threshold and the sampling error were all there "
			"was to judge by. Repeats would show the run-to-run noise.");
		page_note(page);
	}
	if (gate->doubtful) {
		buffer_add_string(
			&page->line,
			"An unsure row is over the threshold, but may be noise; the number "
			"is about how many repeats of each run would decide.");
		page_note(page);
	}
	if (gate->unpaired) {
		buffer_printf(&page->line,
			      "Benchmarks or events left unchecked, with only one run: %zu.",
			      gate->unpaired);
		page_note(page);
	}
}

void findings_write(struct page *page)
{
	write_verdict(page);
	notes_gaps(page);
	for (size_t i = 0; i < page->view->gate->findings.count;)
		i = write_table(page, i);
}
