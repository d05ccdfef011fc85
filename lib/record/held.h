/*
 * A stream in memory. A stream has one profile at a time, so where commands run together, all
 * profiles but the first are held here until their turn comes. All zeros is closed.
 */
#ifndef RECORD_HELD_H
#define RECORD_HELD_H

#include "stream/writer.h"

struct held_stream {
	bool is_open;
	int fd;
	struct writer writer;
};

MUST_CHECK int held_open(struct held_stream *held, struct error *err);

/* Moves the profiles that have been written, all of which must have ended, to another stream. */
MUST_CHECK int held_move(struct held_stream *held, struct writer *out, struct error *err);

void held_close(struct held_stream *held);

#endif
