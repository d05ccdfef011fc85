/* Lines a table's runs up: finds its rows, totals and disagreement, and orders the rows. */
#ifndef ANALYSIS_LINEUP_H
#define ANALYSIS_LINEUP_H

#include "analysis/table.h"

/* The table's data, names, members and runs must be set. `scratch` starts empty and is reused. */
MUST_CHECK int lineup_fill(struct table *t, size_t ordered_rows, id_array *scratch,
			   struct error *err);

#endif
