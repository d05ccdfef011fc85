#include "render/width.h"

#include "base/escape.h"

#include <locale.h>
#include <wchar.h>

#define ELLIPSIS "..."

static size_t wide_width(uint32_t c)
{
	static locale_t utf8; /* loaded once, and only if some name needs it */

	if (!utf8)
		utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);

	const locale_t previous = uselocale(utf8);
	const int width = wcwidth((wchar_t)c);

	uselocale(previous);
	return width < 0 ? 1 : (size_t)width;
}

static size_t next_width(struct span *text)
{
	const uint32_t c = utf8_next(text);

	return c < 0x80 ? 1 : wide_width(c);
}

size_t width_of(struct span text)
{
	size_t width = 0;

	while (text.len)
		width += next_width(&text);
	return width;
}

struct span width_head(struct span text, size_t columns)
{
	struct span rest = text, fitting = span_head(text, 0);

	for (size_t width = 0; rest.len && (width += next_width(&rest)) <= columns;)
		fitting.len = text.len - rest.len;
	return fitting;
}

static struct span width_tail(struct span text, size_t columns)
{
	for (size_t width = width_of(text); width > columns;)
		width -= next_width(&text);
	return text;
}

void width_shorten(struct buffer *out, struct span text, size_t columns, enum column_kind kind)
{
	const size_t room = columns > strlen(ELLIPSIS) ? columns - strlen(ELLIPSIS) : 0;

	if (kind == COLUMN_PATH && width_of(text) > columns && span_basename(text).len) {
		const struct span tail = width_tail(text, room);
		const struct span directories = span_from(tail, span_find(tail, "/"));

		if (directories.len)
			buffer_add_string(out, ELLIPSIS);
		text = directories.len ? directories : span_basename(text);
	}
	if (width_of(text) <= columns) {
		buffer_add(out, text);
		return;
	}

	const size_t tail = kind == COLUMN_STACK ? room : room / 2;

	buffer_add(out, width_head(text, room - tail));
	buffer_add_string(out, ELLIPSIS);
	buffer_add(out, width_tail(text, tail));
}

void width_add_source_line(struct buffer *out, struct span text, size_t most_bytes)
{
	struct span rest = text;

	while (rest.len && text.len - rest.len < most_bytes) {
		const char *start = rest.ptr;
		const bool is_tab = utf8_next(&rest) == '\t';

		buffer_add(out, is_tab ? SPAN(" ") : span_between(start, rest.ptr));
	}
	buffer_add_string(out, rest.len ? ELLIPSIS : "");
}
