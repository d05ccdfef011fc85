#include "render/columns.h"
#include "render/html/data.h"

enum {
	USUAL_CHARTS = 60, /* of one table's rows */
};

/* "+30.0% since r12" */
static void describe_change(struct buffer *out, const struct table *t, const struct change_point *c)
{
	buffer_printf(out, "%s %s %s", figure_change(change_point_size(c)).text,
		      c->end > c->run ? "gradually from" : "since", table_run_name(t, c->run));
	if (c->end > c->run)
		buffer_printf(out, " to %s", table_run_name(t, c->end));
}

static void emit_change(struct emitter *e, const struct table *t, const struct trend_change *c)
{
	emit_open(e, NULL, '{');
	emit_count(e, "run", c->at.run);
	emit_count(e, "end", c->at.end);
	emit_word(e, "verdict", c->verdict ? verdict_name(c->verdict) : "");
	emit_count(e, "tone", tone_of_verdict(c->verdict));
	describe_change(&e->page.line, t, &c->at);
	emit_line(e, "text");
	emit_close(e, '}');
}

/* A line without values is a total that did not change. */
static void emit_chart(struct emitter *e, const struct trend_line *line)
{
	const struct table *t = line->table;

	emit_open(e, NULL, '{');
	emit_open(e, "row", '[');
	if (line->row != TOTAL_ROW)
		labels_emit_row(e, t, line->row, &t->plan->keys);
	emit_close(e, ']');
	labels_emit_metric(e, t, 0, line->measure);
	emit_open(e, "values", '[');
	for (size_t run = 0; run < t->runs.count; run++)
		emit_real(e, NULL,
			  line->values ? line->values[run]
			  : history_uses_run(t, run, line->measure)
				  ? table_mean(t, TOTAL_ROW, run, line->measure)
				  : NAN);
	emit_close(e, ']');
	emit_open(e, "levels", '[');
	for (size_t run = 0; run < t->runs.count && line->values; run++) {
		const size_t start = emit_open_pooled(e, NULL);

		emit_real(e, NULL, trend_level(line, run));
		emit_close_pooled(e, start);
	}
	emit_close(e, ']');
	emit_open(e, "changes", '[');
	for (size_t i = 0; i < line->changes.count; i++)
		emit_change(e, t, &line->changes.items[i]);
	emit_close(e, ']');
	emit_close(e, '}');
}

static void emit_table(struct emitter *e, const struct table *t)
{
	const struct shown_lines lines = view_lines(e->page.view, t, USUAL_CHARTS);

	emit_open(e, NULL, '{');
	labels_emit_title(e, t);
	labels_emit_keys(e, "keys", &t->plan->keys);
	emit_open(e, "runs", '[');
	for (size_t run = 0; run < t->runs.count; run++)
		emit_word(e, NULL, table_run_name(t, run));
	emit_close(e, ']');
	emit_open(e, "charts", '[');
	if (lines.count == 0 || lines.items->row != TOTAL_ROW)
		emit_chart(e, &(struct trend_line){ .table = t, .row = TOTAL_ROW });
	for (size_t i = 0; i < lines.count; i++)
		emit_chart(e, &lines.items[i]);
	emit_close(e, ']');
	emit_close(e, '}');
}

/* A row says more than a total. */
static bool outranks(const struct trend_line *a, const struct trend_line *b)
{
	if ((a->row == TOTAL_ROW) != (b->row == TOTAL_ROW))
		return b->row == TOTAL_ROW;
	return a->importance > b->importance;
}

static void describe_trend(struct page *page)
{
	const struct trend *trend = page->view->trend;
	struct buffer *out = &page->line;
	const struct trend_line *top = trend->lines.items;
	size_t rows = 0;

	if (trend->lines.count == 0) {
		buffer_add_string(out, "No lasting change was found.");
		return;
	}
	for (const struct trend_line *line = top; line < trend->lines.items + trend->lines.count;
	     line++) {
		rows += line->row != TOTAL_ROW;
		top = outranks(line, top) ? line : top;
	}
	if (top->row == TOTAL_ROW)
		buffer_printf(out, "The total of %s",
			      table_metric_name(top->table, 0, top->measure).ptr);
	else
		figure_name(page,
			    table_key_short_name(top->table, top->table->rows.items[top->row].key));
	for (size_t i = 0; i < top->changes.count; i++) {
		buffer_add_string(out, i ? ", and by " : " has changed by ");
		describe_change(out, top->table, &top->changes.items[i].at);
	}
	if (rows > 1)
		buffer_printf(out, "; %zu more %s changed", rows - 1, rows > 2 ? "rows" : "row");
	buffer_add_byte(out, '.');
}

void trends_emit(struct emitter *e)
{
	const table_array *tables = &e->page.view->report->set.tables;

	emit_open(e, "trends", '{');
	describe_trend(&e->page);
	emit_line(e, "headline");
	emit_blocks(e, "blocks", changes_write);
	emit_open(e, "tables", '[');
	for (size_t i = 0; i < tables->count; i++)
		emit_table(e, &tables->items[i]);
	emit_close(e, ']');
	emit_close(e, '}');
}
