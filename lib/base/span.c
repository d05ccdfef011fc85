#include "base/span.h"

#include <strings.h>

const unsigned char hex_digit_table[256] = {
	['0'] = 1,  ['1'] = 2,	['2'] = 3,  ['3'] = 4,	['4'] = 5,  ['5'] = 6,
	['6'] = 7,  ['7'] = 8,	['8'] = 9,  ['9'] = 10, ['a'] = 11, ['b'] = 12,
	['c'] = 13, ['d'] = 14, ['e'] = 15, ['f'] = 16,
};

struct span span_take_any(struct span *s, const char *set)
{
	const char *start = s->ptr;

	while (s->len && *s->ptr && strchr(set, *s->ptr))
		*s = span_from(*s, 1);
	return span_between(start, s->ptr);
}

struct span span_take_last_any(struct span *s, const char *set)
{
	const char *end = span_end(*s);

	while (s->len && s->ptr[s->len - 1] && strchr(set, s->ptr[s->len - 1]))
		s->len--;
	return span_between(span_end(*s), end);
}

static bool starts_with(struct span s, const char *needle)
{
	size_t n = 0;

	while (needle[n] && n < s.len && s.ptr[n] == needle[n])
		n++;
	return !needle[n];
}

size_t span_find(struct span s, const char *needle)
{
	const char *at;

	/* Needles are short and texts mostly are too, so memchr is faster than memmem. */
	for (size_t n = 0; (at = memchr(s.ptr + n, needle[0], s.len - n)) != NULL; n++) {
		n = (size_t)(at - s.ptr);
		if (starts_with(span_from(s, n), needle))
			return n;
	}
	return SPAN_NOT_FOUND;
}

size_t span_find_last(struct span s, const char *needle)
{
	const char *at;

	for (size_t n = s.len; (at = memrchr(s.ptr, needle[0], n)) != NULL;) {
		n = (size_t)(at - s.ptr);
		if (starts_with(span_from(s, n), needle))
			return n;
	}
	return SPAN_NOT_FOUND;
}

int span_compare(struct span a, struct span b)
{
	const int order = memcmp(a.ptr, b.ptr, a.len < b.len ? a.len : b.len);

	return order ? order : (a.len > b.len) - (a.len < b.len);
}

bool span_is_nocase(struct span s, const char *string)
{
	return s.len == strlen(string) && strncasecmp(s.ptr, string, s.len) == 0;
}

struct span span_basename(struct span path)
{
	const size_t slash = span_find_last(path, "/");

	return slash == SPAN_NOT_FOUND ? path : span_from(path, slash + 1);
}

bool span_is_listed(struct span name, const char *list)
{
	for (struct span rest = span_of(list); rest.len;) {
		struct span word = span_take_word(&rest);

		if (span_chop(&word, "*") ? span_equal(span_head(name, word.len), word)
					  : span_equal(name, word))
			return true;
	}
	return false;
}

bool span_starts_nocase(struct span s, const char *prefix)
{
	return span_is_nocase(span_head(s, strlen(prefix)), prefix);
}
