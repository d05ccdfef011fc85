/* The main of every parse-* program. */
#ifndef CLI_PARSER_H
#define CLI_PARSER_H

#include "cli/program.h"
#include "readers/parse.h"

/* Every parser's table starts with these; its own long-only flags count from FLAG_LONG_ONLY. */
/* clang-format off */
#define PARSER_FLAGS \
	{ 'B', "bench", "NAME", "label the profile with what was run" }, \
	{ 'r', "run", "NAME", "name its column; equal names are repeats" }
/* clang-format on */

/* `settings` is what the program gave parser_main: its own flags, or NULL. */
struct parser {
	struct program program;
	bool has_ceiling; /* on its memory, whatever the input */
	/* Optional: takes in a flag of the program's own. */
	int (*take_flag)(void *settings, const struct options *opts, struct error *err);
	/* Optional: adds to *path the file to read for an operand, which may be a directory. */
	int (*locate)(const char *operand, struct buffer *path, struct error *err);
	/* Writes the profiles of one input. */
	int (*parse)(struct parse_job *job, void *settings, struct error *err);
	/* Optional: writes the profiles that span several inputs. The job has no input. */
	int (*finish)(struct parse_job *job, void *settings, struct error *err);
};

enum exit_status parser_main(const struct parser *parser, void *settings, int argc, char **argv);

#endif
