/*
 * What a reader may want to see after a report, for a format in which the reader goes on choosing:
 * the report by other metrics and against other baselines, and the details of each function.
 */
#ifndef EXPLORE_EXPLORATION_H
#define EXPLORE_EXPLORATION_H

#include "explore/details.h"

/* One measure of a report. Without keys, or in a tree, a report has one perspective for all. */
struct perspective {
	const struct report *report;
	size_t measure;
	struct span metric;	    /* as --metric would name it; the same under every baseline */
	bool inclusive;		    /* the rows' values include their callees */
	struct optional_id details; /* those by the same metric */
};

/* All zeros is empty. It must not be moved. */
struct exploration {
	struct names runs; /* the report's baseline first */
	/* Those of one baseline are together. The first ones are of the report that was asked for.
	 */
	ARRAY(struct perspective) perspectives;
	struct labels labels;
	ARRAY(struct details *) details;
	struct names failures; /* why some perspectives or details are missing */
	/* How to record stacks, and source lines, where no run has them; or else empty. */
	struct error stack_advice, source_advice;
	struct names metrics;
	ARRAY(struct report *) reports; /* all but the one that was asked for */
};

/*
 * The report is borrowed. Its aggregate must have kept whole stacks, threads, comms and times. What
 * nobody asked for must not fail the report, so whatever cannot be had is listed in `failures`.
 */
void exploration_build(struct exploration *x, const struct report *report);
void exploration_release(struct exploration *x);

#endif
