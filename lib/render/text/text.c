/* A page as text, with each grid fitted into the width. */
#include "render/text/document.h"
#include "render/width.h"

#define BOLD "\033[1m"
#define RESET "\033[0m"

enum {
	REMARK_MARGIN = 4,
	COLUMN_GAP = 2,
	/* How far names and paths are narrowed: at first, to keep a column, and at most. */
	ROOMY_NAME = 40,
	ROOMY_PATH = 24,
	TIGHT_NAME = 24,
	TIGHT_PATH = 16,
	LEAST_NAME = 8,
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

static void write_text(struct page *page, enum block_kind kind, struct span text)
{
	if (kind == HEADING_BLOCK ? page->last != NO_BLOCK : page->last == GRID_BLOCK)
		end_line(page->view);
	/* Scripts read a gate's first line, so in a pipe that line is whole. */
	if (page->view->gate && page->last == NO_BLOCK && !page->view->terminal) {
		buffer_add(&page->view->out->buffer, page_escape(page, text));
		end_line(page->view);
		return;
	}
	write_wrapped(page, text, 0, kind == HEADING_BLOCK ? BOLD : "");
}

/* A grid that is too wide is written in several panels, each of which repeats the name columns. */
struct panel {
	struct page *page;
	const struct grid *grid;
	struct grid_column *columns;
	size_t count, names; /* of all columns, and of those with names */
	size_t first, end;   /* of the others that are in this panel */
};

/* The column after the last one in the group that starts at `first`. */
static size_t group_end(const struct panel *p, size_t first)
{
	size_t end = first + 1;

	while (end < p->count && p->columns[first].title.len &&
	       p->columns[end].group == p->columns[first].group)
		end++;
	return end;
}

/* The columns' widths with the gap before each. */
static size_t extent(const struct panel *p, size_t first, size_t end)
{
	size_t sum = 0;

	for (size_t c = first; c < end; c++)
		sum += p->columns[c].width ? COLUMN_GAP + p->columns[c].width : 0;
	return sum;
}

/* Of a column's label and cells or, with `file_names`, of the last parts of its paths. */
static size_t widest_text(const struct grid *grid, size_t c, bool file_names)
{
	size_t width = width_of(grid->columns.items[c].label);

	for (size_t row = 0; row < grid_rows(grid); row++) {
		const struct span text = grid_cell(grid, row, c)->text;
		const size_t own = width_of(file_names ? span_basename(text) : text);

		width = own > width ? own : width;
	}
	return width;
}

/* Gives the columns of at least this importance all the width that they and their titles want. */
static void widen(const struct panel *p, enum importance least)
{
	for (size_t c = 0; c < p->count; c++)
		p->columns[c].width = p->columns[c].importance >= least && grid_uses(p->grid, c)
					      ? widest_text(p->grid, c, false)
					      : 0;
	for (size_t c = 0; c < p->count; c = group_end(p, c)) {
		const size_t title = width_of(p->columns[c].title),
			     has = extent(p, c, group_end(p, c));
		const size_t need = COLUMN_GAP + (title < MAX_TITLE ? title : MAX_TITLE);

		if (p->columns[c].width && has < need)
			p->columns[c].width += need - has;
	}
}

/* Narrows paths, down to their file names, and then names, until `end` columns fit or none can. */
static bool squeeze(const struct panel *p, size_t end, size_t total, size_t name, size_t path)
{
	for (enum column_kind kind = COLUMN_PATH + 1; kind-- > 0;) {
		for (size_t c = p->names; c-- > 0 && extent(p, 0, end) > total + COLUMN_GAP;) {
			if (p->columns[c].kind != kind)
				continue;

			const size_t file = kind == COLUMN_PATH ? widest_text(p->grid, c, true) : 0;
			const size_t least = kind != COLUMN_PATH ? name : file < path ? file : path;
			const size_t excess = extent(p, 0, end) - total - COLUMN_GAP;
			size_t *width = &p->columns[c].width;

			if (*width > least)
				*width = *width - least > excess ? *width - excess : least;
		}
	}
	return extent(p, 0, end) <= total + COLUMN_GAP;
}

/* Shortens names and drops lesser columns until the grid fits, or else until each group does. */
static void fit_columns(const struct panel *p, size_t total)
{
	size_t widest = 0;

	for (enum importance least = DECORATION; least <= ESSENTIAL; least++) {
		widen(p, least);
		if (squeeze(p, p->count, total, ROOMY_NAME, ROOMY_PATH) ||
		    (least > DECORATION && squeeze(p, p->count, total, TIGHT_NAME, TIGHT_PATH)))
			return;
	}
	for (size_t c = p->names; c < p->count; c = group_end(p, c))
		if (extent(p, c, group_end(p, c)) > widest)
			widest = extent(p, c, group_end(p, c));
	squeeze(p, p->names, total > widest ? total - widest : 0, LEAST_NAME, LEAST_NAME);
}

static size_t panel_end(const struct panel *p, size_t total)
{
	const size_t names = extent(p, 0, p->names);
	size_t end = p->first;

	while (end < p->count &&
	       (end == p->first ||
		names + extent(p, p->first, group_end(p, end)) <= total + COLUMN_GAP))
		end = group_end(p, end);
	return end;
}

static size_t next_column(const struct panel *p, size_t c)
{
	return c + 1 == p->names ? p->first : c + 1;
}

static void write_field(const struct panel *p, struct span text, size_t width,
			enum column_kind kind, const char *code)
{
	struct buffer *out = &p->page->view->out->buffer, *fitted = &p->page->scratch;

