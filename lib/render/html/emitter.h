/*
 * Writes the JSON that the page's scripts read. Each call adds one value, and the comma before it.
 * `key` is the value's name inside an object, and NULL inside a list.
 */
#ifndef RENDER_HTML_EMITTER_H
#define RENDER_HTML_EMITTER_H

#include "render/page.h"

struct emitter {
	struct page page;   /* its headings, notes and grids become items of the open list */
	struct names names; /* those that emit_name has numbered */
	struct buffer scratch;
	bool after_value;
};

void emitter_init(struct emitter *e, const struct view *view);
void emitter_release(struct emitter *e);

/* Fails if memory has run out. */
MUST_CHECK int emitter_check(const struct emitter *e, struct error *err);

void emit_open(struct emitter *e, const char *key, char bracket);
void emit_close(struct emitter *e, char bracket);

/* Spelled as in the text format. */
void emit_text(struct emitter *e, const char *key, struct span text);

/* A position in the list that emit_names writes last of all. */
void emit_name(struct emitter *e, const char *key, struct span name);
void emit_names(struct emitter *e, const char *key);

/* What a JSON number cannot hold (a huge count, an infinity) is a string; NAN is null. */
void emit_amount(struct emitter *e, const char *key, struct amount amount);
void emit_real(struct emitter *e, const char *key, double x);
void emit_count(struct emitter *e, const char *key, uint64_t n);
void emit_boolean(struct emitter *e, const char *key, bool truth);

#endif
