/* Names the entries of a table, and writes a profile for each run. */
#ifndef READERS_ONEVIEW_PROFILES_H
#define READERS_ONEVIEW_PROFILES_H

#include "readers/oneview/table.h"

MUST_CHECK int oneview_write_runs(struct ov_table *t, struct parse_job *job, struct error *err);

#endif
