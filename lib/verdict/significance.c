#include "verdict/significance.h"

enum {
	MIN_DRIFT_ROWS = 5, /* with fewer, the median row may be the one that changed */
};

/*
 * The chances of any false finding among all rows, and among all totals, are 5% and 2%. Half of
 * each is in the bad direction, which keeps false alarms at 3.5% or less.
 */
void tester_init(struct tester *tester, size_t rows, size_t totals)
{
	*tester = (struct tester){ .alphas = { [LEVEL_ALL_ROWS] = 0.05 / fmax(1, (double)rows),
					       [LEVEL_ALL_TOTALS] = 0.02 / fmax(1, (double)totals),
					       [LEVEL_SUSPECT] = 0.4 / fmax(1, (double)rows),
					       [LEVEL_ONE_ROW] = 0.05 } };
	for (enum level level = 0; level < LEVEL_COUNT; level++)
		tester->normal[level] = normal_critical(tester->alphas[level]);
}

static size_t repeats_of(const struct tester *tester)
{
	return table_column(tester->t, 0, tester->measure)->repeats +
	       table_column(tester->t, tester->run, tester->measure)->repeats;
}

static double *drift_of(const struct table *t, size_t member, size_t measure)
{
	return &t->drift.items[member * table_measures(t) + measure];
}

static bool is_measured(const struct table *t, size_t member, size_t measure)
{
	return t->repeats.items[member].sources[measure].derivation != NOT_MEASURED;
}

struct anchor {
	size_t row;
	double log_mean;
};

typedef ARRAY(struct anchor) anchor_array;

/* The rows that are above the floor, and positive in every repeat. */
static bool find_anchors(anchor_array *anchors, const struct table *t, size_t measure,
			 double min_share)
{
	for (size_t row = 0; row < t->rows.count; row++) {
		struct moments logs = { 0 };

		if (!table_reaches(t, row, 0, measure, min_share))
			continue;
		for (size_t member = 0; member < t->repeats.count && isfinite(logs.mean); member++)
			if (is_measured(t, member, measure))
				moments_add(&logs, log(table_value(t, row, member, measure)));
		if (isfinite(logs.mean) &&
		    !ARRAY_TRY_PUSH(*anchors, (struct anchor){ row, logs.mean }))
			return false;
	}
	return true;
}

/*
 * A repeat's drift is its median ratio to the rows' geometric means; NAN if there is none.
 * Estimated calls are judged by their shares, so theirs is the total.
 */
bool drift_find(struct table *t, size_t measure, double min_share)
{
	const bool relative = source_is_relative(table_column(t, 0, measure)->source);
	anchor_array anchors = { 0 };
	ARRAY(double) ratios = { 0 };
	const bool fine = ARRAY_TRY_EXTEND(t->drift, t->totals.count) &&
			  find_anchors(&anchors, t, measure, min_share) &&
			  ARRAY_TRY_EXTEND(ratios, anchors.count);

	for (size_t member = 0; member < t->repeats.count && fine; member++) {
		double *drift = drift_of(t, member, measure);

		*drift = relative ? table_value(t, TOTAL_ROW, member, measure) : NAN;
		if (relative || anchors.count < MIN_DRIFT_ROWS || !is_measured(t, member, measure))
			continue;
		for (size_t i = 0; i < anchors.count; i++)
			ratios.items[i] =
				log(table_value(t, anchors.items[i].row, member, measure)) -
				anchors.items[i].log_mean;
		*drift = exp(median(ratios.items, anchors.count));
	}
	ARRAY_RELEASE(anchors);
	ARRAY_RELEASE(ratios);
	return fine;
}

static struct moments log_drifts(const struct table *t, size_t run, size_t measure)
{
	struct moments logs = { 0 };

	for (size_t i = t->runs.items[run].first; i < t->runs.items[run].end; i++)
		if (!isnan(*drift_of(t, i, measure)))
			moments_add(&logs, log(*drift_of(t, i, measure)));
	return logs;
}

static double standard_error(const struct moments *a, const struct moments *b)
{
	return pooled_deviation(a, b) * sqrt(1 / (double)a->n + 1 / (double)b->n);
}

/* A shift between the runs that is beyond the drift within them is the program's, and stays in. */
static void decide_scaling(const struct tester *tester)
{
	struct column *column = table_column(tester->t, tester->run, tester->measure);
	const struct moments base = log_drifts(tester->t, 0, tester->measure);
	const struct moments own = log_drifts(tester->t, tester->run, tester->measure);
	const bool relative = source_is_relative(column->source);

	column->scaled = relative ||
			 (base.n && own.n && base.n + own.n > 2 &&
			  fabs(own.mean - base.mean) <
				  tester->student[LEVEL_ALL_TOTALS] * standard_error(&base, &own));
	column->shift = base.n && own.n && !relative ? expm1(own.mean - base.mean) : 0;
}

