/*
 * Batches of records whose decoding is put off, compressed in memory. One sample's stack is much
 * like the last, so they shrink to a few percent. All zeros is empty.
 */
#ifndef RECORD_BACKLOG_H
#define RECORD_BACKLOG_H

#include "base/array.h"
#include "base/buffer.h"

struct backlog {
	ARRAY(struct buffer) batches; /* the oldest first */
	size_t bytes;		      /* of them all, as compressed */
};

void backlog_add(struct backlog *backlog, struct span batch);

/* Removes the oldest batch, of which there must be one, and replaces *batch with it. */
void backlog_take(struct backlog *backlog, struct buffer *batch);

void backlog_release(struct backlog *backlog);

#endif
