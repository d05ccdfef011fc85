/* Lays out a trend on a page: a line for each row that changed. */
#include "render/columns.h"
#include "render/notes.h"

enum {
	MOST_BARS = 40,
	MOST_IN_NOTE = 5,
};

static double mean_within(const double *values, size_t first, size_t end)
{
	struct moments known = { 0 };

	for (size_t i = first; i < end; i++)
		if (!isnan(values[i]))
			moments_add(&known, values[i]);
	return known.n ? known.mean : NAN;
}

/* From 0, a change of 10% would not show, so the bars span the line's levels and a margin. */
static void add_history(struct page *page, const struct trend_line *line)
{
	const size_t runs = line->table->runs.count, width = page->view->width;
	const size_t most = width / 4 < MOST_BARS ? width / 4 : MOST_BARS;
	const size_t count = runs < most ? runs : most;
	double bars[MOST_BARS], low = INFINITY, high = -INFINITY;

	for (size_t i = 0; i < line->changes.count; i++) {
		const struct change_point *c = &line->changes.items[i].at;

		low = fmin(low, fmin(c->before, c->after));
		high = fmax(high, fmax(c->before, c->after));
	}
	for (size_t i = 0; i < count; i++) {
		const double value =
			mean_within(line->values, runs * i / count, runs * (i + 1) / count);

		bars[i] = isnan(value) || value == 0
				  ? 0
				  : fmin(8, fmax(1, 2 + 5 * (value - low) / (high - low)));
	}
	figure_sparkline(&page->line, bars, count);
	page_end_cell(page, "", TONE_PLAIN);
}

/* These two add some words to the line, and then a name. */
static void add_run(struct page *page, const char *words, const struct table *t, size_t run)
{
	buffer_add_string(&page->line, words);
	figure_name(page, span_of(table_run_name(t, run)));
}

static void add_row(struct page *page, const char *words, const struct table *t, size_t row)
{
	buffer_add_string(&page->line, words);
	figure_name(page, row == TOTAL_ROW ? SPAN("the total")
					   : table_key_short_name(t, t->rows.items[row].key));
}

static void add_remarks(struct page *page, const struct table *t, const struct trend_change *c)
{
	if (c->at.end > c->at.run)
		add_run(page, "gradually, until ", t, c->at.end);
	if (c->at.earliest < c->at.latest) {
		buffer_add_string(&page->line, page->line.len ? "; " : "");
		add_run(page, "it may have begun from ", t, c->at.earliest);
		add_run(page, " to ", t, c->at.latest);
	}
	if (page->line.len)
		page_end_remark(page);
	if (isnan(c->typical))
		return;
	buffer_printf(&page->line,
		      "nearly all rows changed alike, by %s: look at the machine, the input and "
		      "the build's flags",
		      figure_change(c->typical).text);
	page_end_remark(page);
}

static void add_change(struct page *page, const struct trend_line *line,
		       const struct trend_change *c)
{
	const struct metric_source *source = table_column(line->table, 0, line->measure)->source;
	const enum tone tone = tone_of_verdict(c->verdict);

	page_end_name(page, span_of(table_run_name(line->table, c->at.run)));
	page_end_cell(page, figure_value(amount_real(c->at.before), source).text, TONE_PLAIN);
	page_end_cell(page, figure_value(amount_real(c->at.after), source).text, TONE_PLAIN);
	page_end_cell(page, figure_change(change_point_size(&c->at)).text, tone);
	page_end_cell(page, c->verdict ? verdict_name(c->verdict) : "", tone);
	add_remarks(page, line->table, c);
}

/* A row's later changes stand under its first. */
static void add_line(struct page *page, const struct trend_line *line)
{
	const struct table *t = line->table;

	columns_add_names(page, t, line->row);
	if (columns_need_metric(t))
		page_end_name(page, table_metric_label(t, 0, line->measure));
	add_history(page, line);
	for (size_t i = 0; i < line->changes.count; i++) {
		for (size_t c = 0; i && c <= t->plan->keys.count + columns_need_metric(t); c++)
			page_end_cell(page, "", TONE_PLAIN);
		add_change(page, line, &line->changes.items[i]);
	}
}

static void write_lines(struct page *page, const struct table *t, struct shown_lines lines)
{
	columns_add_keys(page, t, columns_need_metric(t));
	page_add_column(page, SPAN("history"), COLUMN_WORD, ESSENTIAL);
	page_add_column(page, SPAN("since"), COLUMN_WORD, ESSENTIAL);
	page_add_column(page, SPAN("before"), COLUMN_NUMBER, DETAIL);
	page_add_column(page, SPAN("after"), COLUMN_NUMBER, DETAIL);
	columns_add_figure(page, FIGURE_CHANGE);
	page_add_column(page, SPAN("verdict"), COLUMN_WORD, USEFUL);
	for (size_t i = 0; i < lines.count; i++)
		add_line(page, &lines.items[i]);
	page_end_grid(page);
	if (lines.omitted)
		page_note(page, "%zu more changed; --top 0 shows all.", lines.omitted);
}

