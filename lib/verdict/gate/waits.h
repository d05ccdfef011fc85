/* Explains elapsed time that rose by more than CPU time can account for. */
#ifndef VERDICT_GATE_WAITS_H
#define VERDICT_GATE_WAITS_H

#include "verdict/gate/causes.h"

/*
 * Fills *findings with the functions that wait longer, if the benchmark has the event off-cpu.
 * `query` needs only its criteria, levels and `risen`, which is the elapsed time. Returns what
 * the rise is put down to, or SPAN_NOT_ASKED if the CPU time accounts for it. `cpu` may be NULL.
 */
enum span_cause waits_explain(struct cause_query query, struct bench_tables bench,
			      const struct run_total *cpu, finding_array *findings,
			      struct names *names);

#endif
