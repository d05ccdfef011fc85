/* Decides which repeats meet in which table: one for each benchmark and event. */
#ifndef ANALYSIS_PAIRING_H
#define ANALYSIS_PAIRING_H

#include "analysis/table.h"

typedef ARRAY(struct table) table_array;

/* Adds tables whose data, names, members and runs are set. False when memory runs out. */
MUST_CHECK bool pairing_make_tables(table_array *tables, const struct dataset *data);

#endif
