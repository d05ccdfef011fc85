#include "readers/callgrind/fields.h"

static bool parse_hex(struct span word, uint64_t *n)
{
	char digits[16];

	if (!span_skip(&word, "0x") || word.len > sizeof digits)
		return false;
	for (size_t i = 0; i < word.len; i++)
		digits[i] = (char)(word.ptr[i] | (is_letter(word.ptr[i]) ? 'a' - 'A' : 0));
	return number_parse_hex((struct span){ digits, word.len }, n);
}

bool callgrind_take_number(struct span *rest, uint64_t *n)
{
	struct span after = *rest;
	const struct span word = span_take_word(&after);

	if (!number_parse_count(word, n) && !parse_hex(word, n))
		return false;
	*rest = after;
	return true;
}
