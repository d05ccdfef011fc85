/* The verdict on one row or total, and the rule that gives it. */
#ifndef VERDICT_JUDGEMENT_H
#define VERDICT_JUDGEMENT_H

#include "stream/profile.h"
#include "verdict/significance.h"

struct noise;

struct criteria {
	double threshold;     /* a smaller change, as a fraction, does not matter */
	double min_share;     /* a row below this share in both runs is not tested */
	double assumed_noise; /* the relative deviation of a recording that has no repeats */
	bool single_runs;     /* judge runs without repeats too */
	bool named_metrics;   /* the user chose the metrics, so only their totals count */
	struct noise *noise;  /* a table of each row's variation, or NULL */
};

#define DEFAULT_CRITERIA                                                                           \
	((struct criteria){ .threshold = 0.05, .min_share = 0.005, .assumed_noise = 0.05 })

enum verdict {
	NO_VERDICT,
	VERDICT_SAME,
	VERDICT_UNSURE,
	VERDICT_BETTER,
	VERDICT_WORSE,
	VERDICT_MOVED,
};

/* NULL for NO_VERDICT. */
const char *verdict_name(enum verdict verdict);

/* Without a verdict, the numbers are NAN or 0. */
struct judgement {
	enum verdict verdict;
	double change; /* with the machine's drift taken out; infinite for a new row */
	struct interval interval;
	double threshold;
	bool over_threshold; /* the mean changed by more than the threshold, in the bad direction */
	bool suspect;	     /* unsure and over the threshold, and probably not by noise or drift */
	size_t repeats_needed; /* of each run, to decide an unsure row */
	/* The rest is about cost that moved between rows. */
	bool may_have_moved; /* unsure, since falls nearby could account for the rise */
	double moved;	     /* the part of the change that moved from or to other rows */
	uint32_t partners;   /* how many such rows there are */
	uint32_t partner;    /* the key of the largest of them */
	double partner_part;
	bool partner_is_namesake; /* it has the same symbol, in another module */
};

#define NO_JUDGEMENT                                                                               \
	((struct judgement){ .change = NAN, .interval = { NAN, NAN }, .threshold = NAN })

static inline bool judgement_has_moved(const struct judgement *j)
{
	return j->verdict == VERDICT_MOVED || j->may_have_moved;
}

/* Rounding must not take a change of exactly the threshold over it. */
static inline bool exceeds_threshold(double change, double threshold)
{
	return change > threshold * (1 + 1e-9);
}

/* What a verdict rests on. */
struct test {
	struct estimate plain; /* from the values as they were measured */
	struct estimate net;   /* with drift taken out; equal to `plain` where it was not */
	double shift;	       /* the change of the typical row, if that was taken out; else 0 */
	enum direction direction;
	double threshold;
	enum level level;
};

/* Same, unsure, better or worse; or no verdict, if a side has no value. */
struct judgement judgement_make(const struct test *test, struct levels *levels);

/* For a change that may only have moved: it did if `least_moved` of it has a source, else unsure.
 */
void judgement_withdraw(struct judgement *j, double least_moved);

#endif