static void write_heading(struct page *page, const struct table *t)
{
	const struct key_list *keys = &t->plan->keys;
	struct buffer *line = &page->line;

	if (t->bench)
		buffer_printf(line, "%s: ", table_name(t, t->bench).ptr);
	for (size_t m = 0; m < table_measures(t) && keys->count; m++) {
		buffer_add_string(line, m ? ", " : "");
		buffer_add(line, table_metric_label(t, 0, m));
	}
	buffer_add_string(line, keys->count ? "" : "totals");
	for (size_t i = 0; i < keys->count; i++)
		buffer_printf(line, " %s %s", i ? "and" : "by", key_name(keys->columns[i]));
	if (!span_is(report_event(t), "-"))
		buffer_printf(line, ", event %s", report_event(t).ptr);
	buffer_printf(line, "; %zu runs", t->runs.count);
	add_run(page, " from ", t, 0);
	add_run(page, " to ", t, t->runs.count - 1);
	page_end_text(page, HEADING_BLOCK);
}

static void end_list(struct page *page, size_t count)
{
	if (count > MOST_IN_NOTE)
		page_note(page, "; and %zu more.", count - MOST_IN_NOTE);
	else if (count)
		page_note(page, ".");
}

static void note_moves(struct page *page, const struct table *t)
{
	const struct trend *trend = page->view->trend;
	size_t count = 0;

	for (size_t i = 0; i < trend->moves.count; i++) {
		const struct trend_move *move = &trend->moves.items[i];

		if (move->table != t || move->measure || ++count > MOST_IN_NOTE)
			continue;
		add_row(page, count == 1 ? "Only moved: " : "; ", t, move->from);
		add_row(page, move->renamed ? " became " : " gave cost to ", t, move->to);
		add_run(page, " in ", t, move->run);
	}
	end_list(page, count);
}

static void note_doubts(struct page *page, const struct table *t)
{
	const struct trend *trend = page->view->trend;
	size_t count = 0;

	for (size_t i = 0; i < trend->doubts.count; i++) {
		const struct trend_doubt *doubt = &trend->doubts.items[i];

		if (doubt->table != t || ++count > MOST_IN_NOTE)
			continue;
		add_row(page,
			count == 1 ? "In the last run alone, which may be an outlier: " : "; ", t,
			doubt->row);
		if (table_measures(t) > 1)
			buffer_printf(&page->line, " (%s)",
				      table_metric_label(t, 0, doubt->measure).ptr);
		buffer_printf(&page->line, " %s",
			      figure_change(change_point_size(&doubt->at)).text);
	}
	end_list(page, count);
}

static void note_unused_runs(struct page *page, const struct table *t)
{
	size_t count = 0;

	for (size_t run = 0; run < t->runs.count; run++)
		if (!history_uses_run(t, run, 0) && ++count <= MOST_IN_NOTE)
			add_run(page,
				count == 1 ? "Left out, as empty or unlike the first run: " : "; ",
				t, run);
	end_list(page, count);
}

/* The shell puts r10 before r2. */
static void note_order(struct page *page, const struct table *t)
{
	size_t misplaced = 0;

	for (size_t run = 1; run < t->runs.count; run++) {
		const char *before = table_run_name(t, run - 1), *own = table_run_name(t, run);

		if (strcmp(before, own) > 0)
			return;
		misplaced = !misplaced && strverscmp(before, own) > 0 ? run : misplaced;
	}
	if (!misplaced)
		return;
	add_run(page, "The runs are in alphabetical order, with ", t, misplaced - 1);
	add_run(page, " before ", t, misplaced);
	page_note(page, ". Give them oldest first.");
}

static void write_table(struct page *page, const struct table *t)
{
	const struct shown_lines lines = view_lines(page->view, t, USUAL_ROWS);

	write_heading(page, t);
	note_order(page, t);
	note_unused_runs(page, t);
	if (lines.count)
		write_lines(page, t, lines);
	else if (history_is_long_enough(t, 0))
		page_note(page, "No lasting change was found.");
	else
		page_note(page, "There are too few runs to tell.");
	note_moves(page, t);
	note_doubts(page, t);
}

void changes_write(struct page *page)
{
	const struct view *view = page->view;

	for (size_t i = 0; i < view->report->set.tables.count; i++)
		write_table(page, &view->report->set.tables.items[i]);
	page_note(page, "Rows and totals tested at a threshold of %g%%: %zu.",
		  100 * view->trend->threshold, view->trend->tested);
	notes_gaps(page);
}
