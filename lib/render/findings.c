/* Lays out a gate's findings on a page, under its outcome. */
#include "render/columns.h"
#include "render/notes.h"
#include "render/opening.h"
#include "render/outcome.h"
#include "render/width.h"

enum {
	MOST_QUOTED_BYTES = 200,
	MOST_FINDINGS = 10,   /* of one table that are shown */
	MOST_BENCHMARKS = 20, /* with more totals than this, only those that rose are listed */
};

static void add_values(struct page *page, const struct finding *f, bool with_drift)
{
	const enum tone tone = tone_of_verdict(f->judgement.verdict);

	page_end_cell(page, figure_mean(f->means[BASELINE], f->source).text, TONE_PLAIN);
	page_end_cell(page, figure_mean(f->means[CANDIDATE], f->source).text, TONE_PLAIN);
	page_end_cell(page, figure_rise(rise_of(f->means), f->source).text, TONE_PLAIN);
	if (with_drift)
		page_end_cell(page, figure_change(finding_change(f)).text, tone);
	page_end_cell(page, figure_judged_change(&f->judgement).text, tone);
	if (page->view->report->verdicts.criteria.noise)
		page_end_cell(page, figure_percent(f->judgement.threshold).text, TONE_PLAIN);
	if (f->concern == CONCERN_UNLISTED)
		page_end_cell(page, "unsure: not in the partial baseline", TONE_PLAIN);
	else
		page_end_cell(page, figure_verdict(&f->judgement).text, tone);
}

/* With one other run, the runs' names head the values. */
static void add_value_columns(struct page *page, const struct table *t, bool with_drift)
{
	const bool two = t->runs.count == 2 && strlen(table_run_name(t, 0)) <= MAX_TITLE &&
			 strlen(table_run_name(t, 1)) <= MAX_TITLE;

	if (t->runs.count > 2)
		page_add_column(page, SPAN("run"), COLUMN_NAME, ESSENTIAL);
	page_add_column(page, span_of(two ? table_run_name(t, 0) : "baseline"), COLUMN_NUMBER,
			ESSENTIAL);
	page_add_column(page, span_of(two ? table_run_name(t, 1) : "value"), COLUMN_NUMBER,
			ESSENTIAL);
	page_add_column(page, SPAN("rise"), COLUMN_NUMBER, USEFUL);
	columns_add_figure(page, FIGURE_CHANGE);
	if (with_drift)
		columns_add_figure(page, FIGURE_NET_CHANGE);
	if (page->view->report->verdicts.criteria.noise)
		page_add_column(page, SPAN("threshold"), COLUMN_NUMBER, DETAIL);
	columns_add_figure(page, FIGURE_VERDICT);
}

static void add_run_cell(struct page *page, const struct table *t, const struct finding *f)
{
	if (t->runs.count > 2)
		page_end_name(page, span_of(table_run_name(f->table, f->run)));
}

static void add_benchmark(struct page *page, const struct table *first,
			  const struct run_total *total)
{
	const struct finding f = { .table = total->table,
				   total->run,
				   .source = total->source,
				   .means = { total->estimate.means[BASELINE],
					      total->estimate.means[CANDIDATE] },
				   total->judgement };

	page_end_name(page, table_name(total->table, total->table->bench));
	page_end_name(page, opening_total_name(total));
	add_run_cell(page, first, &f);
	add_values(page, &f, false);
}

static void write_benchmarks(struct page *page, const struct table *first)
{
	const total_array *totals = &page->view->report->verdicts.totals;
	size_t judged = 0, shown = 0;

	for (size_t i = 0; i < totals->count; i++)
		judged += totals->items[i].judgement.verdict && !totals->items[i].redundant;
	for (const struct run_total *total = totals->items; total != totals->items + totals->count;
	     total++) {
		if (!total->judgement.verdict || total->redundant || total->origin == TOTAL_SPAN ||
		    (judged > MOST_BENCHMARKS && !total->judgement.over_threshold))
			continue;
		if (shown++ == 0) {
			page_add_column(page, span_of(key_name(KEY_BENCH)), COLUMN_NAME, ESSENTIAL);
			page_add_column(page, SPAN("metric"), COLUMN_NAME, ESSENTIAL);
			add_value_columns(page, first, false);
		}
		add_benchmark(page, first, total);
	}
	if (shown)
		page_end_grid(page);
}

