/*
 * The lines that have been parsed, shared by all threads. A profile repeats few distinct lines
 * millions of times, so the grammar runs only the first time. Every hit is confirmed byte for byte.
 *
 * It takes no lock: threads that race may store a line twice or hide one, and either is harmless.
 */
#ifndef READERS_PERF_LINE_CACHE_H
#define READERS_PERF_LINE_CACHE_H

#include "readers/perf/frame.h"

#include <stdatomic.h>

enum {
	LINE_CACHE_SWELL = 12, /* the most bytes of entries that a byte of text makes */
	LINE_ALIGNMENT = 8,
};

/* What an entry is called in the writer's dictionary, if that is still of this generation. */
struct dict_link {
	uint32_t generation; /* 0 for never */
	uint32_t id;
};

/* Where a text stood, which decides how it reads. */
enum line_place {
	ON_STACK_LINE = 1,
	ON_HEADER_LINE,
	IN_CONTEXT, /* no frame, but a header's event, thread and comm */
};

/* An entry's offset, in units of LINE_ALIGNMENT. */
typedef uint32_t line_ref;

#define NOT_A_FRAME ((line_ref)0)

/* The text follows its entry, so that a look-up touches little memory. */
struct cached_line {
	/* These two are the committing thread's. The rest never changes. */
	struct dict_link link;
	uint32_t caller; /* of an inlined frame: the one below it when it was linked, plus one */
	uint32_t hash;	 /* of the frame */
	uint32_t size;
	uint8_t place;
	bool usable, inlined;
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
	uint64_t epoch;			  /* goes up whenever all references become void */
	_Alignas(64) _Atomic size_t used; /* apart from what every look-up reads */
};

/* One thread's way into the cache, with room of its own for new entries. */
struct line_hand {
	struct line_cache *cache;
	size_t room_at, room_end;
};

struct line_query {
	struct span text; /* a frame's may take in the source line below it */
	enum line_place place;
	uint32_t hash; /* at first, of how the text starts; in the answer, the entry's */
	line_ref ref;  /* the answer */
};

/*
 * Starts afresh, for an input of at most this size, which never goes up, in the memory that it has
 * unless it was closed. No thread may be using it. False when memory runs out.
 */
MUST_CHECK bool line_cache_open(struct line_cache *cache, uint64_t input_size);
void line_cache_close(struct line_cache *cache);

/* Starts a look-up. The longer it is until line_cache_answer, the less that waits for memory. */
static inline void line_cache_ask(const struct line_table *table, struct line_query *query,
				  enum line_place place, struct span text)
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
	query->place = place;
	query->hash = hash;
}

/* Finds or adds each text. False when memory runs out. */
MUST_CHECK bool line_cache_answer(struct line_hand *hand, struct line_query *queries, size_t count);

/* Both steps for one text. */
MUST_CHECK int line_cache_look_up(struct line_hand *hand, enum line_place place, struct span text,
				  line_ref *ref, struct error *err);

static inline struct cached_line *line_cache_entry(const struct line_table *table, line_ref ref)
{
	return (struct cached_line *)(void *)(table->entries + (size_t)ref * LINE_ALIGNMENT);
}

static inline struct span line_cache_text(const struct cached_line *entry)
{
	return (struct span){ entry->text, entry->size };
}

/* The fields of an entry that is a frame. They point into it. */
struct frame_text line_cache_frame(const struct cached_line *entry);

#endif
