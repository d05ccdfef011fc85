/*
 * Where a function starts and ends in its source, judged by indentation and by its name. That needs
 * no debug information, and so serves every language and profiler alike.
 */
#ifndef ANNOTATE_EXTENT_H
#define ANNOTATE_EXTENT_H

#include "annotate/diff.h"

enum {
	TAB_WIDTH = 4,
};

/* Lines count from 1, and both ends are inside. */
struct function_extent {
	uint32_t first, last;
};

/* Whether a symbol is a lambda's, and so names only the function that the lambda is in. */
bool symbol_is_closure(struct span symbol);

/* Finds the function around one of its lines. False for a closure, or if no line names the symbol.
 */
bool extent_find(struct text_lines text, uint32_t line, struct span symbol,
		 struct function_extent *extent);

/* In columns. */
size_t indentation_of(struct span line);

#endif
