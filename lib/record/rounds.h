/* The plan of a recording: the order of the commands in each round, and when to stop. */
#ifndef RECORD_ROUNDS_H
#define RECORD_ROUNDS_H

#include "statistics/statistics.h"
#include "stream/profile.h"

enum {
	MIN_PRECISE_ROUNDS = 5,
};

struct stopping_rule {
	uint64_t repeats; /* exactly so many rounds; if 0, the rest decides */
	double budget;	  /* in seconds */
	double precision; /* of the ratios, as a fraction */
	double period;	  /* ns from one sample to the next, or 0 if nothing is sampled */
};

/* What one command's executions have measured. */
struct command_totals {
	uint64_t last[TOTAL_COUNT]; /* in the current round; the recorder sets these */
	double sums[TOTAL_COUNT];
	/* The logarithms of each round's ratio to the first command. For that command: of its
	 * totals. */
	struct moments logs[TOTAL_COUNT];
};

struct rounds {
	struct stopping_rule rule;
	enum total main_total; /* elapsed time, unless the commands run together */
	ARRAY(struct command_totals) commands;
	uint64_t count;	 /* of finished rounds */
	double seconds;	 /* that they took, with all that the recorder did */
	double start_up; /* the part of that which went into loading symbols in the first round */
};

/* A command's main total as a multiple of the first command's, and the margin of error at 95%. */
struct ratio_estimate {
	double ratio, margin;
};

void rounds_init(struct rounds *rounds, const struct stopping_rule *rule, size_t commands,
		 enum total main_total);
void rounds_release(struct rounds *rounds);

/* Which command runs at a position in the current round. */
size_t rounds_command_at(const struct rounds *rounds, size_t position);

/* Ends the current round, once each command's `last` is set. */
void rounds_add(struct rounds *rounds, double seconds);

/*
 * Whether the current round, which has taken so many seconds so far, is to be the last. That time
 * matters only in the first round of a single command.
 */
bool rounds_is_last(const struct rounds *rounds, double seconds);

/* Needs two rounds. For the first command, the "ratio" is its main total itself, in ns. */
struct ratio_estimate rounds_estimate(const struct rounds *rounds, size_t command);

#endif
