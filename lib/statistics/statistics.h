/* The arithmetic of intervals and tests. */
#ifndef STATISTICS_STATISTICS_H
#define STATISTICS_STATISTICS_H

#include <stddef.h>

struct interval {
	double low, high;
};

/* A running mean and sum of squared deviations. All zeros is empty. */
struct moments {
	size_t n;
	double mean, squares;
};

void moments_add(struct moments *m, double x);

void moments_add_zeros(struct moments *m, size_t count);

/* The sample standard deviation; NAN for fewer than two values. */
double moments_deviation(const struct moments *m);

/* The standard deviation common to two samples, which together have at least three values. */
double pooled_deviation(const struct moments *a, const struct moments *b);

/* The spread of the measurements behind a mean that has this variance. Their mean is left 0. */
struct moments moments_of_stated_mean(double variance, double degrees);

/* The sample variance, scaled so that its median is the true variance, and not its mean. */
double variance_for_median(const struct moments *m);

/* Sorts the values, of which there must be some. */
double median(double *values, size_t count);

/* The value that a variable exceeds, in either direction, with probability alpha. */
double normal_critical(double alpha);
double student_critical(double alpha, size_t degrees); /* 0 degrees stands for infinitely many */

/* Wilson's 95% interval for a proportion. */
struct interval wilson_interval(double part, double whole);

#endif
