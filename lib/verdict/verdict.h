/* Gives a verdict to each total, and to each row that is large enough to matter. */
#ifndef VERDICT_VERDICT_H
#define VERDICT_VERDICT_H

#include "verdict/totals.h"

struct judged_cell {
	uint32_t table, row, column; /* the row goes by its number */
};

struct verdicts {
	struct criteria criteria;
	struct levels levels;
	const struct table *tables;
	total_array totals;
	MAP(struct judged_cell, struct judgement) cells; /* a partner is a row's key */
	size_t count;					 /* of the rows and totals with a verdict */
};

/* False if no run can get verdicts. Only profiles that were named on purpose can be repeats. */
bool verdicts_are_due(const struct criteria *criteria, const profile_array *profiles);

/* The tables must stay where they are, and not be sorted yet. Sets their columns' last fields. */
void verdicts_find(struct verdicts *verdicts, const struct criteria *criteria, table_array *tables);
void verdicts_release(struct verdicts *verdicts);

/* The row may be TOTAL_ROW. */
struct judgement verdicts_get(const struct verdicts *verdicts, const struct table *t, size_t row,
			      size_t run, size_t measure);

/* Replaces the array's contents with a row's values in the repeats of a column's design. */
void verdicts_observe_row(observation_array *observations, const struct design *design, size_t row,
			  size_t measure);

#endif
