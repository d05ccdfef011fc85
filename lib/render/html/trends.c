#include "render/columns.h"
#include "render/html/data.h"

enum {
	USUAL_CHARTS = 60, /* of one table's rows */
};

static void emit_change(struct html_emitter *e, const struct trend_change *c)
{
	emit_open(e, NULL, '{');
	emit_count(e, "run", c->at.run);
	emit_count(e, "end", c->at.end);
	emit_word(e, "verdict", c->verdict ? verdict_name(c->verdict) : "");
	emit_count(e, "tone", tone_of_verdict(c->verdict));
	emit_word(e, "size", figure_change(change_point_size(&c->at)).text);
	emit_close(e, '}');
}

/* A line without values is a total that did not change. */
static void emit_chart(struct html_emitter *e, const struct trend_line *line,
		       const struct trend_line *top)
{
	const struct table *t = line->table;

	emit_open(e, NULL, '{');
	emit_boolean(e, "top", line == top);
	emit_open(e, "row", '[');
	if (line->row != TOTAL_ROW)
		names_emit_row(e, t, line->row, &t->plan->keys);
	emit_close(e, ']');
	names_emit_metric(e, t, 0, line->measure);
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
		emit_change(e, &line->changes.items[i]);
	emit_close(e, ']');
	emit_close(e, '}');
}

static void emit_table(struct html_emitter *e, const struct table *t, const struct trend_line *top)
{
	const struct shown_lines lines = view_lines(e->page.view, t, USUAL_CHARTS);

	emit_open(e, NULL, '{');
	names_emit_title(e, t);
	names_emit_keys(e, "keys", &t->plan->keys);
	emit_open(e, "runs", '[');
	for (size_t run = 0; run < t->runs.count; run++)
		emit_word(e, NULL, table_run_name(t, run));
	emit_close(e, ']');
	emit_open(e, "charts", '[');
	if (lines.count == 0 || lines.items->row != TOTAL_ROW)
		emit_chart(e, &(struct trend_line){ .table = t, .row = TOTAL_ROW }, top);
	for (size_t i = 0; i < lines.count; i++)
		emit_chart(e, &lines.items[i], top);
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

void trends_emit(struct html_emitter *e)
{
	const table_array *tables = &e->page.view->report->set.tables;
	const struct trend *trend = e->page.view->trend;
	const struct trend_line *top = NULL;
	size_t rows = 0;

	for (size_t i = 0; i < trend->lines.count; i++) {
		const struct trend_line *line = &trend->lines.items[i];

		rows += line->row != TOTAL_ROW;
		top = !top || outranks(line, top) ? line : top;
	}
	emit_open(e, "trends", '{');
	emit_count(e, "changedRows", rows);
	emit_blocks(e, "blocks", changes_write);
	emit_open(e, "tables", '[');
	for (size_t i = 0; i < tables->count; i++)
		emit_table(e, &tables->items[i], top);
	emit_close(e, ']');
	emit_close(e, '}');
}
