/* Adds the records of one profile to the aggregate. */
#ifndef AGGREGATE_COLLECTOR_H
#define AGGREGATE_COLLECTOR_H

#include "aggregate/derived.h"
#include "base/optional_id.h"
#include "stream/reader.h"

/* The entry that a stack last went to, and its samples there that no deriver has had yet. */
struct stack_state {
	struct optional_id entry;
	uint32_t samples;
};

struct context_event {
	uint32_t position;     /* among the profile's events */
	bool has_clock_period; /* the period of its samples is CPU time */
};

struct collector {
	struct aggregator *aggregator;
	struct aggregate *agg;
	struct profile_contents *out;
	const struct dict *dict;
	int period; /* the position of that metric, or -1 */
	bool flat, whole_stacks, keeps_callers;
	struct deriver *derivers[MAX_DERIVED_METRICS]; /* those that have not ended */
	size_t deriver_count;
	bool derives_in_order; /* one of them takes single samples */
	/* From the numbers of the current dictionary to those of the aggregate. */
	id_array names, contexts, paths;
	optional_id_array locations;	    /* for each frame */
	ARRAY(struct context_event) events; /* for each context */
	ARRAY(struct stack_state) stacks;   /* for each stack */
};

/* The reader has just begun a profile, for which this makes room in the aggregate. */
void collector_init(struct collector *c, struct aggregator *aggregator, const struct reader *reader,
		    bool inputs_follow);
void collector_release(struct collector *c);

/* `origin` is the time at which the profile started. */
void collector_add(struct collector *c, struct record_batch batch, uint64_t origin);

/* Call this before the dictionary's numbers start afresh. */
void collector_end_dictionary(struct collector *c);

/* Takes a copy of the dictionary in place of the reader's, which is about to be emptied. */
void collector_move_dictionary(struct collector *c, const struct dict *dict);

/* After the last record, works out the derived metrics that are needed, or else all that remain. */
void collector_derive(struct collector *c, bool only_needed);

#endif
