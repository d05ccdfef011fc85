#include "verdict/gate/cause_query.h"

struct judgement cause_judge_as_part(struct comparison *c, const struct observation *observations,
				     struct judgement whole, const struct run_total *risen)
{
	if (!risen || !whole.over_threshold || judgement_has_moved(&whole))
		return whole;

	const struct estimate e = estimate_difference(observations, &c->design.model);
	const double share = estimate_rise(&e) / estimate_rise(&risen->estimate);
	const struct judgement part = comparison_judge_as_part(c, observations, whole.threshold);
	const bool is_sure = risen->judgement.verdict == VERDICT_WORSE;

	if (is_sure && part.verdict == VERDICT_WORSE &&
	    (whole.verdict == VERDICT_WORSE || share >= TELLING_SHARE)) {
		whole.verdict = VERDICT_WORSE;
		whole.change = part.change;
		whole.interval = part.interval;
		whole.repeats_needed = 0;
	} else if (whole.verdict == VERDICT_UNSURE && share >= TELLING_SHARE)
		whole.suspect |=
			is_sure ? share >= 2 * TELLING_SHARE
				: part.verdict == VERDICT_WORSE && whole.change > whole.threshold;
	return whole;
}

bool cause_is_listed(const struct cause_query *query, const struct judgement *j)
{
	return j->over_threshold && (j->verdict != VERDICT_UNSURE || query->lists_all_unsure ||
				     (j->suspect && j->repeats_needed < MAX_REPEATS_NEEDED));
}
