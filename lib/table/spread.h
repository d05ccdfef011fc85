/* How evenly each row's cost is spread over ranks, threads or processes, which are its parts. */
#ifndef TABLE_SPREAD_H
#define TABLE_SPREAD_H

#include "table/table.h"

/* A part that lacks the row counts as 0. With repeats, each figure is the mean of theirs. */
struct spread {
	size_t parts; /* the most in any repeat; 0 if there is no spread */
	double min, mean, max;
	uint32_t slowest_rank, slowest; /* its names, in the repeat where it took longest */
};

static inline double spread_imbalance(const struct spread *s)
{
	return s->parts && s->mean > 0 ? s->max / s->mean : NAN;
}

/* The spreads of a repeat: for each measure, of its work, its total and then each of its rows. */
struct repeat_spreads {
	size_t parts;
	struct spread *costs; /* each over the parts that have it, with their sum as its mean */
};

/* All zeros is empty. */
struct spreads {
	enum key key;
	size_t most_parts;		      /* of any repeat */
	ARRAY(struct repeat_spreads) repeats; /* for each of the table set's */
};

/* Stands for the total less the time in parallel runtimes. */
#define WORK_ROW (TOTAL_ROW - 1)

/* The key is rank, thread or process. The set may gain row keys. Release the spreads whatever the
 * result. */
MUST_CHECK int spreads_build(struct spreads *s, struct table_set *set, enum key key,
			     struct error *err);
void spreads_release(struct spreads *s);

/* The table is one of that set's. The row may be TOTAL_ROW or WORK_ROW. */
struct spread spreads_get(const struct spreads *s, const struct table *t, size_t row, size_t run,
			  size_t measure);

#endif
