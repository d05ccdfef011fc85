/* How the runs compare over all benchmarks together. */
#ifndef REPORT_OVERVIEW_H
#define REPORT_OVERVIEW_H

#include "table/table.h"

/* One run against the baseline over all benchmarks. NAN where a figure cannot be had. */
struct overview {
	uint32_t run, baseline, event; /* names; the event is 0 unless it has its own tables */
	struct span metric, label;     /* as table_metric_name and table_metric_label give them */
	size_t benches;
	size_t left_out; /* other benchmarks, in which a total is 0 or does not compare */
	double change;	 /* the geometric mean of the totals' changes */
	struct agreement agreement; /* the mean, the largest maximum and the mean, of the tables' */
};

typedef ARRAY(struct overview) overview_array;

/* Adds an overview for each run, event and measure, if the set has several benchmarks. */
void overviews_find(overview_array *overviews, const struct table_set *set);

#endif
