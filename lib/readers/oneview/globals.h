/* global_metrics.csv, whose rows are a metric's name, its help text and its value. */
#ifndef READERS_ONEVIEW_GLOBALS_H
#define READERS_ONEVIEW_GLOBALS_H

#include "readers/oneview/table.h"

MUST_CHECK int oneview_add_global(struct ov_table *t, struct error *err);
MUST_CHECK int oneview_write_globals(struct ov_table *t, struct parse_job *job, struct error *err);

#endif
