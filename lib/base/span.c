#include "base/span.h"

#include <strings.h>

size_t span_find(struct span s, const char *needle)
{
	const char *at = memmem(s.ptr, s.len, needle, strlen(needle));

	return at ? (size_t)(at - s.ptr) : SPAN_NOT_FOUND;
}

size_t span_find_last(struct span s, const char *needle)
{
	const char *at;

	for (size_t n = s.len; (at = memrchr(s.ptr, needle[0], n)) != NULL;) {
		n = (size_t)(at - s.ptr);
		if (span_starts(span_from(s, n), needle))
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
