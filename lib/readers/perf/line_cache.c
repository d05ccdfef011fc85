#include "readers/perf/line_cache.h"

#include "alloc/alloc.h"

enum {
	MAX_CAPACITY = 32 << 20,
	MIN_CAPACITY = 256 << 10,
	MAX_EXPANSION = 64,  /* enough even if collisions store lines repeatedly */
	BYTES_PER_SLOT = 16, /* of text, which is mostly longer lines and repeats */
	REF_MASK = MAX_CAPACITY / LINE_ALIGNMENT - 1,
	MIN_SLOTS = 1 << 10,
	MAX_SLOTS = 1 << 18,
	MAX_PROBES = 16,
	SLAB_SIZE = 16 << 10, /* what a thread takes at a time */
	CACHE_LINE = 64,
};

struct text_range {
	uint32_t start, size;
};

/* What the grammar found, stored after the text. */
struct stored_fields {
	uint64_t address;
	struct text_range module, symbol, source;
	uint32_t offset;
	uint16_t flags;
	bool has_module;
};

static bool parse(enum text_role role, struct span text, struct frame_text *frame)
{
	const struct span line = span_split(&text, '\n');
	struct header h;

	if (role == ON_HEADER_LINE) {
		if (!perf_parse_leaf(line, frame))
			return false;
	} else if (!perf_parse_stack_line(line, frame) ||
		   (!perf_is_exact_frame(line) && perf_parse_header(line, &h) == HEADER_SURE)) {
		return false;
	}
	return text.len == 0 || perf_parse_source_line(text, frame);
}

static struct text_range range_of(struct span text, struct span part)
{
	return (struct text_range){ (uint32_t)(part.ptr - text.ptr), (uint32_t)part.len };
}

static struct span range_text(const struct cached_line *entry, struct text_range range)
{
	return (struct span){ entry->text + range.start, range.size };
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
					      range_of(text, frame->module),
					      range_of(text, frame->symbol),
					      range_of(text, frame->source),
					      frame->offset,
					      (uint16_t)frame->flags,
					      frame->has_module };

	entry->hash = hash_frame(frame);
	entry->cookie = perf_is_cookie(frame);
	entry->inlined = (frame->flags & FRAME_INLINED) != 0;
	memcpy(entry->text + text.len, &fields, sizeof fields);
}

struct frame_text line_cache_frame(const struct cached_line *entry)
{
	struct stored_fields f;

	memcpy(&f, entry->text + entry->size, sizeof f);
	return (struct frame_text){ range_text(entry, f.module),
				    range_text(entry, f.symbol),
				    range_text(entry, f.source),
				    f.address,
				    f.offset,
				    f.flags,
				    f.has_module };
}

static size_t entry_size(size_t text_size, bool is_frame)
{
	const size_t size = sizeof(struct cached_line) + text_size +
			    (is_frame ? sizeof(struct stored_fields) : 0);

	return (size + LINE_ALIGNMENT - 1) / LINE_ALIGNMENT * LINE_ALIGNMENT;
}

size_t line_cache_entry_size(const struct cached_line *entry)
{
	return entry_size(entry->size, entry->usable && entry->role != IN_CONTEXT);
}

/* A large entry is allocated by itself, which leaves the cursor's slab for the small ones. */
static line_ref allocate(struct cache_cursor *cursor, size_t size)
{
	size_t at = cursor->next;

	if (size <= cursor->end - at) {
		cursor->next += size;
	} else if (size > SLAB_SIZE / 8) {
		at = atomic_fetch_add(&cursor->cache->used, size);
	} else {
		at = atomic_fetch_add(&cursor->cache->used, SLAB_SIZE);
		*cursor = (struct cache_cursor){ cursor->cache, at + size, at + SLAB_SIZE };
	}
	must(at + size <= cursor->cache->capacity);
	return (line_ref)(at / LINE_ALIGNMENT);
}

