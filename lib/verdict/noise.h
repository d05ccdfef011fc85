/* Tables of variation: each function's and module's noise from repeat to repeat. */
#ifndef VERDICT_NOISE_H
#define VERDICT_NOISE_H

#include "table/table.h"

/* How a table of variation names a function, and a metric's column. */
#define VARIATION_FUNCTION_MARK "[.] "
#define VARIATION_SUFFIX "_variation_average"

/* Adds the metric's name as such a table spells it, without the suffix. */
void variation_metric_name(struct buffer *out, struct span metric);

/*
 * The sample standard deviation over the mean across a run's repeats, in percent, averaged over
 * the runs that have repeats of the row. NAN if none has.
 */
double variation_of(const struct table *t, size_t row, size_t measure);

struct noise_key {
	uint32_t bench;
	uint32_t key; /* KEY_SYMBOL or KEY_MODULE */
	uint32_t name, metric;
};

/* Such a table, for looking up how noisy a row is known to be. All zeros is empty. */
struct noise {
	struct names names;
	MAP(struct noise_key, double) fractions;
	struct buffer scratch;
};

/* Takes in the profiles that a table of variation was read as. */
MUST_CHECK int noise_load(struct noise *noise, const struct aggregate *table, struct error *err);
void noise_release(struct noise *noise);

/*
 * What to add to a threshold for a function: twice its variation, or else its module's, or 0.
 * `noise` may be NULL.
 */
double noise_allowance(struct noise *noise, const struct table *t, size_t measure,
		       struct span module, struct span symbol);
double noise_allowance_of_row(struct noise *noise, const struct table *t, size_t row,
			      size_t measure);
double noise_allowance_of_total(struct noise *noise, const struct table *t, size_t measure);

#endif
