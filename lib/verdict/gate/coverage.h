/* Checks that the runs can be judged: a gate must not pass on what it did not compare. */
#ifndef VERDICT_GATE_COVERAGE_H
#define VERDICT_GATE_COVERAGE_H

#include "verdict/gate/gate.h"

/*
 * Fails, saying what is missing, unless every run has every benchmark, event and requested metric,
 * with a result and enough samples. Counts the benchmarks that rules.allows_new lets pass.
 */
MUST_CHECK int coverage_check(struct gate *gate, const table_array *tables,
			      const struct verdicts *verdicts, struct error *err);

#endif
