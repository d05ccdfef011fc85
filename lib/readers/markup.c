#include "readers/markup.h"

#include "base/array.h"

#include <ctype.h>

char markup_next(struct span *text)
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

static bool unwrap(struct span *cell, const char *mark)
{
	return cell->len > 2 * strlen(mark) && span_ends(*cell, mark) && span_skip(cell, mark) &&
	       span_chop(cell, mark);
}

/* In code, only a bar can be escaped. */
static void add_code(struct buffer *out, struct span code)
{
	for (; code.len; code = span_from(code, 1))
		if (!span_starts(code, "\\|"))
			buffer_add_byte(out, code.ptr[0]);
}

void markup_add_cell(struct buffer *out, struct span cell)
{
	bool code = false;

	cell = span_trim(cell);
	unwrap(&cell, "**");
	unwrap(&cell, "*");

	while (unwrap(&cell, "`"))
		code = true;
	if (code)
		add_code(out, span_trim(cell));
	else
		while (cell.len)
			buffer_add_byte(out, markup_next(&cell));
}

bool markup_is_drawing(struct span line)
{
	span_take_any(&line, "|-:+ \t\r\n");
	return line.len == 0;
}
