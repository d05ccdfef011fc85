#include "readers/perf/line_cache.h"

#include "readers/perf/header.h"

enum {
	MOST_CAPACITY = 32 << 20,
	LEAST_CAPACITY = 256 << 10,
	AMPLE_SWELL = 64,    /* even if crowding has lines stored again and again */
	BYTES_PER_SLOT = 16, /* of text, which is mostly longer lines and repeats */
	REF_MASK = MOST_CAPACITY / LINE_ALIGNMENT - 1,
	LEAST_SLOTS = 1 << 10,
	MOST_SLOTS = 1 << 18,
	MOST_PROBES = 16,
	ROOM_SIZE = 16 << 10, /* what a thread takes at a time */
	CACHE_LINE = 64,
};

struct piece {
	uint32_t start, size;
};

/* What the grammar found, kept after the text. */
struct stored_fields {
	uint64_t address;
	struct piece module, symbol, source;
	uint32_t offset;
	uint16_t flags;
	bool has_module;
};

static bool parse(enum line_place place, struct span text, struct frame_text *frame)
{
	const struct span line = span_split(&text, '\n');
	struct header h;

	if (place == ON_HEADER_LINE) {
		if (!perf_parse_leaf(line, frame))
			return false;
	} else if (!perf_parse_stack_line(line, frame) ||
		   (!perf_is_exact_frame(line) && perf_parse_header(line, &h) == HEADER_SURE)) {
		return false;
	}
	return text.len == 0 || perf_parse_source_line(text, frame);
}

static struct piece piece_of(struct span text, struct span part)
{
	return (struct piece){ (uint32_t)(part.ptr - text.ptr), (uint32_t)part.len };
}

static struct span piece_text(const struct cached_line *entry, struct piece piece)
{
	return (struct span){ entry->text + piece.start, piece.size };
}

/* Lines that differ only in what is no part of the frame, such as a payload, must hash alike. */
static uint32_t hash_frame(const struct frame_text *frame)
{
	uint64_t hash =
		hash_seeded(frame->symbol, frame->address + frame->offset * HASH_MULTIPLIER);

	hash = hash_seeded(frame->module, hash);
	return (uint32_t)(frame->source.len ? hash_seeded(frame->source, hash) : hash);
}

static void store_frame(struct cached_line *entry, struct span text, const struct frame_text *frame)
{
	const struct stored_fields fields = { frame->address,
					      piece_of(text, frame->module),
					      piece_of(text, frame->symbol),
					      piece_of(text, frame->source),
					      frame->offset,
					      (uint16_t)frame->flags,
					      frame->has_module };

	entry->hash = hash_frame(frame);
	entry->inlined = (frame->flags & FRAME_INLINED) != 0;
	memcpy(entry->text + text.len, &fields, sizeof fields);
}

struct frame_text line_cache_frame(const struct cached_line *entry)
{
	struct stored_fields f;

	memcpy(&f, entry->text + entry->size, sizeof f);
	return (struct frame_text){ piece_text(entry, f.module),
				    piece_text(entry, f.symbol),
				    piece_text(entry, f.source),
				    f.address,
				    f.offset,
				    f.flags,
				    f.has_module };
}

/* A large entry gets room of its own, and leaves the hand's for the small ones. */
static bool take_room(struct line_hand *hand, size_t size, line_ref *ref)
{
	size_t at = hand->room_at;

	size = (size + LINE_ALIGNMENT - 1) / LINE_ALIGNMENT * LINE_ALIGNMENT;
	if (size <= hand->room_end - at) {
		hand->room_at += size;
	} else if (size > ROOM_SIZE / 8) {
		at = atomic_fetch_add(&hand->cache->used, size);
	} else {
		at = atomic_fetch_add(&hand->cache->used, ROOM_SIZE);
		*hand = (struct line_hand){ hand->cache, at + size, at + ROOM_SIZE };
	}
	*ref = (line_ref)(at / LINE_ALIGNMENT);
	return at + size <= hand->cache->capacity;
}

/* A header's tail is kept even if it is no frame, since a tracepoint's payload often repeats. */
static bool add(struct line_hand *hand, struct line_query *q, _Atomic uint32_t *slot)
{
	struct frame_text frame;
	const bool is_frame = q->place != IN_CONTEXT && parse(q->place, q->text, &frame);
	const size_t fields = is_frame ? sizeof(struct stored_fields) : 0;

	q->ref = NOT_A_FRAME;
	if (!is_frame && q->place == ON_STACK_LINE)
		return true;
	if (!take_room(hand, sizeof(struct cached_line) + q->text.len + fields, &q->ref))
		return false;

	struct cached_line *entry = line_cache_entry(&hand->cache->table, q->ref);

	*entry = (struct cached_line){ .size = (uint32_t)q->text.len,
				       .place = (uint8_t)q->place,
				       .usable = is_frame || q->place == IN_CONTEXT };
	memcpy(entry->text, q->text.ptr, q->text.len);
	if (is_frame)
		store_frame(entry, q->text, &frame);
	atomic_store_explicit(slot, (q->hash & ~(uint32_t)REF_MASK) | q->ref, memory_order_release);
	return true;
}

