#include "trend/change_points.h"

#include "alloc/alloc.h"
#include "statistics/statistics.h"
#include "trend/fit.h"

#include <math.h>
#include <string.h>

enum {
	LEAST_INNER_RUNS = 3, /* that a level must last between two changes */
	LEAST_OUTER_RUNS = 2, /* and at either end */
	RUNS_PER_OUTLIER = 20,
	LENT_DEGREES = 4,
	/* Gains, in variances of one point. */
	CANDIDATE_GAIN = 9,
	GRADUAL_GAIN = 10, /* of a ramp over a step */
	FEW_DEGREES = 6,   /* of freedom; with so few, that gain must be twice as large */
	FUSING_LOSS = 6,   /* of one change against two */
};

/* Of the likelihood ratio, for a 95% interval of a change point. */
static const double location_loss = 7.35;

struct step_candidate {
	struct ramp step;
	double gain;
};

struct detector {
	double alpha, threshold; /* the alpha is that of one place in one series */
	double normal;
	double typical; /* the variance of other series, beyond their sampling error; or NAN */
	ARRAY(double) students; /* critical values by degrees of freedom; 0 until needed */
	struct scaled series;
	ARRAY(struct prefix) sums;
	ARRAY(struct step_candidate) candidates;
	ARRAY(struct ramp) ramps; /* in order; each reaches to its neighbours */
	/* The noise about those ramps. */
	double variance, critical, inflation;
};

struct detector *detector_open(size_t runs, double alpha, double threshold)
{
	struct detector *d = xcalloc(1, sizeof *d);

	d->alpha = alpha / fmax(1, (double)runs - LEAST_INNER_RUNS);
	d->typical = NAN;
	d->threshold = threshold;
	d->normal = normal_critical(d->alpha);
	return d;
}

void detector_close(struct detector *d)
{
	if (!d)
		return;
	ARRAY_RELEASE(d->students);
	scaled_release(&d->series);
	ARRAY_RELEASE(d->sums);
	ARRAY_RELEASE(d->candidates);
	ARRAY_RELEASE(d->ramps);
	free(d);
}

void detector_expect(struct detector *d, double variance)
{
	d->typical = variance;
}

double change_point_size(const struct change_point *c)
{
	return c->after == c->before ? 0 : (c->after - c->before) / fabs(c->before);
}

double change_point_progress(const struct change_point *c, size_t run)
{
	return fmin(1, fmax(0, ((double)run + 1 - c->run) / (c->end + 1 - c->run)));
}

static size_t point_count(const struct detector *d)
{
	return d->series.points.count;
}

static const struct point *point_at(const struct detector *d, size_t i)
{
	return d->series.points.items[i].point;
}

static struct ramp_fit fit(const struct detector *d, struct ramp r)
{
	return ramp_fit(d->sums.items, r);
}

/* How many points a level needs that starts or ends at this boundary. */
static size_t least_points(const struct detector *d, size_t boundary)
{
	if (boundary > 0 && boundary < point_count(d))
		return LEAST_INNER_RUNS;
	return point_at(d, boundary ? boundary - 1 : 0)->repeats >= CONFIRMING_REPEATS
		       ? 1
		       : LEAST_OUTER_RUNS;
}

/* False if there is no room for a step. */
static bool best_step(const struct detector *d, size_t low, size_t high, struct ramp *step)
{
	const size_t before = least_points(d, low), after = least_points(d, high);

	if (low + before + after > high)
		return false;
	*step = ramp_best_step(d->sums.items,
			       (struct ramp){ low, low + before, high - after, high });
	return true;
}

static int by_gain(const void *left, const void *right)
{
	const struct step_candidate *a = left, *b = right;

	return a->gain != b->gain ? COMPARE(b->gain, a->gain) : COMPARE(a->step.low, b->step.low);
}

/* The seeded intervals: the whole, and then ever shorter ones that overlap by half. */
static void list_candidates(struct detector *d)
{
	const size_t n = point_count(d);

	d->candidates.count = 0;
	for (size_t length = n; length >= 2; length = length * 2 / 3) {
		const size_t steps = 2 * (n - length) / length + (length < n);

		for (size_t i = 0; i <= steps; i++) {
			const size_t low = i ? (n - length) * i / steps : 0;
			struct ramp step;

			if (!best_step(d, low, low + length, &step))
				continue;

			const struct ramp_fit f = fit(d, step);

			if (f.gain > CANDIDATE_GAIN && fabs(f.rise) > d->threshold / 8)
				ARRAY_PUSH(d->candidates, (struct step_candidate){ step, f.gain });
		}
	}
	ARRAY_SORT(d->candidates, by_gain);
}

