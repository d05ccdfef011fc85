#include "analysis/judge.h"

enum {
	MIN_DRIFT_ROWS = 5, /* with fewer, the median row may be the one that changed */
	NOISE_MULTIPLE = 2,
};

/*
 * The chance of any false finding among all rows, and among all totals. Half of each is in the bad
 * direction, which keeps false alarms at 3.5% or less.
 */
static const double all_rows_alpha = 0.05, all_totals_alpha = 0.02;

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[] = { NULL, "same", "unsure", "better", "worse" };

	return names[verdict];
}

static size_t repeats_of(const struct table *t, size_t run, size_t measure)
{
	size_t n = 0;

	for (size_t i = t->runs.items[run].first; i < t->runs.items[run].end; i++)
		n += t->members.items[i].repeat->supplies[measure].derivation != NOT_MEASURED;
	return n;
}

static bool is_relative(const struct table *t, size_t run, size_t measure)
{
	const struct supply *supply = table_column(t, run, measure)->supply;

	return supply && supply_is_relative(supply);
}

/* Two estimates of calls are judged by their shares. */
static bool can_judge(const struct criteria *criteria, const struct table *t, size_t run,
		      size_t measure)
{
	const struct column *column = table_column(t, run, measure);

	return run > 0 &&
	       (column->comparable ||
		(is_relative(t, 0, measure) && is_relative(t, run, measure))) &&
	       column->supply->metric.direction != NEITHER_IS_WORSE &&
	       (criteria->single_runs ||
		repeats_of(t, 0, measure) + repeats_of(t, run, measure) > 2);
}

/* A metric without shares has no dust. */
static bool is_above_floor(const struct criteria *criteria, const struct table *t, size_t row,
			   size_t run, size_t measure)
{
	const struct reading reading = table_read(t, row, run, measure, false);

	if (!supply_adds_up(table_column(t, run, measure)->supply))
		return reading.moments.n > 0;
	return table_share(t, row, run, measure, &reading) >= criteria->min_share;
}

static bool is_tested(const struct criteria *criteria, const struct table *t, size_t row,
		      size_t run, size_t measure)
{
	const struct column *column = table_column(t, run, measure);

	if (!column->judged || !table_is_spoken(t, row, measure))
		return false;
	if (row == TOTAL_ROW)
		return column->comparable && supply_adds_up(column->supply) && t->matched > 0 &&
		       t->data->plan->column_count > 0;
	if (measure == 0 && column->total > 0 && t->rows.items[row].size < criteria->min_share)
		return false; /* most rows, found quickly */
	return is_above_floor(criteria, t, row, 0, measure) ||
	       is_above_floor(criteria, t, row, run, measure);
}

static double *drift_of(const struct table *t, size_t member, size_t measure)
{
	return &t->drift.items[member * table_measures(t) + measure];
}

static double log_value(const struct table *t, size_t row, size_t member, size_t measure)
{
	const struct tally *tally = table_tally(t, row, member, measure);

	return tally ? log(amount_as_real(tally->value)) : NAN;
}

struct anchor {
	size_t row;
	double log_mean;
};

typedef ARRAY(struct anchor) anchor_array;

/* The rows that are above the floor, and positive in every repeat. */
static bool find_anchors(anchor_array *anchors, const struct criteria *criteria,
			 const struct table *t, size_t measure)
{
	for (size_t row = 0; row < t->matched; row++) {
		struct moments logs = { 0 };

		if (!is_above_floor(criteria, t, row, 0, measure))
			continue;
		for (size_t member = 0; member < t->members.count; member++)
			if (t->members.items[member].repeat->supplies[measure].derivation)
				moments_add(&logs, log_value(t, row, member, measure));
		if (isfinite(logs.mean) && !ARRAY_PUSH(*anchors, (struct anchor){ row, logs.mean }))
			return false;
	}
	return true;
}

