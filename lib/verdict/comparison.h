/*
 * The rows of one run against the baseline, repeat by repeat. verdict.c fills a comparison with a
 * table's rows, and causes.c with the program's own functions. Both are then judged alike.
 */
#ifndef VERDICT_COMPARISON_H
#define VERDICT_COMPARISON_H

#include "table/callers.h"
#include "verdict/design.h"
#include "verdict/judgement.h"

/* Rows down to this part of criteria.min_share are not tested, but may be the source of a move. */
#define SOURCE_SHARE 0.1

struct compared_row {
	uint32_t key;	   /* the filler's own number for the row */
	uint32_t code;	   /* the row's code in comparison.calls */
	uint32_t namesake; /* equal for rows that differ only in their module; 0 without a symbol */
	bool tested;
	bool unplaced; /* its stacks are cut short, so that its callers are unknown */
	double threshold;
	struct judgement judgement;
};

/* How the machine's speed differed between the repeats. */
struct drift {
	ARRAY(double) factors; /* for each repeat; empty if there are too few rows to tell */
	bool removed;	       /* rows are tested with their values divided by the factors */
	double shift;	       /* how much the typical row changed, or 0 if that is not known */
	double typical[SIDES]; /* as in struct noise_model, with the factors taken out */
};

struct comparison {
	struct design design;
	struct levels *levels;
	const struct metric_source *source;
	double baseline_total;
	ARRAY(struct compared_row) rows;
	observation_array observations; /* for each row and repeat */
	const call_array *calls;	/* empty without stacks */
	uint32_t runs[SIDES];		/* by which those calls go */
	struct drift drift;
	observation_array scratch;
};

/* The design must be set, and the rest zero. Recordings without repeats get the assumed noise. */
void comparison_begin(struct comparison *c, const struct metric_source *source,
		      const struct criteria *criteria, struct levels *levels);
void comparison_release(struct comparison *c);

/* Returns the row's observations, which are zero. They last until the next row is added. */
struct observation *comparison_add_row(struct comparison *c, struct compared_row row);

static inline struct observation *comparison_row(const struct comparison *c, size_t row)
{
	return c->observations.items + row * c->design.repeats.count;
}

/* Sets c->drift and the typical noise, from the tested rows. See drift.c. */
void comparison_find_drift(struct comparison *c);

/* The difference in a row or a sum of rows, with the drift taken out if c->drift says so. */
struct estimate comparison_estimate(struct comparison *c, const struct observation *observations);

/* Whether a sum of rows rose clearly, and by more than `least`, with and without the drift. */
bool comparison_rose(struct comparison *c, const struct observation *observations, double least,
		     enum level level);

/* The verdict on a row or a sum of rows, before any move is looked for. */
struct judgement comparison_judge(struct comparison *c, const struct observation *observations,
				  double threshold);

/*
 * The verdict for explaining a total that is known to have risen: drift stays in, and the level is
 * not corrected for the number of rows.
 */
struct judgement comparison_judge_as_part(struct comparison *c,
					  const struct observation *observations, double threshold);

/* Gives every tested row its judgement. The drift must have been found. */
void comparison_judge_rows(struct comparison *c);

/* Changes the judgements of rows whose cost only moved, or may have. See moves.c. */
void comparison_find_moves(struct comparison *c);

#endif
