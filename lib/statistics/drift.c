#include "statistics/drift.h"

#include "alloc/alloc.h"
#include "statistics/statistics.h"

#include <math.h>

static void take_out_mean(double *logs, size_t count)
{
	struct moments known = { 0 };

	for (size_t i = 0; i < count; i++)
		if (!isnan(logs[i]))
			moments_add(&known, logs[i]);
	for (size_t i = 0; i < count; i++)
		logs[i] -= known.mean;
}

void drift_estimate(double *logs, size_t rows, size_t repeats, size_t least_rows, double *drifts)
{
	double *known = xcalloc(rows, sizeof *known);

	for (size_t row = 0; row < rows; row++)
		take_out_mean(&logs[row * repeats], repeats);
	for (size_t repeat = 0; repeat < repeats; repeat++) {
		size_t count = 0;

		for (size_t row = 0; row < rows; row++)
			if (!isnan(logs[row * repeats + repeat]))
				known[count++] = logs[row * repeats + repeat];
		drifts[repeat] = count >= least_rows ? median(known, count) : NAN;
	}
	free(known);
}
