/* Runs commands in rounds, and writes each execution to a stream as a profile. */
#ifndef RECORD_RECORDER_H
#define RECORD_RECORDER_H

#include "record/commands.h"
#include "record/decoder.h"
#include "record/held.h"
#include "record/rounds.h"

struct record_options {
	command_array commands;
	const char *bench;
	struct stopping_rule stopping;
	uint64_t frequency; /* samples a second of CPU time; 0 for totals only */
	bool together;
	bool lines;
};

/* Where one command at a time runs and is sampled. Commands that run together have one each. */
struct runner {
	struct launcher launcher;
	struct sampler sampler;
};

/* What the recorder keeps for a command. */
struct track {
	const struct command *command;
	struct runner *runner;
	struct decoder decoder;
	struct held_stream held;
};

struct recorder {
	const struct record_options *options;
	struct writer *out;
	struct runner preparer; /* never sampled */
	ARRAY(struct runner) runners;
	ARRAY(struct track) tracks;
	struct rounds rounds;
	uint64_t first_round; /* the number in the stream */
	uint64_t round_start; /* by clock_now */
	bool is_finished;     /* the last round has been reached */
	struct error refusal; /* why nothing is sampled, or "" */
	/* For the program to report. */
	struct names notes;
	uint64_t lost_samples;
	struct buffer last_output; /* of a command that has failed */
};

/* Borrows the options and the writer. Close it whatever the result. */
MUST_CHECK int recorder_open(struct recorder *recorder, const struct record_options *options,
			     struct writer *out, struct error *err);

/*
 * These run each command once; a warm-up is not recorded. They fail if a command fails. A signal
 * that would end the program does so, but first ends all that the commands have started.
 */
MUST_CHECK int recorder_warm_up(struct recorder *recorder, struct error *err);
MUST_CHECK int recorder_run_round(struct recorder *recorder, struct error *err);

void recorder_close(struct recorder *recorder, enum leftovers leftovers);

#endif
