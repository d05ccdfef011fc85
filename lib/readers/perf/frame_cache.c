#include "readers/perf/frame_cache.h"

#include "readers/perf/header.h"

enum {
	ALIGNMENT = _Alignof(struct cached_frame),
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

static void fill_entry(struct cached_frame *entry, enum frame_place place, struct span text,
		       uint32_t hash)
{
	struct frame_text frame;

	*entry = (struct cached_frame){ .hash = hash,
					.size = (uint32_t)text.len,
					.place = (uint8_t)place,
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

static bool add(struct frame_cache *cache, enum frame_place place, struct span text, uint32_t hash,
		frame_ref *ref)
{
	const size_t size = (sizeof(struct cached_frame) + text.len + sizeof(struct stored_fields) +
			     ALIGNMENT - 1) /
			    ALIGNMENT * ALIGNMENT;

	*ref = (frame_ref)cache->entries.len;
	if (!buffer_reserve(&cache->entries, size) || !index_add(&cache->index, hash, *ref))
		return false;
	cache->entries.len += size;
	fill_entry(frame_cache_entry(cache, *ref), place, text, hash);
	return true;
}

static bool find(const struct frame_cache *cache, enum frame_place place, struct span text,
		 uint32_t hash, frame_ref *ref)
{
	for (struct probe p = index_probe(hash); index_next(&cache->index, &p);) {
		const struct cached_frame *entry = frame_cache_entry(cache, p.id);

		*ref = p.id;
		if (entry->place == place &&
		    span_equal((struct span){ entry->text, entry->size }, text))
			return true;
	}
	return false;
}

bool frame_cache_look_up(struct frame_cache *cache, enum frame_place place, struct span text,
			 frame_ref *ref)
{
	const uint32_t hash = hash_span(text);

	if (!find(cache, place, text, hash, ref) && !add(cache, place, text, hash, ref))
		return false;
	if (text.len >= HINT_KEY_END && frame_cache_entry(cache, *ref)->is_frame &&
	    !memchr(text.ptr, '\n', text.len))
		*frame_cache_hint(cache, text.ptr) =
			(struct frame_hint){ *ref, (uint32_t)text.len };
	return true;
}

bool frame_cache_prepare(struct frame_cache *cache, size_t bytes)
{
	if (cache->hints)
		return true;
	cache->hints = memory_zeros(sizeof *cache->hints << HINT_BITS);
	return cache->hints && buffer_reserve(&cache->entries, bytes);
}

size_t frame_cache_bytes(const struct frame_cache *cache)
{
	return cache->entries.len + index_bytes(&cache->index) +
	       (sizeof *cache->hints << HINT_BITS);
}

void frame_cache_release(struct frame_cache *cache)
{
	buffer_release(&cache->entries);
	index_release(&cache->index);
	free(cache->hints);
	cache->hints = NULL;
}
