#include "readers/perf/frame_cache.h"

#include "base/xxh3.h"
#include "readers/perf/header.h"

enum {
	CACHE_LINE = 64,
	ALIGNMENT = _Alignof(struct cached_frame),
	MAX_FRAME_TEXT = (1 << 29) - 1,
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

static bool parse(enum frame_place place, struct span text, struct frame_text *frame)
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

static struct span piece_text(const struct cached_frame *entry, struct piece piece)
{
	return (struct span){ entry->text + piece.start, piece.size };
}

struct frame_text frame_cache_text(const struct cached_frame *entry)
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

static void fill_entry(struct cached_frame *entry, enum frame_place place, struct span text)
{
	struct frame_text frame;

	*entry = (struct cached_frame){ .size = text.len & MAX_FRAME_TEXT,
					.place = place == ON_HEADER_LINE,
					.is_frame = parse(place, text, &frame) };
	memcpy(entry->text, text.ptr, text.len);
	if (!entry->is_frame)
		return;

	const struct stored_fields fields = { frame.address,
					      piece_of(text, frame.module),
					      piece_of(text, frame.symbol),
					      piece_of(text, frame.source),
					      frame.offset,
					      (uint16_t)frame.flags,
					      frame.has_module };

	entry->inlined = (frame.flags & FRAME_INLINED) != 0;
	memcpy(entry->text + text.len, &fields, sizeof fields);
}

static bool add(struct frame_cache *cache, enum frame_place place, struct span text,
		struct frame_ref *ref)
{
	const size_t size = (sizeof(struct cached_frame) + text.len + sizeof(struct stored_fields) +
			     ALIGNMENT - 1) /
			    ALIGNMENT * ALIGNMENT;

	ref->at = (uint32_t)cache->entries.len;
	if (!buffer_reserve(&cache->entries, size) || !index_add(&cache->index, ref->hash, ref->at))
		return false;
	cache->entries.len += size;
	fill_entry(frame_cache_entry(cache, *ref), place, text);
	return true;
}

static inline bool find(const struct frame_cache *cache, enum frame_place place, struct span text,
			struct frame_ref *ref)
{
	for (struct probe p = index_probe(ref->hash); index_next(&cache->index, &p);) {
		ref->at = p.id;

		const struct cached_frame *entry = frame_cache_entry(cache, *ref);

		if (entry->place == place &&
		    span_equal((struct span){ entry->text, entry->size }, text))
			return true;
	}
	return false;
}

bool frame_cache_look_up(struct frame_cache *cache, enum frame_place place,
			 const struct span *texts, size_t count, struct frame_ref *refs)
{
	for (size_t i = 0; i < count; i++) {
		refs[i].hash = (uint32_t)XXH3_64bits(texts[i].ptr, texts[i].len);
		index_prefetch(&cache->index, refs[i].hash);
	}
	for (size_t i = 0; i < count && cache->entries.len; i++) {
		const char *entry =
			cache->entries.bytes + index_guess(&cache->index, refs[i].hash, 0);

		__builtin_prefetch(entry);
		__builtin_prefetch(entry + CACHE_LINE);
	}
	for (size_t i = 0; i < count; i++)
		if (!find(cache, place, texts[i], &refs[i]) &&
		    !add(cache, place, texts[i], &refs[i]))
			return false;
	return true;
}

size_t frame_cache_bytes(const struct frame_cache *cache)
{
	return cache->entries.len + index_bytes(&cache->index);
}

void frame_cache_release(struct frame_cache *cache)
{
	buffer_release(&cache->entries);
	index_release(&cache->index);
}