/* Takes the steps, the best first, whose intervals hold none that was taken. */
static void choose_steps(struct detector *d)
{
	struct ramp *ramps = d->ramps.items;

	for (size_t c = 0; c < d->candidates.count; c++) {
		const struct ramp step = d->candidates.items[c].step;
		size_t i = 0;

		while (i < d->ramps.count && ramps[i].first <= step.low)
			i++;
		if (i < d->ramps.count && ramps[i].first < step.high)
			continue;
		memmove(ramps + i + 1, ramps + i, (d->ramps.count++ - i) * sizeof *ramps);
		ramps[i] = step;
	}
}

static void link_ramps(struct detector *d)
{
	struct ramp *ramps = d->ramps.items;

	for (size_t i = 0; i < d->ramps.count; i++) {
		ramps[i].low = i ? ramps[i - 1].last : 0;
		ramps[i].high = i + 1 < d->ramps.count ? ramps[i + 1].first : point_count(d);
	}
}

static void remove_ramp(struct detector *d, size_t i)
{
	struct ramp *ramps = d->ramps.items;

	memmove(ramps + i, ramps + i + 1, (--d->ramps.count - i) * sizeof *ramps);
	link_ramps(d);
}

static double degrees_within(const struct detector *d, size_t low, size_t high, double parameters)
{
	return fmax(0, d->sums.items[high].varying - d->sums.items[low].varying - parameters);
}

/*
 * Repeats and other series lend degrees of freedom. In return, the variance is at least that of the
 * repeats, and is drawn up toward that of the other series.
 */
static void set_noise(struct detector *d, double squares, double degrees, double independent)
{
	const struct prefix *sums = &d->sums.items[point_count(d)];
	const double lent = isnan(d->typical) || independent == 0 ? 0 : LENT_DEGREES;
	const double expected =
		lent > 0 ? (d->typical * sums->w + sums->sampling) / (double)point_count(d) : 0;
	const double own = degrees > 0 ? squares / degrees : 0;
	const size_t all = (size_t)(independent + lent + d->series.degrees);
	double *critical = &d->students.items[all];

	if (all && *critical == 0)
		*critical = student_critical(d->alpha, all);
	d->critical = *critical;
	d->variance = fmax(fmax(own, d->series.scatter),
			   (own * independent + expected * lent) / fmax(1, independent + lent));
}

static void measure_noise(struct detector *d)
{
	double squares = 0, degrees = 0;

	for (const struct ramp *r = d->ramps.items; r < d->ramps.items + d->ramps.count; r++) {
		squares += fit(d, *r).squares;
		degrees += degrees_within(d, r->low, r->high, 2);
	}
	set_noise(d, squares, degrees,
		  degrees_within(d, 0, point_count(d), (double)d->ramps.count + 1));
}

/* The variance from sampling alone, on the scale of d->variance. */
static double sampling_within(const struct detector *d, size_t low, size_t high)
{
	return (d->sums.items[high].sampling - d->sums.items[low].sampling) / (double)(high - low);
}

static double variance_within(const struct detector *d, size_t low, size_t high)
{
	return fmax(d->variance, sampling_within(d, low, high));
}

/* Code that appears or vanishes is no accident of noise, unless it comes and goes all the time. */
static bool is_one_sided(const struct detector *d, struct ramp r)
{
	const double before = degrees_within(d, r.low, r.first, 0),
		     after = degrees_within(d, r.last, r.high, 0);

	return d->ramps.count <= 2 && d->series.outliers <= 1 + point_count(d) / RUNS_PER_OUTLIER &&
	       ((before == 0 && after == (double)(r.high - r.last)) ||
		(after == 0 && before == (double)(r.first - r.low)));
}

