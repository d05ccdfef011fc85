/*
 * /proc gives a blocked thread's stack pointer and program counter, but no other register. Code
 * that keeps a frame pointer cannot be unwound without that, so it is worked out from the stack.
 */
#ifndef RECORD_FRAME_POINTER_H
#define RECORD_FRAME_POINTER_H

#include "readers/perfdata/locations.h"
#include "readers/perfdata/sample.h"

/* For a sample of the poller. 0 if it is not needed or cannot be found, and on all but x86-64. */
uint64_t frame_pointer_find(const struct perf_sample *sample, struct locations *locations);

#endif