/* A repeat's drift is its median ratio to the rows' geometric means; NAN if there is none. */
static bool find_drift(const struct criteria *criteria, struct table *t, size_t measure)
{
	anchor_array anchors = { 0 };
	ARRAY(double) ratios = { 0 };
	const bool fine =
		find_anchors(&anchors, criteria, t, measure) && ARRAY_EXTEND(ratios, anchors.count);

	for (size_t member = 0; member < t->members.count && fine; member++) {
		double *drift = drift_of(t, member, measure);

		*drift = NAN;
		if (is_relative(t, 0, measure))
			*drift = amount_as_real(table_tally(t, TOTAL_ROW, member, measure)->value);
		if (is_relative(t, 0, measure) || anchors.count < MIN_DRIFT_ROWS ||
		    !t->members.items[member].repeat->supplies[measure].derivation)
			continue;
		for (size_t i = 0; i < anchors.count; i++)
			ratios.items[i] = log_value(t, anchors.items[i].row, member, measure) -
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

/* Scaling would hide a change across the board, so it is used only where repeats show none. */
static bool should_scale(const struct table *t, size_t run, size_t measure)
{
	const struct moments base = log_drifts(t, 0, measure), own = log_drifts(t, run, measure);

	if (is_relative(t, run, measure))
		return true;
	return base.n && own.n && base.n + own.n > 2 &&
	       fabs(own.mean - base.mean) <
		       table_column(t, run, measure)->total_critical * standard_error(&base, &own);
}

static void count_tests(struct judge *judge, struct table *t, size_t *totals)
{
	for (size_t i = 0; i < t->columns.count; i++) {
		const size_t run = i / table_measures(t), measure = i % table_measures(t);

		t->columns.items[i].judged = can_judge(&judge->criteria, t, run, measure);
		for (size_t row = 0; row < t->matched && t->columns.items[i].judged; row++)
			judge->tests += is_tested(&judge->criteria, t, row, run, measure);
		*totals += is_tested(&judge->criteria, t, TOTAL_ROW, run, measure);
	}
}

static bool prepare_measure(const struct judge *judge, struct table *t, size_t measure)
{
	bool has_drift = false;

	for (size_t run = 1; run < t->runs.count; run++) {
		struct column *column = table_column(t, run, measure);

		if (!column->judged)
			continue;
		if (!has_drift && (!ARRAY_EXTEND(t->drift, t->totals.count) ||
				   !find_drift(&judge->criteria, t, measure)))
			return false;
		has_drift = true;

		const size_t degrees = repeats_of(t, 0, measure) + repeats_of(t, run, measure) - 2;

		column->row_critical = degrees ? student_critical(judge->row_alpha, degrees) : 0;
		column->total_critical =
			degrees ? student_critical(judge->total_alpha, degrees) : 0;
		column->scaled = should_scale(t, run, measure);
	}
	return true;
}

bool judge_prepare(struct judge *judge, const struct criteria *criteria, table_array *tables)
{
	size_t totals = 0;

	*judge = (struct judge){ .criteria = *criteria };
	for (size_t i = 0; i < tables->count; i++)
		count_tests(judge, &tables->items[i], &totals);
	judge->row_alpha = all_rows_alpha / fmax(1, (double)judge->tests);
	judge->total_alpha = all_totals_alpha / fmax(1, (double)totals);
	judge->row_z = normal_critical(judge->row_alpha);
	judge->total_z = normal_critical(judge->total_alpha);
	judge->tests += totals;
	for (size_t i = 0; i < tables->count; i++)
		for (size_t m = 0; m < table_measures(&tables->items[i]); m++)
			if (!prepare_measure(judge, &tables->items[i], m))
				return false;
	return true;
}

/* A total is as noisy as its rows, each by its share. */
static double known_noise(const struct criteria *criteria, const struct table *t, size_t row,
			  size_t measure)
{
	double noise = 0;

	if (!criteria->noise_of)
		return 0;
	if (row != TOTAL_ROW)
		return criteria->noise_of(criteria->noise, t, row, measure);
	for (row = 0; row < t->matched; row++) {
		const struct reading base = table_read(t, row, 0, measure, false);
		const double share = table_share(t, row, 0, measure, &base);

		if (share > 0)
			noise += fmin(share, 1) *
				 criteria->noise_of(criteria->noise, t, row, measure);
	}
	return noise;
}

/* The evidence about one row, in the metric's own unit. */
struct comparison {
	struct reading base, own;
	double z;
	double margin; /* half the width of the difference's interval */
};

/*
 * The margin is the larger of Student's, from the repeats, and the sampling error's. A row that
 * is in every repeat of one run and in none of the other is no accident of the machine's speed.
 */
static struct comparison compare(const struct judge *judge, const struct table *t, size_t row,
				 size_t run, size_t measure)
{
	const struct column *column = table_column(t, run, measure);
	const bool total = row == TOTAL_ROW, scaled = column->scaled && !total;
	struct comparison c = { table_read(t, row, 0, measure, scaled),
				table_read(t, row, run, measure, scaled),
				total ? judge->total_z : judge->row_z, 0 };
	const size_t n = c.base.moments.n + c.own.moments.n;
	const bool one_sided = (c.base.present == 0 && c.own.present == c.own.moments.n) ||
			       (c.own.present == 0 && c.base.present == c.base.moments.n);

	c.margin = c.z * sqrt(c.base.sampling_variance + c.own.sampling_variance);
	if (n <= 2 || one_sided || !c.base.moments.n || !c.own.moments.n)
		return c;

	double critical = total ? column->total_critical : column->row_critical;

	/* Some repeats of a partial run may not list the row. */
	if (n < repeats_of(t, 0, measure) + repeats_of(t, run, measure))
		critical = student_critical(total ? judge->total_alpha : judge->row_alpha, n - 2);
	c.margin = fmax(c.margin, critical * standard_error(&c.base.moments, &c.own.moments));
	return c;
}

/* Guenther's approximation of the sample size at which a t interval is narrow enough. */
static size_t repeats_needed(const struct comparison *c, double wanted_margin)
{
	const struct moments *a = &c->base.moments, *b = &c->own.moments;
	const double observed = a->n + b->n > 2 ? 2 * pow(pooled_deviation(a, b), 2) : 0;
	const double sampling =
		c->base.sampling_variance * (double)a->n + c->own.sampling_variance * (double)b->n;
	const double n = fmax(observed, sampling) * pow(c->z / wanted_margin, 2) + c->z * c->z / 4;

	return (size_t)fmin(fmax(ceil(n), fmin((double)a->n, (double)b->n) + 1),
			    MAX_REPEATS_NEEDED);
}

struct judgement judge_row(const struct judge *judge, const struct table *t, size_t row, size_t run,
			   size_t measure)
{
	struct judgement j = { NO_VERDICT, NAN, { NAN, NAN }, NAN, false, 0 };

	if (!is_tested(&judge->criteria, t, row, run, measure))
		return j;

	const struct comparison c = compare(judge, t, row, run, measure);
	const double base = fabs(c.base.moments.mean);
	const double difference = c.own.moments.mean - c.base.moments.mean, size = fabs(difference);

	if (!c.base.moments.n || !c.own.moments.n || isnan(difference))
		return j;
	j.threshold = judge->criteria.threshold +
		      NOISE_MULTIPLE * known_noise(&judge->criteria, t, row, measure);
	j.change = size > 0 ? difference / base : 0;
	if (base > 0)
		j.interval = (struct interval){ (difference - c.margin) / base,
						(difference + c.margin) / base };

	/* Rounding must not take a change of exactly the threshold over it. */
	const double allowed = j.threshold * base * (1 + 1e-12);
	const bool bad =
		(difference > 0) ==
		(table_column(t, run, measure)->supply->metric.direction == HIGHER_IS_WORSE);

	j.over_threshold = bad && size > allowed;
	if (size > allowed && size > c.margin) {
		j.verdict = bad ? VERDICT_WORSE : VERDICT_BETTER;
	} else if (size + c.margin <= allowed) {
		j.verdict = VERDICT_SAME;
	} else {
		j.verdict = VERDICT_UNSURE;
		j.repeats_needed = repeats_needed(&c, size > allowed ? size : allowed - size);
	}
	return j;
}
