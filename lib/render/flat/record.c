#include "render/flat/record.h"

void flat_add_spelled(struct flat *f, const char *name, bool known)
{
	if (known)
		field_text(f->w, name, buffer_span(&f->text));
	else
		field_word(f->w, name, NULL);
	f->text.len = 0;
}

static void add_row_key(struct flat *f, struct flat_position at, enum key key)
{
	if (at.row == TOTAL_ROW && f->view->trend) {
		field_absent(f->w, key_name(key));
	} else if (at.row != TOTAL_ROW && key == KEY_STACK) {
		row_keys_spell_stack(&at.t->set->keys, table_row_key(at.t, at.row)->names[key], ";",
				     &f->text);
		flat_add_spelled(f, key_name(key), true);
	} else {
		field_text(f->w, key_name(key),
			   at.row == TOTAL_ROW ? SPAN("") : table_row_name(at.t, at.row, key));
	}
}

void flat_add_keys(struct flat *f, struct flat_position at, bool with_row)
{
	const struct key_list *keys = &f->report->set.plan.keys;

	if (f->report->names_bench)
		field_text(f->w, key_name(KEY_BENCH), table_name(at.t, at.t->bench));
	if (f->report->names_event)
		field_text(f->w, key_name(KEY_EVENT), report_event(at.t));
	for (size_t i = 0; i < keys->count && with_row; i++)
		add_row_key(f, at, keys->columns[i]);
	field_word(f->w, "run", table_run_name(at.t, at.run));
}

/* A trend's values are all in the first run's metric. */
void flat_add_metric(struct flat *f, struct flat_position at)
{
	field_text(f->w, "metric",
		   table_metric_name(at.t, f->view->trend ? 0 : at.run, at.measure));
}

void flat_add_unit(struct flat *f, const struct column *column)
{
	field_word(f->w, "unit", column->source ? column->source->metric.unit : "");
	field_boolean(f->w, "estimated", column->source && column->source->metric.estimated);
}

void flat_add_move(struct flat *f, const struct judgement *j, struct span partner)
{
	field_word(f->w, "moved_from", j->partners && j->over_threshold ? partner.ptr : NULL);
	field_word(f->w, "moved_to", j->partners && !j->over_threshold ? partner.ptr : NULL);
	field_real(f->w, "moved_share", j->partners ? fmin(1, j->moved) : NAN);
}

void flat_write_list(struct flat *f, const char *name, size_t count,
		     void (*write)(struct flat *f, size_t i))
{
	buffer_printf(&f->w->out->buffer, "%s\"%s\": [", f->lists++ ? ",\n " : "{", name);
	f->w->records = 0;
	for (size_t i = 0; i < count; i++)
		write(f, i);
	buffer_add_byte(&f->w->out->buffer, ']');
}
