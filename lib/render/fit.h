/* Fits a grid's columns into a width. */
#ifndef RENDER_FIT_H
#define RENDER_FIT_H

#include "render/page.h"

enum {
	COLUMN_GAP = 2,
};

/*
 * Gives each column its width, or 0 to leave it out. Names are shortened and lesser columns dropped
 * until the grid fits; if it still does not, it is to be written in several panels.
 */
void fit_columns(const struct grid *grid, size_t total, size_t *widths);

/* The number of name columns, which every panel repeats. */
size_t fit_name_columns(const struct grid *grid);

/* The column after the last one in the group that starts at `first`. */
size_t fit_group_end(const struct grid *grid, size_t first);

/* The column after the last one of the panel that starts at `first`. */
size_t fit_panel_end(const struct grid *grid, const size_t *widths, size_t first, size_t total);

/* The columns' widths with the gap before each. */
size_t fit_span(const size_t *widths, size_t first, size_t end);

#endif
