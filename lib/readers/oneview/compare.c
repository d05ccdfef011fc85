#include "readers/oneview/compare.h"

enum {
	KEY_COLUMNS = 2,
};

/* A heading that spans columns may be followed by empty cells, or be repeated in them. */
static int take_groups(struct compare *c, struct cells *row, struct error *err)
{
	oneview_cells_drop_empty(row);
	for (size_t i = KEY_COLUMNS; i < row->list.count; i++)
		if (!span_equal(oneview_cells_get(row, i), oneview_cells_get(row, i - 1)) &&
		    !ARRAY_PUSH(c->groups, oneview_figure_of_heading(oneview_cells_get(row, i))))
			return error_memory(err);
	return 0;
}

/* How many runs the row names, once for each group; 0 if it is no such row. */
static size_t count_runs(const struct cells *row, size_t first, size_t groups)
{
	const size_t names = row->list.count - first, runs = names / groups;

	if (names % groups)
		return 0;
	for (size_t i = first + runs; i < row->list.count; i++)
		if (!span_equal(oneview_cells_get(row, i), oneview_cells_get(row, i - runs)))
			return 0;
	return runs;
}

static int take_runs(const struct compare *c, struct oneview_sheet *sheet, struct cells *row,
		     struct error *err)
{
	oneview_cells_drop_empty(row);

	const size_t first = oneview_cells_head_functions(row) ? KEY_COLUMNS : 0;
	const size_t groups = c->groups.count, runs = count_runs(row, first, groups);

	if (!runs)
		return error_set(err,
				 "expected the names of the runs under each heading, found '%s'; "
				 "for a single run, use fcts_and_loops.html itself",
				 error_excerpt(oneview_cells_get(row, first)).text);
	if (oneview_sheet_begin(sheet, KEY_COLUMNS + groups * runs, err) < 0)
		return -1;
	for (size_t run = 0; run < runs; run++) {
		if (oneview_sheet_add_run(sheet, oneview_cells_get(row, first + run), err) < 0)
			return -1;
		for (size_t g = 0; g < groups; g++)
			if (oneview_sheet_set_column(sheet, run, c->groups.items[g],
						     KEY_COLUMNS + g * runs + run, err) < 0)
				return -1;
	}
	return 0;
}

/* Text under the table is no row, but a row that lost its separators must not pass for text. */
static bool is_prose(struct span text)
{
	for (int word = 0; word < 2; word++) {
		const size_t blank = span_find_last(text, " ");
		double value;

		if (blank == SPAN_NOT_FOUND ||
		    !oneview_figure_parse(FIGURE_THREADS, span_from(text, blank + 1), &value))
			return true;
		text = span_trim(span_head(text, blank));
	}
	return false;
}

int oneview_compare_add_row(struct compare *c, struct oneview_sheet *sheet, struct cells *row,
			    struct error *err)
{
	const size_t filled = oneview_cells_filled(row, 0);

	if (!filled)
		return 0;
	if (!c->groups.count)
		return oneview_cells_head_functions(row)
			       ? take_groups(c, row, err)
			       : oneview_sources_add_row(&c->sources, sheet, row, err);
	if (!sheet->width)
		return take_runs(c, sheet, row, err);
	if (oneview_cells_head_functions(row))
		return oneview_sheet_begin(sheet, row->list.count, err);
	return filled == 1 && is_prose(oneview_cells_get(row, 0))
		       ? 0
		       : oneview_sheet_add_row(sheet, row, err);
}

void oneview_compare_release(struct compare *c)
{
	oneview_sources_release(&c->sources);
	ARRAY_RELEASE(c->groups);
}
