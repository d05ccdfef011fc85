#include "trend/fit.h"

#include "alloc/alloc.h"
#include "statistics/statistics.h"

#include <math.h>

enum {
	KNEE_SAMPLES = 400, /* their error is 5%, about the usual noise between runs */
	OUTLIER_DEVIATIONS = 4,
	REACH = 2, /* a point is compared with so many on each side */
	AROUND = 2 * REACH + 1,
	MOST_PASSES = 4,	  /* to drop outliers */
	MOST_ROUNDS = 8,	  /* to fit a ramp */
	MOST_SCATTER_DEGREES = 8, /* repeats cannot show how much builds differ */
};

/* Even an exact value is taken to be uncertain by 0.1%. */
static const double least_variance = 1e-6;

static double find_knee(const point_array *points)
{
	double granularity = 0, least = INFINITY;

	for (const struct point *p = points->items; p < points->items + points->count; p++) {
		granularity += p->granularity / (double)points->count;
		least = p->value != 0 ? fmin(least, fabs(p->value)) : least;
	}
	return fmax(KNEE_SAMPLES * granularity, isinf(least) ? 1 : least / 100);
}

/* The scale that evens out a variance of a * value + b * value^2, where the knee is a / b. */
static struct scaled_point scale_point(const struct point *p, double knee)
{
	const double size = fabs(p->value);

	return (struct scaled_point){ p, copysign(2 * asinh(sqrt(size / knee)), p->value),
				      fmax(least_variance, p->granularity / (size + knee)), 0 };
}

double scaled_value(const struct scaled *s, double z)
{
	return copysign(s->knee * pow(sinh(z / 2), 2), z);
}

/* It uses the smaller four fifths of the steps between neighbours, to leave out real changes. */
static double first_variance(struct scaled *s)
{
	const double normal_part = 0.4377; /* of a normal variance, in that trimmed mean */
	const struct scaled_point *p = s->points.items;
	size_t count = 0;
	double sum = 0;

	for (size_t i = 1; i < s->points.count; i++)
		if (p[i].z != 0 || p[i - 1].z != 0)
			s->scratch.items[count++] = pow(p[i].z - p[i - 1].z, 2) / 2;
	if (count < 2)
		return 0;
	median(s->scratch.items, count);
	count = count * 4 / 5;
	for (size_t i = 0; i < count; i++)
		sum += s->scratch.items[i];
	return sum / (double)count / normal_part;
}

static void weigh_points(struct scaled *s)
{
	const double variance = first_variance(s);

	s->scatter = s->degrees = 0;
	for (struct scaled_point *p = s->points.items; p <= &ARRAY_LAST(s->points); p++) {
		const double size = fabs(p->point->value), degrees = p->point->repeats - 1.0;

		p->weight = 1 / fmax(variance, p->sampling);
		if (size == 0)
			continue;
		s->scatter += degrees * p->weight * p->point->scatter / (size * (size + s->knee));
		s->degrees += degrees;
	}
	s->scatter /= fmax(1, s->degrees);
	s->degrees = fmin(s->degrees, MOST_SCATTER_DEGREES);
}

/* The median of the points around one; near an end, of as many from that end. */
static double median_around(const struct scaled *s, size_t i)
{
	const size_t count = s->points.count < AROUND ? s->points.count : AROUND;
	const size_t first = i < REACH ? 0 : i - REACH, last_first = s->points.count - count;
	double around[AROUND];

	for (size_t k = 0; k < count; k++)
		around[k] = s->points.items[(first < last_first ? first : last_first) + k].z;
	return median(around, count);
}

/*
 * How far an outlier is from that median; 0 for any other point. The two points at either end
 * bear each other out, as a new level may start there.
 */
static double outlier_distance(const struct scaled *s, size_t i, double threshold)
{
	const struct scaled_point *p = s->points.items;
	const size_t last = s->points.count - 1, edge = i < last - i ? i : last - i;
	const double limit = fmax(OUTLIER_DEVIATIONS / sqrt(p[i].weight), threshold);
	const double level = median_around(s, i), distance = p[i].z - level;
	const size_t partner = i < REACH ? 1 - i : 2 * last - 1 - i;

	if (fabs(distance) <= limit || (edge == 0 && p[i].point->repeats >= CONFIRMING_REPEATS) ||
	    (edge < REACH && (p[partner].z - level) / distance > 0.5))
		return 0;
	return fabs(distance);
}

