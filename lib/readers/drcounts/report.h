/* One tool's report: its totals, and a row for each part that it lists. */
#ifndef READERS_DRCOUNTS_REPORT_H
#define READERS_DRCOUNTS_REPORT_H

#include "readers/builder.h"

/* The ways in which a report breaks its totals down. Until a row is written, this is its view. */
enum breakdown {
	BY_NOTHING,
	BY_THREAD,
	BY_WINDOW,
	BY_INTERVAL,
	BY_THREAD_INTERVAL,
	BY_SYMBOL,
	BREAKDOWN_COUNT,
};

/* All zeros is a report that has not started. */
struct dr_report {
	struct builder builder;
	struct names metrics;	     /* number n is the name of metric n - 1 */
	ARRAY(struct amount) totals; /* missing where the tool gives none */
	struct builder_key section;  /* the row that the next counts belong to */
	uint32_t next_metric;	     /* counters come in the order of the totals */
	bool by_core;
	bool ended; /* the rest of the report only repeats the counts, grouped otherwise */
};

/* Takes in a line of a report, or passes over it if it is other text. */
typedef int dr_line_reader(struct dr_report *report, struct span line, struct error *err);

dr_line_reader drcounts_read_basic, drcounts_read_opcodes, drcounts_read_syscalls,
	drcounts_read_functions;

/* Intervals belong to basic_counts, but come after the reports of all other tools. */
#define INTERVALS_HEADING "Counts per trace interval for "

/* Whether the text starts with what is meant as a count, even a damaged one. */
bool drcounts_starts_with_number(struct span text);

/* An empty total is missing. */
MUST_CHECK int drcounts_add_metric(struct dr_report *report, const struct metric *metric,
				   struct span total, struct error *err);

/* Adds a count to the current section. */
MUST_CHECK int drcounts_add_count(struct dr_report *report, uint32_t metric, struct span count,
				  struct error *err);

/* What the totals hold beyond a breakdown's rows becomes a row of its own. */
MUST_CHECK int drcounts_write(struct dr_report *report, struct error *err);

void drcounts_release(struct dr_report *report);

#endif
