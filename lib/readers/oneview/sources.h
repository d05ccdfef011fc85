/*
 * A comparison's tables by source location. For loops, these tables hold the values. For functions
 * they repeat the values of the flat table, and are read only to learn where each function starts.
 */
#ifndef READERS_ONEVIEW_SOURCES_H
#define READERS_ONEVIEW_SOURCES_H

#include "readers/oneview/table.h"

/* Takes in a row of the tables by source location, or any text around them. */
MUST_CHECK int oneview_add_source_row(struct ov_table *t, struct error *err);

/* Gives source regions to each function of the flat table whose values identify it beyond doubt. */
void oneview_tie_sources(struct ov_table *t);

#endif
