/* A view of the aggregate: every repeat of every run, added up by a plan's keys. */
#ifndef TABLE_DATASET_H
#define TABLE_DATASET_H

#include "table/series.h"

/* In some stack of a run, some code calls other code, or is called by it. See row_map_code. */
struct call {
	uint32_t run, code, other;
	uint32_t is_callee; /* whether the other is */
};

struct call_range {
	const struct call *first, *end;
};

/* It holds as many series, in the same order, whatever the plan's row keys. */
struct dataset {
	const struct plan *plan;
	const struct names *names;
	struct row_map rows;
	ARRAY(struct series) series; /* those of a repeat together; at least one for each */
	uint32_t baseline;	     /* the run's name */
	/* If the plan needs calls. */
	ARRAY(struct call) calls; /* by run, code and other */
	id_array codes;		  /* for each row, as row_map_code */
};

/* It borrows the aggregate and the plan. Release it whatever the result. */
MUST_CHECK int dataset_build(struct dataset *data, struct aggregate *agg, const struct plan *plan,
			     struct error *err);
void dataset_release(struct dataset *data);

/* The callers and callees of some code in a run. One may be listed twice. */
struct call_range dataset_calls(const struct dataset *data, uint32_t run, uint32_t code);

/* The row that stands for the same code as this one, whoever called it. */
static inline uint32_t dataset_code(const struct dataset *data, uint32_t row)
{
	return row < data->codes.count ? data->codes.items[row] : row;
}

#endif
