/* The events of a recording. Each says which fields its records have. All zeros is empty. */
#ifndef READERS_PERFDATA_EVENTS_H
#define READERS_PERFDATA_EVENTS_H

#include "base/set.h"
#include "readers/perfdata/format.h"

/* What an event's samples have to do with waiting. */
enum event_role {
	EVENT_PLAIN,
	EVENT_AT_SWITCH,     /* a sample also gives its stack to the wait that follows */
	EVENT_MEASURED_WAIT, /* a sample is a wait, as from perf record --off-cpu */
	/* The samples of these two only give a stack to a wait, and are not written. */
	EVENT_SWITCH_STACK, /* taken as the thread blocks */
	EVENT_POLLED_STACK, /* taken while it is blocked; the period is the gap between polls */
};

struct perf_event {
	struct perf_event_attr attr;
	char *name;
	enum event_role role; /* follows from the name, unless it is set after the name */
};

enum {
	MAX_RECORDED_EVENTS = 4096,
	MAX_EVENT_IDS = 1 << 22,
};

#define TOO_MANY_EVENTS "more than the limit of 4,096 events, or of 4,194,304 ids of events"

struct event_list {
	ARRAY(struct perf_event) list;
	/* By id, of which an event has one for each CPU or thread on which it was opened. */
	MAP(uint64_t, uint32_t) owners;
	bool is_over_limit; /* what passed a limit was left out */
};

/* Adds an event from the bytes of its attributes and of its ids, and gives it a default name. */
void event_list_add(struct event_list *events, struct span attr, struct span ids);
void event_rename(struct perf_event *event, struct span name);
void event_list_release(struct event_list *events);

/* These give NULL if there is no such event. */
struct perf_event *event_list_find(const struct event_list *events, uint64_t id);
const struct perf_event *event_list_of_record(const struct event_list *events,
					      struct perf_record record);

/* When one of the kernel's records was made, or 0 if it does not say. */
uint64_t event_list_time_of(const struct event_list *events, struct perf_record record);

#endif
