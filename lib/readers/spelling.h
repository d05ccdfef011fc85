/* Names of metrics, and numbers, as more than one format writes them. */
#ifndef READERS_SPELLING_H
#define READERS_SPELLING_H

#include "base/number.h"

enum {
	SPELLING_SIZE = 256,
	SHORT_DECIMAL_SIZE = 19, /* so many digits cannot overflow */
};

/*
 * Writes the words of a text in lower case, with hyphens between them, as a string that is cut to
 * fit: "CPU Time", "cpu_time" and "CpuTime" are cpu-time, and "Ops/s" is ops-per-s.
 */
void spelling_hyphenate(char name[SPELLING_SIZE], struct span text);

#define SHORT_DECIMAL_LIMIT UINT64_C(1000000000000000) /* a double keeps 15 digits apart */

/* Digits, perhaps with one point or comma between them. */
struct short_decimal {
	uint64_t digits;
	size_t places; /* after the mark */
	char mark;     /* or 0 */
};

/* False for any other text, and for more digits than a double is sure to hold. */
MUST_CHECK static inline bool spelling_read_short_decimal(struct span text, struct short_decimal *d)
{
	const char *at = text.ptr, *end = span_end(text);

	*d = (struct short_decimal){ 0 };
	for (; at < end && is_digit(*at); at++)
		d->digits = 10 * d->digits + (uint64_t)(*at - '0');
	if (at == text.ptr || text.len > SHORT_DECIMAL_SIZE)
		return false;
	if (at == end)
		return d->digits < SHORT_DECIMAL_LIMIT;
	d->mark = *at++;
	d->places = (size_t)(end - at);
	for (; at < end && is_digit(*at); at++)
		d->digits = 10 * d->digits + (uint64_t)(*at - '0');
	return at == end && d->places && d->digits < SHORT_DECIMAL_LIMIT &&
	       (d->mark == '.' || d->mark == ',');
}

/* Dividing two exact doubles rounds as strtod does, at a fraction of its cost. */
static inline double spelling_decimal_value(struct short_decimal d)
{
	static const double scales[SHORT_DECIMAL_SIZE] = { 1e0,	 1e1,  1e2,  1e3,  1e4,	 1e5,  1e6,
							   1e7,	 1e8,  1e9,  1e10, 1e11, 1e12, 1e13,
							   1e14, 1e15, 1e16, 1e17, 1e18 };

	return (double)(int64_t)d.digits / scales[d.places];
}

/* As number_parse_real, and faster for the usual 12.34. */
MUST_CHECK bool spelling_parse_real(struct span text, double *out);

#endif
