/* The rows of fcts_and_loops.html. A scalability report has several runs in that one table. */
#ifndef READERS_ONEVIEW_SINGLE_H
#define READERS_ONEVIEW_SINGLE_H

#include "readers/oneview/sheet.h"

/* Takes in the table's headings or a function. The trees of other pages leave the sheet empty. */
MUST_CHECK int oneview_single_add_row(struct oneview_sheet *sheet, const struct cells *row,
				      struct error *err);

#endif
