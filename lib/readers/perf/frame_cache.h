/*
 * One thread's memory of the frames that it has parsed. A profile repeats few distinct lines
 * millions of times, so the grammar runs only the first time. Every hit is confirmed byte for byte.
 */
#ifndef READERS_PERF_FRAME_CACHE_H
#define READERS_PERF_FRAME_CACHE_H

#include "base/scan.h"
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
	uint32_t hash;	/* of the text */
	uint32_t size;
	uint8_t place;
	bool is_frame, inlined;
	char text[];
};

/* An entry's offset. */
typedef uint32_t frame_ref;

enum {
	HINT_BITS = 15,
	HINT_KEY_AT = 9, /* the address's low digits, and then the symbol's start */
	HINT_KEY_END = HINT_KEY_AT + 16,
};

/* The latest frame whose line started with certain bytes. */
struct frame_hint {
	frame_ref ref;
	uint32_t size; /* 0 if there is none */
};

/* All zeros is empty. */
struct frame_cache {
	struct buffer entries;
	struct index index;
	struct frame_hint *hints;
};

/* Makes an empty cache ready for about `bytes` of entries. False when memory runs out. */
MUST_CHECK bool frame_cache_prepare(struct frame_cache *cache, size_t bytes);

/* Finds or adds a text, which may take in the source line below its frame. False as above. */
MUST_CHECK bool frame_cache_look_up(struct frame_cache *cache, enum frame_place place,
				    struct span text, frame_ref *ref);

/* The entry lasts until the next look-up. */
static inline struct cached_frame *frame_cache_entry(const struct frame_cache *cache, frame_ref ref)
{
	return (struct cached_frame *)(void *)(cache->entries.bytes + ref);
}

static inline struct frame_hint *frame_cache_hint(const struct frame_cache *cache, const char *line)
{
	uint64_t key[2];

	memcpy(key, line + HINT_KEY_AT, sizeof key);
	return &cache->hints[(key[0] * HASH_MULTIPLIER + key[1] * UINT64_C(0xc2b2ae3d27d4eb4f)) >>
			     (64 - HINT_BITS)];
}

/*
 * The quick way, with no search for the line's end and no hash: if the text starts with a whole
 * line that is the hinted frame, sets *ref and gives its length; else 0.
 */
static inline size_t frame_cache_guess(const struct frame_cache *cache, enum frame_place place,
				       struct span text, frame_ref *ref)
{
	if (text.len < HINT_KEY_END)
		return 0;

	const struct frame_hint hint = *frame_cache_hint(cache, text.ptr);
	const struct cached_frame *entry = frame_cache_entry(cache, hint.ref);

	*ref = hint.ref;
	if (hint.size == 0 || hint.size >= text.len || text.ptr[hint.size] != '\n' ||
	    entry->place != place || !scan_equal(entry->text, text.ptr, hint.size))
		return 0;
	return hint.size;
}

/* The fields of an entry that is a frame. They point into it. */
struct frame_text frame_cache_text(const struct cached_frame *entry);

size_t frame_cache_bytes(const struct frame_cache *cache);
void frame_cache_release(struct frame_cache *cache);

#endif
