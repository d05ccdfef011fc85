#include "verdict/significance.h"

#include <math.h>

/* Noise mostly slows a run, so times are skewed. This is the skew of the exponential distribution.
 */
static const double assumed_skew = 2;
/* A known variance that the repeats bear out weighs as much as this many more repeats. */
static const double known_degrees = 4;

/* Half of each alpha lies in the bad direction, so false alarms come to at most 3.5%. */
void levels_init(struct levels *levels, size_t rows, size_t totals)
{
	*levels =
		(struct levels){ .alphas = { [LEVEL_ALL_ROWS] = 0.05 / fmax(1, (double)rows),
					     [LEVEL_ALL_TOTALS] = 0.02 / fmax(1, (double)totals),
					     [LEVEL_SUSPECT] = 0.4 / fmax(1, (double)rows),
					     [LEVEL_SUSPECT_TOTAL] = 0.4 / fmax(1, (double)totals),
					     [LEVEL_ONE_ROW] = 0.05 } };
}

static double cached_critical(struct levels *levels, enum level level, size_t degrees)
{
	double *critical = &levels->critical[level][degrees];

	if (*critical == 0)
		*critical = student_critical(levels->alphas[level], degrees);
	return *critical;
}

/* Between whole degrees of freedom, the value's logarithm is close to linear in their inverse. */
static double critical_value(struct levels *levels, enum level level, double degrees)
{
	const size_t below = (size_t)fmin(fmax(degrees, 1), CACHED_DEGREES);
	const size_t above = below < CACHED_DEGREES ? below + 1 : 0;
	const double from = 1 / (double)below, to = above ? 1 / (double)above : 0;
	const double weight = (from - 1 / fmax(degrees, 1)) / (from - to);

	return pow(cached_critical(levels, level, below), 1 - weight) *
	       pow(cached_critical(levels, level, above), weight);
}

/* Of one repeat's value. */
struct variance {
	double size;
	double degrees; /* of freedom; INFINITY if it is exact */
};

/* One side's observations, on the scale of the test. */
struct side_summary {
	struct moments moments;
	double known; /* the variance of one repeat, as far as it is known without the others */
	size_t zeros;
};

static const struct observation *side_start(const struct observation *all,
					    const struct noise_model *model, enum side side)
{
	return all + (side == CANDIDATE ? model->repeats[BASELINE] : 0);
}

static double linear_unit(const struct estimate *e)
{
	const double unit = fmax(fabs(e->means[BASELINE]), fabs(e->means[CANDIDATE]));

	return unit > 0 ? unit : 1;
}

static double on_test_scale(const struct estimate *e, double value)
{
	return e->logarithmic ? log(value) : value / linear_unit(e);
}

static void find_means(struct estimate *e, const struct observation *all,
		       const struct noise_model *model)
{
	e->logarithmic = true;
	for (enum side side = 0; side < SIDES; side++) {
		const struct observation *own = side_start(all, model, side);
		struct moments values = { 0 };

		for (size_t i = 0; i < model->repeats[side]; i++) {
			if (isnan(own[i].value))
				continue;
			moments_add(&values, own[i].value);
			e->logarithmic &= own[i].value > 0;
		}
		e->means[side] = values.n ? values.mean : NAN;
		e->counts[side] = values.n;
	}
}

static struct side_summary summarize_side(const struct estimate *e, const struct observation *all,
					  const struct noise_model *model, enum side side)
{
	const struct observation *own = side_start(all, model, side);
	const double unit = e->logarithmic ? e->means[side] : linear_unit(e);
	struct side_summary s = { 0 };

	for (size_t i = 0; i < model->repeats[side]; i++) {
		if (isnan(own[i].value))
			continue;
		moments_add(&s.moments, on_test_scale(e, own[i].value));
		s.known += own[i].variance / unit / unit / (double)e->counts[side];
		s.zeros += own[i].value == 0;
	}

	const double deviation = e->counts[side] > 1 ? (model->paired ? 0 : model->typical[side])
				 : model->stated_degrees[side] > 0
					 ? 0
					 : fmax(model->assumed, model->typical[!side]);

	s.known += pow(deviation * e->means[side] / unit, 2);
	return s;
}

