/* What ONE View measures, what its versions call each metric, and how it writes values. */
#ifndef READERS_ONEVIEW_METRICS_H
#define READERS_ONEVIEW_METRICS_H

#include "stream/profile.h"

enum ov_metric {
	OV_TIME,
	OV_COVERAGE,
	OV_MAX_TIME,
	OV_THREADS,
	OV_GFLOPS,
	OV_COVERAGE_DEVIATION,
	OV_TIME_DEVIATION,
	/* The rest come from the analysis of a loop's code. */
	OV_VECTORIZATION,
	OV_VECTOR_LENGTH,
	OV_IF_NO_SCALAR_INTEGER,
	OV_IF_FP_VECTORIZED,
	OV_IF_FULLY_VECTORIZED,
	OV_IF_FP_ONLY,
	OV_IF_BALANCED,
	OV_PATHS,
	OV_CQA_CYCLES,
	OV_METRIC_COUNT,
	OV_NONE = OV_METRIC_COUNT,
};

struct metric oneview_metric(enum ov_metric metric);

/*
 * The metric that a heading starts with; *run is the rest of it, less the unit. Only columns that
 * add up to a total count: a function's inclusive columns, which hold its loops, and a loop's
 * exclusive columns, which leave out its inner loops.
 */
enum ov_metric oneview_find_metric(struct span heading, bool loops, struct span *run);

/* Reads a number with a decimal point or, as spreadsheets may save it, a comma. */
MUST_CHECK bool oneview_parse_number(struct span text, double *value);

/* NA and an empty cell give NAN. Else fails unless it is a number of 0 or more, unit optional. */
MUST_CHECK int oneview_parse_value(enum ov_metric metric, struct span text, double *value,
				   struct error *err);

/* Removes the prefix, in any case, if it is there. */
bool oneview_skip(struct span *text, const char *prefix);

#endif
