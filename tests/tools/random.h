/* A seeded generator (SplitMix64), so that tests and benchmarks see the same data everywhere. */
#ifndef TOOLS_RANDOM_H
#define TOOLS_RANDOM_H

#include <math.h>
#include <stdint.h>

struct random {
	uint64_t state;
};

static inline uint64_t random_bits(struct random *r)
{
	uint64_t z = r->state += UINT64_C(0x9e3779b97f4a7c15);

	z = (z ^ (z >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
	z = (z ^ (z >> 27)) * UINT64_C(0x94d049bb133111eb);
	return z ^ (z >> 31);
}

/* 0 if the limit is. */
static inline uint32_t random_below(struct random *r, uint64_t limit)
{
	return limit ? (uint32_t)(random_bits(r) % limit) : 0;
}

/* Above 0 and at most 1. */
static inline double random_fraction(struct random *r)
{
	return (double)((random_bits(r) >> 11) + 1) * 0x1p-53;
}

static inline double random_normal(struct random *r)
{
	const double radius = sqrt(-2 * log(random_fraction(r)));

	return radius * cos(2 * M_PI * random_fraction(r));
}

static inline uint64_t random_poisson(struct random *r, double mean)
{
	uint64_t n = 0;

	if (mean > 50)
		return (uint64_t)fmax(0, round(mean + sqrt(mean) * random_normal(r)));
	while ((mean += log(random_fraction(r))) > 0)
		n++;
	return n;
}

#endif
