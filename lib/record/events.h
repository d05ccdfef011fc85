/* The events that the recorder samples, and how it asks the kernel for them. */
#ifndef RECORD_EVENTS_H
#define RECORD_EVENTS_H

#include "readers/perfdata/events.h"

enum {
	MAX_STACK_COPY = 32 << 10,
};

/* Their positions in the recorder's event_list. */
enum recorded_kind {
	RECORDED_CPU,	 /* cpu-clock, with the records of maps, threads and switches */
	RECORDED_SWITCH, /* a stack at each context switch; it needs the right to sample the kernel
			  */
	RECORDED_POLL,	 /* not the kernel's: the stacks that poller.h reads */
	RECORDED_KINDS,
};

/* Linux numbers its events upward from 1, so it never gives out this id. */
#define POLL_EVENT_ID UINT64_MAX

struct event_settings {
	uint64_t period;     /* of CPU samples, in ns */
	uint32_t stack_copy; /* bytes */
	bool in_kernel;	     /* also sample while a thread runs in the kernel */
	bool build_ids;	     /* in the records of maps, as Linux has them since 5.12 */
};

struct perf_event_attr recorded_attributes(enum recorded_kind kind,
					   const struct event_settings *settings);

/* Adds the event to a list, with its name and role. `ids` holds a word for each CPU. */
void recorded_describe(struct event_list *events, enum recorded_kind kind,
		       const struct event_settings *settings, struct span ids);

#endif