/* A header's tail is kept even if it is no frame, since a tracepoint's payload often repeats. */
static void add(struct cache_cursor *cursor, struct line_query *q, _Atomic uint32_t *slot)
{
	struct frame_text frame;
	const bool is_frame = q->role != IN_CONTEXT && parse(q->role, q->text, &frame);

	q->ref = NOT_A_FRAME;
	if (!is_frame && q->role == ON_STACK_LINE)
		return;
	q->ref = allocate(cursor, entry_size(q->text.len, is_frame));

	struct cached_line *entry = line_cache_entry(&cursor->cache->table, q->ref);

	*entry = (struct cached_line){ .size = (uint32_t)q->text.len,
				       .role = (uint8_t)q->role,
				       .usable = is_frame || q->role == IN_CONTEXT };
	memcpy(entry->text, q->text.ptr, q->text.len);
	if (is_frame)
		store_frame(entry, q->text, &frame);
	atomic_store_explicit(slot, (q->hash & ~(uint32_t)REF_MASK) | q->ref, memory_order_release);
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

static inline bool is_hit(const struct line_table *table, const struct line_query *q)
{
	const struct cached_line *entry = line_cache_entry(table, q->ref);

	return entry->role == q->role && span_equal(line_cache_text(entry), q->text);
}

/*
 * Of texts with the same quick hash, all but the first are stored under a hash of the whole text.
 * If no free slot is near, the new entry replaces another.
 */
__attribute__((noinline)) static void find_or_add(struct cache_cursor *cursor, struct line_query *q)
{
	bool by_start = true;

	for (uint32_t i = 0; i < MAX_PROBES;) {
		_Atomic uint32_t *slot = slot_at(&cursor->cache->table, q->hash + i++);

		if (atomic_load_explicit(slot, memory_order_relaxed) == 0) {
			add(cursor, q, slot);
			return;
		}
		q->ref = candidate(slot, q->hash);
		if (is_hit(&cursor->cache->table, q))
			return;
		if (q->ref && by_start) {
			by_start = false;
			q->hash = hash_span(q->text);
			i = 0;
		}
	}
	add(cursor, q, slot_at(&cursor->cache->table, q->hash));
}

/* All likely entries are prefetched before any is compared, so that the cache misses overlap. */
void line_cache_resolve(struct cache_cursor *cursor, struct line_query *queries, size_t count)
{
	const struct line_table table = cursor->cache->table;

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
		if (!is_hit(&table, q))
			find_or_add(cursor, q);

		const struct cached_line *entry = line_cache_entry(&table, q->ref);

		q->hash = entry->hash;
		q->ref = entry->usable ? q->ref : NOT_A_FRAME;
	}
}

line_ref line_cache_look_up(struct cache_cursor *cursor, enum text_role role, struct span text)
{
	struct line_query query;

	line_cache_prefetch(&cursor->cache->table, &query, role, text);
	line_cache_resolve(cursor, &query, 1);
	return query.ref;
}

void line_cache_open(struct line_cache *cache, uint64_t input_size)
{
	const bool small = input_size < (MAX_CAPACITY - MIN_CAPACITY) / MAX_EXPANSION;
	uint32_t slots = MIN_SLOTS;

	while (slots < MAX_SLOTS && slots < input_size / BYTES_PER_SLOT)
		slots *= 2;
	free((void *)cache->table.slots);
	cache->generation++;
	cache->table.slot_mask = slots - 1;
	cache->table.slots = memory_zeros(slots * sizeof *cache->table.slots);
	cache->capacity = small ? MIN_CAPACITY + MAX_EXPANSION * (size_t)input_size : MAX_CAPACITY;
	if (!cache->table.entries)
		cache->table.entries = xmalloc(cache->capacity);
	cache->used = CACHE_LINE;
	must(cache->table.slots != NULL);
	*line_cache_entry(&cache->table, NOT_A_FRAME) = (struct cached_line){ 0 };
}

void line_cache_close(struct line_cache *cache)
{
	free(cache->table.entries);
	free((void *)cache->table.slots);
	cache->table.entries = NULL;
	cache->table.slots = NULL;
}
