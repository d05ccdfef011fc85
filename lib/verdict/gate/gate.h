/*
 * Answers "is it slower, and why?" from the top down: first whether the runs can be judged at all
 * (coverage.h), then their totals, and then the causes of a rise (causes.h, waits.h).
 */
#ifndef VERDICT_GATE_GATE_H
#define VERDICT_GATE_GATE_H

#include "verdict/gate/finding.h"
#include "verdict/verdict.h"

struct gate_rules {
	double min_cost; /* a smaller rise, as a share of the baseline's total, is only counted */
	bool strict;	 /* every unsure rise over the threshold is listed, and fails */
	bool allows_new; /* a benchmark that the baseline lacks is no error */
	bool named_keys; /* the user chose the rows, so they are judged as they are */
	/* What may fail. The last of the totals stands for those of all other metrics. */
	bool totals_fail[TOTAL_COUNT + 1];
	bool causes_fail;
};

#define DEFAULT_GATE_RULES                                                                         \
	((struct gate_rules){ .min_cost = 0.01,                                                    \
			      .totals_fail = { true, true, true, true },                           \
			      .causes_fail = true })

/* Lets only what a list such as "cpu-time,causes" names fail. False if a name is unknown. */
bool gate_rules_fail_on(struct gate_rules *rules, struct span list);

struct gate {
	struct gate_rules rules;
	enum gate_outcome outcome;
	/* By benchmark and run. Totals come first, and the rest by table, concern and rise. */
	finding_array findings;
	size_t small_rises;    /* worse, but under min_cost */
	size_t new_benchmarks; /* that were not judged; see allows_new */
	struct names names;    /* of the explanations */
};

/*
 * Fails if the runs cannot be judged. The aggregate must have kept whole stacks and comms, and the
 * gate borrows the tables and verdicts. Release the gate whatever the result.
 */
MUST_CHECK int gate_decide(struct gate *gate, const table_array *tables,
			   const struct verdicts *verdicts, struct gate_rules rules,
			   struct error *err);
void gate_release(struct gate *gate);

/*
 * A total's verdict as a report shows it. A span has none unless a gate has found that the program
 * may have caused its rise. The gate may be NULL.
 */
enum verdict total_verdict_in(const struct gate *gate, const struct run_total *total);

/* "passed", "undecided" or "failed". */
const char *outcome_name(enum gate_outcome outcome);

#endif
