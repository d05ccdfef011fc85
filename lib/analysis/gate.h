/* What in a report should stop a build. */
#ifndef ANALYSIS_GATE_H
#define ANALYSIS_GATE_H

#include "analysis/report.h"

enum concern {
	CONCERN_WORSE,
	CONCERN_UNSURE,	  /* over the threshold, but perhaps only noise */
	CONCERN_UNLISTED, /* hot, and unknown to a partial baseline */
};

struct finding {
	enum concern concern;
	const struct table *table;
	size_t row; /* may be TOTAL_ROW */
	size_t run, measure;
};

struct gate {
	ARRAY(struct finding) findings;
	size_t worse, doubtful;
	size_t unpaired;  /* tables with only one run */
	bool single_runs; /* some comparison had no repeats on either side */
	bool failed;
};

/* Fails if nothing could be compared. Release the gate whatever the result. */
MUST_CHECK int gate_decide(struct gate *gate, const struct report *report, bool strict,
			   struct error *err);
void gate_release(struct gate *gate);

#endif
