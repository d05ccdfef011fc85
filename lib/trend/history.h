/* One table and measure, read row by row as a series over its runs. */
#ifndef TREND_HISTORY_H
#define TREND_HISTORY_H

#include "table/table.h"
#include "trend/change_points.h"

struct history_cell {
	double value; /* NAN if the repeat does not say */
	double variance;
};

struct history_row {
	uint32_t next_name; /* the rows that are one function under its names form a ring */
	bool superseded;    /* it was renamed, and the last name stands for the ring */
	bool hot;	    /* it reaches the least share in some repeat */
	double share;	    /* its mean */
};

struct history {
	const struct table *t;
	size_t measure;
	struct detector *detector; /* to be set before any search; the history closes it */
	ARRAY(struct history_row) rows;
	double lone_share;	   /* that of the rows which are in only one run */
	ARRAY(double) drift;	   /* for each member, what its values are divided by */
	change_point_array shifts; /* lasting changes of all rows; only the total keeps them */
	/* Of the row that was read last. */
	ARRAY(struct history_cell) cells; /* for each member, as measured */
	point_array points;
	change_point_array changes;
	ARRAY(double) scratch;
};

/* Starts with no drift. False when memory runs out; release it either way. */
MUST_CHECK bool history_init(struct history *h, const struct table *t, size_t measure,
			     double min_share);
void history_release(struct history *h);

/* Whether a run has values for a measure that compare with the first run's. */
bool history_uses_run(const struct table *t, size_t run, size_t measure);

/* Whether there are enough such runs to tell a change from noise. */
bool history_is_long_enough(const struct table *t, size_t measure);

static inline const struct metric_source *history_source(const struct history *h)
{
	return table_column(h->t, 0, h->measure)->source;
}

/* Fills the cells and points for a row, which may be TOTAL_ROW. */
void history_read(struct history *h, size_t row);

/* Makes the points anew from the cells. A run's value is the median of its repeats. */
void history_make_points(struct history *h);

/* Finds the changes of those points. False when memory runs out. */
MUST_CHECK static inline bool history_detect(struct history *h)
{
	return detector_find(h->detector, &h->points, &h->changes);
}

/* From now on, `to` is read with the values of `from` too. */
void history_rename(struct history *h, uint32_t from, uint32_t to);

/* The log of how much some changes have multiplied a level by, at a run. */
double history_growth(const change_point_array *changes, size_t run);

/* Sets the drift and shifts, and tells the detector what noise is left. False without memory. */
MUST_CHECK bool history_find_drift(struct history *h, double threshold);

#endif
