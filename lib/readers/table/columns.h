/* Gives each column its role, from its heading or from the options. */
#ifndef READERS_TABLE_COLUMNS_H
#define READERS_TABLE_COLUMNS_H

#include "readers/table/model.h"

/* Fills t->columns, t->keys and t->metrics. Messages name no file or line. */
MUST_CHECK int table_assign_columns(struct text_table *t, const struct split_row *header,
				    struct error *err);
/* Whether each column that --key names is in this row. False without --key. */
bool table_has_chosen_keys(const struct table_options *options, const struct split_row *header);

#endif
