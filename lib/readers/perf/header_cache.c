#include "readers/perf/header_cache.h"

#include "base/number.h"

#define NANOSECONDS UINT64_C(1000000000)

enum {
	MICROSECOND_DIGITS = 6,
	MAX_PADDED_PERIOD = 10,
};

/* Lines of one thread share a slot: up to the time's point, a header changes once a second. */
static uint32_t shape_slot(struct span line)
{
	const struct span start = span_head(line, MAX_SHAPE);
	struct span rest = start, before;

	do
		before = span_split(&rest, '.');
	while (rest.len > MICROSECOND_DIGITS && !is_digit(rest.ptr[MICROSECOND_DIGITS - 1]));
	return hash_span(span_between(start.ptr, span_end(before))) % SHAPE_COUNT;
}

/* Of at most nine digits, so nothing can overflow. */
static inline bool add_fraction(struct span digits, uint64_t *time)
{
	uint32_t fraction = 0;
	bool fine = true;

	for (size_t i = 0; i < digits.len; i++) {
		fine &= is_digit(digits.ptr[i]);
		fraction = 10 * fraction + (uint32_t)(digits.ptr[i] - '0');
	}
	*time += digits.len == MICROSECOND_DIGITS ? UINT64_C(1000) * fraction : fraction;
	return fine;
}

static bool parse_period(struct span field, uint64_t *period)
{
	span_take(&field, is_space);
	return number_parse_count(field, period);
}

static inline bool same_between(const struct shape *s, struct span line, size_t start, size_t end)
{
	return memcmp(s->text + start, line.ptr + start, end - start) == 0;
}

static inline bool has_shape(const struct shape *s, struct span line, struct stamp *stamp)
{
	const size_t size = s->stamp.tail_at;

	*stamp = s->stamp;
	if (size == 0 || line.len < size || !same_between(s, line, 0, s->fraction_at) ||
	    !add_fraction(span_between(line.ptr + s->fraction_at, line.ptr + s->time_end),
			  &stamp->time))
		return false;
	return same_between(s, line, s->time_end, size) ||
	       (same_between(s, line, s->time_end, s->period_at) &&
		same_between(s, line, s->period_end, size) &&
		parse_period(span_between(line.ptr + s->period_at, line.ptr + s->period_end),
			     &stamp->period));
}

bool header_cache_match(struct header_cache *cache, struct span line, struct stamp *stamp)
{
	if (has_shape(&cache->shapes[cache->latest], line, stamp))
		return true;

	/* Two events of one thread take a slot and its neighbour. */
	const uint32_t slot = shape_slot(line);

	for (uint32_t way = 0; way < 2; way++) {
		if (has_shape(&cache->shapes[slot ^ way], line, stamp)) {
			cache->latest = slot ^ way;
			return true;
		}
	}
	return false;
}

/* Only where the grammar looked no further than the event does the tail not matter. */
static void remember_shape(struct header_cache *cache, struct span line, const struct header *h,
			   struct stamp stamp)
{
	const struct span period = h->period.len ? h->period : span_from(h->fraction, SIZE_MAX);

	if (stamp.tail_at > MAX_SHAPE || !h->event.len || !h->fraction.len ||
	    h->tail.ptr[-1] != ' ' || span_end(h->fraction) - line.ptr < COMM_WIDTH ||
	    h->period.len > MAX_PADDED_PERIOD)
		return;
	cache->latest = shape_slot(line);

	struct shape *shape = &cache->shapes[cache->latest];

	cache->shapes[cache->latest ^ 1] = *shape;
	*shape = (struct shape){ .stamp = stamp,
				 .fraction_at = (uint8_t)(h->fraction.ptr - line.ptr),
				 .time_end = (uint8_t)(span_end(h->fraction) - line.ptr),
				 .period_at = (uint8_t)(period.ptr - line.ptr),
				 .period_end = (uint8_t)(span_end(period) - line.ptr) };
	memcpy(shape->text, line.ptr, stamp.tail_at);
}

static bool find_context(struct header_cache *cache, const struct header *h, uint32_t *context)
{
	cache->key.len = 0;
	buffer_add(&cache->key, h->event);
	buffer_add_byte(&cache->key, '\n');
	buffer_add(&cache->key, h->thread);
	buffer_add_byte(&cache->key, '\n');
	buffer_add(&cache->key, h->comm);
	*context = names_add(&cache->keys, buffer_span(&cache->key));
	return !cache->key.failed && !cache->keys.failed &&
	       ARRAY_EXTEND(cache->contexts, (size_t)*context + 1);
}

int header_cache_learn(struct header_cache *cache, struct span line, const struct header *h,
		       struct stamp *stamp, struct error *err)
{
	uint64_t seconds = 0;

	*stamp = (struct stamp){ .period = 1, .tail_at = (uint32_t)(h->tail.ptr - line.ptr) };
	if (h->fraction.len &&
	    (!number_parse_count(h->seconds, &seconds) || seconds >= NO_TIME / NANOSECONDS))
		return error_set(err, "the time is out of range: '%s'",
				 error_excerpt(h->seconds).text);
	if (h->period.len && !parse_period(h->period, &stamp->period))
		return error_set(err, "the period overflows 64 bits: '%s'",
				 error_excerpt(span_trim(h->period)).text);
	if (!find_context(cache, h, &stamp->context))
		return error_memory(err);
	stamp->time = h->fraction.len ? seconds * NANOSECONDS : NO_TIME;
	remember_shape(cache, line, h, *stamp);
	add_fraction(h->fraction, &stamp->time);
	return 0;
}

struct header header_cache_context(const struct header_cache *cache, uint32_t context)
{
	struct header h = { .comm = names_get(&cache->keys, context) };

	h.event = span_split(&h.comm, '\n');
	h.thread = span_split(&h.comm, '\n');
	return h;
}

size_t header_cache_bytes(const struct header_cache *cache)
{
	return names_bytes(&cache->keys) + cache->key.capacity +
	       cache->contexts.count * sizeof *cache->contexts.items;
}

void header_cache_release(struct header_cache *cache)
{
	names_release(&cache->keys);
	ARRAY_RELEASE(cache->contexts);
	buffer_release(&cache->key);
	memset(cache->shapes, 0, sizeof cache->shapes);
}
