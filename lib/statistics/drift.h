/* A machine is not equally fast in every repeat. Its drift is told by the rows, as all slow alike.
 */
#ifndef STATISTICS_DRIFT_H
#define STATISTICS_DRIFT_H

#include <stddef.h>

/*
 * `logs` has, row after row, the log of the row's value in each repeat, or NAN. Each row's mean is
 * taken out of it there. A repeat's drift is then the median of the rows, as a log, and NAN if
 * fewer than `least_rows` have a value.
 */
void drift_estimate(double *logs, size_t rows, size_t repeats, size_t least_rows, double *drifts);

#endif
