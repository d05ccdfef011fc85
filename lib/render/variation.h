/* The table that summarize --variation writes and check-runs --noise reads. */
#ifndef RENDER_VARIATION_H
#define RENDER_VARIATION_H

#include "aggregate/aggregate.h"
#include "base/output.h"

/* `metrics` is as in struct query; NULL means all that are stored. */
MUST_CHECK int render_variation(struct output *out, struct aggregate *agg, const char *metrics,
				char separator, struct error *err);

#endif
