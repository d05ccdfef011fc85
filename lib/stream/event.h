/* What the spelling of a perf event says about it. */
#ifndef STREAM_EVENT_H
#define STREAM_EVENT_H

#include "base/buffer.h"

/* The time for which a thread was blocked, under the stack at which it blocked. */
#define EVENT_OFF_CPU "off-cpu"

/* The parts of "cpu_core/cycles,period=99/ppu". */
struct event {
	struct span pmu;   /* empty for the CPU's own counters, on any kind of core */
	struct span name;  /* with its terms */
	struct span marks; /* the letters at the end */
	bool hybrid;	   /* the event counts on one kind of core among several */
};

struct event event_parse(struct span spelling);

/* "cycles" for "cpu-cycles", and so on for perf's other aliases; else the same name. */
struct span event_usual_name(struct span term);

/*
 * Adds a spelling that all events which count the same thing share: "cycles:u" for
 * "cpu_core/cycles,period=99/ppu".
 */
void event_spell(struct buffer *out, struct span spelling);

/* Whether the event's period is CPU time: cpu-clock or task-clock. */
bool event_is_cpu_clock(struct span spelling);

/* Whether the event is EVENT_OFF_CPU. */
bool event_is_off_cpu(struct span spelling);

/* Whether the event's period is in nanoseconds, on the CPU or off it. */
bool event_is_clock(struct span spelling);

/* Whether two events count in the same modes: user, kernel, guest and so on. */
bool event_same_modes(struct span a, struct span b);

#endif
