/*
 * Drops totals and other statistics. A name such as Sum may also be a function's, so such a row is
 * dropped only when that is certain, and a table is refused when a row may be either.
 */
#ifndef READERS_TABLE_FOOTERS_H
#define READERS_TABLE_FOOTERS_H

#include "readers/table/model.h"

/* Whether a label is a footer's, where it does not stand in a column of functions. */
bool label_is_footer(struct span label);
/* Looks in t->head for the subtotals of a pivot table or of Score-P. */
void table_find_groups(struct text_table *t);
/* Whether a row's names alone show it to be a footer. If so, this sets t->footer_line. */
bool table_take_footer(struct text_table *t, const struct table_row *row);
/* Adds a row to its entry, or keeps it for table_drop_footers if it may be a footer. */
MUST_CHECK int table_add_or_defer(struct text_table *t, const struct table_row *row,
				  const struct amount *values, struct error *err);
/* After the last row: settles the deferred rows, and marks the entries that are sums of others. */
MUST_CHECK int table_drop_footers(struct text_table *t, struct error *err);

#endif
