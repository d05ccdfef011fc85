/* The buffer that the kernel writes one event's records to, on one CPU. See perf_event_open(2). */
#ifndef RECORD_RING_H
#define RECORD_RING_H

#include "readers/perfdata/format.h"

struct ring {
	struct perf_event_mmap_page *control; /* the start of the mapping */
	const char *data;
	size_t size;
	uint64_t head, tail; /* the records between these have yet to be taken */
};

/* The size is a power of two, and at least a page. The mapping keeps the event open. Sets errno. */
MUST_CHECK bool ring_map(struct ring *ring, int event_fd, size_t size);
void ring_unmap(struct ring *ring);

/* Starts on the records that have been written so far. */
void ring_begin(struct ring *ring);

/*
 * Takes the next of those records, which lasts until the next call. A record that wraps around the
 * ring's end is put together in `scratch`. After the last record, the kernel gets the room back.
 */
MUST_CHECK bool ring_next(struct ring *ring, struct buffer *scratch, struct perf_record *record);

#endif
