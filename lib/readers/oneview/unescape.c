#include "readers/oneview/unescape.h"

#include "base/array.h"

#include <ctype.h>

char unescape_next(struct span *text)
{
	static const struct {
		const char *reference;
		char character;
	} references[] = {
		{ "&lt;", '<' },    { "&gt;", '>' },   { "&amp;", '&' },  { "&quot;", '"' },
		{ "&apos;", '\'' }, { "&#39;", '\'' }, { "&#124;", '|' },
	};
	char c = text->ptr[0];

	if (c == '&')
		for (size_t i = 0; i < COUNT_OF(references); i++)
			if (span_skip(text, references[i].reference))
				return references[i].character;
	*text = span_from(*text, 1);
	if (c == '\\' && text->len && ispunct((unsigned char)text->ptr[0])) {
		c = text->ptr[0];
		*text = span_from(*text, 1);
	}
	return c;
}
