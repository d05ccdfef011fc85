/*
 * Builds tables from an aggregate, by a plan (plan.h). table_set_build takes four steps:
 *
 *   repeats.h   sorts the profiles into the repeats of each run, one for each event
 *   adder.h     adds each repeat's entries up by row; keys.h says which row an entry is in
 *   grouping.h  decides which repeats meet in which table
 *   assemble.c  lines those repeats up as rows against runs
 */
#ifndef TABLE_BUILD_H
#define TABLE_BUILD_H

#include "table/table.h"

/*
 * Makes a table for each benchmark and event, with its rows in order of first appearance. The
 * aggregate is borrowed, and must have kept the detail that the plan needs. The plan is copied.
 * Release the set whatever the result.
 */
MUST_CHECK int table_set_build(struct table_set *set, const struct aggregate *agg,
			       const struct plan *plan, struct error *err);
void table_set_release(struct table_set *set);

/*
 * Builds the tables of `whole` again with one key more, which splits each row into parts. Each
 * table has the same position and runs as in `whole`.
 */
MUST_CHECK int table_set_refine(struct table_set *set, const struct table_set *whole, enum key key,
				struct error *err);

struct row_range {
	size_t first, end;
};

/* The rows of a refined table that are the parts of a row of `whole`, which may be TOTAL_ROW. */
struct row_range table_parts(const struct table *t, const struct table *whole, size_t row);

/* Finds which rows match, the totals and shares, and how far the runs disagree. */
MUST_CHECK int table_compare(struct table *t, struct error *err);

/*
 * To make a further table from a set's repeats, start from table_begin, add the repeats of one run
 * after another, and call table_end. `scratch` starts empty, and saves time when it is used again.
 */
struct table table_begin(const struct table_set *set);
void table_add_repeat(struct table *t, const struct repeat *repeat, uint32_t run_name);
MUST_CHECK int table_end(struct table *t, optional_id_array *scratch, struct error *err);
void table_discard(struct table *t);

#endif
