/* A trend's changes and moves, as flat records. */
#include "render/flat/lists.h"

static void add_change_point(struct flat *f, struct flat_position at, const struct change_point *c)
{
	at.run = c->run;
	flat_add_keys(f, at, true);
	flat_add_metric(f, at);
	field_boolean(f->w, "total", at.row == TOTAL_ROW);
	field_real(f->w, "before", c->before);
	field_real(f->w, "after", c->after);
	flat_add_unit(f, table_column(at.t, 0, at.measure));
	field_real(f->w, "change", change_point_size(c));
}

void flat_write_change(struct flat *f, struct flat_position at, const struct trend_change *c)
{
	add_change_point(f, at, &c->at);
	field_word(f->w, "verdict", verdict_name(c->verdict));
	field_word(f->w, "until", c->at.end > c->at.run ? table_run_name(at.t, c->at.end) : NULL);
	field_word(f->w, "earliest", table_run_name(at.t, c->at.earliest));
	field_word(f->w, "latest", table_run_name(at.t, c->at.latest));
	field_real(f->w, "common_change", c->typical);
	field_end_record(f->w);
}

void flat_write_changes(struct flat *f, size_t table)
{
	const struct table *t = &f->report->set.tables.items[table];
	const struct shown_lines lines = view_lines(f->view, t, 0);

	for (size_t i = 0; i < lines.count; i++) {
		const struct trend_line *line = &lines.items[i];

		for (size_t c = 0; c < line->changes.count; c++)
			flat_write_change(f,
					  (struct flat_position){ t, line->row, 0, line->measure },
					  &line->changes.items[c]);
	}
}

static void write_move(struct flat *f, size_t i)
{
	const struct trend_move *move = &f->view->trend->moves.items[i];
	const struct flat_position at = { move->table, move->to, move->run, move->measure };

	flat_add_keys(f, at, true);
	flat_add_metric(f, at);
	field_text(f->w, "moved_from",
		   table_key_short_name(at.t, at.t->rows.items[move->from].key));
	field_boolean(f->w, "renamed", move->renamed);
	field_end_record(f->w);
}

static void write_doubt(struct flat *f, size_t i)
{
	const struct trend_doubt *doubt = &f->view->trend->doubts.items[i];

	add_change_point(f, (struct flat_position){ doubt->table, doubt->row, 0, doubt->measure },
			 &doubt->at);
	field_end_record(f->w);
}

void flat_write_trend(struct flat *f)
{
	const struct trend *trend = f->view->trend;

	flat_write_list(f, "changes", f->report->set.tables.count, flat_write_changes);
	flat_write_list(f, "moves", trend->moves.count, write_move);
	flat_write_list(f, "last_run", trend->doubts.count, write_doubt);
}
