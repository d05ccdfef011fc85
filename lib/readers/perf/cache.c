#include "readers/perf/cache.h"

void cache_release(struct perf_cache *cache)
{
	for (size_t place = 0; place < PLACE_COUNT; place++) {
		names_release(&cache->texts[place]);
		ARRAY_RELEASE(cache->frames[place]);
	}
	names_release(&cache->context_keys);
	ARRAY_RELEASE(cache->contexts);
	buffer_release(&cache->key);
	memset(cache, 0, sizeof *cache);
}

bool cache_prepare(struct perf_cache *cache)
{
	return ARRAY_EXTEND(cache->frames[ON_STACK_LINE], 1) &&
	       ARRAY_EXTEND(cache->frames[ON_HEADER_LINE], 1) && ARRAY_EXTEND(cache->contexts, 1);
}

size_t cache_bytes(const struct perf_cache *cache)
{
	size_t bytes = names_bytes(&cache->context_keys) + cache->key.capacity +
		       cache->contexts.count * sizeof *cache->contexts.items;

	for (size_t place = 0; place < PLACE_COUNT; place++)
		bytes += names_bytes(&cache->texts[place]) +
			 cache->frames[place].count * sizeof(struct cached_frame);
	return bytes;
}

bool cache_frame_text(const struct perf_cache *cache, frame_ref ref, struct frame_text *frame)
{
	struct span below = names_get(&cache->texts[ref & 1], ref >> 1);
	const struct span line = span_split(&below, '\n');
	struct header h;

	if ((ref & 1) == ON_HEADER_LINE) {
		if (!perf_parse_leaf(line, frame))
			return false;
	} else if (!perf_parse_stack_line(line, frame) ||
		   (!perf_is_exact_frame(line) && perf_parse_header(line, &h) == HEADER_SURE)) {
		return false;
	}
	return below.len == 0 || perf_parse_source_line(below, frame);
}

static frame_ref add_frame(struct perf_cache *cache, enum frame_place place, uint32_t id)
{
	const frame_ref ref = id << 1 | place;
	struct frame_text text;
	struct cached_frame entry = { .is_frame = cache_frame_text(cache, ref, &text) };

	entry.inlined = entry.is_frame && text.flags & FRAME_INLINED;
	if (!cache->failed && ARRAY_PUSH(cache->frames[place], entry))
		return ref;
	cache->failed = true;
	return 0;
}

frame_ref cache_frame(struct perf_cache *cache, enum frame_place place, struct span text)
{
	const uint32_t id = names_add(&cache->texts[place], text);

	cache->failed |= cache->texts[place].failed;
	return id < cache->frames[place].count ? id << 1 | place : add_frame(cache, place, id);
}

/* Lines of one thread share a slot: up to the time's point, a header changes once a second. */
static size_t shape_slot(struct span line)
{
	const struct span start = span_head(line, MAX_SHAPE);
	struct span rest = start, before;

	do
		before = span_split(&rest, '.');
	while (rest.len > 6 && !is_digit(rest.ptr[5]));
	return hash_span(span_between(start.ptr, span_end(before))) % SHAPE_COUNT;
}

/* Only where the grammar looked no further than the event does the tail not matter. */
static void remember_shape(struct perf_cache *cache, struct span line, const struct header *h,
			   uint32_t context)
{
	const size_t size = (size_t)(h->tail.ptr - line.ptr);
	const struct span period = h->period.len ? h->period : span_from(h->fraction, SIZE_MAX);
	struct shape *shape = &cache->shapes[shape_slot(line)];

	if (size > MAX_SHAPE || !h->event.len || !h->fraction.len || h->tail.ptr[-1] != ' ' ||
	    span_end(h->fraction) - line.ptr < COMM_WIDTH || h->period.len > 10)
		return;
	memcpy(shape->text, line.ptr, size);
	shape->context = context;
	shape->size = (uint8_t)size;
	shape->seconds_at = (uint8_t)(h->seconds.ptr - line.ptr);
	shape->fraction_at = (uint8_t)(h->fraction.ptr - line.ptr);
	shape->time_end = (uint8_t)(span_end(h->fraction) - line.ptr);
	shape->period_at = (uint8_t)(period.ptr - line.ptr);
	shape->period_end = (uint8_t)(span_end(period) - line.ptr);
}

uint32_t cache_context(struct perf_cache *cache, struct span line, const struct header *h)
{
	cache->key.len = 0;
	buffer_add(&cache->key, h->event);
	buffer_add_byte(&cache->key, '\n');
	buffer_add(&cache->key, h->thread);
	buffer_add_byte(&cache->key, '\n');
	buffer_add(&cache->key, h->comm);

	const uint32_t id = names_add(&cache->context_keys, buffer_span(&cache->key));

	if (cache->key.failed || cache->context_keys.failed ||
	    !ARRAY_EXTEND(cache->contexts, (size_t)id + 1)) {
		cache->failed = true;
		return 0;
	}
	remember_shape(cache, line, h, id);
	return id;
}

void cache_context_text(const struct perf_cache *cache, uint32_t context, struct header *h)
{
	h->comm = names_get(&cache->context_keys, context);
	h->event = span_split(&h->comm, '\n');
	h->thread = span_split(&h->comm, '\n');
}

static bool is_all_digits(struct span s)
{
	return span_take(&s, is_digit).len && s.len == 0;
}

static bool same_between(const struct shape *shape, struct span line, size_t start, size_t end)
{
	return memcmp(shape->text + start, line.ptr + start, end - start) == 0;
}

bool cache_match_header(const struct perf_cache *cache, struct span line, struct header *h,
			uint32_t *context)
{
	const struct shape *s = &cache->shapes[shape_slot(line)];

	if (s->size == 0 || line.len < s->size || !same_between(s, line, 0, s->fraction_at))
		return false;
	h->seconds = span_between(line.ptr + s->seconds_at, line.ptr + s->fraction_at - 1);
	h->fraction = span_between(line.ptr + s->fraction_at, line.ptr + s->time_end);
	h->period = span_between(line.ptr + s->period_at, line.ptr + s->period_end);
	h->tail = span_from(line, s->size);
	*context = s->context;
	if (!is_all_digits(h->fraction))
		return false;
	if (same_between(s, line, s->time_end, s->size))
		return true;

	struct span period = h->period;

	span_take(&period, is_blank);
	return is_all_digits(period) && same_between(s, line, s->time_end, s->period_at) &&
	       same_between(s, line, s->period_end, s->size);
}
