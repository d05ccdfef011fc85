/* What in a report should stop a build, and why it happened. */
#ifndef VERDICT_GATE_H
#define VERDICT_GATE_H

#include "report/report.h"

enum {
	MOST_CAUSES = 3,
	MOST_CALLERS = 6,
};

/* A call path or a line. Names are the aggregate's. */
struct cause {
	double share;		      /* of the row's rise */
	uint32_t names[MOST_CALLERS]; /* of the callers, the nearest first; or of the line */
	size_t count;
	bool goes_on; /* most of it has further callers in common */
};

struct causes {
	struct cause items[MOST_CAUSES]; /* the largest first */
	size_t count;
};

/* Where a row's rise lies: under which callers, and on which lines. */
struct explanation {
	struct causes paths, lines;
};

/* In the order in which they are listed. */
enum concern {
	CONCERN_WORSE,
	CONCERN_UNSURE,	  /* over the threshold, but perhaps only noise */
	CONCERN_UNLISTED, /* hot, and unknown to a partial baseline */
	CONCERN_MOVED,
	CONCERN_COUNT,
};

struct finding {
	enum concern concern;
	const struct table *table;
	size_t row; /* may be TOTAL_ROW */
	size_t run, measure;
	size_t table_index;
	size_t group; /* equal for findings that share a cause; from 1 */
	struct explanation explanation;
};

struct gate_rules {
	bool strict;	  /* every unsure row over the threshold is listed, and fails */
	bool totals_only; /* rows are listed, but only totals fail */
};

struct gate {
	struct gate_rules rules;
	ARRAY(struct finding) findings; /* by table, concern and group */
	size_t counts[CONCERN_COUNT];
	size_t unpaired;  /* tables with only one run */
	bool single_runs; /* some comparison had no repeats on either side */
	bool failed;
};

/*
 * Fails if a large part of the baseline could not be compared. The aggregate must have kept whole
 * stacks. Release the gate whatever the result.
 */
MUST_CHECK int gate_decide(struct gate *gate, const struct report *report, struct gate_rules rules,
			   struct error *err);
void gate_release(struct gate *gate);

/* A step of gate_decide: gives the findings their explanations and groups. */
MUST_CHECK int gate_explain(struct gate *gate, const struct report *report, struct error *err);

#endif
