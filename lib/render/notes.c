#include "render/notes.h"

#include "analysis/calls.h"
#include "render/figure.h"

static const char *run_name(const struct table *t, size_t run)
{
	return table_name(t, t->runs.items[run].name).ptr;
}

static bool runs_differ(const struct table *t, size_t measure)
{
	for (size_t run = 1; run < t->runs.count; run++)
		if (table_column(t, run, measure)->supply &&
		    !span_equal(table_metric_name(t, run, measure),
				table_metric_name(t, 0, measure)))
			return true;
	return false;
}

static void add_measure(struct buffer *line, const struct table *t, size_t measure)
{
	const struct supply *supply = table_column(t, 0, measure)->supply;

	if (runs_differ(t, measure)) {
		for (size_t run = 0; run < t->runs.count; run++)
			buffer_printf(line, "%s%.*s (%s)", run ? " against " : "",
				      (int)table_metric_name(t, run, measure).len,
				      table_metric_name(t, run, measure).ptr, run_name(t, run));
		return;
	}
	buffer_add(line, table_metric_name(t, 0, measure));
	if (supply && *supply->metric.unit)
		buffer_printf(line, " (%s)", supply->metric.unit);
}

static void add_events(struct buffer *line, const struct table *t)
{
	const struct span first = report_event(t);
	bool differ = false;

	for (size_t run = 0; run < t->runs.count; run++)
		differ |= t->runs.items[run].event &&
			  !span_equal(table_name(t, t->runs.items[run].event), first);
	if (!differ && !span_is(first, "-"))
		buffer_printf(line, ", event %s", first.ptr);
	for (size_t run = 0; run < t->runs.count && differ; run++)
		if (t->runs.items[run].event)
			buffer_printf(line, ", event %s in %s",
				      table_name(t, t->runs.items[run].event).ptr,
				      run_name(t, run));
}

static void write_heading(struct page *page, const struct table *t)
{
	const struct plan *plan = t->data->plan;
	struct buffer *line = &page->line;

	if (t->bench)
		buffer_printf(line, "%s: ", table_name(t, t->bench).ptr);
	if (plan->column_count == 0 && table_measures(t) > 1)
		buffer_add_string(line, "totals");
	for (size_t m = 0; m < table_measures(t) && (plan->column_count || table_measures(t) == 1);
	     m++) {
		buffer_add_string(line, m ? ", " : "");
		add_measure(line, t, m);
	}
	for (size_t i = 0; i < plan->column_count; i++)
		buffer_printf(line, " %s %s", i ? "and" : "by", key_name(plan->columns[i]));
	add_events(line, t);
	if (t->runs.count > 1)
		buffer_printf(line, "; baseline %s", run_name(t, 0));
	page_heading(page);
}

static void note_repeats(struct page *page, const struct table *t)
{
	if (t->members.count == t->runs.count)
		return;
	buffer_add_string(&page->line, "Values are means of repeats:");
	for (size_t run = 0; run < t->runs.count; run++)
		buffer_printf(&page->line, "%s %u of %s", run ? "," : "",
			      t->runs.items[run].end - t->runs.items[run].first, run_name(t, run));
	buffer_add_byte(&page->line, '.');
	page_note(page);
}

static void note_estimates(struct page *page, const struct table *t, size_t measure)
{
	bool by_share = false;

	for (size_t run = 0; run < t->runs.count; run++) {
		const struct column *column = table_column(t, run, measure);

		if (column->supply && supply_is_relative(column->supply)) {
			buffer_printf(&page->line,
				      "Calls in %s are estimated from %s: shares mean something, "
				      "totals do not.",
				      run_name(t, run), calls_method_name(column->call_method));
			page_note(page);
		} else {
			by_share |= column->supply && table_column(t, 0, measure)->supply &&
				    !column->comparable &&
				    !supply_is_relative(table_column(t, 0, measure)->supply);
		}
	}
	if (by_share) {
		buffer_add_string(
			&page->line,
			"The runs measure different things, and are compared by share only.");
		page_note(page);
	}
}

void notes_introduce(struct page *page, const struct table *t)
{
	write_heading(page, t);
	note_repeats(page, t);
	for (size_t m = 0; m < table_measures(t); m++)
		note_estimates(page, t, m);
}

