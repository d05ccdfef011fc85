#include "render/page.h"

#include "alloc/alloc.h"
#include "base/escape.h"

bool grid_uses(const struct grid *grid, size_t column)
{
	for (size_t row = 0; row < grid_rows(grid); row++)
		if (grid_cell(grid, row, column)->text.len)
			return true;
	return grid->columns.items[column].kind <= COLUMN_PATH;
}

struct span page_escape(struct page *page, struct span text)
{
	page->scratch.len = 0;
	escape_text(&page->scratch, text);
	return buffer_span(&page->scratch);
}

static struct span keep_in_grid(struct page *page, struct span text)
{
	return span_of(arena_copy(&page->grid.texts, page_escape(page, text)));
}

/* Empties the line. Its text lasts until the next addition. */
static struct span take_line(struct page *page)
{
	const struct span text = buffer_span(&page->line);

	page->line.len = 0;
	return text;
}

void page_end_text(struct page *page, enum block_kind kind)
{
	page->write_text(page, kind, take_line(page));
	page->last = kind;
}

void page_add_column(struct page *page, struct span label, enum column_kind kind,
		     enum importance importance)
{
	const struct grid_column column = { keep_in_grid(page, label), kind, importance,
					    .title = SPAN("") };

	ARRAY_PUSH(page->grid.columns, column);
}

void page_add_title(struct page *page, struct span title, size_t group)
{
	ARRAY_LAST(page->grid.columns).title = keep_in_grid(page, title);
	ARRAY_LAST(page->grid.columns).group = group;
}

static void end_cell(struct page *page, struct span text, enum tone tone, bool is_name)
{
	buffer_add(&page->line, text);

	const struct grid_cell cell = { keep_in_grid(page, take_line(page)), tone, is_name };

	ARRAY_PUSH(page->grid.cells, cell);
}

void page_end_cell(struct page *page, const char *text, enum tone tone)
{
	end_cell(page, span_of(text), tone, false);
}

void page_end_name(struct page *page, struct span name)
{
	end_cell(page, name, TONE_PLAIN, true);
}

void page_end_code_remark(struct page *page, size_t code_start)
{
	const size_t code_size =
		page_escape(page, span_from(buffer_span(&page->line), code_start)).len;
	const struct grid_remark remark = { grid_rows(&page->grid) - 1,
					    keep_in_grid(page, take_line(page)), code_size };

	ARRAY_PUSH(page->grid.remarks, remark);
}

void page_end_remark(struct page *page)
{
	page_end_code_remark(page, page->line.len);
}

void page_end_grid(struct page *page)
{
	page->write_grid(page, &page->grid);
	page->last = GRID_BLOCK;
	free(page->grid.columns.items);
	free(page->grid.cells.items);
	free(page->grid.remarks.items);
	arena_release(&page->grid.texts);
	short_sources_release(&page->grid.sources);
	page->grid = (struct grid){ 0 };
}

void page_release(struct page *page)
{
	buffer_release(&page->line);
	buffer_release(&page->scratch);
}
