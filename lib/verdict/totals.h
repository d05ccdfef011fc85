/* The totals of each run, and their verdicts: elapsed time, CPU time, peak memory and metrics. */
#ifndef VERDICT_TOTALS_H
#define VERDICT_TOTALS_H

#include "verdict/design.h"
#include "verdict/judgement.h"

enum total_origin {
	TOTAL_STATED,  /* by every repeat, in profile.execution */
	TOTAL_SPAN,    /* elapsed time, estimated as the time from the first sample to the last */
	TOTAL_OF_ROWS, /* the sum of a table's rows in one measure */
};

struct run_total {
	enum total_origin origin;
	enum total kind; /* TOTAL_COUNT for a metric that is none of those */
	const struct table *table;
	size_t run, measure;
	const struct metric_source *source; /* gives the name and the unit */
	struct moments values;		    /* of the run's repeats */
	/* The rest is set for runs other than the baseline. */
	struct estimate estimate;
	struct judgement judgement;
	bool paired;
	bool assumes_noise;
	bool redundant;	 /* another total says the same, or this one is of waiting */
	bool never_idle; /* of a span: in every repeat of the run, some thread was always running */
};

/* In order of benchmark and run; those of one run in order of kind. */
typedef ARRAY(struct run_total) total_array;

/* Lists the totals, with their estimates but no verdicts. The columns' `judged` must be set. */
void totals_list(total_array *totals, const table_array *tables, const struct criteria *criteria);

/* How many of the totals could fail a gate, which is what their level is corrected for. */
size_t totals_count_tests(const total_array *totals, const struct criteria *criteria);

void totals_judge(total_array *totals, const struct criteria *criteria, struct levels *levels);

/* The totals of one benchmark and run, which stand together. */
struct total_range {
	const struct run_total *first, *end;
};

struct total_range totals_of_run(const total_array *totals, const struct run_total *first);

/* The total of that kind, unless it is redundant; or NULL. */
const struct run_total *totals_find(struct total_range range, enum total kind);

/* "elapsed", "cpu-time" or "peak-memory". */
const char *total_name(enum total kind);

/* The metric of a total that no table has. */
const struct metric_source *total_source(enum total kind);

#endif
