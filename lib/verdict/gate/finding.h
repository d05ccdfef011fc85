/* One thing that the gate reports: a total, a row or a function that rose. */
#ifndef VERDICT_GATE_FINDING_H
#define VERDICT_GATE_FINDING_H

#include "verdict/totals.h"

enum {
	MOST_PARTS = 4,
	MOST_CALLERS = 6,
};

/* A part of a finding's rise. */
struct rise_part {
	double rise;  /* in the metric's unit */
	double share; /* of the finding's rise; those of one list add up to at most 1 */
	/*
	 * Of a callee: its name, and then perhaps the function below it that has most of the part.
	 * Of a call path: the callers, the nearest first. Of a line: "FILE:LINE" in the new build.
	 */
	struct span names[MOST_CALLERS];
	size_t count;
	bool goes_on;	   /* most of a call path has further callers in common */
	struct span quote; /* a line's source text, on request; see annotate/quotes.h */
};

struct rise_parts {
	struct rise_part items[MOST_PARTS]; /* the largest first */
	size_t count;
};

/* Where a function's rise lies. */
struct explanation {
	struct rise_parts callees, callers, lines;
	struct span source_note; /* why a line's source is withheld or in doubt; may be empty */
};

enum finding_kind {
	FINDING_TOTAL,
	FINDING_ROW,	   /* a row of the table, as it is */
	FINDING_FUNCTION,  /* a function, with the system and library code that it calls */
	FINDING_SUBTREE,   /* a function with all that it calls */
	FINDING_NO_CALLER, /* a module's or thread's cost, where no caller was recorded */
};

/* In the order in which findings are listed. */
enum concern {
	CONCERN_WORSE,
	CONCERN_UNSURE,	  /* over the threshold, but perhaps only noise */
	CONCERN_UNLISTED, /* hot, and unknown to a partial baseline */
	CONCERN_MOVED,
	CONCERN_COUNT,
};

/* In order of precedence. */
enum gate_outcome {
	GATE_PASSED,
	GATE_UNDECIDED,
	GATE_FAILED,
};

/* Why samples span clearly more time, where the CPU time does not explain it. */
enum span_cause {
	SPAN_NOT_ASKED,
	SPAN_WAITING,	   /* switch records show where */
	SPAN_SERIALIZED,   /* threads that ran at the same time now run one after another */
	SPAN_BUSY_MACHINE, /* the program waited for a CPU, as far as the input shows */
	SPAN_UNKNOWN,	   /* waiting or a busy machine */
};

struct finding {
	enum finding_kind kind;
	enum concern concern;
	enum gate_outcome outcome; /* of a gate with this finding alone */
	const struct table *table;
	size_t run, measure;
	const struct run_total *total;	  /* of FINDING_TOTAL */
	enum span_cause span_cause;	  /* of a total that is a span */
	struct optional_id row;		  /* the table's row with the same names, if it has one */
	struct span module, symbol, comm; /* of a function; empty where they do not apply */
	struct span own_module; /* of a new function: its path before join-runs renamed it */
	const struct metric_source *source;
	bool is_wait; /* the cost is time for which threads were blocked */
	double means[SIDES];
	struct judgement judgement;
	struct span partner, partner_module; /* the names of judgement.partner */
	struct explanation explanation;
};

typedef ARRAY(struct finding) finding_array;

static inline double rise_of(const double means[SIDES])
{
	return means[CANDIDATE] - means[BASELINE];
}

/* As it was measured, with any drift. */
static inline double finding_change(const struct finding *f)
{
	return rise_of(f->means) / fabs(f->means[BASELINE]);
}

static inline enum concern concern_of(enum verdict verdict)
{
	return verdict == VERDICT_WORSE	  ? CONCERN_WORSE
	       : verdict == VERDICT_MOVED ? CONCERN_MOVED
					  : CONCERN_UNSURE;
}

#endif
