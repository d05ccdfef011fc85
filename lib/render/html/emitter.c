#include "render/html/emitter.h"

#include "base/escape.h"

#include <float.h>

static struct buffer *begin_value(struct emitter *e, const char *key)
{
	struct output *out = e->page.view->out;

	output_drain(out);
	if (e->after_value)
		buffer_add_byte(&out->buffer, ',');
	if (key)
		buffer_printf(&out->buffer, "\"%s\":", key);
	e->after_value = true;
	return &out->buffer;
}

void emit_open(struct emitter *e, const char *key, char bracket)
{
	buffer_add_byte(begin_value(e, key), bracket);
	e->after_value = false;
}

void emit_close(struct emitter *e, char bracket)
{
	buffer_add_byte(&e->page.view->out->buffer, bracket);
	e->after_value = true;
}

void emit_text(struct emitter *e, const char *key, struct span text)
{
	e->scratch.len = 0;
	escape_text(&e->scratch, text);
	escape_json(begin_value(e, key), buffer_span(&e->scratch));
}

void emit_name(struct emitter *e, const char *key, struct span name)
{
	emit_count(e, key, names_add(&e->names, name));
}

void emit_names(struct emitter *e, const char *key)
{
	emit_open(e, key, '[');
	for (uint32_t id = 0; id < names_limit(&e->names); id++)
		emit_text(e, NULL, names_get(&e->names, id));
	emit_close(e, ']');
}

void emit_amount(struct emitter *e, const char *key, struct amount amount)
{
	struct buffer *out = begin_value(e, key);
	const double x = amount_as_real(amount);

	if (isfinite(x)) {
		const bool huge = amount.kind == AMOUNT_COUNT && amount.count >> DBL_MANT_DIG;

		buffer_add_string(out, huge ? "\"" : "");
		amount_format(out, amount, "");
		buffer_add_string(out, huge ? "\"" : "");
	} else {
		buffer_add_string(out, isnan(x) ? "null"
				       : x > 0	? "\"Infinity\""
						: "\"-Infinity\"");
	}
}

void emit_real(struct emitter *e, const char *key, double x)
{
	emit_amount(e, key, amount_real(x));
}

void emit_count(struct emitter *e, const char *key, uint64_t n)
{
	emit_amount(e, key, amount_count(n));
}

void emit_boolean(struct emitter *e, const char *key, bool truth)
{
	buffer_add_string(begin_value(e, key), truth ? "true" : "false");
}

static void emit_sentence(struct page *page, const char *kind, struct span text)
{
	struct emitter *e = (struct emitter *)page;

	emit_open(e, NULL, '{');
	emit_text(e, kind, text);
	emit_close(e, '}');
}

static void emit_heading(struct page *page, struct span text)
{
	emit_sentence(page, "heading", text);
}

static void emit_note(struct page *page, struct span text)
{
	emit_sentence(page, "note", text);
}

static void emit_grid_column(struct emitter *e, const struct grid *grid, size_t c)
{
	static const char *const tones[] = {
		[TONE_PLAIN] = "", [TONE_GOOD] = "good", [TONE_BAD] = "bad", [TONE_DOUBT] = "doubt"
	};
	const struct grid_column *column = &grid->columns.items[c];

	emit_open(e, NULL, '{');
	emit_text(e, "label", column->label);
	emit_boolean(e, "number", column->kind == COLUMN_NUMBER);
	emit_open(e, "texts", '[');
	for (size_t row = 0; row < grid_rows(grid); row++)
		emit_text(e, NULL, grid_text(grid, row, c));
	emit_close(e, ']');
	emit_open(e, "tones", '[');
	for (size_t cell = c; cell < grid->cells.count; cell += grid->columns.count)
		emit_text(e, NULL, span_of(tones[grid->cells.items[cell].tone]));
	emit_close(e, ']');
	emit_close(e, '}');
}

static void emit_grid(struct page *page, const struct grid *grid)
{
	struct emitter *e = (struct emitter *)page;

	emit_open(e, NULL, '{');
	emit_open(e, "grid", '[');
	for (size_t c = 0; c < grid->columns.count; c++)
		emit_grid_column(e, grid, c);
	emit_close(e, ']');
	emit_close(e, '}');
}

void emitter_init(struct emitter *e, const struct view *view)
{
	*e = (struct emitter){ .page = { .view = view,
					 .heading = emit_heading,
					 .note = emit_note,
					 .grid = emit_grid } };
}

void emitter_release(struct emitter *e)
{
	buffer_release(&e->page.line);
	buffer_release(&e->scratch);
	names_release(&e->names);
}

int emitter_check(const struct emitter *e, struct error *err)
{
	return e->page.line.failed || e->scratch.failed || e->names.failed ? error_memory(err) : 0;
}