static void remark_callees(struct page *page, const struct finding *f)
{
	const struct rise_parts *callees = &f->explanation.callees;

	for (size_t i = 0; i < callees->count; i++) {
		const struct rise_part *part = &callees->items[i];

		buffer_add_string(&page->line, i ? ", "
					       : f->kind == FINDING_NO_CALLER || f->is_wait
						       ? "in "
						       : "through ");
		figure_name(page, part->names[0]);
		buffer_printf(&page->line, " (%s", figure_rise(part->rise, f->source).text);
		if (part->count > 1) {
			buffer_add_string(&page->line, ", mostly in ");
			figure_name(page, part->names[1]);
		}
		buffer_add_byte(&page->line, ')');
	}
	if (callees->count)
		page_end_remark(page);
}

static void end_with_quote(struct page *page, struct span quote)
{
	buffer_add_string(&page->line, ": ");

	const size_t code_start = page->line.len;

	width_add_source_line(&page->line, quote, MOST_QUOTED_BYTES);
	page_end_code_remark(page, code_start);
}

/* Each quoted line is a remark of its own. */
static void remark_lines(struct page *page, const struct finding *f)
{
	const struct rise_parts *lines = &f->explanation.lines;

	for (size_t i = 0; i < lines->count; i++) {
		const struct rise_part *line = &lines->items[i];

		buffer_printf(&page->line, "%s%s (%s)", page->line.len ? ", " : "at ",
			      span_basename(line->names[0]).ptr,
			      figure_rise(line->rise, f->source).text);
		if (line->quote.len)
			end_with_quote(page, line->quote);
		else if (i + 1 == lines->count)
			page_end_remark(page);
	}
	if (f->explanation.source_note.len) {
		buffer_add(&page->line, f->explanation.source_note);
		page_end_remark(page);
	}
}

static void remark_callers(struct page *page, const struct rise_part *path)
{
	buffer_printf(&page->line, "%.0f%% of the rise is under", 100 * path->share);
	for (size_t i = 0; i < path->count; i++) {
		buffer_add_string(&page->line, i ? " ← " : " ");
		figure_name(page, path->names[i]);
	}
	page_end_remark(page);
}

static void remark(struct page *page, const char *text)
{
	buffer_add_string(&page->line, text);
	page_end_remark(page);
}

static void add_remarks(struct page *page, const struct finding *f)
{
	const struct judgement *j = &f->judgement;

	if (j->partners && (j->verdict == VERDICT_MOVED || j->moved >= 0.1)) {
		figure_named_move(page, j, f->partner, f->partner_module);
		page_end_remark(page);
	}
	if (j->may_have_moved)
		remark(page,
		       "may be cost that only moved here; the profiles do not show from where");
	if (f->kind == FINDING_SUBTREE)
		remark(page, "with all that it calls");
	remark_callees(page, f);
	remark_lines(page, f);
	for (size_t i = 0; i < f->explanation.callers.count; i++)
		remark_callers(page, &f->explanation.callers.items[i]);
	if (f->kind == FINDING_NO_CALLER)
		remark(page, f->is_wait ? "no caller was recorded"
					: "no caller was recorded; record-runs and perf record "
					  "--call-graph dwarf need no frame pointers");
}

static void add_function_names(struct page *page, const struct finding *f, bool with_module)
{
	if (f->comm.len)
		buffer_printf(&page->line, "[thread %s]", f->comm.ptr);
	else if (!f->symbol.len)
		buffer_add_string(&page->line,
				  f->kind == FINDING_NO_CALLER ? "[no caller]" : UNKNOWN_NAME);
	page_end_name(page, f->symbol);
	if (with_module)
		page_end_name(page, span_basename(f->own_module.len ? f->own_module : f->module));
}

struct finding_range {
	const struct finding *first, *end;
};

/* Drift matters to the reader only where it changes a figure. */
static bool has_drift(struct finding_range findings)
{
	for (const struct finding *f = findings.first; f != findings.end; f++)
		if (fabs(f->judgement.change - finding_change(f)) >= 0.0005)
			return true;
	return false;
}

static void write_table_heading(struct page *page, const struct finding *f)
{
	const struct report *report = page->view->report;
	const struct table *t = f->table;

	if (opening_has_benchmarks(report))
		buffer_printf(&page->line, "%s: ", table_name(t, t->bench).ptr);
	if (f->is_wait)
		buffer_add_string(&page->line, "waiting time");
	else
		figure_metric(&page->line, t, f->run, f->measure);
	if (!f->is_wait && t->runs.items[0].spelling && f->source->unit.dimension != DIMENSION_TIME)
		buffer_printf(&page->line, " of %s", report_event(t).ptr);
	page_heading(page, ", where it rose");
}

