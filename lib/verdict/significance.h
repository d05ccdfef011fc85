/* Says whether a row's difference from the baseline is beyond its noise. */
#ifndef VERDICT_SIGNIFICANCE_H
#define VERDICT_SIGNIFICANCE_H

#include "table/table.h"

enum {
	MAX_REPEATS_NEEDED = 1000, /* stands for this many or more */
};

/* How sure a test has to be. */
enum level {
	LEVEL_ALL_ROWS,	  /* for a verdict: it allows for all the rows that are tested */
	LEVEL_ALL_TOTALS, /* the same for totals */
	LEVEL_SUSPECT, /* one of all the rows may well reach it by chance, but mostly none does */
	LEVEL_ONE_ROW, /* the usual 95% */
	LEVEL_COUNT,
};

/* The tests of one run and measure against the baseline. */
struct tester {
	const struct table *t;
	size_t run, measure;
	double alphas[LEVEL_COUNT]; /* the chance of a false finding that each test is allowed */
	double normal[LEVEL_COUNT], student[LEVEL_COUNT]; /* their critical values */
};

/* Sets the critical values that do not depend on the column. */
void tester_init(struct tester *tester, size_t rows, size_t totals);

/* Finds each repeat's drift, for all runs of a measure. False when memory runs out. */
MUST_CHECK bool drift_find(struct table *t, size_t measure, double min_share);

/* It also decides whether the column's rows are tested with that drift taken out. */
void tester_choose(struct tester *tester, const struct table *t, size_t run, size_t measure);

/* The evidence about a row, in the metric's unit. */
struct evidence {
	struct tally_stats base, own;
	double difference;
};

struct evidence evidence_read(const struct tester *tester, size_t row, bool scaled);

/* The same, with the drift taken out where the column is scaled. */
struct evidence evidence_of_row(const struct tester *tester, size_t row);

struct weighted_row {
	size_t row;
	double weight;
};

/* The same for a weighted sum of rows. */
struct evidence evidence_of_sum(const struct tester *tester, const struct weighted_row *terms,
				size_t count);

/* Half the width of the difference's interval. */
double evidence_margin(const struct tester *tester, const struct evidence *e, enum level level);

static inline bool evidence_is_clear(const struct tester *tester, const struct evidence *e,
				     enum level level)
{
	return fabs(e->difference) > evidence_margin(tester, e, level);
}

/* About how many repeats of each run would narrow the margin to this. */
size_t evidence_repeats_needed(const struct tester *tester, const struct evidence *e,
			       enum level level, double wanted_margin);

/* Cost that only moved: by a rename, by inlining, or by a split. Rows are positions. */
struct move {
	uint32_t to, from;
	double amount;
	double part; /* of all that `from` lost */
	bool within; /* `from` lost nothing: it is a caller, and includes `to` */
};

typedef ARRAY(struct move) move_array;

/* Adds the chosen column's moves, in order of `to`, the largest first. False without memory. */
MUST_CHECK bool moves_find(move_array *moves, const struct tester *tester, double threshold);

#endif
