#include "verdict/comparison.h"

#include "alloc/alloc.h"

void comparison_begin(struct comparison *c, const struct metric_source *source,
		      const struct criteria *criteria, struct levels *levels)
{
	c->source = source;
	c->levels = levels;
	if (source->metric.estimated && !criteria->noise)
		c->design.model.assumed = criteria->assumed_noise;
}

void comparison_release(struct comparison *c)
{
	design_release(&c->design);
	ARRAY_RELEASE(c->rows);
	ARRAY_RELEASE(c->observations);
	ARRAY_RELEASE(c->drift.factors);
	ARRAY_RELEASE(c->scratch);
}

struct observation *comparison_add_row(struct comparison *c, struct compared_row row)
{
	row.judgement = NO_JUDGEMENT;
	ARRAY_PUSH(c->rows, row);
	ARRAY_EXTEND(c->observations, c->rows.count * c->design.repeats.count);
	return comparison_row(c, c->rows.count - 1);
}

struct estimate comparison_estimate(struct comparison *c, const struct observation *observations)
{
	struct noise_model model = c->design.model;

	if (!c->drift.removed)
		return estimate_difference(observations, &model);
	c->scratch.count = 0;
	for (size_t i = 0; i < c->design.repeats.count; i++) {
		const double factor = c->drift.factors.items[i];

		ARRAY_PUSH(c->scratch,
			   (struct observation){ observations[i].value / factor,
						 observations[i].variance / factor / factor });
	}
	memcpy(model.typical, c->drift.typical, sizeof model.typical);
	return estimate_difference(c->scratch.items, &model);
}

bool comparison_rose(struct comparison *c, const struct observation *observations, double least,
		     enum level level)
{
	const struct estimate net = comparison_estimate(c, observations);
	const struct estimate plain = source_is_relative(c->source)
					      ? net
					      : estimate_difference(observations, &c->design.model);

	return exceeds_threshold(fmin(estimate_rise(&net), estimate_rise(&plain)), least) &&
	       estimate_is_clear(&net, c->levels, level);
}

/* Estimated calls are judged by their shares alone, so they have no plain change. */
struct judgement comparison_judge(struct comparison *c, const struct observation *observations,
				  double threshold)
{
	const bool by_share = source_is_relative(c->source);
	struct test test = { .net = comparison_estimate(c, observations),
			     .shift = c->drift.removed ? c->drift.shift : 0,
			     c->source->metric.direction,
			     threshold,
			     LEVEL_ALL_ROWS };

	test.plain = c->drift.removed && !by_share
			     ? estimate_difference(observations, &c->design.model)
			     : test.net;

	struct judgement j = judgement_make(&test, c->levels);

	/* A rise that would fail as a part of the total is worth a mention, however noisy. */
	j.suspect |=
		j.verdict == VERDICT_UNSURE && j.over_threshold && !by_share &&
		exceeds_threshold(fabs(estimate_rise(&test.net)), threshold * c->baseline_total);
	return j;
}

struct judgement comparison_judge_as_part(struct comparison *c,
					  const struct observation *observations, double threshold)
{
	const struct estimate plain = estimate_difference(observations, &c->design.model);
	const struct test test = { plain,     plain,	    0, c->source->metric.direction,
				   threshold, LEVEL_ONE_ROW };

	return judgement_make(&test, c->levels);
}

void comparison_judge_rows(struct comparison *c)
{
	for (size_t i = 0; i < c->rows.count; i++) {
		struct compared_row *row = &c->rows.items[i];

		if (row->tested)
			row->judgement = comparison_judge(c, comparison_row(c, i), row->threshold);
	}
}
