/* The repeats of the baseline and of one other run, in the order in which they are compared. */
#ifndef VERDICT_DESIGN_H
#define VERDICT_DESIGN_H

#include "base/optional_id.h"
#include "table/table.h"
#include "verdict/significance.h"

typedef ARRAY(struct observation) observation_array;

struct design_repeat {
	const struct table *table;
	uint32_t index;	  /* among the table's repeats */
	uint32_t profile; /* its first, in the aggregate; equal in the tables of all its events */
	uint64_t round;
};

struct design_repeat design_repeat_of(const struct table *t, uint32_t repeat);

/* All zeros is empty. */
struct design {
	ARRAY(struct design_repeat)
	repeats;		  /* the baseline's first; if paired, in order of round */
	struct noise_model model; /* only the counts and `paired` are set */
};

/* The repeats of a table's baseline and of `run` that have the measure. */
void design_of_column(struct design *design, const struct table *t, size_t run, size_t measure);

/* The tables of one benchmark, which stand together: one table for each event. */
struct bench_tables {
	const struct table *first, *end;
};

struct bench_tables bench_tables_at(const table_array *tables, const struct table *first);

/* The first table with the most runs, and not of waiting if another will do. */
const struct table *bench_main_table(struct bench_tables bench);

/* The repeats of two runs, given by name, that have any event of the benchmark. */
void design_of_bench(struct design *design, struct bench_tables bench, const uint32_t runs[SIDES]);

void design_release(struct design *design);

static inline enum side design_side(const struct design *design, size_t repeat)
{
	return repeat < design->model.repeats[BASELINE] ? BASELINE : CANDIDATE;
}

static inline const struct profile *design_profile(const struct design *design, size_t repeat)
{
	return table_profile(design->repeats.items[repeat].table,
			     design->repeats.items[repeat].index, 0);
}

/* The value of a row that a repeat does not list: 0 in a complete profile, and else NAN. */
double design_absent_value(struct design_repeat repeat, size_t measure);

#endif
