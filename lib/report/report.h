/* A report is all that a renderer shows: tables with their rows in order, and their verdicts. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "report/benchmarks.h"
#include "report/overview.h"
#include "table/spread.h"
#include "verdict/verdict.h"

/* It points into itself, so it must not be moved. */
struct report {
	const struct aggregate *aggregate;
	struct query query;
	struct table_set set;
	struct verdicts verdicts;
	struct spreads spreads;	   /* with --across, or where the rows are threads or ranks */
	struct table_set timeline; /* if the query wants it */
	overview_array overviews;
	struct benchmark_lists benchmarks;
	bool names_bench, names_event; /* whether flat formats need these keys */
};

/* All that is shown of one row, run and measure. A figure that cannot be had is NAN. */
struct cell {
	struct amount value;
	double deviation; /* between repeats */
	size_t repeats;
	double samples; /* that an estimate rests on */
	double share;
	struct interval share_interval; /* for estimated calls */
	double abs_diff;		/* from the baseline's share */
	double change;			/* from the baseline's value; infinite for a new row */
	bool change_matters;		/* it is at least the threshold, either way */
	struct judgement judgement;
	struct spread spread; /* with --across */
};

/*
 * The aggregate must have kept the query's detail, and is borrowed. Without criteria there are no
 * verdicts. Release the report whatever the result.
 */
MUST_CHECK int report_build(struct report *report, const struct aggregate *agg,
			    const struct query *query, const struct criteria *criteria,
			    struct error *err);
void report_release(struct report *report);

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
	return (size_t)(t - report->set.tables.items);
}

#endif
