/*
 * The sentence that a report opens with, from its totals:
 * "new is slower than old: CPU time 281 ms to 331 ms (+18%, 13 to 22%)".
 */
#ifndef RENDER_OPENING_H
#define RENDER_OPENING_H

#include "render/page.h"

/* Adds the sentence about one run's totals in one benchmark, without a full stop. */
void opening_add_run(struct buffer *out, const struct view *view, struct total_range totals);

/* The same over all benchmarks, for the run with this name: "new is slower than old in 2 of 9...".
 */
void opening_add_benchmarks(struct buffer *out, const struct view *view, uint32_t run);

/* What a total is called in a sentence: "elapsed time", "CPU time", "cycles". */
struct span opening_total_name(const struct run_total *total);

/* Whether the report has more than one benchmark. */
bool opening_has_benchmarks(const struct report *report);

/* The totals of a table's benchmark and of a run, given by name. The range may be empty. */
struct total_range opening_totals(const struct report *report, const struct table *t, uint32_t run);

/* Writes a sentence for each run that has totals to speak of, which may be none. */
void opening_write(struct page *page);

#endif
