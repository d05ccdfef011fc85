/* Gives each command of a command line the name and the preparation that belong to it. */
#ifndef RECORD_COMMANDS_H
#define RECORD_COMMANDS_H

#include "base/array.h"
#include "base/names.h"
#include "base/options.h"

struct command {
	const char *text;
	const char *run;     /* its name */
	const char *prepare; /* runs before each execution, unrecorded; or NULL */
};

typedef ARRAY(struct command) command_array;

/* An argument as it stood, before getopt moved the operands to the end. */
struct argument {
	const char *text;
	const char *name_before; /* the value of a --run just before this argument, or NULL */
};

struct command_line {
	ARRAY(struct argument) arguments; /* with one more for the end of the line */
	ARRAY(const char *) prepares;
	struct names runs;
};

/* Call this before the options are read. */
void command_line_init(struct command_line *line, int argc, char **argv);
void command_line_release(struct command_line *line);

/* Notes a --run, which names the first command at or after a position in argv. */
void command_line_add_name(struct command_line *line, const char *name, size_t position);

/* Adds a command for each operand. Their names last as long as the line. */
MUST_CHECK int command_line_resolve(struct command_line *line, const struct options *opts,
				    command_array *commands, struct error *err);

#endif
