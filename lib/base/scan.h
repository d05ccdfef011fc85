/*
 * Scans over long runs of text. They use AVX-512 or AVX2 where the processor has it, unless built
 * with -DPROFPIPE_PORTABLE; the results are the same.
 */
#ifndef BASE_SCAN_H
#define BASE_SCAN_H

#include "base/span.h"

#include <stdint.h>

enum {
	SCAN_SLACK = 80,
};

/*
 * Lists the offset just after each newline, to the end of a text of under 4 GiB or until it has at
 * least `enough`, and returns how many. The list needs room for SCAN_SLACK more than that.
 */
size_t scan_line_starts(struct span text, uint32_t *starts, size_t enough);

/*
 * Whether two runs of one size are equal. Branching on the size costs more than reading some bytes
 * twice, so a line of usual length is compared as four windows that overlap to cover it.
 */
static inline bool scan_equal(const char *a, const char *b, size_t size)
{
	typedef uint64_t window __attribute__((vector_size(32), aligned(1), may_alias));
	window differ = { 0 };

	if (size < sizeof(window) || size > 4 * sizeof(window))
		return memcmp(a, b, size) == 0;
#pragma GCC unroll 4
	for (size_t i = 0; i < 4; i++) {
		const size_t last = size - sizeof(window);
		const size_t at = i * sizeof(window) < last ? i * sizeof(window) : last;

		differ |= *(const window *)(a + at) ^ *(const window *)(b + at);
	}
	return (differ[0] | differ[1] | differ[2] | differ[3]) == 0;
}

/* How many bytes at the end of a and b are equal. */
size_t scan_common_suffix(struct span a, struct span b);

#endif
