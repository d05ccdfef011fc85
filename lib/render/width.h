/* How many terminal columns valid UTF-8 takes, whatever the user's locale. */
#ifndef RENDER_WIDTH_H
#define RENDER_WIDTH_H

#include "render/page.h"

size_t width_of(struct span text);

/* The longest start of the text that fits. */
struct span width_head(struct span text, size_t columns);

/* Adds the text, with "..." for its middle or, in a path or stack, its start, if it is too wide. */
void width_shorten(struct buffer *out, struct span text, size_t columns, enum column_kind kind);

/* Adds a line of source with spaces for its tabs, cut at a character's end if it is longer. */
void width_add_source_line(struct buffer *out, struct span text, size_t most_bytes);

#endif
