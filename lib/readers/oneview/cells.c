#include "readers/oneview/cells.h"

/* All start with the same byte. */
static const char *const marks[] = { "▲", "▶", "►", "▼", "○" };

static struct span without_marks(struct span text)
{
	text = span_trim(text);
	if (text.len && text.ptr[0] == marks[0][0])
		for (size_t i = 0; i < COUNT_OF(marks); i++)
			if (span_skip(&text, marks[i]))
				return span_trim(text);
	return text;
}

/* Browsers put no-break spaces into copied text. */
static void plain_spaces(struct buffer *text, size_t from)
{
	size_t kept = from;

	for (size_t i = from; i < text->len; i++) {
		if (text->bytes[i] == '\xc2' && i + 1 < text->len && text->bytes[i + 1] == '\xa0')
			text->bytes[++i] = ' ';
		text->bytes[kept++] = text->bytes[i];
	}
	text->len = kept;
}

void oneview_cells_close(struct cells *row, uint32_t tip)
{
	if (span_contains(span_from(buffer_span(&row->text), row->closed), NO_BREAK_SPACE))
		plain_spaces(&row->text, row->closed);

	const struct span all = buffer_span(&row->text);
	const struct span text = without_marks(span_from(all, row->closed));
	const struct cell cell = { (size_t)(text.ptr - all.ptr), text.len, tip };

	row->closed = all.len;
	row->text.failed |= !ARRAY_PUSH(row->list, cell);
}

bool oneview_cells_add_plain(struct cells *row, const struct span *pieces, size_t count)
{
	const struct span line = span_between(pieces[0].ptr, span_end(pieces[count - 1]));

	if (memchr(line.ptr, marks[0][0], line.len) || span_contains(line, NO_BREAK_SPACE) ||
	    !buffer_reserve(&row->text, line.len) ||
	    !ARRAY_RESERVE(row->list, row->list.count + count))
		return false;
	for (size_t i = 0; i < count; i++)
		row->list.items[row->list.count++] =
			(struct cell){ row->text.len + (size_t)(pieces[i].ptr - line.ptr),
				       pieces[i].len, 0 };
	buffer_add(&row->text, line);
	row->closed = row->text.len;
	return true;
}

size_t oneview_cells_filled(const struct cells *row, size_t from)
{
	size_t filled = 0;

	for (size_t i = from; i < row->list.count; i++)
		filled += row->list.items[i].len > 0;
	return filled;
}

void oneview_cells_drop_empty(struct cells *row)
{
	size_t kept = 0;

	for (size_t i = 0; i < row->list.count; i++)
		if (row->list.items[i].len)
			row->list.items[kept++] = row->list.items[i];
	row->list.count = kept;
}

bool oneview_cells_head_functions(const struct cells *row)
{
	return span_is_nocase(oneview_cells_get(row, 0), "Name") &&
	       span_is_nocase(oneview_cells_get(row, 1), "Module");
}

void oneview_cells_clear(struct cells *row)
{
	row->text.len = row->closed = row->list.count = 0;
}

void oneview_cells_release(struct cells *row)
{
	buffer_release(&row->text);
	ARRAY_RELEASE(row->list);
}