static void add_clause(struct buffer *line, size_t start, const char *words)
{
	buffer_printf(line, "%s%s", line->len > start ? "; " : "", words);
}

static void add_agreement(struct buffer *line, size_t start, const struct agreement *agreement)
{
	if (isnan(agreement->mean))
		return;
	add_clause(line, start, "shares differ by mean ");
	figure_percent(line, agreement->mean);
	buffer_add_string(line, ", max ");
	figure_percent(line, agreement->max);
	if (!isnan(agreement->misplaced)) {
		add_clause(line, start, "misplaced ");
		figure_percent(line, agreement->misplaced);
	}
}

static void add_balance(struct buffer *line, size_t start, struct balance balance, bool whole)
{
	if (!balance.parts)
		return;
	add_clause(line, start, "imbalance ");
	buffer_printf(line, "%.2f (max over mean of %zu), from ", balance.max / balance.mean,
		      balance.parts);
	figure_number(line, amount_real(balance.min), whole);
	buffer_add_string(line, " to ");
	figure_number(line, amount_real(balance.max), whole);
}

static void add_samples(struct buffer *line, double samples)
{
	figure_number(line, amount_count((uint64_t)fmin(round(samples), 1e19)), true);
}

static double all_samples(const struct table *t, size_t run)
{
	double samples = 0;

	for (size_t i = t->runs.items[run].first; i < t->runs.items[run].end; i++)
		samples += table_whole(t, i).support;
	return samples;
}

static void note_column(struct page *page, const struct table *t, size_t run, size_t measure)
{
	const struct column *column = table_column(t, run, measure);
	const double samples = report_cell(page->view->report, t, TOTAL_ROW, run, measure).samples;
	struct buffer *line = &page->line;

	if (!column->supply)
		return;
	buffer_add_string(line, run_name(t, run));
	if (table_measures(t) > 1)
		buffer_printf(line, ", %s", column->supply->metric.name);
	buffer_add_string(line, ": ");

	const size_t start = line->len;

	if (t->data->plan->column_count)
		add_agreement(line, start, &column->agreement);
	add_balance(line, start, report_balance(t, run, measure), !column->supply->metric.real);
	if (samples > 0 || supply_is_relative(column->supply)) {
		const double all =
			supply_is_relative(column->supply) ? all_samples(t, run) : samples;

		add_clause(line, start, "estimated from ");
		add_samples(line, samples);
		if (all > samples) {
			buffer_add_string(line, " of ");
			add_samples(line, all);
		}
		buffer_add_string(line, round(all) == 1 ? " sample" : " samples");
	}
	if (line->len > start)
		page_note(page);
	line->len = 0;
}

static void note_verdicts(struct page *page, const struct table *t)
{
	bool judged = false, scaled = false;

	for (size_t c = 0; c < t->columns.count; c++) {
		judged |= t->columns.items[c].judged;
		scaled |= t->columns.items[c].scaled;
	}
	if (!judged)
		return;
	buffer_printf(&page->line,
		      "Net change%s has a 95%% interval that holds for all rows at once (98%% for "
		      "totals). An unsure row says about how many repeats of each run it needs.",
		      scaled ? ", with the drift between repeats taken out of each row," : "");
	page_note(page);
}

void notes_conclude(struct page *page, const struct table *t)
{
	for (size_t c = 0; c < t->columns.count; c++)
		note_column(page, t, c / table_measures(t), c % table_measures(t));
	note_verdicts(page, t);
}

void notes_gaps(struct page *page)
{
	const struct catalog *cat = page->view->report->catalog;

	for (size_t i = 0; i < cat->entries.count; i++) {
		const struct profile *p = &cat->entries.items[i].profile;

		if (!p->skipped_lines && !p->lost_samples)
			continue;
		buffer_printf(&page->line, "%s%s%s: lines skipped: ", p->run, *p->path ? ", " : "",
			      p->path);
		figure_number(&page->line, amount_count(p->skipped_lines), true);
		buffer_add_string(&page->line, "; samples lost: ");
		figure_number(&page->line, amount_count(p->lost_samples), true);
		page_note(page);
	}
}
