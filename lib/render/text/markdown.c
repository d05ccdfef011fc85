/* A page as Markdown, in the flavour that GitHub shows. */
#include "base/escape.h"
#include "render/text/document.h"
#include "render/width.h"

enum {
	MAX_NAME_WIDTH = 80, /* a wider table scrolls sideways in a pull request */
};

/* Notes that follow each other are one list. */
static void write_text(struct page *page, enum block_kind kind, struct span text)
{
	struct buffer *out = &page->view->out->buffer;

	if (page->last != (kind == HEADING_BLOCK ? NO_BLOCK : NOTE_BLOCK))
		buffer_add_byte(out, '\n');
	buffer_add_string(out, kind == HEADING_BLOCK ? "### " : "- ");
	escape_markdown(out, text, false);
	buffer_add_byte(out, '\n');
}

static void write_header(struct buffer *out, const struct grid *grid)
{
	buffer_add_byte(out, '\n');
	for (size_t c = 0; c < grid->columns.count; c++) {
		const struct grid_column *column = &grid->columns.items[c];

		if (!column->width)
			continue;
		buffer_add_string(out, "| ");
		escape_markdown(out, column->title, true);
		buffer_add_string(out, column->title.len ? " " : "");
		escape_markdown(out, column->label, true);
		buffer_add_byte(out, ' ');
	}
	buffer_add_string(out, grid->remarks.count ? "| why |\n" : "|\n");
	for (size_t c = 0; c < grid->columns.count; c++)
		if (grid->columns.items[c].width)
			buffer_add_string(out, grid->columns.items[c].kind == COLUMN_NUMBER
						       ? "|--:"
						       : "|:--");
	buffer_add_string(out, grid->remarks.count ? "|:--|\n" : "|\n");
}

static void write_cell(struct page *page, const struct grid *grid, size_t row, size_t c)
{
	struct buffer *out = &page->view->out->buffer;
	const struct grid_cell *cell = grid_cell(grid, row, c);
	const enum column_kind kind = grid->columns.items[c].kind;
	const char *emphasis = cell->tone == TONE_BAD && kind == COLUMN_WORD ? "**" : "";
	struct span text = cell->text;

	buffer_printf(out, "| %s", emphasis);
	while (span_skip(&text, " "))
		buffer_add_string(out, "&nbsp;&nbsp;");
	width_shorten(&page->line, text, grid->columns.items[c].width, kind);
	if (cell->is_name)
		escape_markdown_code(out, buffer_span(&page->line), true);
	else
		buffer_add(out, buffer_span(&page->line));
	buffer_printf(out, "%s ", emphasis);
	page->line.len = 0;
}

/* Writes a row's remarks, from the one at *next on, as one cell. */
static void write_remarks(struct buffer *out, const struct grid *grid, size_t row, size_t *next)
{
	buffer_add_string(out, "| ");
	for (size_t first = *next;
	     *next < grid->remarks.count && grid->remarks.items[*next].row == row; ++*next) {
		const struct grid_remark *remark = &grid->remarks.items[*next];
		const size_t code_start = remark->text.len - remark->code_size;

		buffer_add_string(out, *next > first ? "<br>" : "");
		escape_markdown(out, span_head(remark->text, code_start), true);
		if (remark->code_size)
			escape_markdown_code(out, span_from(remark->text, code_start), true);
	}
	buffer_add_byte(out, ' ');
}

static void write_grid(struct page *page, struct grid *grid)
{
	for (size_t c = 0; c < grid->columns.count; c++)
		if (grid->columns.items[c].importance > DECORATION && grid_uses(grid, c))
			grid->columns.items[c].width = MAX_NAME_WIDTH;
	write_header(&page->view->out->buffer, grid);
	for (size_t row = 0, remark = 0; row < grid_rows(grid); row++) {
		for (size_t c = 0; c < grid->columns.count; c++)
			if (grid->columns.items[c].width)
				write_cell(page, grid, row, c);
		if (grid->remarks.count)
			write_remarks(&page->view->out->buffer, grid, row, &remark);
		output_write(page->view->out, SPAN("|\n"));
	}
}

int render_markdown(const struct view *view, struct error *err)
{
	struct page page = { view, write_text, .write_grid = write_grid };

	return document_write(&page, err);
}
