/*
 * Whether two runs' values differ by more than their noise. This file is arithmetic only;
 * profpipe-statistics(7) gives the method and its measured error rates.
 */
#ifndef VERDICT_SIGNIFICANCE_H
#define VERDICT_SIGNIFICANCE_H

#include "statistics/statistics.h"

#include <stdbool.h>

enum {
	MAX_REPEATS_NEEDED = 1000, /* stands for this many or more */
	CACHED_DEGREES = 64,
};

/* The two runs of a comparison. */
enum side {
	BASELINE,
	CANDIDATE,
	SIDES,
};

/* How sure a test has to be. */
enum level {
	LEVEL_ALL_ROWS,	     /* a family-wise alpha of 0.05, over all rows */
	LEVEL_ALL_TOTALS,    /* a family-wise alpha of 0.02, over all totals */
	LEVEL_SUSPECT,	     /* a family-wise alpha of 0.4, over all rows */
	LEVEL_SUSPECT_TOTAL, /* a family-wise alpha of 0.4, over all totals */
	LEVEL_ONE_ROW,	     /* an alpha of 0.05, uncorrected */
	LEVEL_COUNT,
};

/* The two-sided alpha of each level, and a cache of Student's critical values. */
struct levels {
	double alphas[LEVEL_COUNT];
	double critical[LEVEL_COUNT][CACHED_DEGREES + 1]; /* at 0, the normal value */
};

/* Bonferroni's correction for so many rows and totals. */
void levels_init(struct levels *levels, size_t rows, size_t totals);

/* One repeat's value. An array of observations has the baseline's repeats, then the candidate's. */
struct observation {
	double value;	 /* NAN if the repeat does not have it */
	double variance; /* that is known from the repeat alone: its sampling or stated error */
};

/* What is known of an array of observations, besides the values. */
struct noise_model {
	size_t repeats[SIDES];
	bool paired;		      /* the nth repeats of the two sides were measured together */
	double stated_degrees[SIDES]; /* of freedom behind the variances; 0 if they are exact */
	double assumed;		      /* the relative deviation of a side that has one repeat */
	double typical[SIDES];	      /* the relative deviation of most rows, beyond sampling */
};

struct standard_error {
	double size;
	double degrees; /* of freedom; INFINITY for the normal distribution */
};

/* The difference between the two sides. */
struct estimate {
	double means[SIDES];
	size_t counts[SIDES]; /* of the repeats that have a value */
	/*
	 * The rest is on the scale of the test: that of logarithms if all values are positive, and
	 * otherwise that of the values divided by the larger mean.
	 */
	bool logarithmic;
	double difference;
	struct standard_error error; /* Welch's, or that of the pairs' differences */
	double skew;		     /* of the difference, in absolute value */
	double repeat_variance;	     /* of the difference between two single repeats */
};

struct estimate estimate_difference(const struct observation *observations,
				    const struct noise_model *model);

/* Half the width of the difference's interval, on the scale of the test. */
double estimate_margin(const struct estimate *e, struct levels *levels, enum level level);

/* Whether the interval excludes zero, on the side on which the means differ. */
bool estimate_is_clear(const struct estimate *e, struct levels *levels, enum level level);

/* The candidate's mean less the baseline's, in the metric's unit. */
static inline double estimate_rise(const struct estimate *e)
{
	return e->means[CANDIDATE] - e->means[BASELINE];
}

/* That rise as a fraction of the baseline's mean; infinite if the baseline's mean is 0. */
double estimate_change(const struct estimate *e);

/* The interval of the change. It is NAN if the baseline's mean is 0. */
struct interval estimate_interval(const struct estimate *e, double margin);

/* About how many repeats of each run would show a change to be either real or under `threshold`. */
size_t estimate_repeats_needed(const struct estimate *e, struct levels *levels, enum level level,
			       double threshold);

#endif
