/* Where rows and totals changed for good, over runs that are revisions. */
#ifndef TREND_TREND_H
#define TREND_TREND_H

#include "trend/row_changes.h"

/* Runs are positions in the table. Values have the machine's drift taken out. */
struct trend_change {
	struct change_point at;
	enum verdict verdict; /* worse or better; none for a metric of which neither is worse */
	double typical;	      /* of a total: the change of all its rows alike, or NAN */
};

/* One row or total, and measure, that changed. It includes the row's former names. */
struct trend_line {
	const struct table *table;
	size_t row; /* may be TOTAL_ROW */
	size_t measure;
	double *values;			    /* for each run; NAN where it has none */
	ARRAY(struct trend_change) changes; /* in order of run; at least one */
	double importance;		    /* its largest change, as a part of the total */
};

/* A row or total that stands out in the last run alone, which may be an outlier. */
struct trend_doubt {
	const struct table *table;
	size_t row, measure;
	struct change_point at;
};

struct trend {
	ARRAY(struct trend_line) lines; /* by table, the total first, and then by importance */
	ARRAY(struct trend_move) moves; /* by table, measure and run */
	ARRAY(struct trend_doubt) doubts;
	size_t tested; /* how many rows and totals were tested */
	double threshold;
};

/* Whether a hot function goes on in another module, as when each build has its own folder. */
bool trend_modules_vary(const struct table_set *set);

/* The tables must be compared and in their first order, and outlast the trend. Release the trend
 * whatever the result. */
MUST_CHECK int trend_find(struct trend *trend, const struct table_set *set,
			  const struct criteria *criteria, struct error *err);
void trend_release(struct trend *trend);

/* The level that a line's changes give it at a run. */
double trend_level(const struct trend_line *line, size_t run);

#endif
