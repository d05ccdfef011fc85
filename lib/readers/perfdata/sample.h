/* The fields of a sample that are used. Spans point into its record. */
#ifndef READERS_PERFDATA_SAMPLE_H
#define READERS_PERFDATA_SAMPLE_H

#include "readers/perfdata/events.h"

#define UNKNOWN_ID UINT32_MAX /* of a process, thread or CPU */

enum {
	BRANCH_SIZE = 3 * WORD_SIZE, /* from, to, and flags */
};

struct perf_sample {
	const struct perf_event *event;
	unsigned cpumode;
	uint32_t pid, tid, cpu;
	uint64_t ip, time, period;
	struct cursor counters; /* see sample_next_counter */
	struct span callchain, branches;
	uint64_t register_abi;
	struct span registers, stack; /* of user space */
};

/* False if the record is too short for what its event says it holds. */
MUST_CHECK bool sample_decode(struct perf_sample *sample, const struct perf_event *event,
			      struct perf_record record);

/* Reads the thread, time and CPU that end a record other than a sample. False if it has none. */
MUST_CHECK bool sample_decode_trailer(struct perf_sample *sample, const struct perf_event *event,
				      struct perf_record record);

/* A running total that was read with the sample, as for a group recorded with ":S". */
struct counter_reading {
	uint64_t id, value;
};

MUST_CHECK bool sample_next_counter(struct perf_sample *sample, struct counter_reading *reading);

#endif
