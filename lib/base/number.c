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

bool number_parse_real(struct span text, double *out)
{
	char copy[128];
	char *end;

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
