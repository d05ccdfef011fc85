/* Finds where a series of values changed its level. trend-runs(1) has the method. */
#ifndef TREND_CHANGE_POINTS_H
#define TREND_CHANGE_POINTS_H

#include "base/array.h"

/* What one run says. Runs that say nothing are left out. */
struct point {
	uint32_t run, repeats;
	double value;
	double granularity; /* its sampling variance over its value; 0 if it is no estimate */
	double scatter;	    /* its variance, as its repeats show it */
};

typedef ARRAY(struct point) point_array;

/* A step, or a gradual change over several runs. */
struct change_point {
	uint32_t run;		   /* the first after the change */
	uint32_t end;		   /* the first at the new level; for a step, the same */
	uint32_t earliest, latest; /* the 95% interval of `run` */
	double before, after;
};

typedef ARRAY(struct change_point) change_point_array;

struct detector;

/*
 * `alpha` is the chance of a false finding that one series of this many runs is allowed, and a
 * change must be over `threshold` to be found.
 */
struct detector *detector_open(size_t runs, double alpha, double threshold);
void detector_close(struct detector *d);

/* Says what relative variance is typical of the series to come, beyond their sampling error. */
void detector_expect(struct detector *d, double variance);

/* Replaces the changes with those of the points, in order. */
void detector_find(struct detector *d, const point_array *points, change_point_array *changes);

/* Whether the last of those points is clearly off its level, but was taken for an outlier. */
bool detector_last_stands_out(struct detector *d, struct change_point *step);

/* As a fraction; infinite for a change from 0. */
double change_point_size(const struct change_point *c);

/* How much of a change has happened at a run, from 0 to 1. */
double change_point_progress(const struct change_point *c, size_t run);

#endif
