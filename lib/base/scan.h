/*
 * Scans over long runs of text. They use AVX2 where the processor has it, unless built with
 * -DPROFPIPE_PORTABLE; the results are the same.
 */
#ifndef BASE_SCAN_H
#define BASE_SCAN_H

#include "base/span.h"

struct line_run {
	size_t size, lines;
};

/* The whole lines from the start of text up to the next one that does not begin with a tab. */
struct line_run scan_tabbed_lines(struct span text);

/* How many bytes at the end of a and b are equal. */
size_t scan_common_suffix(struct span a, struct span b);

#endif
