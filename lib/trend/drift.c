/*
 * drift_estimate would mistake rows that changed for good for the machine, so it is given the
 * largest rows with their own changes taken out. Lasting steps of the result are then sorted into
 * the program's and the machine's.
 */
#include "trend/drift.h"

#include "alloc/alloc.h"
#include "statistics/drift.h"

enum {
	LEAST_ANCHORS = 3,
	MOST_ANCHORS = 64,
	EQUAL_ANCHORS = 5, /* none has more weight than this many have */
	LEAST_SHIFTED_RUNS = 3,
	NEAR_RUNS = 12, /* on each side of a step, to see what the rows did there */
};

static const double least_deviation = 0.005;
static const double step_alpha = 0.01;
static const double clear_deviations = 2.5;
/* The least size of a lasting shift, in deviations of the drift. Machines often creep. */
static const double step_separation = 3.5, creep_separation = 7;

/* One of the largest rows, by which the drift is told: an anchor. */
struct large_row {
	uint32_t row;
	double share;
	double deviation, weight; /* of its residuals */
	double excess;		  /* their variance beyond the sampling error */
	double *logs;		  /* for each repeat, of its value; NAN without one */
	double *residuals;	  /* the same, less the row's own level */
};

struct drift_fit {
	struct history *h;
	ARRAY(struct large_row) anchors;
	ARRAY(double) levelled; /* the anchors' residuals, as drift_estimate takes them */
	ARRAY(double) storage, drift, scratch; /* the drift is a log; NAN where it is unknown */
	change_point_array steps;	       /* of the drift */
	change_point_array own;		       /* those of them that are the program's */
	double error;			       /* the variance of the estimate of a drift */
};

static size_t repeat_count(const struct drift_fit *f)
{
	return f->h->t->repeats.count;
}

static uint32_t run_of(const struct drift_fit *f, size_t repeat)
{
	return f->h->t->repeats.items[repeat].run;
}

static void choose_anchors(struct drift_fit *f)
{
	struct history *h = f->h;
	const size_t repeats = repeat_count(f);

	for (uint32_t row = 0; row < h->rows.count; row++)
		if (h->rows.items[row].share > 0 && h->rows.items[row].hot)
			ARRAY_PUSH(f->anchors,
				   (struct large_row){ row, .share = h->rows.items[row].share });
	ARRAY_SORT_FALLING(f->anchors, share);
	f->anchors.count = f->anchors.count < MOST_ANCHORS ? f->anchors.count : MOST_ANCHORS;
	ARRAY_EXTEND(f->storage, 2 * repeats * f->anchors.count);
	ARRAY_EXTEND(f->drift, repeats);
	ARRAY_EXTEND(f->scratch, repeats + MOST_ANCHORS);
	for (size_t i = 0; i < f->anchors.count; i++) {
		struct large_row *a = &f->anchors.items[i];

		a->logs = f->storage.items + 2 * repeats * i;
		a->residuals = a->logs + repeats;
		history_read(h, a->row);
		for (size_t m = 0; m < repeats; m++)
			a->logs[m] =
				h->values.items[m].value > 0 &&
						history_uses_run(h->t, run_of(f, m), h->measure)
					? log(h->values.items[m].value)
					: NAN;
	}
}

/* The median of values less the drift, over the repeats of some runs; NAN if none has one. */
static double median_within(struct drift_fit *f, const double *values, size_t first, size_t end,
			    bool less_drift)
{
	const struct table_run *runs = f->h->t->runs.items;
	size_t count = 0;

	for (size_t m = runs[first].first; m < runs[end - 1].end; m++)
		if (!isnan(values[m]))
			f->scratch.items[count++] =
				values[m] - (less_drift ? log(f->h->drift.items[m]) : 0);
	return count ? median(f->scratch.items, count) : NAN;
}

/* Keeps the steps, and the gradual changes, whose logs are over these. */
static void keep_changes(change_point_array *changes, double least_step, double least_gradual)
{
	size_t kept = 0;

	for (size_t i = 0; i < changes->count; i++) {
		const struct change_point c = changes->items[i];

		if (fabs(log(c.after / c.before)) > (c.run == c.end ? least_step : least_gradual))
			changes->items[kept++] = c;
	}
	changes->count = kept;
}

/* Weighs a row, after taking out its own changes whose log is over `least`. */
static void level_anchor(struct drift_fit *f, struct large_row *a, double least)
{
	struct history *h = f->h;
	struct moments squares = { 0 }, sampling = { 0 };

	history_read(h, a->row);
	h->changes.count = 0;
	if (isfinite(least))
		history_detect(h);
	keep_changes(&h->changes, least, least);
	for (size_t m = 0; m < repeat_count(f); m++)
		a->residuals[m] = a->logs[m] - history_growth(&h->changes, run_of(f, m));

	const double level = median_within(f, a->residuals, 0, h->t->runs.count, true);

	for (size_t m = 0; m < repeat_count(f); m++) {
		a->residuals[m] -= level;
		if (isnan(a->residuals[m]))
			continue;
		moments_add(&squares, pow(a->residuals[m] - log(h->drift.items[m]), 2));
		moments_add(&sampling,
			    h->values.items[m].variance / pow(h->values.items[m].value, 2));
	}
	a->deviation = fmax(sqrt(fmax(squares.mean, sampling.mean)), least_deviation);
	a->excess = fmax(0, squares.mean - sampling.mean);
	a->weight = squares.n < 2 ? 0 : 1 / (a->deviation * a->deviation);
}

