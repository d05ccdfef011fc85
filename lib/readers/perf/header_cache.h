/*
 * One thread's memory of the headers that it has parsed. A line that differs from one of them only
 * in the digits of its time's fraction and its period reads alike, and skips the grammar.
 */
#ifndef READERS_PERF_HEADER_CACHE_H
#define READERS_PERF_HEADER_CACHE_H

#include "readers/perf/frame_cache.h"
#include "readers/perf/header.h"

#define NO_TIME UINT64_MAX

/* What a header says about its sample. */
struct stamp {
	uint64_t time, period;
	uint32_t context;
	uint32_t tail_at; /* where in the line the rest starts */
};

enum {
	SHAPE_COUNT = 512,
	MAX_SHAPE = 96,
};

/* A header up to its tail. */
struct shape {
	struct stamp stamp; /* with the time in whole seconds; unused if tail_at is 0 */
	uint8_t fraction_at, time_end, period_at, period_end;
	char text[MAX_SHAPE];
};

/* All zeros is empty. */
struct header_cache {
	struct names keys; /* of contexts: event, thread and comm, separated by newlines */
	ARRAY(struct dict_link) contexts;
	struct buffer key;
	uint32_t latest; /* the shape that matched last */
	struct shape shapes[SHAPE_COUNT];
};

/* Whether the text starts in a remembered shape; if so, fills *stamp. */
bool header_cache_match(struct header_cache *cache, struct span line, struct stamp *stamp);

/* Fills *stamp from a parsed line, and remembers its shape. The message lacks file and line. */
MUST_CHECK int header_cache_learn(struct header_cache *cache, struct span line,
				  const struct header *h, struct stamp *stamp, struct error *err);

/* A header that has only the context's event, thread and comm. */
struct header header_cache_context(const struct header_cache *cache, uint32_t context);

size_t header_cache_bytes(const struct header_cache *cache);
void header_cache_release(struct header_cache *cache);

#endif
