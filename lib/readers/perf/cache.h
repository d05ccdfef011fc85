/*
 * One thread's memory of text that it has parsed. A profile repeats few distinct lines millions of
 * times, so the grammar runs only the first time. Every hit is confirmed byte for byte.
 */
#ifndef READERS_PERF_CACHE_H
#define READERS_PERF_CACHE_H

#include "readers/perf/frame.h"
#include "readers/perf/header.h"

/* What an entry is called in the writer's dictionary, if that is still of this generation. */
struct dict_link {
	uint32_t generation; /* 0 for never */
	uint32_t id;
};

struct cached_frame {
	struct dict_link link;
	uint32_t caller; /* of an inlined frame: the frame below it when the link was made */
	bool is_frame;
	bool inlined;
};

/* Where a frame's text stood, which decides how it reads. */
enum frame_place {
	ON_STACK_LINE,
	ON_HEADER_LINE,
	PLACE_COUNT,
};

/* A number that names a frame in the cache: its text's number, and its place in the lowest bit. */
typedef uint32_t frame_ref;

enum {
	SHAPE_COUNT = 256,
	MAX_SHAPE = 112,
};

/* A header up to its tail. A line that differs only in the digits of time and period reads alike.
 */
struct shape {
	char text[MAX_SHAPE];
	uint32_t context;
	uint8_t size;
	uint8_t seconds_at, fraction_at, time_end;
	uint8_t period_at, period_end;
};

/* All zeros is empty. After a failed allocation, `failed` is set and entry 0 stands in. */
struct perf_cache {
	struct names texts[PLACE_COUNT];
	ARRAY(struct cached_frame) frames[PLACE_COUNT];
	struct names context_keys; /* event, thread and comm, separated by newlines */
	ARRAY(struct dict_link) contexts;
	struct buffer key;
	struct shape shapes[SHAPE_COUNT];
	bool failed;
};

/* Makes an empty cache ready for use. False when memory runs out. */
MUST_CHECK bool cache_prepare(struct perf_cache *cache);
void cache_release(struct perf_cache *cache);
size_t cache_bytes(const struct perf_cache *cache);

/* The entry for a frame's text, which may take in the source line below it. */
frame_ref cache_frame(struct perf_cache *cache, enum frame_place place, struct span text);

static inline struct cached_frame *cache_entry(const struct perf_cache *cache, frame_ref ref)
{
	return &cache->frames[ref & 1].items[ref >> 1];
}

/* The entry's fields; they point into the cache. False if the text is no frame. */
bool cache_frame_text(const struct perf_cache *cache, frame_ref ref, struct frame_text *frame);

/* The number of a parsed header's context. The line's shape is remembered too. */
uint32_t cache_context(struct perf_cache *cache, struct span line, const struct header *h);

/* Fills in event, thread and comm from a context's number. */
void cache_context_text(const struct perf_cache *cache, uint32_t context, struct header *h);

/* If the line has a remembered shape, fills in its context, and the time, period and tail in *h. */
bool cache_match_header(const struct perf_cache *cache, struct span line, struct header *h,
			uint32_t *context);

#endif
