/* Says whether a difference from the baseline is real. profpipe-statistics(7) has the method. */
#ifndef ANALYSIS_JUDGE_H
#define ANALYSIS_JUDGE_H

#include "analysis/pairing.h"

struct noise;

struct criteria {
	double threshold; /* a smaller change, as a fraction, does not matter */
	double min_share; /* a row below it in both runs is not tested */
	bool single_runs; /* judge runs without repeats too */
	/* Optional: the run-to-run noise known for a row, as a fraction, or 0. */
	double (*noise_of)(struct noise *noise, const struct table *t, size_t row, size_t measure);
	struct noise *noise;
};

#define DEFAULT_CRITERIA ((struct criteria){ .threshold = 0.05, .min_share = 0.005 })

enum verdict {
	NO_VERDICT,
	VERDICT_SAME,
	VERDICT_UNSURE,
	VERDICT_BETTER,
	VERDICT_WORSE,
};

enum {
	MAX_REPEATS_NEEDED = 1000, /* stands for this many or more */
};

/* Without a verdict, the numbers are NAN or 0. */
struct judgement {
	enum verdict verdict;
	double change; /* with the machine's drift taken out; infinite for a new row */
	struct interval interval;
	double threshold;
	bool over_threshold;   /* in the bad direction */
	size_t repeats_needed; /* of each run, to decide an unsure row */
};

struct judge {
	struct criteria criteria;
	/* The chance of a false finding that each test is allowed, and the normal bound for it. */
	double row_alpha, total_alpha;
	double row_z, total_z;
	size_t tests;
};

/* Counts the tests in all tables and finds each repeat's drift. False when memory runs out. */
MUST_CHECK bool judge_prepare(struct judge *judge, const struct criteria *criteria,
			      table_array *tables);

struct judgement judge_row(const struct judge *judge, const struct table *t, size_t row, size_t run,
			   size_t measure);

/* NULL for NO_VERDICT. */
const char *verdict_name(enum verdict verdict);

#endif