/* Over 1 where a change is beyond both Student's margin and the sampling error's. */
static double strength(const struct detector *d, struct ramp r)
{
	const struct ramp_fit f = fit(d, r);
	const double local = f.squares / fmax(1, degrees_within(d, r.low, r.high, 2));
	const double student = pow(d->critical, 2) * fmax(d->variance, local) * d->inflation;

	return f.gain / fmax(is_one_sided(d, r) ? 0 : student,
			     pow(d->normal, 2) * sampling_within(d, r.low, r.high));
}

/* The best change between two boundaries: a step, unless a ramp is clearly better. */
static bool best_change(const struct detector *d, size_t low, size_t high, struct ramp *change)
{
	if (!best_step(d, low, high, change))
		return false;

	const struct ramp_fit step = fit(d, *change);

	/* A step has most of the gain of any ramp, so none would be significant. */
	if (step.gain < pow(d->normal, 2) / 2)
		return true;

	const struct ramp ramp = ramp_best(d->sums.items, low, high);
	const struct ramp_fit gradual = fit(d, ramp);
	const double degrees = fmax(1, degrees_within(d, low, high, 4));
	const double variance = fmax(sampling_within(d, low, high), gradual.squares / degrees);

	if (gradual.gain - step.gain > GRADUAL_GAIN * (1 + FEW_DEGREES / degrees) * variance &&
	    ramp.last - low >= least_points(d, low) && high - ramp.first >= least_points(d, high))
		*change = ramp;
	return true;
}

static double mean_value(const struct detector *d, size_t low, size_t high)
{
	struct moments values = { 0 };

	for (size_t i = low; i < high; i++)
		moments_add(&values, point_at(d, i)->value);
	return values.mean;
}

static struct change_point describe(const struct detector *d, struct ramp r)
{
	const struct ramp_fit f = fit(d, r);
	const bool step = r.first == r.last;

	return (struct change_point){
		.run = point_at(d, r.first)->run,
		.end = point_at(d, r.last)->run,
		.before = step ? mean_value(d, r.low, r.first) : scaled_value(&d->series, f.before),
		.after = step ? mean_value(d, r.last, r.high)
			      : scaled_value(&d->series, f.before + f.rise),
	};
}

static bool matters(const struct detector *d, const struct change_point *c)
{
	return fabs(change_point_size(c)) > d->threshold * (1 + 1e-9);
}

/* Steps that are each too small to matter are how a creep shows in exact values. */
static bool is_creeping(const struct detector *d, struct ramp r)
{
	const struct change_point c = describe(d, r);

	return r.first < r.last || !matters(d, &c);
}

/* Makes one change of two in the same direction, where that fits about as well. */
static bool fuse(struct detector *d, size_t i)
{
	const struct ramp a = d->ramps.items[i], b = d->ramps.items[i + 1];
	const struct ramp_fit first = fit(d, a), second = fit(d, b);
	const double squares =
		first.squares + second.squares - prefix_squares(d->sums.items, a.last, b.first);
	struct ramp both;

	if (first.rise * second.rise <= 0 || !best_change(d, a.low, b.high, &both))
		return false;
	if (fit(d, both).squares - squares > FUSING_LOSS * variance_within(d, a.low, b.high) &&
	    !(both.first < both.last && is_creeping(d, a) && is_creeping(d, b)))
		return false;
	d->ramps.items[i] = both;
	remove_ramp(d, i + 1);
	return true;
}

static void refine(struct detector *d)
{
	measure_noise(d);
	for (size_t i = 0; i + 1 < d->ramps.count;)
		i += !fuse(d, i);
	for (size_t i = 0; i < d->ramps.count; i++) {
		struct ramp *r = &d->ramps.items[i];

		best_change(d, r->low, r->high, r);
		link_ramps(d);
	}
}

/* Where each run's noise follows the last one's, the mean of some runs varies this much more. */
static double find_inflation(const struct detector *d)
{
	double products = 0, squares = 0;

	for (const struct ramp *r = d->ramps.items; r < d->ramps.items + d->ramps.count; r++) {
		const struct ramp_fit f = fit(d, *r);
		const struct change_point c = describe(d, *r);
		double previous = 0;

		for (size_t i = r->low; i < r->high; i++) {
			const struct scaled_point *p = &d->series.points.items[i];
			const double level =
				f.before + f.rise * change_point_progress(&c, p->point->run);
			const double residual = (p->z - level) * sqrt(p->weight);

			products += residual * previous;
			squares += fmax(residual * residual, 1e-9);
			previous = residual;
		}
	}

	/* A few points say little of it. */
	const double correlation =
		fmin(0.9, fmax(0, products / squares - 3 / (double)point_count(d)));

	return (1 + correlation) / (1 - correlation);
}

