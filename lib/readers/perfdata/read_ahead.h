/*
 * A thread that looks at a mapped file's records shortly before the reader does, and so takes over
 * the page faults and the waits for memory. With DWARF stacks that saves up to a third.
 * It decides nothing: the result is the same if it falls behind or never starts. All zeros is idle.
 */
#ifndef READERS_PERFDATA_READ_AHEAD_H
#define READERS_PERFDATA_READ_AHEAD_H

#include "base/span.h"

#include <pthread.h>

struct read_ahead {
	bool running;
	const char *due; /* where the reader will next tell the thread its position */
	pthread_t thread;
	pthread_mutex_t lock;
	pthread_cond_t moved;
	struct span unread; /* under the lock; empty tells the thread to stop */
};

/* Starts the thread, unless there are too few records to gain by it. They must last until stop. */
void read_ahead_start(struct read_ahead *ahead, struct span records);

/* Says which of those records the reader has yet to take. */
void read_ahead_advance(struct read_ahead *ahead, struct span unread);

void read_ahead_stop(struct read_ahead *ahead);

#endif
