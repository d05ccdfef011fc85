/* The metrics that come from whole stacks: `inclusive` and `stack-changes`. */
#ifndef ANALYSIS_STACKS_H
#define ANALYSIS_STACKS_H

#include "analysis/ledger.h"

struct lane_stack {
	uint32_t lane, stack;
};

/* The records of a profile, added up for each distinct lane and stack. All zeros is empty. */
struct stack_weights {
	SET(struct lane_stack) stacks;
	id_array firsts;
	ARRAY(struct tally) mains; /* for each: the main metric, whose support is the samples */
};

/* Sends for what adding weights to these stacks will read, so that the waits for it overlap. */
void weights_foresee(const struct stack_weights *w, struct record_run run);

void weights_add(struct stack_weights *w, struct ledger *ledger, uint32_t lane, uint32_t stack,
		 const struct tally *main);
void weights_release(struct stack_weights *w);

/* Charges each weight once to every place in its stack. */
void stacks_charge_inclusive(const struct stack_weights *w, struct ledger *ledger, size_t measure);

/* Each thread's previous sample. All zeros is empty. */
struct stack_history {
	pair_set threads;	  /* event and thread */
	ARRAY(id_array) previous; /* of functions, leaf first */
	id_array current;
};

/* Charges one for each named user-space frame from the first that differs from the previous. */
void stacks_charge_changes(struct stack_history *h, struct ledger *ledger, const struct record *rec,
			   size_t measure);
void history_release(struct stack_history *h);

#endif
