/* What the spelling of a perf event says about it. */
#ifndef STREAM_EVENT_H
#define STREAM_EVENT_H

#include "base/buffer.h"

/* The parts of "cpu_core/cycles,period=99/ppu". */
struct event {
	struct span pmu;   /* empty for a CPU's own, of whichever kind of core */
	struct span name;  /* with its terms */
	struct span marks; /* the letters at the end */
	bool hybrid;	   /* it is of one kind of core among several */
};

struct event event_parse(struct span spelling);

/* "cycles" for "cpu-cycles", and so on for perf's other aliases; else the same name. */
struct span event_usual_name(struct span term);

/* Adds one spelling for all that count the same thing: "cycles:u" for the one above. */
void event_spell(struct buffer *out, struct span spelling);

/* Whether its period is in nanoseconds. */
bool event_is_clock(struct span spelling);

/* Whether two count in the same modes: user, kernel, guest and so on. */
bool event_same_modes(struct span a, struct span b);

#endif
