/* What every main shares. This folder alone prints messages and knows exit statuses. */
#ifndef CLI_PROGRAM_H
#define CLI_PROGRAM_H

#include "base/options.h"
#include "stream/writer.h"

enum exit_status {
	EXIT_FINE = 0,
	EXIT_REGRESSION = 1,
	EXIT_ERROR = 2,
	EXIT_UNDECIDED = 3,
};

struct program {
	const char *name;
	const char *operands; /* as the usage line shows them */
	const char *purpose;  /* one sentence */
	const struct flag *flags;
	bool writes_stream;
};

/* One execution of a program. */
struct invocation {
	const struct program *program;
	struct options options;
	struct error err;
};

void program_start(struct invocation *inv, const struct program *program, int argc, char **argv);

/*
 * For a program that promises a ceiling on memory. The others keep what they free, for their next
 * profile, and glibc keeps it apart for each thread.
 */
void program_return_freed_memory(void);

/* A mapped file that shrinks raises SIGBUS. From now on that is an error about this file. */
void program_catch_bus_error(const char *program, const char *file);

/* As options_next, except that --help and --version are answered and end the process. */
MUST_CHECK int program_next_flag(struct invocation *inv);

/* Opens standard output as a stream, unless it is a terminal. Release it whatever the result. */
MUST_CHECK int program_open_stream(struct invocation *inv, struct writer *out);

/* Prints "NAME: " and a line on standard error. Names in it are made inert. */
void program_say(const struct invocation *inv, const char *format, ...) PRINTF_LIKE(2, 3);

/*
 * Ends a program whose arguments were wrong. One that writes a stream still starts it, so that the
 * rest of the pipeline fails too.
 */
enum exit_status program_misused(struct invocation *inv);

/* Closes standard output; if that or `status` is a failure, prints the error. */
enum exit_status program_end(struct invocation *inv, int status);

#endif
