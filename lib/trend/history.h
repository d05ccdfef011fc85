/* One table and measure, whose runs are revisions, read row by row as a series of points. */
#ifndef TREND_HISTORY_H
#define TREND_HISTORY_H

#include "table/table.h"
#include "trend/change_points.h"

/* The value of the row that was read last, in one repeat. */
struct history_value {
	double value; /* NAN if the repeat does not say */
	double variance;
};

/* A function that was renamed has a row for each of its names. */
struct history_row {
	uint32_t next_name; /* the rows of one function form a ring */
	uint32_t last_name; /* in the ring's leader: the row that stands for the function */
	bool hot;	    /* it reaches the least share in some repeat */
	double share;	    /* its mean */
};

struct history {
	const struct table *t;
	size_t measure;
	struct detector *detector; /* to be set before any search; the history closes it */
	ARRAY(struct history_row) rows;
	id_array leaders;	   /* for each row, as find_leader takes them: one leader a ring */
	double lone_share;	   /* the share of the rows that only one run has */
	ARRAY(double) drift;	   /* for each repeat, what its values are divided by */
	change_point_array shifts; /* lasting changes of all rows; only the total keeps them */
	/* Of the row that was read last. */
	size_t first_run, end_run;	    /* the runs that were read */
	ARRAY(struct history_value) values; /* for each repeat, as measured */
	point_array points;
	change_point_array changes;
	ARRAY(double) scratch;
};

/* Starts with no drift. */
void history_init(struct history *h, const struct table *t, size_t measure, double min_share);
void history_release(struct history *h);

/* Whether a run has values for a measure that compare with the first run's. */
bool history_uses_run(const struct table *t, size_t run, size_t measure);

/* Whether there are enough such runs to tell a change from noise. */
bool history_is_long_enough(const struct table *t, size_t measure);

static inline const struct metric_source *history_source(const struct history *h)
{
	return table_column(h->t, 0, h->measure)->source;
}

/* Fills the values and points for a row, which may be TOTAL_ROW. */
void history_read(struct history *h, size_t row);

/*
 * The same, but only for the runs in which the row's function exists and a margin around them. In a
 * history of many short-lived rows, reading all their zeros would take quadratic time.
 */
void history_read_lifetime(struct history *h, size_t row);

/* Makes the points anew from the values. A run's value is the median of its repeats. */
void history_make_points(struct history *h);

/* Finds the changes of those points. */
static inline void history_detect(struct history *h)
{
	detector_find(h->detector, &h->points, &h->changes);
}

/*
 * Makes two rows one function, so that reading either gives the values of both. False if they were
 * one already, as when a function gets an old name back.
 */
bool history_rename(struct history *h, uint32_t from, uint32_t to);

/* The row that stands for the same function as `row`: the name that was seen last. */
uint32_t history_function(const struct history *h, size_t row);

/* The log of how much some changes have multiplied a level by, at a run. */
double history_growth(const change_point_array *changes, size_t run);

#endif
