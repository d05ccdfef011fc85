/* What stands out in a report: for a sentence that names one row, and for marks on others. */
#ifndef EXPLORE_STANDOUT_H
#define EXPLORE_STANDOUT_H

#include "report/report.h"

/*
 * How far a row stands out: in the baseline by its size, and in another run by its difference from
 * the baseline. Only the order of the results means something. It is 0 for an unmatched row.
 */
double standout_of_row(const struct report *report, const struct table *t, size_t row, size_t run,
		       size_t measure);

struct share_difference {
	double points; /* the run's share less the baseline's, or NAN */
	bool outside;  /* one share is exact, and outside the interval of the other, an estimate */
};

struct share_difference standout_of_share(const struct cell *baseline, const struct cell *cell);

#endif
