/* The rows of a compare page, as HTML or as pasted text. All zeros is its start. */
#ifndef READERS_ONEVIEW_COMPARE_H
#define READERS_ONEVIEW_COMPARE_H

#include "readers/oneview/sources.h"

struct compare {
	struct sources sources;
	/* The flat table's first row of headings; each stands over a column for every run. */
	ARRAY(enum figure) groups;
};

/* Takes in the next row, and may change it. A heading or a line of text is a row of one cell. */
MUST_CHECK int oneview_compare_add_row(struct compare *compare, struct oneview_sheet *sheet,
				       struct cells *row, struct error *err);

void oneview_compare_release(struct compare *compare);

#endif
