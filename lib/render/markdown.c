#include "base/escape.h"
#include "render/page.h"
#include "render/width.h"

enum {
	MAX_NAME_WIDTH = 80, /* a wider table scrolls sideways in a pull request */
};

static void write_heading(struct page *page, struct span text)
{
	struct buffer *out = &page->view->out->buffer;

	buffer_add_string(out, "### ");
	escape_markdown(out, text);
	buffer_add_byte(out, '\n');
}

static void write_note(struct page *page, struct span text)
{
	struct buffer *out = &page->view->out->buffer;

	buffer_add_string(out, page->state == AFTER_HEADING ? "\n- " : "- ");
	escape_markdown(out, text);
	buffer_add_byte(out, '\n');
}

static void write_header(struct buffer *out, const struct grid *grid, const bool *used)
{
	for (size_t c = 0; c < grid->columns.count; c++) {
		const struct grid_column *column = &grid->columns.items[c];

		if (!used[c])
			continue;
		buffer_add_string(out, "| ");
		escape_markdown(out, column->title);
		buffer_add_string(out, column->title.len ? " " : "");
		escape_markdown(out, column->label);
		buffer_add_byte(out, ' ');
	}
	buffer_add_string(out, "|\n");
	for (size_t c = 0; c < grid->columns.count; c++)
		if (used[c])
			buffer_add_string(out, grid->columns.items[c].kind == COLUMN_NUMBER
						       ? "|--:"
						       : "|:--");
	buffer_add_string(out, "|\n");
}

static void write_cell(struct page *page, const struct grid *grid, size_t row, size_t c)
{
	struct buffer *out = &page->view->out->buffer;
	const bool bad = grid->cells.items[row * grid->columns.count + c].tone == TONE_BAD;
	const char *emphasis = bad && grid->columns.items[c].kind == COLUMN_WORD ? "**" : "";

	width_shorten(&page->line, grid_text(grid, row, c), MAX_NAME_WIDTH,
		      grid->columns.items[c].kind == COLUMN_PATH);
	buffer_printf(out, "| %s", emphasis);
	escape_markdown(out, buffer_span(&page->line));
	buffer_printf(out, "%s ", emphasis);
	page->line.len = 0;
}

static void write_grid(struct page *page, const struct grid *grid)
{
	bool *used = calloc(grid->columns.count, sizeof *used);

	if (!used) {
		page->line.failed = true;
		return;
	}
	for (size_t c = 0; c < grid->columns.count; c++)
		used[c] = grid->columns.items[c].importance > DECORATION && grid_uses(grid, c);
	write_header(&page->view->out->buffer, grid, used);
	for (size_t row = 0; row < grid_rows(grid); row++) {
		for (size_t c = 0; c < grid->columns.count; c++)
			if (used[c])
				write_cell(page, grid, row, c);
		output_write(page->view->out, SPAN("|\n"));
	}
	free(used);
}

int render_markdown(const struct view *view, struct error *err)
{
	struct page page = {
		.view = view, .heading = write_heading, .note = write_note, .grid = write_grid
	};

	return page_write(&page, err);
}