/* An outlier can make its neighbours look like outliers too, so the farthest go first. */
static bool drop_outliers(struct scaled *s, double threshold)
{
	const size_t count = s->points.count;
	double *distances = s->scratch.items;

	for (size_t i = 0; i < count; i++)
		distances[i] = outlier_distance(s, i, threshold);
	s->points.count = 0;
	for (size_t i = 0; i < count; i++) {
		bool farthest = distances[i] > 0;

		for (size_t k = i < REACH ? 0 : i - REACH; k <= i + REACH && k < count; k++)
			farthest &= distances[k] <= distances[i];
		if (!farthest)
			s->points.items[s->points.count++] = s->points.items[i];
	}
	return s->points.count < count;
}

void scaled_fill(struct scaled *s, const point_array *points, double threshold)
{
	ARRAY_RESERVE(s->points, points->count);
	ARRAY_RESERVE(s->scratch, points->count);
	s->knee = find_knee(points);
	s->points.count = points->count;
	for (size_t i = 0; i < points->count; i++)
		s->points.items[i] = scale_point(&points->items[i], s->knee);
	weigh_points(s);
	s->last = ARRAY_LAST(s->points);
	for (size_t pass = 0; pass < MOST_PASSES && s->points.count > 2; pass++)
		if (!drop_outliers(s, threshold))
			break;
	s->outliers = points->count - s->points.count;
}

void scaled_release(struct scaled *s)
{
	ARRAY_RELEASE(s->points);
	ARRAY_RELEASE(s->scratch);
}

struct prefix prefix_add(struct prefix sums, double t, double z, double w)
{
	sums.w += w;
	sums.wz += w * z;
	sums.wzz += w * z * z;
	sums.wt += w * t;
	sums.wtt += w * t * t;
	sums.wtz += w * t * z;
	sums.t = t;
	return sums;
}

double prefix_squares(const struct prefix *sums, size_t low, size_t high)
{
	const double w = sums[high].w - sums[low].w, wz = sums[high].wz - sums[low].wz;

	return fmax(0, sums[high].wzz - sums[low].wzz - wz * wz / w);
}

/* A regression on x, which is 0 before the ramp, rises with t along it, and is 1 after it. */
struct ramp_fit ramp_fit(const struct prefix *sums, struct ramp r)
{
	const struct prefix *low = &sums[r.low], *first = &sums[r.first];
	const struct prefix *last = &sums[r.last], *high = &sums[r.high];
	const double start = first->t, length = sums[r.last + 1].t - start;
	const double w = last->w - first->w, wt = last->wt - first->wt, after = high->w - last->w;
	const double wx = (wt - start * w) / length + after;
	const double wxx =
		(last->wtt - first->wtt - start * (2 * wt - start * w)) / (length * length) + after;
	const double wxz = (last->wtz - first->wtz - start * (last->wz - first->wz)) / length +
			   high->wz - last->wz;
	const double all = high->w - low->w, mean = (high->wz - low->wz) / all;
	const double precision = wxx - wx * wx / all, rise = (wxz - wx * mean) / precision;
	const double gain = rise * rise * precision;

	return (struct ramp_fit){ mean - rise * wx / all, rise, precision, gain,
				  fmax(0, prefix_squares(sums, r.low, r.high) - gain) };
}

/* The gain of a step is the square of its CUSUM statistic. */
struct ramp ramp_best_step(const struct prefix *sums, struct ramp r)
{
	const double all = sums[r.high].w - sums[r.low].w;
	const double mean = (sums[r.high].wz - sums[r.low].wz) / all;
	size_t best = r.first;
	double most = 0;

	for (size_t i = r.first; i <= r.last; i++) {
		const double w = sums[i].w - sums[r.low].w;
		const double excess = sums[i].wz - sums[r.low].wz - w * mean;
		const double gain = excess * excess / (w * (all - w));

		best = gain > most ? i : best;
		most = gain > most ? gain : most;
	}
	return (struct ramp){ r.low, best, best, r.high };
}

/* Moves one end of a ramp to where it fits best, from `from` to `to`. */
static void move_end(const struct prefix *sums, struct ramp *r, size_t *end, size_t from, size_t to)
{
	size_t best = *end;
	double most = ramp_fit(sums, *r).gain;

	for (*end = from; *end <= to; ++*end) {
		const double gain = ramp_fit(sums, *r).gain;

		best = gain > most ? *end : best;
		most = gain > most ? gain : most;
	}
	*end = best;
}

struct ramp ramp_best(const struct prefix *sums, size_t low, size_t high)
{
	struct ramp r = { low, low + 1, high - 1, high };

	for (size_t round = 0; round < MOST_ROUNDS; round++) {
		const size_t last = r.last;

		move_end(sums, &r, &r.first, low + 1, r.last);
		move_end(sums, &r, &r.last, r.first, high - 1);
		if (r.last == last)
			break;
	}
	return r;
}