void tester_choose(struct tester *tester, const struct table *t, size_t run, size_t measure)
{
	const size_t before = tester->t ? repeats_of(tester) : 0;

	tester->t = t;
	tester->run = run;
	tester->measure = measure;

	const size_t n = repeats_of(tester);

	for (enum level level = 0; level < LEVEL_COUNT && n != before; level++)
		tester->student[level] = n > 2 ? student_critical(tester->alphas[level], n - 2) : 0;
	decide_scaling(tester);
}

static bool is_scaled(const struct tester *tester)
{
	return table_column(tester->t, tester->run, tester->measure)->scaled;
}

struct evidence evidence_read(const struct tester *tester, size_t row, bool scaled)
{
	struct evidence e = { table_read(tester->t, row, 0, tester->measure, scaled),
			      table_read(tester->t, row, tester->run, tester->measure, scaled), 0 };

	e.difference = e.own.moments.mean - e.base.moments.mean;
	return e;
}

struct evidence evidence_of_row(const struct tester *tester, size_t row)
{
	return evidence_read(tester, row, is_scaled(tester) && row != TOTAL_ROW);
}

static struct tally_stats read_sum(const struct tester *tester, size_t run,
				   const struct weighted_row *terms, size_t count)
{
	const struct table *t = tester->t;
	struct tally_stats reading = { 0 };

	for (size_t member = t->runs.items[run].first; member < t->runs.items[run].end; member++) {
		const double drift = is_scaled(tester) ? *drift_of(t, member, tester->measure) : 1;
		double sum = 0;

		if (!is_measured(t, member, tester->measure))
			continue;
		for (size_t i = 0; i < count; i++) {
			const struct tally tally =
				table_tally(t, terms[i].row, member, tester->measure);
			const double weight = terms[i].weight / drift;

			if (tally.value.kind == AMOUNT_MISSING)
				continue;
			sum += weight * amount_as_real(tally.value);
			reading.sampling_variance += weight * weight * tally.variance;
		}
		moments_add(&reading.moments, sum);
	}
	reading.present = reading.moments.n;
	reading.sampling_variance /= (double)(reading.present * reading.present);
	return reading;
}

struct evidence evidence_of_sum(const struct tester *tester, const struct weighted_row *terms,
				size_t count)
{
	struct evidence e = { read_sum(tester, 0, terms, count),
			      read_sum(tester, tester->run, terms, count), 0 };

	e.difference = e.own.moments.mean - e.base.moments.mean;
	return e;
}

/*
 * The margin is the larger of Student's, from the repeats, and the sampling error's. A row that
 * is in every repeat of one run and in none of the other is no accident of the machine's speed.
 */
double evidence_margin(const struct tester *tester, const struct evidence *e, enum level level)
{
	const struct moments *base = &e->base.moments, *own = &e->own.moments;
	const size_t n = base->n + own->n;
	const bool one_sided = (e->base.present == 0 && e->own.present == own->n) ||
			       (e->own.present == 0 && e->base.present == base->n);
	const double sampling =
		tester->normal[level] * sqrt(e->base.sampling_variance + e->own.sampling_variance);

	if (n <= 2 || one_sided || !base->n || !own->n)
		return sampling;

	/* Some repeats of a partial run may not list the row. */
	const double critical = n < repeats_of(tester)
					? student_critical(tester->alphas[level], n - 2)
					: tester->student[level];

	return fmax(sampling, critical * standard_error(base, own));
}

/* Guenther's approximation of the sample size at which a t interval is narrow enough. */
size_t evidence_repeats_needed(const struct tester *tester, const struct evidence *e,
			       enum level level, double wanted_margin)
{
	const struct moments *a = &e->base.moments, *b = &e->own.moments;
	const double z = tester->normal[level];
	const double observed = a->n + b->n > 2 ? 2 * pow(pooled_deviation(a, b), 2) : 0;
	const double sampling =
		e->base.sampling_variance * (double)a->n + e->own.sampling_variance * (double)b->n;
	const double n = fmax(observed, sampling) * pow(z / wanted_margin, 2) + z * z / 4;

	return (size_t)fmin(fmax(ceil(n), fmin((double)a->n, (double)b->n) + 1),
			    MAX_REPEATS_NEEDED);
}
