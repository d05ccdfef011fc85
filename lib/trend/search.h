/* Finds the changes of one table and measure, and leaves out what only moved between rows. */
#ifndef TREND_SEARCH_H
#define TREND_SEARCH_H

#include "trend/trend.h"

struct row_change {
	size_t row; /* may be TOTAL_ROW */
	struct change_point at;
	bool doubtful; /* it is of the last run alone */
	bool dropped;  /* it only moved, or the row was tested again with its former names */
};

/* What one of two rows says of cost that went between them. Rows are positions in the table. */
struct window_move {
	uint32_t from, to;
	bool gained;	/* it is `to` that says so */
	bool explained; /* nothing else happened to that row */
	bool renamed;	/* `from` vanished, and `to` is new and has its cost */
};

struct search {
	struct criteria criteria;
	struct history history;
	size_t tests;			  /* how many rows and totals are to be tested */
	ARRAY(struct row_change) changes; /* those of a row together, in order of run */
	ARRAY(struct trend_move) moves;	  /* in order of run */
	/* For each run: a hot row starts there, and another has just ended. */
	ARRAY(bool) successions;
	ARRAY(struct window_move) window_moves;
	optional_id_array rows_by_key, scratch;
};

/* False when memory runs out; release it either way. */
MUST_CHECK bool search_init(struct search *s, const struct table *t, size_t measure,
			    const struct criteria *criteria);
void search_release(struct search *s);

/* `alpha` is the chance of a false finding that each row is allowed. */
MUST_CHECK int search_run(struct search *s, double alpha, struct error *err);

/* The change of all rows alike at about the time of another change, as a factor. */
double search_shift_near(const struct search *s, const struct change_point *c);

#endif
