/* Tells a table's layout from its headings, and turns its rows into entries. */
#ifndef READERS_ONEVIEW_LAYOUTS_H
#define READERS_ONEVIEW_LAYOUTS_H

#include "readers/oneview/table.h"

/* Takes in t->row, and empties it. A heading or a line of text is a row of one cell. */
MUST_CHECK int oneview_end_row(struct ov_table *t, struct error *err);

#endif
