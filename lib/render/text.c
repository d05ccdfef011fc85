#include "render/fit.h"
#include "render/width.h"

#define BOLD "\033[1m"
#define RESET "\033[0m"

enum {
	REMARK_MARGIN = 4,
};

static const char *const tone_codes[] = { "", "\033[32m", "\033[31m", "\033[33m" };

static void add_run(struct buffer *out, char c, size_t n)
{
	while (n-- > 0)
		buffer_add_byte(out, c);
}

static void add_styled(const struct view *view, struct span text, const char *code)
{
	const bool styled = view->colour && *code && text.len;

	buffer_add_string(&view->out->buffer, styled ? code : "");
	buffer_add(&view->out->buffer, text);
	buffer_add_string(&view->out->buffer, styled ? RESET : "");
}

static void end_line(const struct view *view)
{
	struct buffer *out = &view->out->buffer;

	while (out->len && out->bytes[out->len - 1] == ' ')
		out->len--;
	output_write(view->out, SPAN("\n"));
}

/* Breaks at spaces where it can, and indents the later lines. */
static void write_wrapped(struct page *page, struct span text, size_t margin, const char *code)
{
	text = page_escape(page, text);
	for (size_t indent = margin; text.len; indent = margin + 2) {
		struct span line = width_head(text, page->view->width - indent);
		const size_t space = span_find_last(span_head(text, line.len + 1), " ");

		if (line.len < text.len && space > 0)
			line = span_head(line, space);
		add_run(&page->view->out->buffer, ' ', indent);
		add_styled(page->view, line, code);
		end_line(page->view);
		text = span_trim(span_from(text, line.len));
	}
}

static void write_heading(struct page *page, struct span text)
{
	if (page->last != NO_BLOCK)
		end_line(page->view);
	write_wrapped(page, text, 0, BOLD);
}

static void write_note(struct page *page, struct span text)
{
	if (page->last == GRID_BLOCK)
		end_line(page->view);
	write_wrapped(page, text, 0, "");
}

/* The name columns, and the others from `first` up to `end`. */
struct panel {
	struct page *page;
	const struct grid *grid;
	const size_t *widths;
	size_t names, first, end;
};

static size_t next_column(const struct panel *p, size_t c)
{
	return c + 1 == p->names ? p->first : c + 1;
}

static void write_field(const struct panel *p, struct span text, size_t width,
			enum column_kind kind, const char *code)
{
	struct buffer *out = &p->page->view->out->buffer, *fitted = &p->page->scratch;

	fitted->len = 0;
	width_shorten(fitted, text, width, kind);
	out->failed |= fitted->failed;

	const size_t used = width_of(buffer_span(fitted)), pad = used < width ? width - used : 0;

	add_run(out, ' ', kind == COLUMN_NUMBER ? pad : 0);
	add_styled(p->page->view, buffer_span(fitted), code);
	add_run(out, ' ', COLUMN_GAP + (kind == COLUMN_NUMBER ? 0 : pad));
}

/* Over several columns, dashes show how far the title reaches. */
static void write_title(const struct panel *p, size_t first, size_t end)
{
	const struct span title = p->grid->columns.items[first].title;
	const size_t span = fit_span(p->widths, first, end);
	struct buffer *text = &p->page->line;

	if (span == 0)
		return;

	const size_t width = span - COLUMN_GAP, used = width_of(title) + strlen("  ");
	const size_t dashes = width > p->widths[first] && width > used + 1 ? width - used : 0;

	add_run(text, '-', dashes / 2);
	add_run(text, ' ', dashes > 0);
	buffer_add(text, title);
	add_run(text, ' ', dashes > 0);
	add_run(text, '-', dashes - dashes / 2);
	write_field(p, buffer_span(text), width, COLUMN_NUMBER, BOLD);
	text->len = 0;
}

static void write_titles(const struct panel *p)
{
	if (p->first == p->end || p->grid->columns.items[p->end - 1].title.len == 0)
		return;
	add_run(&p->page->view->out->buffer, ' ', fit_span(p->widths, 0, p->names));
	for (size_t c = p->first, end; c < p->end; c = end) {
		end = fit_group_end(p->grid, c);
		write_title(p, c, end);
	}
	end_line(p->page->view);
}

static void write_rule(const struct panel *p)
{
	const size_t span =
		fit_span(p->widths, 0, p->names) + fit_span(p->widths, p->first, p->end);

	add_run(&p->page->view->out->buffer, '-', span > COLUMN_GAP ? span - COLUMN_GAP : 0);
	end_line(p->page->view);
}

static void write_panel(const struct panel *p)
{
	const struct grid *grid = p->grid;
	size_t remark = p->end == grid->columns.count ? 0 : grid->remarks.count;

	write_titles(p);
	for (size_t c = 0; c < p->end; c = next_column(p, c))
		if (p->widths[c])
			write_field(p, grid->columns.items[c].label, p->widths[c],
				    grid->columns.items[c].kind, BOLD);
	end_line(p->page->view);
	for (size_t row = 0; row < grid_rows(grid); row++) {
		if (row == 0 || row + grid->footer_rows == grid_rows(grid))
			write_rule(p);
		for (size_t c = 0; c < p->end; c = next_column(p, c))
			if (p->widths[c])
				write_field(p, grid_cell(grid, row, c)->text, p->widths[c],
					    grid->columns.items[c].kind,
					    tone_codes[grid_cell(grid, row, c)->tone]);
		end_line(p->page->view);
		for (; remark < grid->remarks.count && grid->remarks.items[remark].row == row;
		     remark++)
			write_wrapped(p->page, grid->remarks.items[remark].text, REMARK_MARGIN, "");
	}
}

static void write_grid(struct page *page, const struct grid *grid)
{
	size_t *widths = calloc(grid->columns.count, sizeof *widths);
	struct panel p = { page, grid, widths, fit_name_columns(grid), 0, 0 };

	if (!widths) {
		page->line.failed = true;
		return;
	}
	fit_columns(grid, page->view->width, widths);
	for (p.first = p.names; p.end < grid->columns.count; p.first = p.end) {
		end_line(page->view);
		p.end = fit_panel_end(grid, widths, p.first, page->view->width);
		write_panel(&p);
	}
	free(widths);
}

int render_text(const struct view *view, struct error *err)
{
	struct page page = { view, write_heading, write_note, .write_grid = write_grid };

	return page_write(&page, err);
}