static void write_table(struct page *page, struct finding_range findings)
{
	const struct finding *first = findings.first;
	const struct table *t = first->table;
	const bool with_module = first->is_wait || plan_has(t->plan, KEY_MODULE);
	const size_t count = (size_t)(findings.end - first);

	write_table_heading(page, first);
	if (!first->is_wait)
		notes_comparability(page, t);
	findings.end = first + view_rows(page->view, count, MOST_FINDINGS);
	page->grid.findings = first;
	if (first->kind == FINDING_ROW)
		columns_add_keys(page, t, false);
	else
		page_add_column(page, SPAN("function"), COLUMN_NAME, ESSENTIAL);
	if (first->kind != FINDING_ROW && with_module)
		page_add_column(page, span_of(key_name(KEY_MODULE)), COLUMN_PATH, ESSENTIAL);
	add_value_columns(page, t, has_drift(findings));
	for (const struct finding *f = first; f != findings.end; f++) {
		if (f->kind == FINDING_ROW)
			columns_add_names(page, t, id_of(f->row));
		else
			add_function_names(page, f, with_module);
		add_run_cell(page, t, f);
		add_values(page, f, has_drift(findings));
		add_remarks(page, f);
	}
	page_end_grid(page);
	if (has_drift(findings))
		page_note(page, "The net change leaves out the machine's drift between repeats.");
	if (findings.end != first + count)
		page_note(page, "%zu more are in --format json.",
			  (size_t)(first + count - findings.end));
}

static bool share_a_grid(const struct finding *a, const struct finding *b)
{
	return a->table == b->table && a->run == b->run && a->measure == b->measure &&
	       a->is_wait == b->is_wait && !b->total &&
	       (a->kind == FINDING_ROW) == (b->kind == FINDING_ROW);
}

static void write_causes(struct page *page, const finding_array *findings)
{
	const struct finding *end = findings->items + findings->count;

	for (struct finding_range r = { findings->items, NULL }; r.first != end; r.first = r.end) {
		for (r.end = r.first + 1;
		     r.end != end && !r.first->total && share_a_grid(r.first, r.end);)
			r.end++;
		if (!r.first->total)
			write_table(page, r);
	}
}

static void note_rules(struct page *page, const struct gate *gate)
{
	bool unsure = false, causes = false, per_operation = false;

	for (size_t i = 0; i < gate->findings.count; i++) {
		const struct finding *f = &gate->findings.items[i];

		causes |= !f->total;
		per_operation |= !f->total && table_is_per_operation(f->table);
		unsure |= !f->total && f->judgement.repeats_needed;
	}
	if (unsure)
		page_note(page,
			  "An unsure rise may be noise; the number is about how many repeats of "
			  "each run would decide.");
	if (per_operation)
		page_note(page, "A benchmark's time is divided among its functions as its CPU "
				"samples are. Any time that it waits is divided likewise.");
	if (gate->small_rises)
		page_note(page, "%zu smaller rise%s less than %g%% of the whole%s (--min-cost).",
			  gate->small_rises, gate->small_rises == 1 ? " costs" : "s cost",
			  100 * gate->rules.min_cost, gate->small_rises == 1 ? "" : " each");
	if (!gate->rules.causes_fail && causes)
		page_note(page, "Only totals can fail; the rows are there to explain them.");
	if (gate->new_benchmarks)
		page_note(page, "New benchmarks, which were not judged: %zu.",
			  gate->new_benchmarks);
}

static const struct table *first_judged_table(const struct report *report)
{
	const struct table *t = report->set.tables.items;

	while (t->runs.items[0].name != report->set.baseline)
		t++;
	return bench_main_table(bench_tables_at(&report->set.tables, t));
}

void findings_write(struct page *page)
{
	const struct gate *gate = page->view->gate;
	const struct table *t = first_judged_table(page->view->report);

	outcome_write(page, t);
	if (opening_has_benchmarks(page->view->report))
		write_benchmarks(page, t);
	write_causes(page, &gate->findings);
	note_rules(page, gate);
	notes_gaps(page);
}
