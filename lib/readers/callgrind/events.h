/* The metrics that callgrind's events become. */
#ifndef READERS_CALLGRIND_EVENTS_H
#define READERS_CALLGRIND_EVENTS_H

#include "stream/profile.h"

/* Adds a metric for an event as the "events:" line spells it. `time_unit` is that of sysTime. */
MUST_CHECK int callgrind_add_event(struct profile *profile, struct span event,
				   const char *time_unit, struct error *err);

#endif
