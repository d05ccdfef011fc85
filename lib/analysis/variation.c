#include "analysis/variation.h"

void variation_metric_name(struct buffer *out, struct span metric)
{
	if (span_is(metric, METRIC_SAMPLES))
		metric.len--;
	for (size_t i = 0; i < metric.len; i++)
		buffer_add(out,
			   metric.ptr[i] == '-' ? SPAN("_") : span_head(span_from(metric, i), 1));
}

double variation_of(const struct table *t, size_t row, size_t measure)
{
	struct moments runs = { 0 };

	for (size_t run = 0; run < t->runs.count; run++) {
		const struct reading r = table_read(t, row, run, measure, false);
		const double deviation = moments_deviation(&r.moments);
		const double percent = deviation == 0 ? 0 : 100 * deviation / fabs(r.moments.mean);

		if (r.present && isfinite(percent))
			moments_add(&runs, percent);
	}
	return runs.n ? runs.mean : NAN;
}
