/*
 * Turns context switches into records of the event off-cpu: the time from when a thread blocked
 * until it ran again, under the stack at which it blocked. A thread that was preempted is not
 * waiting. Contexts and stacks are numbers in the writer's dictionary.
 */
#ifndef READERS_WAITS_H
#define READERS_WAITS_H

#include "stream/writer.h"

struct waiter {
	bool is_blocked;
	uint64_t since;
	uint32_t context, stack; /* of the current or coming wait; stack 0 is unknown */
	uint64_t poll_gap;	 /* if polling found the stack: the time since the poll before */
	/* Waits that fell between two polls, and the stack that stands in for theirs. */
	uint64_t unseen;
	uint32_t brief_stack;
};

/* Set `out`, and `is_polled` if waits_add_polled_stack will be called; the rest starts as zeros. */
struct waits {
	struct writer *out;
	bool is_polled, is_watching;
	MAP(uint32_t, struct waiter) threads; /* by thread id */
	uint64_t last_time, written;
};

/* perf record --off-cpu gives the waits that it has added up a time that is later than this. */
#define FIRST_MADE_UP_TIME (UINT64_MAX << 33)

/* Whether the event's samples are waits that perf has measured itself: perf record --off-cpu. */
bool waits_is_measured_event(struct span spelling);

/* The stream's name for one of perf's events: off-cpu for such waits, and else perf's own. */
struct span waits_event_name(struct span spelling);

/* Whether the event is sampled as a thread leaves the CPU: context-switches or sched_switch. */
bool waits_is_switch_event(struct span spelling);

/* Says that waits would have been seen, so that a profile without any has 0 and not "unknown". */
void waits_watch(struct waits *waits);

/* Takes the stack of such a sample, which comes just before the thread's switch record. */
void waits_add_switch_stack(struct waits *waits, uint32_t tid, uint32_t stack);

/*
 * Takes the stack at which polling found a blocked thread, `gap` ns after the poll before.
 * Polls miss most waits that are shorter than the gap. The time of those waits is given to the
 * stacks of the thread's equally brief waits that a poll did find, which are a fair sample of them.
 */
void waits_add_polled_stack(struct waits *waits, uint32_t tid, uint32_t stack, uint64_t gap);

/* The thread blocks. Its wait gets the names of `context`, apart from the event. */
void waits_block(struct waits *waits, uint32_t tid, uint32_t context, uint64_t time);

/* The thread is known not to be waiting: it was preempted, has exited, or is new. */
void waits_cancel(struct waits *waits, uint32_t tid);

/* The thread runs again. Writes its wait, if it was blocked. */
MUST_CHECK int waits_resume(struct waits *waits, uint32_t tid, uint64_t time, struct error *err);

/* As writer_make_room, which callers must not use: this carries the waits to a fresh dictionary. */
MUST_CHECK int waits_make_room(struct waits *waits, size_t bytes, struct error *err);

/* Call this at the end of each profile. Waits that have not ended are left out. */
MUST_CHECK int waits_finish(struct waits *waits, struct error *err);

void waits_release(struct waits *waits);

#endif
