/* All that the renderers show: tables of cells, and what holds across them. */
#ifndef ANALYSIS_REPORT_H
#define ANALYSIS_REPORT_H

#include "analysis/judge.h"
#include "analysis/preview.h"

/* One run against the baseline over all benchmarks. NAN where a figure cannot be had. */
struct overview {
	uint32_t run, baseline, event; /* names; the event is 0 unless it has its own tables */
	struct span metric;
	size_t benches;
	double change;		    /* the geometric mean of the totals' changes */
	struct agreement agreement; /* the mean, the largest maximum and the mean, of the tables' */
};

/* It points into itself, so it must not be moved. */
struct report {
	const struct catalog *catalog;
	struct plan plan;
	struct dataset data;
	table_array tables;
	struct judge judge;
	ARRAY(struct overview) overviews; /* none unless there are several benchmarks */
	bool names_bench, names_event;	  /* whether flat formats need these keys */
};

/* One row, run and measure. A figure that cannot be had is NAN. */
struct cell {
	struct amount value;
	double deviation; /* between repeats */
	size_t repeats;
	double samples; /* that an estimate rests on */
	double share;
	struct interval share_interval; /* for estimated calls */
	double abs_diff;		/* from the baseline's share */
	double change;			/* from the baseline's value; infinite for a new row */
	struct judgement judgement;
};

/* How evenly a column is spread over threads or ranks. */
struct balance {
	size_t parts; /* 0 unless the rows are two or more threads or ranks */
	double min, mean, max;
};

/* The report borrows its arguments; the preview may be NULL. Release it whatever the result. */
MUST_CHECK int report_build(struct report *report, const struct catalog *cat,
			    const struct query *query, const struct criteria *criteria,
			    struct preview *preview, struct error *err);
void report_release(struct report *report);

/* The row may be TOTAL_ROW. */
struct cell report_cell(const struct report *report, const struct table *t, size_t row, size_t run,
			size_t measure);

struct balance report_balance(const struct table *t, size_t run, size_t measure);

/* The table's event, as its baseline spells it or else any run; "-" if none has one. */
struct span report_event(const struct table *t);

#endif
