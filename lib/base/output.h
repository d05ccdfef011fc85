/*
 * Buffered writing to a descriptor. Callers add to `buffer` and call output_drain now and then.
 * The first failure sticks, later bytes are dropped, and output_flush reports it.
 */
#ifndef BASE_OUTPUT_H
#define BASE_OUTPUT_H

#include "base/buffer.h"

struct output {
	struct buffer buffer;
	const char *name; /* for messages */
	int fd;
	int failure; /* an errno value, or 0 */
};

/* Borrows the descriptor and the name. */
void output_init(struct output *out, int fd, const char *name);
void output_release(struct output *out);

/* Writes the buffer out if it has grown large. */
void output_drain(struct output *out);

/* Adds bytes; a long run is written without a copy. */
void output_write(struct output *out, struct span bytes);

/* Reports a failure so far, without writing. */
MUST_CHECK int output_check(const struct output *out, struct error *err);
MUST_CHECK int output_flush(struct output *out, struct error *err);

#define TEMPORARY_FILE_NAME "temporary file in TMPDIR"

/* A descriptor of an unlinked file in $TMPDIR or /tmp, or -1. */
MUST_CHECK int output_temporary_file(struct error *err);

#endif
