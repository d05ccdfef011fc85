/*
 * One row of a table, whatever its markup. All zeros is empty. Add a cell's bytes to `text`, then
 * call oneview_cells_close. A failed allocation shows in text.failed.
 */
#ifndef READERS_ONEVIEW_CELLS_H
#define READERS_ONEVIEW_CELLS_H

#include "base/array.h"
#include "base/buffer.h"

#define NO_COLUMN SIZE_MAX

struct cell {
	size_t start, len;
	uint32_t tip; /* the number of its tooltip plus one, or 0 */
};

struct cells {
	struct buffer text;
	size_t closed; /* how much of the text is in cells */
	ARRAY(struct cell) list;
};

/* Makes a cell of the text since the last one, less blanks and the page's arrows and bullets. */
void oneview_cells_close(struct cells *row, uint32_t tip);

/* Adds trimmed pieces of one line, at least one, with a single copy. False if they may need more
 * than that. */
MUST_CHECK bool oneview_cells_add_plain(struct cells *row, const struct span *pieces, size_t count);

/* "" for a column that the row lacks. It lasts until the row changes. */
static inline struct span oneview_cells_get(const struct cells *row, size_t column)
{
	if (column >= row->list.count || !row->list.items[column].len)
		return SPAN("");
	return (struct span){ row->text.bytes + row->list.items[column].start,
			      row->list.items[column].len };
}

/* How many cells, from this column on, are not empty. */
size_t oneview_cells_filled(const struct cells *row, size_t from);

void oneview_cells_drop_empty(struct cells *row);

/* Whether the row starts with the headings Name and Module. */
bool oneview_cells_head_functions(const struct cells *row);

void oneview_cells_clear(struct cells *row);
void oneview_cells_release(struct cells *row);

#endif
