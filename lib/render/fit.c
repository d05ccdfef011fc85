#include "render/fit.h"

#include "render/width.h"

enum {
	ROOMY_NAME = 40,
	ROOMY_PATH = 24,
	TIGHT_NAME = 24,
	TIGHT_PATH = 16,
	LEAST_NAME = 8,
};

size_t fit_name_columns(const struct grid *grid)
{
	size_t n = 0;

	while (n < grid->columns.count && grid->columns.items[n].kind <= COLUMN_PATH)
		n++;
	return n;
}

size_t fit_group_end(const struct grid *grid, size_t first)
{
	size_t end = first + 1;

	while (end < grid->columns.count && grid->columns.items[first].title.len &&
	       grid->columns.items[end].group == grid->columns.items[first].group)
		end++;
	return end;
}

size_t fit_span(const size_t *widths, size_t first, size_t end)
{
	size_t span = 0;

	for (size_t c = first; c < end; c++)
		span += widths[c] ? COLUMN_GAP + widths[c] : 0;
	return span;
}

size_t fit_panel_end(const struct grid *grid, const size_t *widths, size_t first, size_t total)
{
	const size_t names = fit_span(widths, 0, fit_name_columns(grid));
	size_t end = first;

	while (end < grid->columns.count &&
	       (end == first ||
		names + fit_span(widths, first, fit_group_end(grid, end)) <= total + COLUMN_GAP))
		end = fit_group_end(grid, end);
	return end;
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

static void make_room_for_titles(const struct grid *grid, size_t *widths)
{
	for (size_t c = 0, end; c < grid->columns.count; c = end) {
		const size_t title = width_of(grid->columns.items[c].title);
		const size_t need = COLUMN_GAP + (title < MAX_TITLE ? title : MAX_TITLE);

		end = fit_group_end(grid, c);
		if (widths[c] && fit_span(widths, c, end) < need)
			widths[c] += need - fit_span(widths, c, end);
	}
}

/* Narrows paths, down to their file names, and then names, until `end` columns fit or none can. */
static bool squeeze(const struct grid *grid, size_t *widths, size_t end, size_t total, size_t name,
		    size_t path)
{
	size_t span = fit_span(widths, 0, end);

	for (enum column_kind kind = COLUMN_PATH + 1; kind-- > 0;) {
		for (size_t c = fit_name_columns(grid); c-- > 0 && span > total + COLUMN_GAP;) {
			if (grid->columns.items[c].kind != kind)
				continue;

			const size_t file = kind == COLUMN_PATH ? widest_text(grid, c, true) : 0;
			const size_t least = kind != COLUMN_PATH ? name : file < path ? file : path;
			const size_t excess = span - total - COLUMN_GAP;

			if (widths[c] > least)
				widths[c] = widths[c] - least > excess ? widths[c] - excess : least;
			span = fit_span(widths, 0, end);
		}
	}
	return span <= total + COLUMN_GAP;
}

static void start_over(const struct grid *grid, size_t *widths, enum importance least)
{
	for (size_t c = 0; c < grid->columns.count; c++)
		widths[c] = grid->columns.items[c].importance >= least && grid_uses(grid, c)
				    ? widest_text(grid, c, false)
				    : 0;
	make_room_for_titles(grid, widths);
}

void fit_columns(const struct grid *grid, size_t total, size_t *widths)
{
	const size_t all = grid->columns.count, names = fit_name_columns(grid);
	size_t widest = 0;

	for (enum importance least = DECORATION; least <= ESSENTIAL; least++) {
		start_over(grid, widths, least);
		if (squeeze(grid, widths, all, total, ROOMY_NAME, ROOMY_PATH) ||
		    (least > DECORATION &&
		     squeeze(grid, widths, all, total, TIGHT_NAME, TIGHT_PATH)))
			return;
	}
	for (size_t c = names, end; c < all; c = end) {
		end = fit_group_end(grid, c);
		widest = fit_span(widths, c, end) > widest ? fit_span(widths, c, end) : widest;
	}
	squeeze(grid, widths, names, total > widest ? total - widest : 0, LEAST_NAME, LEAST_NAME);
}
