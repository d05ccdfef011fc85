/* The results of benchmark harnesses, side by side: for each metric, a line for each benchmark. */
#ifndef REPORT_BENCHMARKS_H
#define REPORT_BENCHMARKS_H

#include "base/optional_id.h"
#include "table/table.h"

struct benchmark_line {
	const struct table *table;
	size_t measure;
};

/* The benchmarks that have one metric. */
struct benchmark_list {
	const struct metric_source *source; /* as the first benchmark has it */
	ARRAY(struct benchmark_line) lines;
	/* The geometric means are over the benchmarks that have a value above 0 in every run. */
	size_t averaged;
	ARRAY(double) geomeans; /* for each run, in the unit of `source` */
};

/* All zeros is empty. */
struct benchmark_lists {
	SET(uint32_t) runs; /* their names, the baseline first */
	ARRAY(struct benchmark_list) lists;
};

/* The tables must have been compared, and must stay where they are. */
void benchmark_lists_build(struct benchmark_lists *all, const struct table_set *set);
void benchmark_lists_release(struct benchmark_lists *all);

static inline bool table_is_benchmark(const struct table *t)
{
	return table_profile(t, 0, 0)->benchmark.is_result;
}

/* Whether a benchmark's time has been divided among functions; see per_operation.h. */
static inline bool table_is_per_operation(const struct table *t)
{
	return table_is_benchmark(t) && table_profile(t, 0, 0)->kind != PROFILE_FLAT;
}

/* The row with a benchmark's own figures. TOTAL_ROW has none if any run lacks them. */
static inline size_t benchmark_row(const struct table *t)
{
	return t->rows.count == 1 ? 0 : TOTAL_ROW;
}

/* Why some repeat of a run has no result, or NULL. */
const char *benchmark_failure(const struct table *t, size_t run);

/* The measurements behind a mean that a harness states. The count is 0 if it is not known. */
struct stated_repeats {
	uint64_t count;
	double deviation;
};

/* For the total of a run that has one repeat. */
struct stated_repeats benchmark_stated_repeats(const struct table *t, size_t run, size_t measure);

#endif
