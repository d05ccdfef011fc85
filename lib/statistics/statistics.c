#include "statistics/statistics.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

void moments_add(struct moments *m, double x)
{
	const double step = x - m->mean;

	m->mean += step / (double)++m->n;
	m->squares += step * (x - m->mean);
}

void moments_add_zeros(struct moments *m, size_t count)
{
	const double kept = count ? (double)m->n / (double)(m->n + count) : 1;

	if (count)
		m->squares += m->mean * m->mean * (double)count * kept;
	m->mean *= kept;
	m->n += count;
}

double moments_deviation(const struct moments *m)
{
	return m->n > 1 ? sqrt(m->squares / (double)(m->n - 1)) : NAN;
}

double pooled_deviation(const struct moments *a, const struct moments *b)
{
	return sqrt((a->squares + b->squares) / (double)(a->n + b->n - 2));
}

struct moments moments_of_stated_mean(double variance, double degrees)
{
	const double count = fmin(degrees, UINT32_MAX) + 1;

	return (struct moments){ (size_t)count, .squares = variance * count * (count - 1) };
}

/* By Wilson and Hilferty's approximation of the median of chi-squared. */
double variance_for_median(const struct moments *m)
{
	return pow(moments_deviation(m), 2) / pow(1 - 2 / (9 * ((double)m->n - 1)), 3);
}

static int compare_doubles(const void *left, const void *right)
{
	const double a = *(const double *)left, b = *(const double *)right;

	return (a > b) - (a < b);
}

double median(double *values, size_t count)
{
	qsort(values, count, sizeof *values, compare_doubles);
	return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

/* The two-sided tail probability. Student's has a closed form for whole degrees of freedom. */
static double tail(double t, size_t degrees)
{
	if (degrees == 0)
		return erfc(t / M_SQRT2);

	const double angle = atan(t / sqrt((double)degrees)), cosine = cos(angle);
	const size_t odd = degrees % 2;
	double term = odd ? cosine : 1, sum = 0;

	for (size_t k = odd; k + 2 <= degrees; k += 2) {
		sum += term;
		term *= cosine * cosine * (double)(k + 1) / (double)(k + 2);
	}
	return 1 - (odd ? M_2_PI * (angle + sin(angle) * sum) : sin(angle) * sum);
}

double student_critical(double alpha, size_t degrees)
{
	double low = 0, high = 1;

	while (tail(high, degrees) > alpha && high < 1e15)
		high *= 2;
	for (int i = 0; i < 60; i++) {
		const double middle = (low + high) / 2;

		*(tail(middle, degrees) > alpha ? &low : &high) = middle;
	}
	return high;
}

double normal_critical(double alpha)
{
	return student_critical(alpha, 0);
}

struct interval wilson_interval(double part, double whole)
{
	const double z = 1.959963984540054, zz = z * z;

	if (!(whole > 0))
		return (struct interval){ 0, 1 };

	const double reach = z * sqrt(fmax(0, part * (whole - part)) / whole + zz / 4);

	return (struct interval){ fmax(0, (part + zz / 2 - reach) / (whole + zz)),
				  fmin(1, (part + zz / 2 + reach) / (whole + zz)) };
}
