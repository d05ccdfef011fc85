/* The second step of the builder: adds a repeat's entries up into a tally for each of its rows. */
#ifndef TABLE_ADDER_H
#define TABLE_ADDER_H

#include "table/callers.h"
#include "table/repeats.h"

/* How a measure is had in the current profile. */
struct conversion {
	struct metric_source source; /* with the unit that it is converted to */
	double factor;
	struct metric_source first[DIMENSION_SIZE + 1]; /* for each dimension, in any profile */
};

/* Where a row key is in a repeat. It is stale unless `repeat` is the number of the current one. */
struct key_slot {
	uint32_t repeat, slot;
	uint64_t charge; /* the number of the last charge that the row got */
};

/* What key_finder_context gave for a context, in one profile. */
struct context_row {
	struct optional_id profile;
	uint32_t key;
};

/* Set finder.set and `calls`, and zero the rest. */
struct row_adder {
	struct key_finder finder;
	struct call_noter *calls; /* or NULL */
	struct repeat *repeat;
	ARRAY(struct conversion) measures;
	ARRAY(struct key_slot) slots;	    /* for each row key */
	ARRAY(struct context_row) contexts; /* for each of the aggregate's contexts */
	/*
	 * A batch is a stretch of entries with the same sources and the same context's key. If a
	 * measure is inclusive, a batch is first summed by path, so that each path is walked once.
	 */
	uint32_t context_key;
	bool inclusive;
	id_array batch_paths;
	tally_array batch_tallies; /* for each of those paths, and each measure */
	id_array batch_positions;  /* from path to its position in batch_paths; may be stale */
	/* How many of each have been begun. */
	uint32_t repeats, batches;
	uint64_t charges;
};

/* Starts on a repeat that has no rows. Release the repeat whatever follows. */
void row_adder_begin(struct row_adder *a, struct repeat *repeat);

/* Adds entries to that repeat, and reorders them. */
MUST_CHECK int row_adder_add(struct row_adder *a, struct entry_refs refs, struct error *err);

/* Adds what no entry tells of: an empty repeat's sources, and rows for idle ranks or intervals. */
MUST_CHECK int row_adder_end(struct row_adder *a, bool is_empty, struct error *err);

void row_adder_release(struct row_adder *a);

#endif
