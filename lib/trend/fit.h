/* What the detector fits to a series: a scale with even noise, and ramps by least squares. */
#ifndef TREND_FIT_H
#define TREND_FIT_H

#include "trend/change_points.h"

enum {
	CONFIRMING_REPEATS = 3, /* with so many, the first or last run is no outlier */
};

struct scaled_point {
	const struct point *point;
	double z;
	double sampling; /* the variance of z from sampling alone */
	double weight;	 /* one over a first estimate of its whole variance */
};

/* A series on that scale, without its outliers. All zeros is empty. */
struct scaled {
	ARRAY(struct scaled_point) points;
	size_t outliers;	  /* how many were left out */
	struct scaled_point last; /* of all the points, outlier or not */
	double knee;		  /* z is like the root of a value below it, and the log above */
	double scatter, degrees; /* the weighted variance that repeats show, and what it rests on */
	ARRAY(double) scratch;
};

/* It borrows the points, of which there must be some. */
void scaled_fill(struct scaled *s, const point_array *points, double threshold);
void scaled_release(struct scaled *s);

/* The value that a z stands for. */
double scaled_value(const struct scaled *s, double z);

/* Sums over points (t, z) of weight w. Item i of an array of these has the points before i. */
struct prefix {
	double w, wz, wzz, wt, wtt, wtz;
	double sampling; /* of w times the variance from sampling */
	double varying;	 /* how many can show noise: those that are not 0 */
	double t;	 /* of the last of the points */
};

/*
 * Among the points from `low` up to `high`, the first that has left the old level and the first
 * that has reached the new one. In a step, they are the same.
 */
struct ramp {
	size_t low, first, last, high;
};

struct ramp_fit {
	double before, rise;
	double precision; /* of the rise: one over its variance */
	double gain;	  /* how much less the squares are than for one level */
	double squares;
};

/* The sums with one more point. */
struct prefix prefix_add(struct prefix sums, double t, double z, double w);

/* The weighted squares of some points about their mean. */
double prefix_squares(const struct prefix *sums, size_t low, size_t high);

struct ramp_fit ramp_fit(const struct prefix *sums, struct ramp r);

/* The step that fits best, of those from r.first to r.last. */
struct ramp ramp_best_step(const struct prefix *sums, struct ramp r);

/* A ramp that no move of one end would make fit better. */
struct ramp ramp_best(const struct prefix *sums, size_t low, size_t high);

#endif
