/*
 * One thread's memory of the frames that it has parsed. A profile repeats few distinct lines
 * millions of times, so the grammar runs only the first time. Every hit is confirmed byte for byte.
 */
#ifndef READERS_PERF_FRAME_CACHE_H
#define READERS_PERF_FRAME_CACHE_H

#include "readers/perf/frame.h"

/* What an entry is called in the writer's dictionary, if that is still of this generation. */
struct dict_link {
	uint32_t generation; /* 0 for never */
	uint32_t id;
};

/* Where a frame's text stood, which decides how it reads. */
enum frame_place {
	ON_STACK_LINE,
	ON_HEADER_LINE,
};

/* The text follows its entry, so that a look-up touches little memory. */
struct cached_frame {
	struct dict_link link;
	uint32_t
		caller; /* of an inlined frame: the one below it when the link was made, plus one */
	uint32_t size : 29;
	uint32_t place : 1;
	uint32_t is_frame : 1;
	uint32_t inlined : 1;
	char text[];
};

struct frame_ref {
	uint32_t at;   /* the entry's offset */
	uint32_t hash; /* of its text */
};

enum {
	LOOKUP_BATCH = 32,
};

/* All zeros is empty. */
struct frame_cache {
	struct buffer entries;
	struct index index;
};

/*
 * Finds or adds up to LOOKUP_BATCH texts; one may take in the source line below its frame. Asking
 * for many at once lets their waits for memory overlap. False when memory runs out.
 */
MUST_CHECK bool frame_cache_look_up(struct frame_cache *cache, enum frame_place place,
				    const struct span *texts, size_t count, struct frame_ref *refs);

/* The entry lasts until the next look-up. */
static inline struct cached_frame *frame_cache_entry(const struct frame_cache *cache,
						     struct frame_ref ref)
{
	return (struct cached_frame *)(void *)(cache->entries.bytes + ref.at);
}

/* The fields of an entry that is a frame. They point into it. */
struct frame_text frame_cache_text(const struct cached_frame *entry);

size_t frame_cache_bytes(const struct frame_cache *cache);
void frame_cache_release(struct frame_cache *cache);

#endif
