/* Gives each row that matters a verdict. profpipe-statistics(7) has the method. */
#ifndef VERDICT_VERDICT_H
#define VERDICT_VERDICT_H

#include "verdict/significance.h"

struct noise;

struct criteria {
	double threshold;    /* a smaller change, as a fraction, does not matter */
	double min_share;    /* a row below it in both runs is not tested */
	bool single_runs;    /* judge runs without repeats too */
	struct noise *noise; /* what is known of each row's, or NULL */
};

#define DEFAULT_CRITERIA ((struct criteria){ .threshold = 0.05, .min_share = 0.005 })

enum verdict {
	NO_VERDICT,
	VERDICT_SAME,
	VERDICT_UNSURE,
	VERDICT_BETTER,
	VERDICT_WORSE,
	VERDICT_MOVED,
};

/* Without a verdict, the numbers are NAN or 0. */
struct judgement {
	enum verdict verdict;
	double change; /* with the machine's drift taken out; infinite for a new row */
	struct interval interval;
	double threshold;
	bool over_threshold; /* its mean is, in the bad direction */
	bool suspect; /* unsure and over it, and neither noise nor drift is the likely cause */
	size_t repeats_needed; /* of each run, to decide an unsure row */
	double moved;	       /* the part of its change that moved from or to other rows */
	uint32_t partners;     /* how many of those there are */
	uint32_t partner;      /* the largest, as a row of the dataset */
	double partner_part;
	bool partner_is_namesake; /* it has the same symbol, in another module */
};

struct judged_cell {
	uint32_t table, row, column; /* the row goes by its number */
};

struct verdicts {
	struct criteria criteria;
	const struct table *tables;
	MAP(struct judged_cell, struct judgement) cells;
	size_t count; /* of those */
};

/* False if no run can get verdicts. Only profiles that were named on purpose can be repeats. */
bool verdicts_are_due(const struct criteria *criteria, const profile_array *profiles);

/* The tables must stay where they are, and not be sorted yet. False when memory runs out. */
MUST_CHECK bool verdicts_find(struct verdicts *verdicts, const struct criteria *criteria,
			      table_array *tables);
void verdicts_release(struct verdicts *verdicts);

/* The row may be TOTAL_ROW. */
struct judgement verdicts_get(const struct verdicts *verdicts, const struct table *t, size_t row,
			      size_t run, size_t measure);

/* NULL for NO_VERDICT. */
const char *verdict_name(enum verdict verdict);

#endif
