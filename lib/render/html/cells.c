#include "alloc/alloc.h"
#include "explore/standout.h"
#include "render/columns.h"
#include "render/html/data.h"

/* One row of a run's columns. */
struct column_entry {
	struct cell cell;
	const struct column *column;
	struct share_difference difference;
};

static struct column_entry read_entry(const struct run_cells *c, struct place at)
{
	struct column_entry entry = { report_cell(c->report, c->t, at.row, c->run, at.measure),
				      table_column(c->t, c->run, at.measure),
				      { NAN, false } };

	if (at.row == TOTAL_ROW || c->t->plan->keys.count == 0) {
		entry.cell.share = NAN;
	} else if (c->run > 0) {
		const struct cell base = report_cell(c->report, c->t, at.row, 0, at.measure);

		entry.difference = standout_of_share(&base, &entry.cell);
	}
	return entry;
}

/* Replaces the page's line with a figure's text. */
static enum tone spell(struct buffer *line, const struct table *t, enum figure figure,
		       const struct column_entry *entry)
{
	const struct column *column = entry->column;

	line->len = 0;
	if (!columns_show(figure, column))
		return TONE_PLAIN;
	if (figure == FIGURE_DIFFERENCE) {
		if (fabs(entry->difference.points) >= 0.00005)
			buffer_add_byte(line, entry->difference.points > 0 ? '+' : '-');
		buffer_add_string(line, figure_percent(fabs(entry->difference.points)).text);
		buffer_add_string(line, entry->difference.outside ? " outside" : "");
		return entry->difference.outside ? TONE_DOUBT : TONE_PLAIN;
	}

	const enum tone tone = columns_spell(line, figure, &entry->cell, t, column);

	/* Coverage is a share already: more of it says nothing of speed. */
	return column_is_percentage(column) && source_adds_up(column->source) && !column->judged
		       ? TONE_PLAIN
		       : tone;
}

static void emit_extras(struct html_emitter *e, const struct table *t, enum figure figure,
			const struct column_entry *entry)
{
	const struct judgement *j = &entry->cell.judgement;

	if (figure == FIGURE_SHARE_INTERVAL) {
		emit_real(e, NULL, entry->cell.share_interval.low);
		emit_real(e, NULL, entry->cell.share_interval.high);
	} else if (columns_is_judged_change(figure, &entry->cell, entry->column)) {
		emit_real(e, NULL, j->interval.low);
		emit_real(e, NULL, j->interval.high);
		emit_real(e, NULL, j->threshold);
	} else if (figure == FIGURE_VERDICT && j->verdict == VERDICT_MOVED) {
		figure_move(&e->page, t, j);
		emit_line(e, NULL);
	}
}

static void emit_cell(struct html_emitter *e, const struct table *t, enum figure figure,
		      const struct column_entry *entry)
{
	const enum tone tone = spell(&e->page.line, t, figure, entry);

	if (e->page.line.len == 0) {
		emit_count(e, NULL, 0);
		return;
	}

	const size_t start = emit_open_pooled(e, NULL);

	emit_line(e, NULL);
	if (figure == FIGURE_VALUE)
		emit_amount(e, NULL, entry->cell.value);
	else if (figure == FIGURE_DIFFERENCE)
		emit_real(e, NULL, entry->difference.points);
	else
		emit_real(e, NULL, columns_number(figure, &entry->cell));
	emit_count(e, NULL, tone);
	emit_extras(e, t, figure, entry);
	emit_close_pooled(e, start);
}

/* A column without any text is left out. */
static void emit_column(struct html_emitter *e, const struct table *t, enum figure figure,
			const struct column_entry *entries, size_t count)
{
	for (size_t i = 0; i < count && e->page.line.len == 0; i++)
		spell(&e->page.line, t, figure, &entries[i]);
	if (e->page.line.len == 0)
		return;
	emit_open(e, NULL, '{');
	emit_word(e, "figure", figure_columns[figure].id);
	emit_word(e, "label", figure_columns[figure].label);
	emit_open(e, "cells", '[');
	for (size_t i = 0; i < count; i++)
		emit_cell(e, t, figure, &entries[i]);
	emit_close(e, ']');
	emit_close(e, '}');
}

void cells_emit(struct html_emitter *e, const char *field, const struct run_cells *cells)
{
	ARRAY(struct column_entry) entries = { 0 };

	ARRAY_EXTEND(entries, cells->places.count);
	for (size_t i = 0; i < entries.count; i++)
		entries.items[i] = read_entry(cells, cells->places.items[i]);
	emit_open(e, field, '[');
	for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
		if (figure_columns[figure].id)
			emit_column(e, cells->t, figure, entries.items, entries.count);
	emit_close(e, ']');
	ARRAY_RELEASE(entries);
}
