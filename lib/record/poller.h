/*
 * Reads the stacks of blocked threads from /proc. The kernel samples a context switch only for
 * those who may sample the kernel, but it shows anybody where their own child is blocked.
 * All zeros is empty.
 */
#ifndef RECORD_POLLER_H
#define RECORD_POLLER_H

#include "readers/perfdata/sample.h"

/* A thread's newest context switch. CPUs are read in turn, so switches arrive out of order. */
struct last_switch {
	uint32_t pid;
	uint64_t time, sample_time; /* of the switch, and of the newest sample at a switch */
	uint64_t resume_time;
	bool has_blocked;
};

struct poller {
	MAP(uint32_t, struct last_switch) threads; /* that have switched since the last poll */
	uint64_t last_poll;
};

/* Notes a switch record, whose trailer is `who`. */
void poller_note_switch(struct poller *poller, struct perf_record record,
			const struct perf_sample *who);

/* Notes that the kernel has sampled the stack at a switch. */
void poller_note_stack(struct poller *poller, const struct perf_sample *sample);

/* Queues a sample for each thread that has blocked since the last poll and lacks a stack. */
void poller_poll(struct poller *poller, struct buffer *queue);

void poller_release(struct poller *poller);

#endif