/* A row that outweighed the others would alone decide what is the program's step. */
static void cap_weights(struct drift_fit *f)
{
	size_t count = 0;

	for (size_t i = 0; i < f->anchors.count; i++)
		if (f->anchors.items[i].weight > 0)
			f->scratch.items[count++] = f->anchors.items[i].weight;
	if (count == 0)
		return;
	median(f->scratch.items, count);

	const double cap = f->scratch.items[count < EQUAL_ANCHORS ? 0 : count - EQUAL_ANCHORS];

	for (size_t i = 0; i < f->anchors.count; i++)
		f->anchors.items[i].weight = fmin(f->anchors.items[i].weight, cap);
}

/* The variance of the estimate of a repeat's drift. A median's is pi / 2 times that of a mean. */
static double error_of_drift(const struct drift_fit *f, size_t repeat)
{
	double weights = 0;

	for (size_t i = 0; i < f->anchors.count; i++)
		if (!isnan(f->anchors.items[i].residuals[repeat]))
			weights += f->anchors.items[i].weight;
	return M_PI_2 / weights;
}

static void improve_drift(struct drift_fit *f, double least)
{
	struct moments errors = { 0 };

	f->levelled.count = 0;
	for (struct large_row *a = f->anchors.items; a <= &ARRAY_LAST(f->anchors); a++) {
		level_anchor(f, a, least);
		for (size_t m = 0; m < repeat_count(f); m++)
			ARRAY_PUSH(f->levelled, a->weight > 0 ? a->residuals[m] : NAN);
	}
	cap_weights(f);
	drift_estimate(f->levelled.items, f->anchors.count, repeat_count(f), LEAST_ANCHORS,
		       f->drift.items);
	for (size_t m = 0; m < repeat_count(f); m++) {
		const double drift = f->drift.items[m];

		f->h->drift.items[m] = isnan(drift) ? 1 : exp(drift);
		if (!isnan(drift))
			moments_add(&errors, error_of_drift(f, m));
	}
	f->error = errors.mean;
}

static void find_steps(struct drift_fit *f, double threshold)
{
	struct history *h = f->h;
	struct detector *detector = detector_open(h->t->runs.count, step_alpha, threshold / 4);

	for (size_t m = 0; m < repeat_count(f); m++) {
		h->values.items[m] = (struct history_value){ exp(f->drift.items[m]), 0 };
		h->drift.items[m] = 1;
	}
	history_make_points(h);
	detector_find(detector, &h->points, &f->steps);
	detector_close(detector);
}

/*
 * A machine slows every row down alike. Where a fifth of the rows stayed as they were, or half did
 * something else, it is the program that changed.
 */
static bool is_program_step(struct drift_fit *f, size_t i)
{
	const struct change_point *c = &f->steps.items[i];
	const struct table_run *runs = f->h->t->runs.items;
	const size_t first = (size_t)fmax(i ? c[-1].end : 0, (double)c->run - NEAR_RUNS);
	const size_t end =
		(size_t)fmin(i + 1 < f->steps.count ? c[1].run : (double)f->h->t->runs.count,
			     c->end + NEAR_RUNS);
	const double step = log(c->after / c->before);
	const double error = sqrt(1.0 / (runs[c->run].first - runs[first].first) +
				  1.0 / (runs[end - 1].end - runs[c->end].first));
	double stayed = 0, unlike = 0, all = 0;

	for (const struct large_row *a = f->anchors.items; a <= &ARRAY_LAST(f->anchors); a++) {
		const double own = median_within(f, a->logs, c->end, end, false) -
				   median_within(f, a->logs, first, c->run, false);

		all += isnan(own) ? 0 : a->weight;
		if (!(fabs(own - step) > clear_deviations * error * a->deviation))
			continue;
		stayed += fabs(own / step) < 1.0 / 3 ? a->weight : 0;
		unlike += fabs(own / step - 1) > 2.0 / 3 ? a->weight : 0;
	}
	return stayed >= all / 5 || unlike >= all / 2;
}

/* The drift less some of its steps, over the repeats where it is known. */
static struct moments drift_without(const struct drift_fit *f, const change_point_array *some,
				    const change_point_array *others)
{
	struct moments rest = { 0 };

	for (size_t m = 0; m < repeat_count(f); m++)
		if (!isnan(f->drift.items[m]))
			moments_add(&rest, f->drift.items[m] - history_growth(some, run_of(f, m)) -
						   history_growth(others, run_of(f, m)));
	return rest;
}

