/*
 * The functions of one input, run by run. They are kept until its end, because a page gives whole
 * names last and a row holds every run. All zeros is empty. Messages here name no file or line.
 */
#ifndef READERS_ONEVIEW_SHEET_H
#define READERS_ONEVIEW_SHEET_H

#include "base/names.h"
#include "readers/oneview/cells.h"
#include "readers/oneview/figures.h"

/* One function in one run. Names are numbers in the sheet's `names`. */
struct entry {
	uint32_t name, module, source;
	uint32_t tip;		     /* if not 0, the name is to come from this tooltip */
	double values[FIGURE_COUNT]; /* NAN where missing */
};

struct oneview_sheet_run {
	uint32_t name;
	size_t columns[FIGURE_COUNT];
	ARRAY(struct entry) entries;
};

struct oneview_sheet {
	struct names names;
	ARRAY(struct oneview_sheet_run) runs;
	size_t name_column, module_column, source_column;
	size_t width;		     /* how many cells a row must have */
	double totals[FIGURE_COUNT]; /* over all runs */
	bool seen[FIGURE_COUNT];
};

/* Starts the only table of functions, with names and modules in the first two columns. */
MUST_CHECK int oneview_sheet_begin(struct oneview_sheet *sheet, size_t width, struct error *err);

/* Adds a run that has no columns yet. */
MUST_CHECK int oneview_sheet_add_run(struct oneview_sheet *sheet, struct span name,
				     struct error *err);

/* Says where a run's figure is. FIGURE_NONE is ignored. */
MUST_CHECK int oneview_sheet_set_column(struct oneview_sheet *sheet, size_t run, enum figure figure,
					size_t column, struct error *err);

/* Adds an entry to each run for which the row has a value. */
MUST_CHECK int oneview_sheet_add_row(struct oneview_sheet *sheet, const struct cells *row,
				     struct error *err);

/* The number of "FILE:LINE" for a text that starts "PATH:LINE" or "PATH: LINE"; else 0. */
uint32_t oneview_sheet_source(struct oneview_sheet *sheet, struct span text);

void oneview_sheet_release(struct oneview_sheet *sheet);

#endif
