/*
 * Builds flat profiles: adds up values in rows, and writes a record for each row.
 *
 *	builder_begin(&b, job, "tool", SPAN(""), SPAN(""));
 *	profile_add_metric(&b.profile, &metric, err);
 *	key.leaf = builder_frame(&b, &(struct frame){ .symbol = builder_name(&b, name) });
 *	builder_add(&b, builder_row(&b, &key), 0, amount_count(n), err);
 *	builder_write(&b, err);
 *
 * All zeros is empty. For several profiles, begin and write each in turn; names keep their numbers.
 * Messages name no file or line.
 */
#ifndef READERS_BUILDER_H
#define READERS_BUILDER_H

#include "alloc/alloc.h"
#include "readers/parse.h"

struct builder_key {
	struct context context; /* its names come from builder_name */
	uint32_t leaf, caller;	/* from builder_frame, or 0 for none */
};

/* The cells of one metric, by row. */
struct builder_column {
	ARRAY(struct amount) values;
	ARRAY(uint8_t)
	given; /* how many values, even missing ones, the row got: 0, 1 or 2 for more */
};

/* A name's number in the writer's dictionary; stale once the dictionary's generation changes. */
struct written_name {
	uint32_t generation, string;
};

struct builder {
	struct parse_job *job;
	struct profile profile; /* the reader may change it, and add metrics, until it is written */
	struct names names;
	SET(struct frame) frames;
	SET(struct builder_key) rows;
	ARRAY(struct builder_column) columns;
	ARRAY(struct written_name) written;
	MAP(struct id_pair, uint32_t) cut_names; /* by scope and name: how often it was seen */
};

/* Starts an empty, flat and complete profile, labelled as by parse_profile_init. */
void builder_begin(struct builder *b, struct parse_job *job, const char *tool, struct span own_run,
		   struct span own_bench);

static inline uint32_t builder_name(struct builder *b, struct span name)
{
	return names_add(&b->names, name);
}

/*
 * Names that a tool has cut alike ("solve<int, ...") are not known to be one function. For each
 * call after the first with such a name in one scope, this gives the name with " #2", " #3" and so
 * on. Any other name is returned as it is.
 */
uint32_t builder_number_cut_name(struct builder *b, uint32_t scope, uint32_t name);

/* The number of a frame, from 1. Its names come from builder_name. */
uint32_t builder_frame(struct builder *b, const struct frame *frame);

/* The number of a row, from 0 in order of first appearance. A new row has only missing values. */
uint32_t builder_row(struct builder *b, const struct builder_key *key);

/*
 * Combines a value with the row's, as the metric says; a missing value adds nothing. A metric that
 * is given a real value becomes real. Fails if the sum overflows.
 */
MUST_CHECK int builder_add(struct builder *b, uint32_t row, size_t metric, struct amount value,
			   struct error *err);

struct amount builder_value(const struct builder *b, uint32_t row, size_t metric);

/* Adds a metric that is dividend / divisor in each row that has both, times 100 if it is in %. */
MUST_CHECK int builder_add_ratio(struct builder *b, struct metric ratio, size_t dividend,
				 size_t divisor, struct error *err);

/* Moves a metric to the front, and keeps the order of the other metrics. */
void builder_make_main(struct builder *b, size_t metric);

/* Makes a metric missing in each row where it was given more than once. */
void builder_drop_repeated(struct builder *b, size_t metric);

/* Writes the profile, its rows in order, and leaves the builder with nothing but its names. */
MUST_CHECK int builder_write(struct builder *b, struct error *err);

/*
 * A reader whose keys hold more than a builder_key does may number the rows itself. It then calls
 * this for each row, between writer_begin_profile and parse_end_profile. Either frame may be NULL.
 */
MUST_CHECK int builder_write_row(struct builder *b, uint32_t row, struct context context,
				 const struct frame *caller, const struct frame *leaf,
				 struct error *err);

void builder_release(struct builder *b);

#endif
