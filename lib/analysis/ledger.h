/*
 * Charges values to a repeat's rows while one profile is read. A row is where a lane (the keys
 * that come from a context) meets a place (the keys that come from a frame).
 */
#ifndef ANALYSIS_LEDGER_H
#define ANALYSIS_LEDGER_H

#include "analysis/dataset.h"

enum {
	NO_PLACE = 0, /* that of the empty stack */
	MAX_EVENTS = 4096,
};

/* Names are the dataset's. */
struct lane {
	uint32_t event; /* a position in the repeat's events */
	uint32_t thread, comm, window;
};

struct place {
	uint32_t module, symbol, source;
};

struct frame_role {
	uint32_t place;
	uint32_t function; /* equal for frames of one module and symbol */
};

struct ledger {
	struct dataset *data;
	struct repeat *repeat;
	const struct dict *dict;
	uint32_t rank;
	bool needs_functions;
	bool failed; /* memory ran out, or else too_many_events */
	bool too_many_events;
	const char *overflowed; /* the name of a metric whose sum did */
	SET(struct lane) lanes;
	SET(struct place) places;
	pair_set functions; /* of module and symbol */
	id_array first_functions;
	ARRAY(struct id_pair) recent; /* for each place, its latest lane plus one, and that entry */
	/* The rest is about one generation of the dictionary. */
	uint64_t generation;
	id_array names;			/* for each of its strings, the dataset's */
	id_array context_lanes;		/* for each context */
	ARRAY(struct frame_role) roles; /* for each frame */
};

void ledger_init(struct ledger *ledger, struct dataset *data, const struct dict *dict,
		 const char *rank);
void ledger_release(struct ledger *ledger);

/* Takes in the dictionary's new frames and contexts. False once anything has failed. */
MUST_CHECK bool ledger_learn(struct ledger *ledger);

/* The row's entry, which is made if need be. After a failure it is SET_NOT_FOUND. */
uint32_t ledger_find_entry(struct ledger *ledger, uint32_t lane, uint32_t place);

static inline uint32_t ledger_entry(struct ledger *ledger, uint32_t lane, uint32_t place)
{
	const struct id_pair recent = ledger->recent.items[place];

	return recent.first == lane + 1 ? recent.second : ledger_find_entry(ledger, lane, place);
}

static inline void ledger_charge(struct ledger *ledger, uint32_t lane, uint32_t place,
				 size_t measure, const struct tally *more)
{
	const uint32_t entry = ledger_entry(ledger, lane, place);
	const struct metric *metric = &ledger->repeat->supplies[measure].metric;

	if (entry != SET_NOT_FOUND &&
	    !tally_add(&ledger->repeat->tallies
				.items[entry * ledger->data->plan->measures.count + measure],
		       more, metric->combine))
		ledger->overflowed = metric->name;
}

static inline uint32_t ledger_place(const struct ledger *ledger, uint32_t frame)
{
	return ledger->roles.items[frame].place;
}

static inline uint32_t ledger_leaf_place(const struct ledger *ledger, uint32_t stack)
{
	return stack ? ledger_place(ledger, tree_get(&ledger->dict->stacks, stack).frame)
		     : NO_PLACE;
}

/* What a call must cross to count: the row's place or, where rows have none, the function. */
static inline uint32_t ledger_territory(const struct ledger *ledger, uint32_t frame)
{
	const struct frame_role role = ledger->roles.items[frame];

	return ledger->data->plan->keys & FRAME_KEYS ? role.place : role.function;
}

#endif
