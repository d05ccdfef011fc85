/* Takes the titles, headers and rows that are found in the text, and makes tables of them. */
#ifndef READERS_TABLE_TABLES_H
#define READERS_TABLE_TABLES_H

#include "readers/table/model.h"

MUST_CHECK int table_add_title(struct table_reader *r, struct span text, uint64_t line,
			       struct error *err);
/* Starts a table, goes on with the last table, or sets r->ignoring. */
MUST_CHECK int table_add_header(struct table_reader *r, const struct split_row *header,
				struct error *err);
/* Unless r->ignoring, the row must have a cell for each column. */
MUST_CHECK int table_add_row(struct table_reader *r, const struct split_row *split,
			     struct error *err);
/* Writes the last table, with a count of what was passed over. */
MUST_CHECK int table_finish(struct table_reader *r, struct error *err);

/* Whether a row repeats the table's header. */
bool table_has_header(const struct text_table *t, const struct split_row *row);

/* The line without the progress message of VTune, which its header may run into. */
struct span table_skip_progress(struct span line);

#endif
