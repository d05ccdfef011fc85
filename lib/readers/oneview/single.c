#include "readers/oneview/single.h"

#include "base/set.h"

typedef SET(uint32_t) name_set;

/*
 * A heading is a figure and then a run's name, but "Coverage Excluding Loops run_0" is neither.
 * Threads are counted in one way only, so their headings say what the runs are.
 */
static int find_runs(struct oneview_sheet *sheet, const struct cells *row, name_set *runs,
		     struct error *err)
{
	for (size_t i = 0; i < row->list.count; i++) {
		struct span run;

		if (oneview_figure_of_run_heading(oneview_cells_get(row, i), &run) !=
		    FIGURE_THREADS)
			continue;

		const uint32_t name = names_add(&sheet->names, run);

		if (SET_ADD(*runs, &name) == sheet->runs.count &&
		    oneview_sheet_add_run(sheet, run, err) < 0)
			return -1;
	}
	return SET_FAILED(*runs) ? error_memory(err) : 0;
}

static int take_headings(struct oneview_sheet *sheet, const struct cells *row, struct error *err)
{
	name_set runs = { 0 };
	int status = find_runs(sheet, row, &runs, err);

	if (status == 0 && SET_COUNT(runs))
		status = oneview_sheet_begin(sheet, row->list.count, err);
	for (size_t i = 0; i < row->list.count && status == 0; i++) {
		struct span rest;
		const enum figure figure =
			oneview_figure_of_run_heading(oneview_cells_get(row, i), &rest);
		const uint32_t name = names_add(&sheet->names, rest);
		const uint32_t run = SET_FIND(runs, &name);

		if (run != SET_NOT_FOUND)
			status = oneview_sheet_set_column(sheet, run, figure, i, err);
	}
	SET_RELEASE(runs);
	return status;
}

int oneview_single_add_row(struct oneview_sheet *sheet, const struct cells *row, struct error *err)
{
	if (oneview_cells_head_functions(row))
		return take_headings(sheet, row, err);
	return sheet->width && row->list.count ? oneview_sheet_add_row(sheet, row, err) : 0;
}
