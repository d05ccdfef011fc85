/*
 * Where and when a recording was made. Records are timed by a clock that starts at boot, and files
 * by the date ("wall" times, in nanoseconds since 1970). This compares the two.
 */
#ifndef SYMBOLS_ORIGIN_H
#define SYMBOLS_ORIGIN_H

#include "base/error.h"

#include <time.h>

enum {
	MACHINE_NAME_SIZE = 128,
};

/* One moment on both clocks. */
struct clock_reference {
	int64_t wall; /* 0 if there is no reference */
	uint64_t time;
};

/* Whatever is unknown is zero. */
struct origin {
	char host[MACHINE_NAME_SIZE], release[MACHINE_NAME_SIZE];
	int64_t created, finished; /* of the recording's file; a pipe may still be recording */
	uint64_t first_sample, last_sample;
	bool has_clock_id; /* as with "perf record -k"; else the clock is perf's own */
	clockid_t clock_id;
	struct clock_reference stated;	 /* by the recording */
	struct clock_reference measured; /* here, when first needed */
	bool is_measured;
};

/* Takes the times of the regular file that holds the recording. */
void origin_set_file(struct origin *origin, int fd);

bool origin_is_this_machine(const struct origin *origin);

/* Whether the file's own times are those of the recording, as a copy's are not. */
bool origin_file_is_original(const struct origin *origin);

/* Whether a wall time is surely after, or surely before, the time of a record. 0 is unknown. */
bool origin_is_after(struct origin *origin, int64_t wall, uint64_t time);
bool origin_is_before(struct origin *origin, int64_t wall, uint64_t time);

/* Whether a wall time is surely after perf has finished. */
bool origin_is_after_end(struct origin *origin, int64_t wall);

/* A clock's reading, in nanoseconds. */
int64_t nanoseconds_by(clockid_t id);

#endif
