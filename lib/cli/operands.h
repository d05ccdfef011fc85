/* The inputs of join-runs: streams, tables, benchmark results and Scaler's folders. */
#ifndef CLI_OPERANDS_H
#define CLI_OPERANDS_H

#include "match/join.h"

/*
 * Adds each [NAME=]FILE. With none, standard input is read; with one, it is read too if something
 * is piped or redirected there; with more, a stream that comes there is an error.
 */
MUST_CHECK int operands_join(struct join *join, char *const *operands, size_t count,
			     struct error *err);

/* Opens a stream, or parses any other input into one. Nothing needs closing after a failure. */
MUST_CHECK int operands_open(struct input *in, const char *path, struct error *err);

#endif
