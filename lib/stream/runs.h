/* Which of a catalog's profiles are one run, and which run is the baseline. */
#ifndef STREAM_RUNS_H
#define STREAM_RUNS_H

#include "stream/catalog.h"

/*
 * Renames profiles whose default run name clashes with another's in the same benchmark: to the
 * path they were parsed from, else to the stream's path, else by numbering them. Afterwards, equal
 * names mean repeats.
 */
MUST_CHECK int runs_settle_names(struct catalog *cat, struct error *err);

/* Marks the named run as the baseline. Fails if there is none of that name. */
MUST_CHECK int runs_set_baseline(struct catalog *cat, const char *run, struct error *err);

/*
 * Makes the profiles of each benchmark one profile, with the run name given or else "sum".
 * Each becomes a rank, called by its old run name.
 */
MUST_CHECK int runs_sum(struct catalog *cat, const char *run, struct error *err);

#endif
