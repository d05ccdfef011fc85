/* All that the renderers show: tables of cells, and what holds across them. */
#ifndef VERDICT_REPORT_H
#define VERDICT_REPORT_H

#include "table/spread.h"
#include "verdict/verdict.h"

/* One run against the baseline over all benchmarks. NAN where a figure cannot be had. */
struct overview {
	uint32_t run, baseline, event; /* names; the event is 0 unless it has its own tables */
	struct span metric;
	size_t benches;
	size_t left_out; /* other benchmarks, in which a total is 0 or does not compare */
	double change;	 /* the geometric mean of the totals' changes */
	struct agreement agreement; /* the mean, the largest maximum and the mean, of the tables' */
};

/* It points into itself, so it must not be moved. */
struct report {
	struct aggregate *aggregate;
	struct query query;
	struct plan plan;
	struct dataset data;
	table_array tables;
	struct verdicts verdicts;
	struct spreads spreads;	   /* with --across, or where the rows are threads or ranks */
	struct breakdown timeline; /* if the query wants it */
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
	struct spread spread; /* with --across */
};

/*
 * The aggregate must have kept the query's detail, and is borrowed. Without criteria there are no
 * verdicts. Release the report whatever the result.
 */
MUST_CHECK int report_build(struct report *report, struct aggregate *agg, const struct query *query,
			    const struct criteria *criteria, struct error *err);
void report_release(struct report *report);

/* A step of report_build. False when memory runs out. */
MUST_CHECK bool report_order_rows(const struct report *report, struct table *t);

/* The row may be TOTAL_ROW. */
struct cell report_cell(const struct report *report, const struct table *t, size_t row, size_t run,
			size_t measure);

/* How evenly a run's total is spread, or with `work_only` what of it is in no parallel runtime. */
struct spread report_balance(const struct report *report, const struct table *t, size_t run,
			     size_t measure, bool work_only);

/* How many intervals the longest profile has. */
size_t report_intervals(const struct report *report);

/* Fills `count` values with a row's timeline, each the sum of `merged` intervals. */
void report_timeline(const struct report *report, const struct table *t, size_t row, size_t run,
		     size_t measure, double *values, size_t count, size_t merged);

/* The table's event, as its baseline spells it or else any run; "-" if none has one. */
struct span report_event(const struct table *t);

static inline size_t report_index(const struct report *report, const struct table *t)
{
	return (size_t)(t - report->tables.items);
}

#endif
