/*
 * A compare page's tables by source location. They repeat the figures of the flat table, and are
 * read only to learn where its functions start. All zeros is empty.
 */
#ifndef READERS_ONEVIEW_SOURCES_H
#define READERS_ONEVIEW_SOURCES_H

#include "readers/oneview/sheet.h"

#define SOURCES_HEADING "ASM Fct ID"

/* A function as such a table lists it. Only a page names it, by a tooltip. */
struct listing {
	struct entry entry;
	uint32_t run; /* from 1; 0 if lost cells hide it */
};

struct sources {
	ARRAY(struct listing) listings;
	bool has_figure[FIGURE_COUNT];
	/* Of the current table: */
	ARRAY(enum figure) columns; /* of one run, the function's number first */
	size_t run_count;
	uint32_t source;
	bool located, has_rows;
};

/* Takes in any row or heading outside the flat table, and drops the row's empty cells. */
MUST_CHECK int oneview_sources_add_row(struct sources *sources, struct oneview_sheet *sheet,
				       struct cells *row, struct error *err);

/* Gives a source to each of the sheet's entries for which the listings leave no doubt. */
MUST_CHECK int oneview_sources_apply(const struct sources *sources, struct oneview_sheet *sheet,
				     struct error *err);

void oneview_sources_release(struct sources *sources);

#endif
