#include "base/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

bool number_take_hex(struct span *text, uint64_t *out)
{
	uint64_t n = 0, all = 0;
	size_t count = 0;

	for (; count < text->len && is_hex_digit(text->ptr[count]); count++) {
		all |= n;
		n = (n << 4) + hex_digit_table[(unsigned char)text->ptr[count]] - 1;
	}
	*text = span_from(*text, count);
	*out = n;
	return count > 0 && all >> 60 == 0;
}

/*
 * Most numbers are like 12.345. Up to 15 digits and their power of ten are exact as doubles, so one
 * division rounds as strtod does, in a fraction of its time.
 */
static bool parse_short_decimal(struct span text, double *out)
{
	uint64_t digits = 0, scale = 0; /* the scale is 0 before the point */

	if (text.len == 0 || text.len > 15 || !is_digit(text.ptr[0]))
		return false;
	for (size_t i = 0; i < text.len; i++) {
		if (is_digit(text.ptr[i])) {
			digits = 10 * digits + (uint64_t)(text.ptr[i] - '0');
			scale *= 10;
		} else if (text.ptr[i] == '.' && !scale) {
			scale = 1;
		} else {
			return false;
		}
	}
	*out = (double)digits / (double)(scale ? scale : 1);
	return true;
}

bool number_parse_real(struct span text, double *out)
{
	char copy[128];
	char *end;

	if (parse_short_decimal(text, out))
		return true;
	if (text.len == 0 || text.len >= sizeof copy)
		return false;
	memcpy(copy, text.ptr, text.len);
	copy[text.len] = '\0';
	if (strspn(copy, "0123456789+-.eE") != text.len)
		return false;
	*out = strtod(copy, &end);
	return *end == '\0' && isfinite(*out);
}

void number_add_count(struct buffer *out, uint64_t n)
{
	char digits[20];
	char *first = digits + sizeof digits;

	do
		*--first = (char)('0' + n % 10);
	while (n /= 10);
	buffer_add(out, span_between(first, digits + sizeof digits));
}

void number_add_real(struct buffer *out, double x)
{
	char text[32];

	if (x >= 0 && x < 1e15 && x == floor(x)) {
		number_add_count(out, (uint64_t)x);
		return;
	}
	snprintf(text, sizeof text, "%.15g", x);
	if (strtod(text, NULL) != x)
		snprintf(text, sizeof text, "%.17g", x);
	buffer_add_string(out, text);
}
