/* Delimited lines as cells. */
#ifndef READERS_ONEVIEW_FIELDS_H
#define READERS_ONEVIEW_FIELDS_H

#include "readers/oneview/cells.h"
#include "readers/rows.h"

/* Makes a splitter that adds each line's fields to the row. */
void oneview_fields_init(struct row_splitter *splitter, char separator, struct cells *row);

/* The separator that ends a heading, given what follows its last letter; else 0. */
char oneview_fields_separator(struct span rest);

#endif
