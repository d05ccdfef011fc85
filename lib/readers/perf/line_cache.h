/*
 * The lines that have been parsed, shared by all threads. A profile repeats few distinct lines
 * millions of times, so the grammar runs only the first time. Every hit is confirmed byte for byte.
 *
 * It takes no lock: threads that race may store a line twice or hide one, and either is harmless.
 */
#ifndef READERS_PERF_LINE_CACHE_H
#define READERS_PERF_LINE_CACHE_H

#include "base/optional_id.h"
#include "readers/perf/grammar.h"

#include <stdatomic.h>

enum {
	LINE_CACHE_EXPANSION = 12, /* the most bytes of entries that a byte of text makes */
	LINE_ALIGNMENT = 8,
	HASH_WORDS = 4,
};

/* An entry's number in the writer's dictionary, valid while that keeps its generation. */
struct cached_id {
	uint32_t generation; /* 0 for never */
	uint32_t number;
};

/* Where in a sample a text stood, which decides how it is parsed. */
enum text_role {
	ON_STACK_LINE = 1,
	ON_HEADER_LINE,
	IN_CONTEXT, /* no frame, but a header's context; see header_cache_context */
};

/* An entry's offset, in units of LINE_ALIGNMENT. */
typedef uint32_t line_ref;

#define NOT_A_FRAME ((line_ref)0)

/* The text follows its entry, so that a look-up touches little memory. */
struct cached_line {
	/* Only the emitting thread uses these two. The rest never changes. */
	struct cached_id id;
	struct optional_id caller; /* of an inlined frame: the frame below it when `id` was set */
	uint32_t hash;		   /* of the frame */
	uint32_t size;
	uint8_t role;
	bool usable, inlined, cookie;
	char text[];
};

/* All that a look-up reads. It is small enough to copy, and then stays in registers. */
struct line_table {
	char *entries;
	_Atomic uint32_t *slots; /* each a line_ref under the top bits of its hash */
	uint32_t slot_mask;
};

/* All zeros is closed. */
struct line_cache {
	struct line_table table;
	size_t capacity;		  /* of the entries; only what is used of it takes memory */
	uint64_t generation;		  /* goes up whenever all references become void */
	_Alignas(64) _Atomic size_t used; /* aligned, to avoid false sharing with `table` */
};

/* One thread's handle on the cache, with a slab from which it allocates new entries. */
struct cache_cursor {
	struct line_cache *cache;
	size_t next, end;
};

struct line_query {
	struct span text; /* a frame's may take in the source line below it */
	enum text_role role;
	uint32_t hash; /* of how the text starts; once resolved, the entry's */
	line_ref ref;  /* the result */
};

/*
 * Empties the cache, and sizes it for an input of at most `input_size` bytes; a later call must not
 * give a larger size. No thread may be using it.
 */
void line_cache_open(struct line_cache *cache, uint64_t input_size);
void line_cache_close(struct line_cache *cache);

/* For a key that only has to be told from most others, in a few instructions. */
static inline uint32_t hash_words(const uint64_t words[HASH_WORDS])
{
	const uint64_t mixed =
		words[0] * HASH_MULTIPLIER + words[1] * UINT64_C(0xc2b2ae3d27d4eb4f) +
		words[2] * UINT64_C(0x165667b19e3779f9) + words[3] * UINT64_C(0x85ebca77c2b2ae63);

	return (uint32_t)(((mixed ^ (mixed >> 32)) * HASH_MULTIPLIER) >> 32);
}

/* Starts a look-up and prefetches its slot. line_cache_resolve completes it. */
static inline void line_cache_prefetch(const struct line_table *table, struct line_query *query,
				       enum text_role role, struct span text)
{
	uint64_t start[HASH_WORDS] = { 0 };

	/* An address, a symbol's start and a length nearly always tell a frame from all others. */
	if (text.len >= sizeof start)
		memcpy(start, text.ptr, sizeof start);
	else
		start[1] = hash_span(text);
	start[0] += text.len;

	const uint32_t hash = hash_words(start);

	__builtin_prefetch(&table->slots[hash & table->slot_mask]);
	query->text = text;
	query->role = role;
	query->hash = hash;
}

/* Finds or adds each text. */
void line_cache_resolve(struct cache_cursor *cursor, struct line_query *queries, size_t count);

/* Both steps for one text. */
line_ref line_cache_look_up(struct cache_cursor *cursor, enum text_role role, struct span text);

static inline struct cached_line *line_cache_entry(const struct line_table *table, line_ref ref)
{
	return (struct cached_line *)(void *)(table->entries + (size_t)ref * LINE_ALIGNMENT);
}

static inline struct span line_cache_text(const struct cached_line *entry)
{
	return (struct span){ entry->text, entry->size };
}

/* The bytes that an entry takes. A copy of them is an entry too. */
size_t line_cache_entry_size(const struct cached_line *entry);

/* The fields of an entry that is a frame. They point into it. */
struct frame_text line_cache_frame(const struct cached_line *entry);

#endif