/* The error of a sum of two independent errors, with Satterthwaite's degrees of freedom. */
static struct standard_error combine(struct standard_error a, struct standard_error b)
{
	const double size = hypot(a.size, b.size);

	if (size == 0)
		return (struct standard_error){ 0, INFINITY };
	return (struct standard_error){ size, 1 / (pow(a.size / size, 4) / a.degrees +
						   pow(b.size / size, 4) / b.degrees) };
}

/*
 * Few repeats may agree by chance, so their variance counts as at least the known variance. Where
 * the two are alike, the known variance is evidence too, and adds degrees of freedom.
 */
static struct variance moderate(const struct moments *m, double known)
{
	const double observed = pow(moments_deviation(m), 2);

	return (struct variance){
		fmax(observed, known),
		(double)m->n - 1 + (known > 0 ? known_degrees * fmin(1, known / observed) : 0)
	};
}

/* It is moderated as the measurements behind the mean would be. */
static struct variance variance_of_stated_mean(double variance, double degrees, double typical)
{
	const struct moments measurements = moments_of_stated_mean(variance, degrees);
	const struct variance each = moderate(&measurements, typical * typical);

	return (struct variance){ each.size / (double)measurements.n, each.degrees };
}

/* A side with fewer repeats may have missed the slow ones, so it is taken as no quieter. */
static struct variance variance_of_side(const struct side_summary sides[SIDES], enum side side,
					const struct noise_model *model)
{
	const double stated_degrees = model->stated_degrees[side];
	const struct moments *own = &sides[side].moments, *other = &sides[!side].moments;
	const double known = sides[side].known;
	const double borrowed =
		other->n > own->n && stated_degrees == 0 ? pow(moments_deviation(other), 2) : 0;

	if (own->n > 1)
		return moderate(own, fmax(known, borrowed));
	if (stated_degrees > 0)
		return variance_of_stated_mean(known, stated_degrees, model->typical[side]);
	if (borrowed > known)
		return (struct variance){ borrowed, (double)other->n - 1 };
	return (struct variance){ known, INFINITY };
}

static struct standard_error error_of_mean(struct variance variance, size_t count)
{
	return (struct standard_error){ sqrt(variance.size / (double)count), variance.degrees };
}

/* With unequal counts, the skew of the two means does not cancel in their difference. */
static double skew_of_difference(const size_t counts[SIDES], const struct noise_model *model)
{
	const double x = 1 / ((double)counts[BASELINE] + model->stated_degrees[BASELINE]);
	const double y = 1 / ((double)counts[CANDIDATE] + model->stated_degrees[CANDIDATE]);

	return assumed_skew * fabs(x * x - y * y) / pow(x + y, 1.5);
}

static struct moments paired_differences(const struct estimate *e, const struct observation *all,
					 size_t pairs)
{
	struct moments differences = { 0 };

	for (size_t i = 0; i < pairs; i++)
		moments_add(&differences, on_test_scale(e, all[pairs + i].value) -
						  on_test_scale(e, all[i].value));
	return differences;
}

/* Code that is in every repeat of one run and in none of the other is no accident of timing. */
static bool is_one_sided(const struct side_summary sides[SIDES])
{
	for (enum side side = 0; side < SIDES; side++)
		if (sides[side].zeros == sides[side].moments.n && sides[!side].zeros == 0)
			return true;
	return false;
}

static void estimate_paired(struct estimate *e, const struct observation *all, double known)
{
	const struct moments differences = paired_differences(e, all, e->counts[BASELINE]);
	const struct variance variance = moderate(&differences, known);

	e->error = error_of_mean(variance, differences.n);
	e->repeat_variance = variance.size;
}

