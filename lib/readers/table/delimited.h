/* Tables with a separator between their cells: finds the header, and tells rows from remarks. */
#ifndef READERS_TABLE_DELIMITED_H
#define READERS_TABLE_DELIMITED_H

#include "readers/table/model.h"

/* Reads nothing, and leaves r->dialect unset, unless a header beats that on `aligned_line`. */
MUST_CHECK int table_read_delimited(struct table_reader *r, uint64_t aligned_line,
				    struct error *err);

#endif
