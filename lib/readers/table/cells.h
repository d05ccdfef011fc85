/* Reads the cells of number columns. A table's head shows their units and decimal marks. */
#ifndef READERS_TABLE_CELLS_H
#define READERS_TABLE_CELLS_H

#include "readers/table/model.h"

/* Leaves in t->metrics the columns that are not text, with the head's units and marks. */
MUST_CHECK int table_survey_columns(struct text_table *t, struct error *err);
MUST_CHECK int table_read_value(struct text_table *t, struct table_column *c,
				const struct table_row *row, struct amount *value,
				struct error *err);
/* The unit that a row's event is measured in, for a table with event_units. */
struct span table_event_unit(struct text_table *t, const struct table_row *row);

#endif
