#include "readers/spelling.h"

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
		const bool no_break = span_starts(span_from(text, i), NO_BREAK_SPACE);
		const char c = text.ptr[i];
		const bool in_word =
			is_letter(c) || is_digit(c) || ((unsigned char)c >= 0x80 && !no_break);

		i += no_break;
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

/* The last three are the narrow no-break space, the thin space and the curly apostrophe. */
bool spelling_skip_thousands_mark(struct span *text)
{
	return span_skip(text, " ") || span_skip(text, "'") || span_skip(text, "_") ||
	       span_skip(text, NO_BREAK_SPACE) || span_skip(text, "\xe2\x80\xaf") ||
	       span_skip(text, "\xe2\x80\x89") || span_skip(text, "\xe2\x80\x99");
}
