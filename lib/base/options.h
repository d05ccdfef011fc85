/* One table per program drives both option parsing and --help. */
#ifndef BASE_OPTIONS_H
#define BASE_OPTIONS_H

#include "base/buffer.h"

/* A table of these ends with { 0 }. */
struct flag {
	int id; /* the short option's letter, or FLAG_LONG_ONLY and up */
	const char *name;
	const char *argument; /* its name in the help; NULL if the flag takes none */
	const char *help;
};

enum {
	FLAG_FAILED = -1,
	FLAG_END = 0,
	FLAG_HELP = 'h',
	FLAG_VERSION = 'V',
	FLAG_LONG_ONLY = 256,
};

struct options {
	const struct flag *flags;
	int argc;
	char **argv;
	const struct flag *flag; /* the one last returned */
	const char *value;	 /* its argument */
	char **operands;	 /* set at FLAG_END */
	size_t operand_count;
};

/* The next flag's id. --help and --version are in every table. */
MUST_CHECK int options_next(struct options *opts, struct error *err);

/* The last flag's argument as a number. A percentage may end in %, and comes back as a fraction. */
MUST_CHECK int options_count(const struct options *opts, uint64_t *out, struct error *err);
MUST_CHECK int options_percent(const struct options *opts, double *out, struct error *err);

/* Fills *err with "--FLAG expects WHAT, found 'VALUE'", and is -1. */
#define options_reject(opts, what, err)                                                            \
	error_set(err, "--%s expects %s, found '%s'", (opts)->flag->name, what, (opts)->value)

/* Adds a line for each flag. */
void options_describe(const struct flag *flags, struct buffer *out);

#endif
