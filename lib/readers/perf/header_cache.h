/*
 * One thread's memory of the headers that it has parsed. A line that differs from one of them only
 * in the digits of its time and its period reads alike, and skips the grammar.
 */
#ifndef READERS_PERF_HEADER_CACHE_H
#define READERS_PERF_HEADER_CACHE_H

#include "readers/perf/header.h"
#include "readers/perf/line_cache.h"

#define NO_TIME UINT64_MAX

/* What a header says about its sample. */
struct stamp {
	uint64_t time, period;
	line_ref context;
	uint32_t tail_at; /* where in the line the rest starts */
};

enum {
	SHAPE_COUNT = 1024,
	HINT_COUNT = 4096,
	MAX_SHAPE = 96,
};

/* A header up to its tail. */
struct shape {
	struct stamp stamp; /* with the time in whole seconds; unused if tail_at is 0 */
	uint8_t seconds_at, point_at, time_end, period_at, period_end;
	char text[MAX_SHAPE];
	uint8_t parts[MAX_SHAPE]; /* what each byte of the text belongs to */
};

/* All zeros is empty. */
struct header_cache {
	bool disabled; /* it then keeps no shapes, and no sample is skimmed */
	struct buffer key;
	uint16_t hints[HINT_COUNT]; /* the shape that matched last, among lines that start alike */
	uint64_t hint_mask[HASH_WORDS]; /* the bytes of a line's start that are likely to tell its
					   thread */
	struct shape shapes[SHAPE_COUNT];
};

/* Whether the text, which may run on past its line, starts in a known shape; if so, fills *stamp.
 */
bool header_cache_match(struct header_cache *cache, struct span text, struct stamp *stamp);

/* Fills *stamp from a parsed line, and remembers its shape. The message lacks file and line. */
MUST_CHECK int header_cache_learn(struct header_cache *cache, struct line_hand *lines,
				  struct span line, const struct header *h, struct stamp *stamp,
				  struct error *err);

/* A header that has only the event, thread and comm of a stamp's context. */
struct header header_cache_context(const struct cached_line *context);

/* For when the line cache has started afresh. */
void header_cache_forget(struct header_cache *cache);

void header_cache_release(struct header_cache *cache);

#endif
