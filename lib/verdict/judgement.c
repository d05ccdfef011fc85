#include "verdict/judgement.h"

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[] = { NULL, "same", "unsure", "better", "worse", "moved" };

	return names[verdict];
}

/* If the plain and net changes disagree, only repeats that average the drift out can decide. */
static size_t repeats_needed(const struct test *test, struct levels *levels)
{
	const bool agree =
		exceeds_threshold(fabs(estimate_change(&test->plain)), test->threshold) ==
		exceeds_threshold(fabs(estimate_change(&test->net)), test->threshold);

	return estimate_repeats_needed(agree ? &test->net : &test->plain, levels, test->level,
				       test->threshold);
}

static bool is_within(struct interval interval, double threshold)
{
	return !exceeds_threshold(-interval.low, threshold) &&
	       !exceeds_threshold(interval.high, threshold);
}

/*
 * A shift of the typical row may be the machine's or the program's, so a change must stand either
 * way: it has to be beyond the noise with and without the shift, and to pass the threshold by it.
 */
struct judgement judgement_make(const struct test *test, struct levels *levels)
{
	if (isnan(test->net.difference))
		return NO_JUDGEMENT;

	const double margin = estimate_margin(&test->net, levels, test->level);
	const double plain = estimate_change(&test->plain), sign = plain < 0 ? -1 : 1;
	const bool bad = (plain > 0) == (test->direction == HIGHER_IS_WORSE);
	const bool large = exceeds_threshold(fabs(plain) - fabs(test->shift), test->threshold);
	struct judgement j = { VERDICT_UNSURE, estimate_change(&test->net),
			       estimate_interval(&test->net, margin), test->threshold,
			       .over_threshold =
				       bad && exceeds_threshold(fabs(plain), test->threshold) };

	if (large && sign * test->net.difference > margin && sign * test->plain.difference > margin)
		j.verdict = bad ? VERDICT_WORSE : VERDICT_BETTER;
	else if (!exceeds_threshold(fabs(plain), test->threshold) &&
		 is_within(j.interval, test->threshold))
		j.verdict = VERDICT_SAME;
	if (j.verdict == VERDICT_UNSURE) {
		j.repeats_needed = repeats_needed(test, levels);
		j.suspect = bad && large && estimate_is_clear(&test->net, levels, LEVEL_SUSPECT);
	}
	return j;
}

void judgement_withdraw(struct judgement *j, double least_moved)
{
	j->verdict = j->moved >= least_moved ? VERDICT_MOVED : VERDICT_UNSURE;
	j->suspect = j->may_have_moved = j->verdict == VERDICT_UNSURE;
	j->repeats_needed = 0;
}
