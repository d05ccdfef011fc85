#include "alloc/alloc.h"
#include "render/figure.h"
#include "render/html/data.h"

void names_emit_title(struct html_emitter *e, const struct table *t)
{
	emit_text(e, "bench", table_name(t, t->bench));
	emit_text(e, "event", t->event ? report_event(t) : SPAN(""));
	emit_printf(e, "title", "%s%s%s", table_name(t, t->bench).ptr,
		    t->bench && t->event ? " · " : "", table_name(t, t->event).ptr);
}

void names_emit_keys(struct html_emitter *e, const char *field, const struct key_list *keys)
{
	emit_open(e, field, '[');
	for (size_t i = 0; i < keys->count; i++)
		emit_word(e, NULL, key_name(keys->columns[i]));
	emit_close(e, ']');
}

static void emit_stack(struct html_emitter *e, const struct row_keys *rows, uint32_t stack)
{
	ARRAY(size_t) starts = { 0 };
	id_array frames = { 0 };

	must(tree_frames(&rows->stacks, stack, &frames));
	ARRAY_EXTEND(starts, frames.count);
	for (size_t i = 0; i < starts.count; i++)
		starts.items[i] = emit_open_pooled(e, NULL);
	emit_count(e, NULL, 0);
	for (size_t i = starts.count; i-- > 0;) {
		emit_name(e, row_keys_name(rows, rows->frames.items[frames.items[i]].symbol));
		emit_close_pooled(e, starts.items[i]);
	}
	ARRAY_RELEASE(starts);
	ARRAY_RELEASE(frames);
}

void names_emit_row(struct html_emitter *e, const struct table *t, size_t row,
		    const struct key_list *keys)
{
	const size_t start = emit_open_pooled(e, NULL);

	for (size_t i = 0; i < keys->count; i++)
		if (keys->columns[i] == KEY_STACK)
			emit_stack(e, &t->set->keys, table_row_key(t, row)->names[KEY_STACK]);
		else
			emit_name(e, table_row_name(t, row, keys->columns[i]));
	emit_close_pooled(e, start);
}

static void emit_notation(struct html_emitter *e, struct notation n)
{
	emit_open(e, NULL, '{');
	emit_word(e, "unit", n.unit.name);
	emit_real(e, "scale", n.unit.factor);
	emit_real(e, "twoDecimalsBelow", n.two_decimals_below);
	emit_real(e, "oneDecimalBelow", n.one_decimal_below);
	emit_boolean(e, "bareWhole", n.bare_whole);
	emit_close(e, '}');
}

/* One for each unit, the smallest first. The page cannot tell a count from a whole mean. */
static void emit_notations(struct html_emitter *e, const struct metric_source *source)
{
	emit_open(e, "notations", '[');
	for (int power = 0; power <= (source->unit.dimension ? 40 : 0); power += 10) {
		struct notation n = figure_notation(source, ldexp(1, power) / source->unit.factor);

		n.bare_whole |= !source->unit.dimension &&
				(!source->metric.real || source_is_relative(source));
		emit_notation(e, n);
	}
	emit_close(e, ']');
}

void names_emit_metric(struct html_emitter *e, const struct table *t, size_t run, size_t measure)
{
	const struct column *column = table_column(t, run, measure);
	const size_t start = emit_open_pooled(e, "metric");

	emit_open(e, NULL, '{');
	emit_text(e, "name", table_metric_name(t, run, measure));
	emit_text(e, "title", table_metric_label(t, run, measure));
	buffer_add_string(&e->page.line, column_is_relative(column) ? "est. " : "");
	figure_metric(&e->page.line, t, run, measure);
	emit_line(e, "label");
	emit_boolean(e, "relative", column_is_relative(column));
	emit_boolean(e, "additive", column_has_sums(column));
	if (column->source) {
		emit_real(e, "factor", column->source->unit.factor);
		emit_notations(e, column->source);
	}
	emit_close(e, '}');
	emit_close_pooled(e, start);
}
