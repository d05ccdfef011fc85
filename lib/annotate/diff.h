/* Pairs the lines of two texts, as diff does. Indentation does not count. */
#ifndef ANNOTATE_DIFF_H
#define ANNOTATE_DIFF_H

#include "base/optional_id.h"
#include "base/span.h"

struct text_lines {
	const struct span *items;
	size_t count;
};

/* Replaces *partners with the line of `old` that each line of `new` repeats. Partners rise. */
void diff_lines(struct text_lines old, struct text_lines new, optional_id_array *partners);

#endif
