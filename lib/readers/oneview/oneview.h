/* The functions of a MAQAO ONE View report, as a complete profile for each run. */
#ifndef READERS_ONEVIEW_ONEVIEW_H
#define READERS_ONEVIEW_ONEVIEW_H

#include "readers/parse.h"

/* Reads a compare page, its pasted text, a single run's page or lprof_functions.csv. */
MUST_CHECK int oneview_parse(struct parse_job *job, struct error *err);

/* Adds to *path the best file of a report's directory; any other operand is added as it is. */
MUST_CHECK int oneview_locate(const char *operand, struct buffer *path, struct error *err);

#endif
