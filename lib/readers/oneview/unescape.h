/* The escapes that a page's JavaScript strings and Markdown have in common. */
#ifndef READERS_ONEVIEW_UNESCAPE_H
#define READERS_ONEVIEW_UNESCAPE_H

#include "base/span.h"

/*
 * Removes one character from a non-empty text. A backslash makes the punctuation after it plain,
 * and the HTML reference to a markup character stands for that character.
 */
char unescape_next(struct span *text);

#endif
