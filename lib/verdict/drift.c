/* Finds what the rows of a comparison have in common: the machine's drift, and their usual noise.
 */
#include "statistics/drift.h"
#include "alloc/alloc.h"
#include "verdict/comparison.h"

enum {
	MIN_ANCHORS = 5, /* with fewer, the median row may be the row that changed */
};

/* A tested row that is positive in every repeat. */
struct drift_anchor {
	const struct observation *observations;
};

typedef ARRAY(struct drift_anchor) anchor_array;

static anchor_array find_anchors(const struct comparison *c)
{
	anchor_array anchors = { 0 };

	for (size_t row = 0; row < c->rows.count; row++) {
		const struct observation *observations = comparison_row(c, row);
		struct moments logs = { 0 };

		if (!c->rows.items[row].tested)
			continue;
		for (size_t i = 0; i < c->design.repeats.count && isfinite(logs.mean); i++)
			moments_add(&logs, log(observations[i].value));
		if (isfinite(logs.mean))
			ARRAY_PUSH(anchors, (struct drift_anchor){ observations });
	}
	return anchors;
}

/* A repeat's factor is its median ratio to the anchors' geometric means. */
static void find_factors(struct comparison *c, const anchor_array *anchors)
{
	const size_t repeats = c->design.repeats.count;
	double *logs = xcalloc(anchors->count * repeats, sizeof *logs);

	for (size_t i = 0; i < anchors->count * repeats; i++)
		logs[i] = log(anchors->items[i / repeats].observations[i % repeats].value);
	ARRAY_EXTEND(c->drift.factors, repeats);
	drift_estimate(logs, anchors->count, repeats, MIN_ANCHORS, c->drift.factors.items);
	for (size_t repeat = 0; repeat < repeats; repeat++)
		c->drift.factors.items[repeat] = exp(c->drift.factors.items[repeat]);
	free(logs);
}

/* The median anchor's relative deviation in one side, beyond sampling. `factors` may be NULL. */
static double typical_noise(const struct comparison *c, const anchor_array *anchors, enum side side,
			    const double *factors, double *scratch)
{
	const size_t count = c->design.model.repeats[side];
	const size_t first = side == CANDIDATE ? c->design.model.repeats[BASELINE] : 0;

	if (count < 2)
		return 0;
	for (size_t i = 0; i < anchors->count; i++) {
		struct moments logs = { 0 }, sampling = { 0 };

		for (size_t repeat = first; repeat < first + count; repeat++) {
			const struct observation own = anchors->items[i].observations[repeat];

			moments_add(&logs, log(own.value / (factors ? factors[repeat] : 1)));
			moments_add(&sampling, own.variance / own.value / own.value);
		}
		scratch[i] = variance_for_median(&logs) - sampling.mean;
	}
	return sqrt(fmax(0, median(scratch, anchors->count)));
}

/* A shift between the runs that is beyond the drift within them is the program's, and stays in. */
static void decide_removal(struct comparison *c)
{
	c->scratch.count = 0;
	for (size_t i = 0; i < c->drift.factors.count; i++)
		ARRAY_PUSH(c->scratch, (struct observation){ c->drift.factors.items[i], 0 });

	const struct estimate shift = estimate_difference(c->scratch.items, &c->design.model);

	c->drift.shift = expm1(shift.difference);
	c->drift.removed =
		fabs(shift.difference) < estimate_margin(&shift, c->levels, LEVEL_ALL_TOTALS);
}

void comparison_find_drift(struct comparison *c)
{
	anchor_array anchors = find_anchors(c);
	double *scratch = xcalloc(anchors.count, sizeof *scratch);

	if (anchors.count >= MIN_ANCHORS) {
		find_factors(c, &anchors);
		decide_removal(c);
		for (enum side side = 0; side < SIDES; side++) {
			c->design.model.typical[side] =
				typical_noise(c, &anchors, side, NULL, scratch);
			c->drift.typical[side] =
				typical_noise(c, &anchors, side, c->drift.factors.items, scratch);
		}
	}
	free(scratch);
	ARRAY_RELEASE(anchors);
}
