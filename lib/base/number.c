#include "base/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

bool number_parse_hex(struct span text, uint64_t *out)
{
	uint64_t n = 0;

	for (size_t i = 0; i < text.len; i++) {
		const char c = text.ptr[i];

		if (!is_hex_digit(c) || n >> 60)
			return false;
		n = n << 4 | (uint64_t)((c & 0xf) + 9 * (c >= 'a'));
	}
	*out = n;
	return text.len > 0;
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
