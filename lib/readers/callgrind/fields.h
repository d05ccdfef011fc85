/*
 * The numbers of a line, which are most of a file. Their lengths follow no pattern that a processor
 * could foresee, so the spaces of a line are found at once, and no digit is branched on.
 */
#ifndef READERS_CALLGRIND_FIELDS_H
#define READERS_CALLGRIND_FIELDS_H

#include "base/lines.h"
#include "base/number.h"

struct fields {
	const char *at, *end;
	const char *base;
	uint64_t stops; /* a bit for each space or end after `at`, counted from `base` */
};

/* Removes a decimal or hexadecimal number and the spaces after it; on failure, nothing. */
MUST_CHECK bool callgrind_take_number(struct span *rest, uint64_t *n);

/* The text must be part of a line from lines_next, and must not end in a space. */
static inline struct fields fields_of(struct span text)
{
	const uint64_t end = text.len < SCAN_STRIDE ? UINT64_C(1) << text.len : 0;

	return (struct fields){ text.ptr, span_end(text), text.ptr,
				(scan_stride_for(text.ptr, " ", 1) & (end - 1)) | end };
}

static inline bool fields_more(const struct fields *f)
{
	return f->at < f->end;
}

static inline struct span fields_rest(const struct fields *f)
{
	return span_between(fields_more(f) ? f->at : f->end, f->end);
}

/* As callgrind_take_number, which it leaves all but short decimal numbers to. */
__attribute__((always_inline)) MUST_CHECK static inline bool fields_take(struct fields *f,
									 uint64_t *n)
{
	const char *stop = f->base + (f->stops ? __builtin_ctzll(f->stops) : 0);
	const size_t digits = (size_t)(stop - f->at);
	uint32_t value;

	if (digits - 1 < sizeof(uint64_t) && number_parse_digits(f->at, digits, &value) &&
	    !((stop < f->end) & (stop[1] <= ' '))) {
		f->at = stop + 1;
		f->stops &= f->stops - 1;
		*n = value;
		return true;
	}

	struct span rest = fields_rest(f);
	uint64_t whole = 0;
	const bool fine = callgrind_take_number(&rest, &whole);

	*f = fields_of(rest);
	*n = whole;
	return fine;
}

/* Removes a '*' that stands for a number, and the spaces after it. */
static inline void fields_skip_star(struct fields *f)
{
	struct span rest = span_from(fields_rest(f), 1);

	span_take(&rest, is_space);
	*f = fields_of(rest);
}

#endif