static inline _Atomic uint32_t *slot_at(const struct line_table *table, uint32_t position)
{
	return &table->slots[position & table->slot_mask];
}

/* The slot's entry if its hash may be this one; else the first entry, which equals nothing. */
static inline line_ref candidate(const _Atomic uint32_t *slot, uint32_t hash)
{
	const uint32_t content = atomic_load_explicit(slot, memory_order_acquire);

	return content & REF_MASK & (0 - (uint32_t)((content ^ hash) <= REF_MASK));
}

static inline bool is_answered(const struct line_table *table, const struct line_query *q)
{
	const struct cached_line *entry = line_cache_entry(table, q->ref);

	return entry->place == q->place && span_equal(line_cache_text(entry), q->text);
}

/*
 * Of texts that start alike, all but the first go under the hash of their whole. Where the slots
 * are crowded, a new entry takes another's.
 */
__attribute__((noinline)) static bool find_or_add(struct line_hand *hand, struct line_query *q)
{
	bool by_start = true;

	for (uint32_t i = 0; i < MOST_PROBES;) {
		_Atomic uint32_t *slot = slot_at(&hand->cache->table, q->hash + i++);

		if (atomic_load_explicit(slot, memory_order_relaxed) == 0)
			return add(hand, q, slot);
		q->ref = candidate(slot, q->hash);
		if (is_answered(&hand->cache->table, q))
			return true;
		if (q->ref && by_start) {
			by_start = false;
			q->hash = hash_span(q->text);
			i = 0;
		}
	}
	return add(hand, q, slot_at(&hand->cache->table, q->hash));
}

/* The likely entries are all sent for before any is compared, so that the waits overlap. */
bool line_cache_answer(struct line_hand *hand, struct line_query *queries, size_t count)
{
	const struct line_table table = hand->cache->table;

	for (struct line_query *q = queries; q < queries + count; q++) {
		const line_ref first = candidate(slot_at(&table, q->hash), q->hash);
		const line_ref second = candidate(slot_at(&table, q->hash + 1), q->hash);

		q->ref = first > second ? first : second;

		const char *entry = (const char *)line_cache_entry(&table, q->ref);

		__builtin_prefetch(entry);
		__builtin_prefetch(entry + CACHE_LINE);
		__builtin_prefetch(entry + sizeof(struct cached_line) + q->text.len);
	}
	for (struct line_query *q = queries; q < queries + count; q++) {
		if (!is_answered(&table, q) && !find_or_add(hand, q))
			return false;
		const struct cached_line *entry = line_cache_entry(&table, q->ref);

		q->hash = entry->hash;
		q->ref = entry->usable ? q->ref : NOT_A_FRAME;
	}
	return true;
}

int line_cache_look_up(struct line_hand *hand, enum line_place place, struct span text,
		       line_ref *ref, struct error *err)
{
	struct line_query query;

	line_cache_ask(&hand->cache->table, &query, place, text);

	const bool fine = line_cache_answer(hand, &query, 1);

	*ref = query.ref;
	return fine ? 0 : error_memory(err);
}

bool line_cache_open(struct line_cache *cache, uint64_t input_size)
{
	const bool small = input_size < (MOST_CAPACITY - LEAST_CAPACITY) / AMPLE_SWELL;
	uint32_t slots = LEAST_SLOTS;

	while (slots < MOST_SLOTS && slots < input_size / BYTES_PER_SLOT)
		slots *= 2;
	free((void *)cache->table.slots);
	cache->epoch++;
	cache->table.slot_mask = slots - 1;
	cache->table.slots = memory_zeros(slots * sizeof *cache->table.slots);
	cache->capacity = small ? LEAST_CAPACITY + AMPLE_SWELL * (size_t)input_size : MOST_CAPACITY;
	if (!cache->table.entries)
		cache->table.entries = malloc(cache->capacity);
	cache->used = CACHE_LINE;
	if (!cache->table.slots || !cache->table.entries)
		return false;
	*line_cache_entry(&cache->table, NOT_A_FRAME) = (struct cached_line){ 0 };
	return true;
}

void line_cache_close(struct line_cache *cache)
{
	free(cache->table.entries);
	free((void *)cache->table.slots);
	cache->table.entries = NULL;
	cache->table.slots = NULL;
}
