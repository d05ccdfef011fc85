/* What ONE View measures of a function, what its versions call each figure, and how it is written.
 */
#ifndef READERS_ONEVIEW_FIGURES_H
#define READERS_ONEVIEW_FIGURES_H

#include "stream/profile.h"

/* Each includes the function's loops. The exclusive columns do not, and so add up to no total. */
enum figure {
	FIGURE_COVERAGE,
	FIGURE_TIME,
	FIGURE_MAX_TIME,
	FIGURE_THREADS,
	FIGURE_GFLOPS,
	FIGURE_COVERAGE_DEVIATION,
	FIGURE_TIME_DEVIATION,
	FIGURE_COUNT,
	FIGURE_NONE = FIGURE_COUNT,
};

const struct metric *oneview_figure_metric(enum figure figure);

/* The figure that a page's heading starts with; *rest is the remainder less the unit. */
enum figure oneview_figure_of_run_heading(struct span heading, struct span *rest);

/* The figure of a heading that names no run. */
enum figure oneview_figure_of_heading(struct span heading);

/* The figure in a column of lprof_functions.csv. */
enum figure oneview_figure_of_field(struct span field);

/* NA and an empty cell give NAN. Else false unless it is a number of 0 or more, unit optional. */
MUST_CHECK bool oneview_figure_parse(enum figure figure, struct span text, double *value);

#endif