struct estimate estimate_difference(const struct observation *observations,
				    const struct noise_model *model)
{
	struct estimate e = { .difference = NAN };
	struct side_summary sides[SIDES];
	struct variance variances[SIDES];

	find_means(&e, observations, model);
	if (!e.counts[BASELINE] || !e.counts[CANDIDATE])
		return e;
	for (enum side side = 0; side < SIDES; side++)
		sides[side] = summarize_side(&e, observations, model, side);
	e.difference = sides[CANDIDATE].moments.mean - sides[BASELINE].moments.mean;

	const size_t count = e.counts[BASELINE] + e.counts[CANDIDATE];
	const bool one_sided = is_one_sided(sides);

	if (model->paired && count == 2 * model->repeats[BASELINE] && !one_sided) {
		estimate_paired(&e, observations, sides[BASELINE].known + sides[CANDIDATE].known);
		return e;
	}
	for (enum side side = 0; side < SIDES; side++)
		variances[side] = one_sided ? (struct variance){ sides[side].known, INFINITY }
					    : variance_of_side(sides, side, model);
	e.repeat_variance = variances[BASELINE].size + variances[CANDIDATE].size;
	e.error = combine(error_of_mean(variances[BASELINE], e.counts[BASELINE]),
			  error_of_mean(variances[CANDIDATE], e.counts[CANDIDATE]));
	e.skew = one_sided ? 0 : skew_of_difference(e.counts, model);
	return e;
}

/* Skew widens a margin by the first term of the Cornish-Fisher expansion. */
double estimate_margin(const struct estimate *e, struct levels *levels, enum level level)
{
	if (!(e->error.size > 0))
		return 0;

	const double z = cached_critical(levels, level, 0);

	return e->error.size *
	       (critical_value(levels, level, e->error.degrees) + e->skew * fmax(0, z * z - 1) / 6);
}

bool estimate_is_clear(const struct estimate *e, struct levels *levels, enum level level)
{
	return copysign(1, estimate_rise(e)) * e->difference > estimate_margin(e, levels, level);
}

double estimate_change(const struct estimate *e)
{
	return estimate_rise(e) != 0 ? estimate_rise(e) / fabs(e->means[BASELINE]) : 0;
}

/*
 * Logarithms give the interval of a ratio of geometric means. It is stretched where it would leave
 * out the change of the arithmetic means, which is the change that reports show.
 */
struct interval estimate_interval(const struct estimate *e, double margin)
{
	const double change = estimate_change(e);

	if (e->means[BASELINE] == 0)
		return (struct interval){ NAN, NAN };
	if (margin == 0)
		return (struct interval){ change, change };
	if (e->logarithmic)
		return (struct interval){ fmin(change, expm1(e->difference - margin)),
					  fmax(change, expm1(e->difference + margin)) };

	const double reach = margin * linear_unit(e) / fabs(e->means[BASELINE]);
	const bool is_cost = e->means[BASELINE] > 0 && e->means[CANDIDATE] >= 0;

	return (struct interval){ is_cost ? fmax(change - reach, -1) : change - reach,
				  change + reach };
}

/* Guenther's approximation of the sample size at which a t interval is narrow enough. */
size_t estimate_repeats_needed(const struct estimate *e, struct levels *levels, enum level level,
			       double threshold)
{
	const double z = cached_critical(levels, level, 0), size = fabs(e->difference);
	const double allowed = e->logarithmic
				       ? log1p(threshold)
				       : threshold * fabs(e->means[BASELINE]) / linear_unit(e);
	const double wanted = size > allowed ? size : allowed - size;
	const double fewest = fmin((double)e->counts[BASELINE], (double)e->counts[CANDIDATE]) + 1;

	return (size_t)fmin(fmax(ceil(e->repeat_variance * pow(z / wanted, 2) + z * z / 4), fewest),
			    MAX_REPEATS_NEEDED);
}