	if (width == 0)
		return;
	fitted->len = 0;
	width_shorten(fitted, text, width, kind);

	const size_t used = width_of(buffer_span(fitted)), pad = used < width ? width - used : 0;

	add_run(out, ' ', kind == COLUMN_NUMBER ? pad : 0);
	add_styled(p->page->view, buffer_span(fitted), code);
	add_run(out, ' ', COLUMN_GAP + (kind == COLUMN_NUMBER ? 0 : pad));
}

/* Over several columns, dashes show how far the title reaches. */
static void write_title(const struct panel *p, size_t first, size_t end)
{
	const struct span title = p->columns[first].title;
	const size_t span = extent(p, first, end);
	struct buffer *text = &p->page->line;

	if (span == 0)
		return;

	const size_t width = span - COLUMN_GAP, used = width_of(title) + strlen("  ");
	const size_t dashes =
		width > p->columns[first].width && width > used + 1 ? width - used : 0;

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
	if (p->first == p->end || p->columns[p->end - 1].title.len == 0)
		return;
	add_run(&p->page->view->out->buffer, ' ', extent(p, 0, p->names));
	for (size_t c = p->first; c < p->end; c = group_end(p, c))
		write_title(p, c, group_end(p, c));
	end_line(p->page->view);
}

static void write_rule(const struct panel *p)
{
	const size_t span = extent(p, 0, p->names) + extent(p, p->first, p->end);

	add_run(&p->page->view->out->buffer, '-', span > COLUMN_GAP ? span - COLUMN_GAP : 0);
	end_line(p->page->view);
}

static void write_panel(const struct panel *p)
{
	const struct grid *grid = p->grid;
	size_t remark = p->end == p->count ? 0 : grid->remarks.count;

	write_titles(p);
	for (size_t c = 0; c < p->end; c = next_column(p, c))
		write_field(p, p->columns[c].label, p->columns[c].width, p->columns[c].kind, BOLD);
	end_line(p->page->view);
	for (size_t row = 0; row < grid_rows(grid); row++) {
		if (row == 0 || row + grid->footer_rows == grid_rows(grid))
			write_rule(p);
		for (size_t c = 0; c < p->end; c = next_column(p, c))
			write_field(p, grid_cell(grid, row, c)->text, p->columns[c].width,
				    p->columns[c].kind, tone_codes[grid_cell(grid, row, c)->tone]);
		end_line(p->page->view);
		for (; remark < grid->remarks.count && grid->remarks.items[remark].row == row;
		     remark++)
			write_wrapped(p->page, grid->remarks.items[remark].text, REMARK_MARGIN, "");
	}
}

static void write_grid(struct page *page, struct grid *grid)
{
	struct panel p = { page, grid, grid->columns.items, .count = grid->columns.count };

	while (p.names < p.count && p.columns[p.names].kind <= COLUMN_PATH)
		p.names++;
	fit_columns(&p, page->view->width);
	for (p.first = p.names; p.end < p.count; p.first = p.end) {
		end_line(page->view);
		p.end = panel_end(&p, page->view->width);
		write_panel(&p);
	}
}

int render_text(const struct view *view, struct error *err)
{
	struct page page = { view, write_text, .write_grid = write_grid };

	return document_write(&page, err);
}
