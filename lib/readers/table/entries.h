/*
 * Reads the names of rows, and combines the rows that have the same names. Such rows may be parts
 * of one cost, repeats, or alternatives. Only parts add up, so the columns that differ are noted
 * too.
 */
#ifndef READERS_TABLE_ENTRIES_H
#define READERS_TABLE_ENTRIES_H

#include "readers/table/model.h"

/* Fills row->key. */
MUST_CHECK int table_read_names(struct text_table *t, struct table_row *row, struct error *err);
/* Chooses the setting columns, from t->head. */
void table_find_settings(struct text_table *t);
/* `values` has an item for each of t->metrics. */
MUST_CHECK int table_add_entry(struct text_table *t, const struct table_row *row,
			       const struct amount *values, struct error *err);
/* Fills *err with why t->duplicates are not added up, and is -1. */
int table_refuse_duplicates(const struct text_table *t, struct error *err);

#endif
