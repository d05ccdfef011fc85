/*
 * The bytes of a recording's records. A plain file is mapped, since most of a recording with DWARF
 * stacks need never be looked at. Anything else is read piece by piece.
 */
#ifndef READERS_PERFDATA_SOURCE_H
#define READERS_PERFDATA_SOURCE_H

#include "base/input.h"
#include "readers/perfdata/header.h"
#include "readers/perfdata/read_ahead.h"

#define PERF_MAGIC "PERFILE2"

struct source {
	struct input *in, reopened;
	bool is_pipe;	    /* the recording has the form that perf writes to a pipe */
	struct span unread; /* its reader removes what it has taken */
	uint64_t position;  /* in the input, of the end of `unread` */
	uint64_t end;	    /* of the records; UINT64_MAX if they go on to the end of input */
	struct span mapping;
	size_t touched; /* bytes of it, since its pages were last given back */
	struct read_ahead read_ahead;
	struct buffer buffer;
};

/*
 * Reads a file's header, and goes to the first record. Messages name the input.
 * Close it whatever the result.
 */
MUST_CHECK int source_open(struct source *source, struct input *in, struct perf_header *header,
			   struct error *err);
void source_close(struct source *source);

/* Whether the next recording of the input starts here, where a record was to be expected. */
static inline bool source_is_at_next(const struct source *source)
{
	return source->is_pipe && span_starts(source->unread, PERF_MAGIC);
}

/*
 * For an input such as "cat a.data b.data". After a recording's last record, goes to the next
 * recording. Returns 1 if there is one, 0 if there is none, or -1.
 */
MUST_CHECK int source_find_next(struct source *source, struct error *err);

/* As source_open, for that recording. */
MUST_CHECK int source_begin_next(struct source *source, struct perf_header *header,
				 struct error *err);

/* Lengthens `unread`, which may move. Returns the bytes added, or -1. */
MUST_CHECK ssize_t source_read_more(struct source *source, struct error *err);

/* Whether all bytes stay where they are until the source is closed. */
static inline bool source_is_mapped(const struct source *source)
{
	return source->mapping.len > 0;
}

/* Notes that so many bytes have been looked at, so that their pages do not stay in memory. */
void source_touch(struct source *source, size_t size);

#endif
