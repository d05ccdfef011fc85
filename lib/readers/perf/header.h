/*
 * The grammar of a sample's first line. Every field is optional, but their order is fixed:
 *	comm pid/tid [cpu] misc tod time: period event: payload addr ip sym+off (dso)
 */
#ifndef READERS_PERF_HEADER_H
#define READERS_PERF_HEADER_H

#include "base/span.h"

#include <stdint.h>

enum {
	COMM_WIDTH = 16, /* a comm is shorter, and within it any text can imitate a column */
};

/* How far a line's form shows it to be a header. */
enum header_grade {
	HEADER_UNLIKELY,
	HEADER_LIKELY, /* it has perf's padding */
	HEADER_SURE,   /* it has a time stamp, or a number and an event */
};

/* Fields point into the line, and are empty if absent. */
struct header {
	struct span comm, thread, event;
	struct span seconds, fraction;
	struct span period; /* with the blanks before it */
	struct span tail;   /* all that follows these fields */
};

/* Splits any line as well as it can. */
enum header_grade perf_parse_header(struct span line, struct header *h);

/* Whether the line is a note that only looks like a sample, such as PERF_RECORD_MMAP. */
bool perf_is_sideband(const struct header *h);

/* The number of samples that such a note says were lost, or 0. */
uint64_t perf_lost_samples(const struct header *h);

#endif
