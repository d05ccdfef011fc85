/* Finds the tables in a report whose columns are aligned with spaces. */
#ifndef READERS_TABLE_ALIGNED_H
#define READERS_TABLE_ALIGNED_H

#include "readers/table/model.h"

/* Sets *line to that of the first aligned header in the input's first bytes, or to 0. */
MUST_CHECK int table_find_aligned(struct table_reader *r, uint64_t *line, struct error *err);
MUST_CHECK int table_read_aligned(struct table_reader *r, struct error *err);

#endif
