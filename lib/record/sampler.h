/* Samples the commands that one launcher starts, with their threads and children. */
#ifndef RECORD_SAMPLER_H
#define RECORD_SAMPLER_H

#include "record/events.h"
#include "record/launcher.h"
#include "record/poller.h"
#include "record/ring.h"

/* An event's rings and ids, one of each for each CPU. */
struct event_rings {
	ARRAY(struct ring) rings;
	struct buffer ids;
};

/* All zeros is closed. A closed sampler gives no records. */
struct sampler {
	struct event_settings settings;
	struct event_rings opened[RECORDED_KINDS];
	int anchor; /* an event that keeps the others on the launcher, or -1 */
	struct event_list events;
	struct {
		uint32_t pid, execs;
		uint64_t sampled_time;
	} shell; /* see sampler_ignore_shell */
	struct poller poller;
	struct buffer scratch;
};

/* What to sample. */
struct sampling_target {
	pid_t launcher;
	int cpu;	  /* or ANY_CPU */
	uint64_t period;  /* ns of CPU time from one sample to the next */
	size_t ring_size; /* for each CPU; a power of two */
};

enum {
	MIN_RING_SIZE = 64 << 10,
};

enum opening {
	OPENED,
	EVENT_REFUSED,
	RING_REFUSED, /* a smaller ring may be allowed */
};

size_t sampler_largest_ring_size(void);

/* The period for a frequency in Hz, or a longer period if the kernel needs that. 0 for 0. */
uint64_t sampler_period(uint64_t frequency);

/* Samples as much as is allowed. If nothing is, the message says what would allow it. */
MUST_CHECK enum opening sampler_open(struct sampler *sampler, const struct sampling_target *target,
				     struct error *err);
void sampler_close(struct sampler *sampler);

static inline bool sampler_is_open(const struct sampler *sampler)
{
	return sampler->opened[RECORDED_CPU].rings.count > 0;
}

/* Adds the sampler's events to a list, for decoding its records. */
void sampler_describe(const struct sampler *sampler, struct event_list *events);

/*
 * Leaves out the start-up and the waits of the shell that was just started, which are no part of
 * the command. If the shell replaces itself with a program, as bash does, that program counts.
 */
void sampler_ignore_shell(struct sampler *sampler, pid_t shell);

/* Moves the records so far to a queue, as one of perf's rounds. Call it every few milliseconds. */
void sampler_collect(struct sampler *sampler, struct buffer *queue);

/* The same, but drops samples and switches: only the records of maps and threads are queued. */
void sampler_skip(struct sampler *sampler, struct buffer *queue);

#endif
