/* Writes samples as the stream's records. */
#ifndef READERS_PERFDATA_SAMPLE_WRITER_H
#define READERS_PERFDATA_SAMPLE_WRITER_H

#include "base/optional_id.h"
#include "readers/perf_profile.h"
#include "readers/perfdata/callchain.h"
#include "readers/waits.h"

enum {
	LAST_STACKS = 16,
};

struct sample_origin {
	uint32_t event, pid, tid, cpu, comm;
};

struct counter_key {
	uint64_t id, tid;
};

/* A location in a stack, and the dictionary's stack from the root to there. */
struct stack_step {
	uint32_t location, stack;
};

typedef ARRAY(struct stack_step) stack_path;

/* Set `out` and prepare `locations` and `waits`; the rest starts as zeros. */
struct sample_writer {
	struct writer *out;
	struct locations locations;
	struct waits waits;
	/* For EVENT_POLLED_STACK, whose three registers lack the first. */
	uint64_t (*find_frame_pointer)(const struct perf_sample *sample,
				       struct locations *locations);
	struct callchain chain;
	stack_path last_stacks[LAST_STACKS]; /* a thread's stack mostly starts like its last */
	MAP(struct sample_origin, struct optional_id) contexts; /* the dictionary's */
	MAP(struct counter_key, uint64_t) counters;		/* as last read */
	uint64_t samples,
		ends[CALLCHAIN_ENDS]; /* of the stacks that lost more than start-up code */
	uint64_t strays;	      /* samples of no known event */
};

MUST_CHECK int sample_writer_write(struct sample_writer *writer, struct perf_record record,
				   struct error *err);

/* Takes the record of a context switch, and writes the wait that the switch ends, if any. */
MUST_CHECK int sample_writer_switch(struct sample_writer *writer, struct perf_record record,
				    struct error *err);

/* Takes the record of a fork, since the new thread may have the id of a thread that has ended. */
void sample_writer_fork(struct sample_writer *writer, struct perf_record record);

/* Call this at the end of each profile. The counts above go on through all profiles. */
MUST_CHECK int sample_writer_finish(struct sample_writer *writer, struct error *err);

void sample_writer_release(struct sample_writer *writer);

#endif