/* Whether all levels of the drift after a step are to one side of all those before it. */
static bool never_returns(const struct drift_fit *f, size_t i, double threshold)
{
	const struct change_point *steps = f->steps.items;
	const double sign = steps[i].after > steps[i].before ? 1 : -1;
	double before = -INFINITY, after = INFINITY;

	for (size_t k = 0; k <= i; k++)
		before = fmax(before, sign * log(steps[k].before));
	for (size_t k = i; k < f->steps.count; k++)
		after = fmin(after, sign * log(steps[k].after));
	return after - before > log1p(threshold) && steps[i].end >= LEAST_SHIFTED_RUNS &&
	       steps[i].run + LEAST_SHIFTED_RUNS <= f->h->t->runs.count;
}

/*
 * A step too small to matter is left to the program, since a few rows can cause one. A shift of
 * the machine lasts if it never returns, and is far larger than what else the machine does.
 */
static void sort_steps(struct drift_fit *f, double threshold)
{
	change_point_array *shifts = &f->h->shifts;

	for (size_t i = 0; i < f->steps.count; i++) {
		const bool own = fabs(change_point_size(&f->steps.items[i])) <= threshold ||
				 is_program_step(f, i);

		if (own)
			ARRAY_PUSH(f->own, f->steps.items[i]);
		else if (never_returns(f, i, threshold))
			ARRAY_PUSH(*shifts, f->steps.items[i]);
	}

	const struct moments rest = drift_without(f, &f->own, shifts);

	keep_changes(shifts, step_separation * moments_deviation(&rest),
		     creep_separation * moments_deviation(&rest));
}

/*
 * On a steady machine the estimate is mostly error, which would add noise to the rows, so it is
 * drawn toward its level by as much. The whole is scaled to leave the median repeat as measured.
 */
static void settle_drift(struct drift_fit *f)
{
	struct history *h = f->h;
	const struct moments rest = drift_without(f, &f->steps, &(change_point_array){ 0 });
	const double trust = fmax(0, 1 - f->error / pow(moments_deviation(&rest), 2));

	for (size_t m = 0; m < repeat_count(f); m++) {
		const double level = rest.mean + history_growth(&f->steps, run_of(f, m));
		const double noise = isnan(f->drift.items[m]) ? 0 : f->drift.items[m] - level;

		h->drift.items[m] = level + trust * noise - history_growth(&f->own, run_of(f, m));
		f->scratch.items[m] = h->drift.items[m] - history_growth(&h->shifts, run_of(f, m));
	}

	const double usual = median(f->scratch.items, repeat_count(f));

	for (size_t m = 0; m < repeat_count(f); m++)
		h->drift.items[m] = exp(h->drift.items[m] - usual);
}

static void expect_noise(struct drift_fit *f)
{
	for (size_t i = 0; i < f->anchors.count; i++)
		f->scratch.items[i] = f->anchors.items[i].excess;
	detector_expect(f->h->detector, median(f->scratch.items, f->anchors.count));
}

/* Estimated calls have shares but no meaningful total, so their drift is that of the total. */
static void scale_to_total(struct history *h)
{
	struct moments totals = { 0 };

	history_read(h, TOTAL_ROW);
	for (size_t i = 0; i < h->points.count; i++)
		moments_add(&totals, h->points.items[i].value);
	for (size_t m = 0; m < h->values.count; m++)
		h->drift.items[m] = h->values.items[m].value / totals.mean;
}

/*
 * A change of one row leaks into the drift, and so shows in the other rows, reversed and smaller.
 * Taking the largest changes out first mends the leak before it can pass for a change itself.
 */
static void find_drift(struct drift_fit *f, double threshold)
{
	static const double least[] = { INFINITY, 1.6, 0.8, 0.4, 0.2, 0.1, 0.07 };

	choose_anchors(f);
	if (f->anchors.count < LEAST_ANCHORS)
		return;
	for (size_t round = 0; round < COUNT_OF(least); round++)
		improve_drift(f, least[round]);
	find_steps(f, threshold);
	sort_steps(f, threshold);
	settle_drift(f);
	expect_noise(f);
}

void history_find_drift(struct history *h, double threshold)
{
	const struct metric_source *source = history_source(h);
	struct drift_fit f = { .h = h };

	if (source_is_relative(source))
		scale_to_total(h);
	else if (source_adds_up(source))
		find_drift(&f, threshold);
	ARRAY_RELEASE(f.anchors);
	ARRAY_RELEASE(f.storage);
	ARRAY_RELEASE(f.drift);
	ARRAY_RELEASE(f.scratch);
	ARRAY_RELEASE(f.levelled);
	ARRAY_RELEASE(f.steps);
	ARRAY_RELEASE(f.own);
}
