/*
 * A small process that starts commands and times them. The recorder does not start them itself:
 *  - Linux counts the memory of a process before exec in its peak, and the recorder grows large.
 *  - Events that are opened once on the launcher are inherited by every command.
 *  - However the recorder ends, even by SIGKILL, the launcher is left to end the commands.
 */
#ifndef RECORD_LAUNCHER_H
#define RECORD_LAUNCHER_H

#include "base/buffer.h"
#include "stream/profile.h"

#include <sys/types.h>

#define ANY_CPU (-1)

/* All zeros is closed. */
struct launcher {
	pid_t pid;
	int socket; /* becomes readable when the command has ended */
	int output; /* a file in memory, which is the command's standard output and error */
};

struct command_result {
	int wait_status;
	uint64_t totals[TOTAL_COUNT];
};

/* Call this before the recorder has threads or much memory. Commands run on `cpu`, or ANY_CPU. */
MUST_CHECK int launcher_open(struct launcher *launcher, int cpu, struct error *err);

/*
 * Gives a command to sh -c, and returns the shell's id or -1. The string must have existed, as it
 * is, before launcher_open.
 */
MUST_CHECK pid_t launcher_start(struct launcher *launcher, const char *command, struct error *err);

/* Waits for the command to end. */
MUST_CHECK int launcher_wait(struct launcher *launcher, struct command_result *result,
			     struct error *err);

/* Frees the memory of all but the end of the command's output. Call it often. */
void launcher_trim_output(const struct launcher *launcher);

/* Adds the last lines of the command's output to a buffer. */
void launcher_last_output(const struct launcher *launcher, struct buffer *lines);

enum leftovers {
	LEFTOVERS_STAY, /* what commands have put in the background goes on, as after a shell */
	LEFTOVERS_END,	/* every process that a command has started is ended */
};

/* Returns once the launcher has done that and exited. */
void launcher_close(struct launcher *launcher, enum leftovers leftovers);

#endif
