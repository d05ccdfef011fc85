/* Streams in other tools' formats. */
#ifndef EXPORT_EXPORT_H
#define EXPORT_EXPORT_H

#include "base/output.h"
#include "report/report.h"

struct export_job {
	char *const *paths; /* none for standard input */
	size_t path_count;
	const char *baseline; /* a run's name, or NULL */
	const char *metric;   /* NULL for each run's main one */
	struct output *out;
	uint64_t unmatched; /* stacks left out because a partial run does not list them */
};

/* The caller flushes the output. */
typedef int exporter(struct export_job *job, struct error *err);

MUST_CHECK exporter export_folded, export_jsonl, export_pprof;

/* The job's input as one table by stack. It points into itself, so it must not be moved. */
struct export_view {
	struct aggregate aggregate;
	struct report report;
	const struct table *t;
	struct row_keys *rows; /* with the stacks and their frames */
	struct names
		names; /* a copy of all the table's, with the same numbers; more may be added */
};

/* `frame_keys` is as in struct query; with KEY_SOURCE, addresses tell frames apart too.
 * Close the view whatever the result. */
MUST_CHECK int export_open(struct export_view *view, const struct export_job *job,
			   key_set frame_keys, struct error *err);
void export_close(struct export_view *view);

static inline const struct metric *export_metric(const struct export_view *view, size_t run)
{
	return &table_column(view->t, run, 0)->source->metric;
}

static inline uint32_t export_stack(const struct export_view *view, size_t row)
{
	return table_row_key(view->t, row)->names[KEY_STACK];
}

/*
 * What a row's stack weighs: the mean over repeats, and a count where that is whole. It is missing
 * if the run lacks the stack, which in a complete run means 0.
 */
struct amount export_weight(const struct export_view *view, size_t row, size_t run);

/*
 * Whether a stack is to be written, given its weight in each run. What a complete run lacks
 * becomes 0; what a partial one lacks is unknown, which neither folded text nor pprof can say.
 */
bool export_settle(struct export_job *job, const struct export_view *view, struct amount *weights);

#endif
