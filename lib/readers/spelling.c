#include "readers/spelling.h"

enum {
	EXACT_DIGITS = 15, /* a double holds any whole number of this many digits */
};

static bool is_upper(char c)
{
	return c >= 'A' && c <= 'Z';
}

static bool is_lower(char c)
{
	return c >= 'a' && c <= 'z';
}

/* Two small letters must come first, so that dTLB stays one word. */
static bool starts_hump(struct span text, size_t i)
{
	return i >= 2 && is_upper(text.ptr[i]) && is_lower(text.ptr[i - 1]) &&
	       is_lower(text.ptr[i - 2]);
}

void spelling_hyphenate(char name[SPELLING_SIZE], struct span text)
{
	struct span gap = SPAN("");
	size_t len = 0;

	for (size_t i = 0; i < text.len && len + sizeof "-per-" < SPELLING_SIZE; i++) {
		const char c = text.ptr[i];
		const bool in_word = is_letter(c) || is_digit(c) || (unsigned char)c >= 0x80;

		if (len && (c == '/' || (gap.len == 0 && (!in_word || starts_hump(text, i)))))
			gap = c == '/' ? SPAN("-per-") : SPAN("-");
		if (!in_word)
			continue;
		memcpy(name + len, gap.ptr, gap.len);
		len += gap.len;
		gap.len = 0;
		name[len++] = (char)(is_upper(c) ? c - 'A' + 'a' : c);
	}
	name[len] = '\0';
}

/* Dividing two exact doubles rounds as strtod does, at a fraction of its cost. */
bool spelling_short_decimal(struct span whole, struct span fraction, double *out)
{
	uint64_t digits = 0, scale = 1;

	if (whole.len + fraction.len > EXACT_DIGITS)
		return false;
	for (size_t i = 0; i < whole.len; i++)
		digits = 10 * digits + (uint64_t)(whole.ptr[i] - '0');
	for (size_t i = 0; i < fraction.len; i++, scale *= 10)
		digits = 10 * digits + (uint64_t)(fraction.ptr[i] - '0');
	*out = (double)digits / (double)scale;
	return true;
}

bool spelling_parse_real(struct span text, double *out)
{
	struct span rest = text;
	const struct span whole = span_take(&rest, is_digit);
	const struct span fraction = span_skip(&rest, ".") ? span_take(&rest, is_digit) : SPAN("");

	return (whole.len && rest.len == 0 && spelling_short_decimal(whole, fraction, out)) ||
	       number_parse_real(text, out);
}
