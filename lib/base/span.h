/* A borrowed run of bytes. It need not end in NUL, and ptr is never NULL. */
#ifndef BASE_SPAN_H
#define BASE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct span {
	const char *ptr;
	size_t len;
};

#define SPAN(literal) ((struct span){ literal, sizeof(literal) - 1 })
#define SPAN_NOT_FOUND ((size_t)-1)
#define NO_BREAK_SPACE "\xc2\xa0"

static inline bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

/* One more than each lower-case digit's value, or 0. A table avoids mispredicted branches. */
extern const unsigned char hex_digit_table[256];

static inline bool is_hex_digit(char c)
{
	return hex_digit_table[(unsigned char)c];
}

static inline bool is_letter(char c)
{
	return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool is_blank(char c)
{
	return c == ' ';
}

static inline bool is_space(char c)
{
	return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static inline bool is_word_byte(char c)
{
	return !is_space(c);
}

static inline struct span span_of(const char *string)
{
	return (struct span){ string, strlen(string) };
}

static inline struct span span_between(const char *start, const char *end)
{
	return (struct span){ start, (size_t)(end - start) };
}

static inline const char *span_end(struct span s)
{
	return s.ptr + s.len;
}

/* The first n bytes, or all of s if it is shorter. */
static inline struct span span_head(struct span s, size_t n)
{
	return (struct span){ s.ptr, n < s.len ? n : s.len };
}

/* What follows the first n bytes. */
static inline struct span span_from(struct span s, size_t n)
{
	return n < s.len ? (struct span){ s.ptr + n, s.len - n } : (struct span){ span_end(s), 0 };
}

static inline bool span_equal(struct span a, struct span b)
{
	return a.len == b.len && memcmp(a.ptr, b.ptr, a.len) == 0;
}

static inline bool span_is(struct span s, const char *string)
{
	return span_equal(s, span_of(string));
}

static inline bool span_starts(struct span s, const char *prefix)
{
	return span_is(span_head(s, strlen(prefix)), prefix);
}

static inline bool span_ends(struct span s, const char *suffix)
{
	return s.len >= strlen(suffix) && span_is(span_from(s, s.len - strlen(suffix)), suffix);
}

/* Removes the prefix from *s if it is there. */
static inline bool span_skip(struct span *s, const char *prefix)
{
	if (!span_starts(*s, prefix))
		return false;
	*s = span_from(*s, strlen(prefix));
	return true;
}

/* Removes the suffix from *s if it is there. */
static inline bool span_chop(struct span *s, const char *suffix)
{
	if (!span_ends(*s, suffix))
		return false;
	s->len -= strlen(suffix);
	return true;
}

/* Removes and returns the leading bytes that pass the test. */
static inline struct span span_take(struct span *s, bool (*test)(char))
{
	struct span taken = { s->ptr, 0 };

	while (taken.len < s->len && test(s->ptr[taken.len]))
		taken.len++;
	*s = (struct span){ span_end(taken), s->len - taken.len };
	return taken;
}

/* Removes and returns the trailing bytes that pass the test. */
static inline struct span span_take_last(struct span *s, bool (*test)(char))
{
	const char *end = span_end(*s);

	while (s->len && test(s->ptr[s->len - 1]))
		s->len--;
	return span_between(span_end(*s), end);
}

static inline struct span span_trim(struct span s)
{
	span_take(&s, is_space);
	span_take_last(&s, is_space);
	return s;
}

/* Removes and returns the leading word, and removes the spaces after it. */
static inline struct span span_take_word(struct span *rest)
{
	const struct span word = span_take(rest, is_word_byte);

	span_take(rest, is_space);
	return word;
}

/* Removes and returns what precedes the next separator, or else all that is left. */
static inline struct span span_split(struct span *rest, char separator)
{
	const char *at = memchr(rest->ptr, separator, rest->len);
	const struct span field = at ? span_between(rest->ptr, at) : *rest;

	*rest = span_from(*rest, field.len + 1);
	return field;
}

/* As span_take and span_take_last, for the bytes that are in a set. */
struct span span_take_any(struct span *s, const char *set);
struct span span_take_last_any(struct span *s, const char *set);

/* The offset of the first or last occurrence, or SPAN_NOT_FOUND. */
size_t span_find(struct span s, const char *needle);
size_t span_find_last(struct span s, const char *needle);

static inline bool span_contains(struct span s, const char *needle)
{
	return span_find(s, needle) != SPAN_NOT_FOUND;
}

/* Orders by bytes, whatever the locale. */
int span_compare(struct span a, struct span b);

/* Equality that ignores ASCII case. */
bool span_is_nocase(struct span s, const char *string);
bool span_starts_nocase(struct span s, const char *prefix);

/* Whether a list of words has the name. A word such as "lib*" stands for all that start so. */
bool span_is_listed(struct span name, const char *list);

/* What follows the last '/'. */
struct span span_basename(struct span path);

#endif
