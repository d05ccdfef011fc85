/*
 * Builds the JSON that the page's scripts read. Each call adds one value, and the comma before it.
 * `key` is the value's name inside an object, and NULL inside a list.
 *
 * Names and cells repeat a lot, so each distinct one is written once, in a list called the pool,
 * and stands elsewhere as its position in that list. Position 0 holds null.
 */
#ifndef RENDER_HTML_EMITTER_H
#define RENDER_HTML_EMITTER_H

#include "render/page.h"

struct html_emitter {
	struct page page; /* its headings, notes and grids become items of the open list */
	struct buffer json;
	struct names pool;
	bool after_value;
};

/* The page's view with another report, for which the gate does not speak. */
static inline struct view emitter_view_of(const struct html_emitter *e, const struct report *report)
{
	struct view view = *e->page.view;

	view.gate = report == view.report ? view.gate : NULL;
	view.report = report;
	return view;
}

/* Begins a value, whose JSON the caller adds to the result. */
struct buffer *emit_raw(struct html_emitter *e, const char *key);

void emit_open(struct html_emitter *e, const char *key, char bracket);
void emit_close(struct html_emitter *e, char bracket);

/* Opens a list that goes into the pool. Pass the result to emit_close_pooled, which returns the
 * list's position there. */
size_t emit_open_pooled(struct html_emitter *e, const char *key);
uint32_t emit_close_pooled(struct html_emitter *e, size_t start);

/* Makes the list that was just closed, whose bracket is at `start`, a string: zlib in base64. */
void emit_compress(struct html_emitter *e, size_t start);

/* Writes the pool, last of all. */
void emit_pool(struct html_emitter *e, const char *key);

/* Spelled as in the text format. emit_name pools it, and emit_line takes e->page.line. */
void emit_text(struct html_emitter *e, const char *key, struct span text);
void emit_word(struct html_emitter *e, const char *key, const char *text);
void emit_name(struct html_emitter *e, struct span name);
void emit_line(struct html_emitter *e, const char *key);
#define emit_printf(e, key, ...) (buffer_printf(&(e)->page.line, __VA_ARGS__), emit_line(e, key))

/* A list of the headings, notes and grids that a function lays out on e->page. */
void emit_blocks(struct html_emitter *e, const char *key, void (*lay_out)(struct page *page));

/* What a JSON number cannot hold (a huge count, an infinity) is a string; NAN is null. */
void emit_amount(struct html_emitter *e, const char *key, struct amount amount);
void emit_real(struct html_emitter *e, const char *key, double x);
void emit_count(struct html_emitter *e, const char *key, size_t n);
void emit_boolean(struct html_emitter *e, const char *key, bool truth);

#endif
