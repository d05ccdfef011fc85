/* The table that summarize --variation writes and check-runs --noise reads. */
#ifndef RENDER_VARIATION_H
#define RENDER_VARIATION_H

#include "base/output.h"
#include "table/query.h"

/* `metrics` is as in struct query; NULL means all that are stored. */
MUST_CHECK int render_variation(struct output *out, const struct aggregate *agg,
				const struct query *query, char separator, struct error *err);

#endif
