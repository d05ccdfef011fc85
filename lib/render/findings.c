/* Lays out a gate's verdict and its findings on a page. */
#include "render/columns.h"
#include "render/notes.h"

/* Without drift, the change that was judged is the plain one. */
static bool has_drift(const struct table *t)
{
	for (size_t c = 0; c < t->columns.count; c++)
		if (t->columns.items[c].scaled)
			return true;
	return false;
}

static void add_columns(struct page *page, const struct table *t)
{
	columns_add_keys(page, t, columns_need_metric(t));
	page_add_column(page, SPAN("run"), COLUMN_NAME, ESSENTIAL);
	page_add_column(page, SPAN("baseline"), COLUMN_NUMBER, ESSENTIAL);
	columns_add_figure(page, FIGURE_VALUE);
	columns_add_figure(page, FIGURE_CHANGE);
	if (has_drift(t))
		columns_add_figure(page, FIGURE_NET_CHANGE);
	page_add_column(page, SPAN("threshold"), COLUMN_NUMBER, DETAIL);
	columns_add_figure(page, FIGURE_VERDICT);
}

static void remark_path(struct page *page, const struct table *t, const struct cause *path)
{
	buffer_printf(&page->line, "%.0f%% of the rise is under", 100 * path->share);
	for (size_t i = 0; i < path->count; i++) {
		buffer_add_string(&page->line, i ? " < " : " ");
		figure_name(page, table_name(t, path->names[i]));
	}
	buffer_add_string(&page->line, path->goes_on ? " < ..." : "");
	page_end_remark(page);
}

static void add_remarks(struct page *page, const struct finding *f, const struct judgement *j)
{
	const struct explanation *why = &f->explanation;

	if (j->partners && (j->verdict == VERDICT_MOVED || j->moved >= 0.1)) {
		figure_move(page, f->table, j);
		page_end_remark(page);
	}
	for (size_t i = 0; i < why->paths.count; i++)
		remark_path(page, f->table, &why->paths.items[i]);
	for (size_t i = 0; i < why->lines.count; i++)
		buffer_printf(
			&page->line, "%s%.0f%% %sat %s", i ? ", " : "",
			100 * why->lines.items[i].share, i ? "" : "of the rise is ",
			span_basename(table_name(f->table, why->lines.items[i].names[0])).ptr);
	if (why->lines.count)
		page_end_remark(page);
}

static void add_finding(struct page *page, const struct finding *f)
{
	const struct report *report = page->view->report;
	const struct table *t = f->table;
	const struct column *column = table_column(t, f->run, f->measure);
	const struct cell base = report_cell(report, t, f->row, 0, f->measure);
	const struct cell cell = report_cell(report, t, f->row, f->run, f->measure);
	const double threshold = report->verdicts.criteria.noise ? cell.judgement.threshold : NAN;

	columns_add_names(page, t, f->row);
	if (columns_need_metric(t))
		page_end_name(page, table_metric_name(t, f->run, f->measure));
	page_end_name(page, span_of(table_run_name(t, f->run)));
	columns_add_cell(page, FIGURE_VALUE, &base, t, table_column(t, 0, f->measure));
	columns_add_cell(page, FIGURE_VALUE, &cell, t, column);
	if (has_drift(t))
		page_end_cell(page, figure_change(cell.change).text,
			      tone_of_verdict(cell.judgement.verdict));
	columns_add_cell(page, FIGURE_NET_CHANGE, &cell, t, column);
	page_end_cell(page, figure_percent(threshold).text, TONE_PLAIN);
	if (f->concern == CONCERN_UNLISTED)
		page_end_cell(page, "unsure: not in the partial baseline", TONE_PLAIN);
	else
		columns_add_cell(page, FIGURE_VERDICT, &cell, t, column);
	add_remarks(page, f, &cell.judgement);
}

/* Writes the findings of one table, and returns where they end. */
static size_t write_table(struct page *page, size_t first)
{
	const struct gate *gate = page->view->gate;
	const struct table *t = gate->findings.items[first].table;
	size_t end = first;

	notes_introduce(page, page->view->report, t);
	add_columns(page, t);
	for (; end < gate->findings.count && gate->findings.items[end].table == t; end++)
		add_finding(page, &gate->findings.items[end]);
	page_end_grid(page);
	return end;
}

/* It counts just the rows that are listed under it. */
static void write_headline(struct page *page)
{
	const struct gate *gate = page->view->gate;
	const struct verdicts *verdicts = &page->view->report->verdicts;
	const size_t counts[] = { gate->counts[CONCERN_WORSE],
				  gate->counts[CONCERN_UNSURE] + gate->counts[CONCERN_UNLISTED],
				  gate->counts[CONCERN_MOVED] };
	static const enum verdict kinds[] = { VERDICT_WORSE, VERDICT_UNSURE, VERDICT_MOVED };

	buffer_add_string(&page->line, gate->failed ? "FAILED: " : "passed: ");
	for (size_t i = 0; i < COUNT_OF(counts); i++)
		if (counts[i])
			buffer_printf(&page->line, "%zu %s, ", counts[i], verdict_name(kinds[i]));
	page_heading(page, "%s%zu rows and totals compared at a threshold of %g%%",
		     gate->findings.count ? "of " : "", verdicts->count,
		     100 * verdicts->criteria.threshold);
}

void findings_write(struct page *page)
{
	const struct gate *gate = page->view->gate;

	write_headline(page);
	if (gate->single_runs)
		page_note(page, "Single runs: the threshold and the sampling error were all there "
				"was to judge by. Repeats would show the run-to-run noise.");
	if (gate->counts[CONCERN_UNSURE])
		page_note(page, "An unsure row is over the threshold, but may be noise; the number "
				"is about how many repeats of each run would decide.");
	if (gate->rules.totals_only && gate->findings.count)
		page_note(page, "Only totals can fail; the other rows are there to explain them.");
	if (gate->unpaired)
		page_note(page, "Benchmarks or events left unchecked, with only one run: %zu.",
			  gate->unpaired);
	for (size_t i = 0; i < gate->findings.count;)
		i = write_table(page, i);
	notes_gaps(page);
}
