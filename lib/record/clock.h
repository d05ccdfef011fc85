/* The clock that times commands, and that the kernel stamps the recorded events with. */
#ifndef RECORD_CLOCK_H
#define RECORD_CLOCK_H

#include <stdint.h>
#include <time.h>

#define RECORD_CLOCK CLOCK_MONOTONIC

enum {
	NS_PER_MICROSECOND = 1000,
	NS_PER_MILLISECOND = 1000 * 1000,
	NS_PER_SECOND = 1000 * 1000 * 1000,
};

/* In nanoseconds. */
static inline uint64_t clock_now(void)
{
	struct timespec now;

	clock_gettime(RECORD_CLOCK, &now);
	return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

#endif
