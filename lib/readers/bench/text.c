/* Lines, words and numbers in what harnesses print. */
#include "readers/bench/forms.h"
#include "stream/unit.h"

enum {
	MAX_NUMBER_SIZE = 100,
};

bool text_next_line(struct results *r, struct span *text, struct span *line)
{
	if (text->len == 0)
		return false;
	*line = span_split(text, '\n');
	r->line++;
	return true;
}

struct span text_take_last_word(struct span *text)
{
	const struct span word = span_take_last(text, is_word_byte);

	span_take_last(text, is_space);
	return word;
}

double text_decimal(struct span text)
{
	char copy[MAX_NUMBER_SIZE];
	const size_t comma = span_find(text, ",");
	double number;

	if (comma != SPAN_NOT_FOUND && text.len <= sizeof copy) {
		text.ptr = memcpy(copy, text.ptr, text.len);
		copy[comma] = '.';
	}
	return number_parse_real(text, &number) ? number : NAN;
}

double text_grouped(struct span text)
{
	char copy[MAX_NUMBER_SIZE];
	size_t size = 0;
	double number;

	for (size_t i = 0; i < text.len; i++) {
		struct span after = span_from(text, i + 1);

		if (size == sizeof copy)
			return NAN;
		if (text.ptr[i] != ',' || span_take(&after, is_digit).len != 3)
			copy[size++] = text.ptr[i];
	}
	return number_parse_real((struct span){ copy, size }, &number) ? number : NAN;
}

bool text_is_not_finite(struct span text)
{
	span_take_any(&text, "+-");
	return span_is_nocase(text, "nan") || span_is_nocase(text, "inf") ||
	       span_is_nocase(text, "infinity");
}

double text_take_time(struct span *text, struct span *unit)
{
	const double number = text_decimal(span_take_word(text));
	struct span spelling = span_take_word(text);

	span_take_last_any(&spelling, "],");
	if (span_is(spelling, "ps")) {
		*unit = SPAN("ns");
		return number / 1000;
	}

	const struct unit found = unit_find(spelling);

	*unit = span_of(found.name);
	return found.dimension == DIMENSION_TIME ? number : NAN;
}
