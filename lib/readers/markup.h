/* The escapes and emphasis of Markdown, and the character references that it shares with HTML. */
#ifndef READERS_MARKUP_H
#define READERS_MARKUP_H

#include "base/buffer.h"

/* Removes one character, escape or reference from a text that is not empty; gives its meaning. */
char markup_next(struct span *text);

/* Adds what a table's cell shows. Underscores stay: __init__ is more often a name than bold. */
void markup_add_cell(struct buffer *out, struct span cell);

/* Whether a line has nothing but spaces and what tables are drawn with, such as |:--|--:| */
bool markup_is_drawing(struct span line);

#endif