/* Removes the weakest change until all are significant. False if all were significant already. */
static bool prune(struct detector *d)
{
	const size_t count = d->ramps.count;

	while (d->ramps.count) {
		size_t weakest = 0;
		double least = INFINITY;

		measure_noise(d);
		for (size_t i = 0; i < d->ramps.count; i++) {
			const double own = strength(d, d->ramps.items[i]);

			weakest = own < least ? i : weakest;
			least = fmin(own, least);
		}
		if (least > 1)
			break;
		remove_ramp(d, weakest);
	}
	return d->ramps.count < count;
}

/* How far the start of a change can move one way before it fits clearly worse. */
static size_t farthest_start(const struct detector *d, struct ramp r, bool later)
{
	const double least =
		fit(d, r).gain - location_loss * d->inflation * variance_within(d, r.low, r.high);
	const bool step = r.first == r.last;
	size_t farthest = r.first;

	while (later ? r.first < (step ? r.high - 1 : r.last) : r.first > r.low + 1) {
		r.first = later ? r.first + 1 : r.first - 1;
		r.last = step ? r.first : r.last;
		farthest = fit(d, r).gain >= least ? r.first : farthest;
	}
	return farthest;
}

static void add_up(struct detector *d)
{
	const size_t n = point_count(d);

	ARRAY_EXTEND(d->sums, n + 1);
	ARRAY_RESERVE(d->ramps, n);
	ARRAY_EXTEND(d->students, n + (size_t)d->series.degrees + LENT_DEGREES + 1);
	for (size_t i = 0; i < n; i++) {
		const struct scaled_point *p = &d->series.points.items[i];
		struct prefix *sums = &d->sums.items[i + 1];

		*sums = prefix_add(sums[-1], p->point->run, p->z, p->weight);
		sums->sampling += p->weight * p->sampling;
		sums->varying += p->z != 0;
	}
}

void detector_find(struct detector *d, const point_array *points, change_point_array *changes)
{
	changes->count = d->ramps.count = d->series.points.count = 0;
	if (points->count == 0)
		return;
	scaled_fill(&d->series, points, d->threshold);
	add_up(d);
	list_candidates(d);
	choose_steps(d);
	link_ramps(d);
	d->inflation = 1;
	refine(d);
	prune(d);
	do {
		refine(d);
		d->inflation = d->ramps.count ? find_inflation(d) : 1;
	} while (prune(d));
	for (const struct ramp *r = d->ramps.items; r < d->ramps.items + d->ramps.count; r++) {
		struct change_point c = describe(d, *r);

		c.earliest = point_at(d, farthest_start(d, *r, false) - 1)->run + 1;
		c.latest = point_at(d, farthest_start(d, *r, true))->run;
		if (matters(d, &c))
			ARRAY_PUSH(*changes, c);
	}
}

bool detector_last_stands_out(struct detector *d, struct change_point *step)
{
	const struct scaled_point *last = &d->series.last;
	const size_t n = point_count(d), low = d->ramps.count ? ARRAY_LAST(d->ramps).last : 0;

	if (n < LEAST_INNER_RUNS || point_at(d, n - 1) == last->point)
		return false;

	const double weight = d->sums.items[n].w - d->sums.items[low].w;
	const double gap = last->z - (d->sums.items[n].wz - d->sums.items[low].wz) / weight;
	const double degrees = degrees_within(d, low, n, 1);
	const uint32_t run = last->point->run;

	if (d->ramps.count == 0)
		set_noise(d, prefix_squares(d->sums.items, low, n), degrees, degrees);
	*step = (struct change_point){
		run, run, run, run, mean_value(d, low, n), last->point->value
	};
	return matters(d, step) && gap * gap / (1 / weight + 1 / last->weight) >
					   fmax(pow(d->critical, 2) * d->variance,
						pow(d->normal, 2) * last->weight * last->sampling);
}
