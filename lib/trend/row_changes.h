/* Finds the changes of every row of one table and measure, less what only moved between rows. */
#ifndef TREND_ROW_CHANGES_H
#define TREND_ROW_CHANGES_H

#include "trend/windows.h"

struct row_change {
	size_t row; /* may be TOTAL_ROW */
	struct change_point at;
	bool doubtful; /* it is of the last run alone */
	bool dropped;  /* it only moved, or the row was tested again with further names */
};

/* Cost that only went from one row to another. */
struct trend_move {
	const struct table *table;
	size_t measure, run;
	size_t from, to; /* rows */
	bool renamed;	 /* all of it did, to a new row, which carries on its history */
};

/* The last test of a row's function. */
struct row_test {
	size_t first, end; /* the changes that it found */
	bool stale;	   /* the function has gained a name since */
};

struct row_changes {
	struct history history;
	struct windows windows;
	size_t tests;			/* how many rows and totals are to be tested */
	ARRAY(struct row_change) found; /* those of a row together, in order of run */
	ARRAY(struct trend_move) moves; /* in order of run */
	/* Renames that were followed before any row was tested, in order of run. */
	ARRAY(struct trend_move) successions;
	ARRAY(struct row_test) rows; /* for each row */
};

void row_changes_init(struct row_changes *rc, const struct table *t, size_t measure,
		      const struct criteria *criteria);
void row_changes_release(struct row_changes *rc);

/* `alpha` is the chance of a false finding that each row is allowed. */
MUST_CHECK int row_changes_find(struct row_changes *rc, double alpha, struct error *err);

/* The change of all rows alike at about the time of another change, as a factor. */
double row_changes_shift_near(const struct row_changes *rc, const struct change_point *c);

#endif
