/* Each function's and module's noise from repeat to repeat. */
#ifndef ANALYSIS_VARIATION_H
#define ANALYSIS_VARIATION_H

#include "analysis/report.h"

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

#endif
