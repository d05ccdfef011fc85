/* Delimited lines as cells. No field spans lines, so a stray quote spoils only its own row. */
#ifndef READERS_ONEVIEW_FIELDS_H
#define READERS_ONEVIEW_FIELDS_H

#include "readers/oneview/cells.h"

#include <csv.h>

/* Release it with csv_free. */
void fields_init(struct csv_parser *csv, char separator);

/* Adds the line's fields to the row. Running out of memory shows in row->text.failed. */
void fields_split(struct csv_parser *csv, struct span line, struct cells *row);

/* The separator that ends a heading, given what follows its last letter; else 0. */
char fields_separator(struct span rest);

#endif
