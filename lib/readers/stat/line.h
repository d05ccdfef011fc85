/* The grammar of one line of perf stat's output. */
#ifndef READERS_STAT_LINE_H
#define READERS_STAT_LINE_H

#include "stream/amount.h"

enum stat_line_kind {
	STAT_OTHER,
	STAT_COUNTER,
	STAT_COMMENT,	/* more of the counter above, which may end with its percentages */
	STAT_SECONDS,	/* a time at the end of a report, such as "time-elapsed" */
	STAT_MALFORMED, /* starts like a counter, but does not parse as one */
};

/* The spans point into the line. A field that the line lacks is empty, or NAN. */
struct stat_line {
	struct span time; /* the end of its interval */
	struct span cpu, comm, thread;
	struct amount value; /* missing if it was not supported or not counted */
	struct span unit, event, cgroup;
	struct span pmu; /* "[uncore_imc_0]", with --no-merge */
	double spread;	 /* with -r: the standard error, in percent of the value */
	double running;	 /* the percentage of the time for which it was counted */
};

extern const struct stat_line stat_line_empty;

enum stat_line_kind stat_parse_text(struct span text, struct stat_line *line);
enum stat_line_kind stat_parse_csv(struct span text, struct stat_line *line);
enum stat_line_kind stat_parse_json(struct span text, struct stat_line *line);

#endif
