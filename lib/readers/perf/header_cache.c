#include "readers/perf/header_cache.h"

#include "base/number.h"

#define NANOSECONDS UINT64_C(1000000000)
#define EACH_BYTE UINT64_C(0x0101010101010101)

enum {
	MICROSECOND_DIGITS = 6,
	NANOSECOND_DIGITS = 9,
	MAX_SHAPE_DIGITS =
		10, /* of seconds or a padded period, which then cannot be out of range */
};

/* The fraction and the tail are in none. As masks, all but the first hide digits and blanks. */
enum shape_part {
	PART_FIXED = 0x3f,
	PART_SECONDS = 0x40,
	PART_PERIOD = 0x80,
};

/* What precedes the time picks a thread's slot. A shape's time ends past any colon in its comm. */
static uint32_t shape_slot(struct span text)
{
	struct span zone = span_from(span_head(text, MAX_SHAPE), COMM_WIDTH);
	struct span key = span_between(text.ptr, span_end(span_split(&zone, ':')));

	key.len -= *(span_end(key) - MICROSECOND_DIGITS - 1) == '.' ? MICROSECOND_DIGITS + 1
								    : NANOSECOND_DIGITS + 1;
	span_take_last(&key, is_digit);
	return hash_span(key) % SHAPE_COUNT;
}

/* It may read 2 bytes past the digits. */
static inline bool add_fraction(struct span digits, uint64_t *time)
{
	uint32_t low;

	if (digits.len == MICROSECOND_DIGITS) {
		if (!number_parse_digits(digits.ptr, MICROSECOND_DIGITS, &low))
			return false;
		*time += UINT64_C(1000) * low;
		return true;
	}
	if (!is_digit(*digits.ptr) ||
	    !number_parse_digits(digits.ptr + 1, NANOSECOND_DIGITS - 1, &low))
		return false;
	*time += NANOSECONDS / 10 * (uint64_t)(*digits.ptr - '0') + low;
	return true;
}

static bool parse_period(struct span field, uint64_t *period)
{
	span_take(&field, is_blank);
	return number_parse_count(field, period);
}

/* The parts in which a text differs from a shape, spread over the bytes of the result. */
static inline uint64_t changed_parts(const struct shape *s, const char *text)
{
	typedef uint8_t bytes __attribute__((vector_size(16), aligned(1), may_alias));
	typedef uint64_t words __attribute__((vector_size(16)));
	bytes parts = { 0 };

#pragma GCC unroll 6
	for (size_t at = 0; at < MAX_SHAPE; at += sizeof parts)
		parts |= (bytes)(*(const bytes *)(text + at) != *(const bytes *)(s->text + at)) &
			 *(const bytes *)(s->parts + at);
	return ((words)parts)[0] | ((words)parts)[1];
}

/* The shape takes on the new seconds, as the thread's next headers will have them too. */
static bool take_seconds(struct shape *s, const char *text)
{
	const struct span digits = span_between(text + s->seconds_at, text + s->point_at);
	uint64_t seconds;

	if (!number_parse_count(digits, &seconds))
		return false;
	memcpy(s->text + s->seconds_at, digits.ptr, digits.len);
	s->stamp.time = seconds * NANOSECONDS;
	return true;
}

static inline bool has_shape(struct shape *s, const char *text, struct stamp *stamp)
{
	const uint64_t changed = changed_parts(s, text);

	if (changed & PART_FIXED * EACH_BYTE || s->stamp.tail_at == 0 ||
	    (changed & PART_SECONDS * EACH_BYTE && !take_seconds(s, text)))
		return false;
	*stamp = s->stamp;
	return add_fraction(span_between(text + s->point_at + 1, text + s->time_end),
			    &stamp->time) &&
	       (!(changed & PART_PERIOD * EACH_BYTE) ||
		parse_period(span_between(text + s->period_at, text + s->period_end),
			     &stamp->period));
}

static inline uint16_t *hint_for(struct header_cache *cache, const char *text)
{
	uint64_t key[HASH_WORDS];

#pragma GCC unroll 4
	for (size_t i = 0; i < HASH_WORDS; i++) {
		memcpy(&key[i], text + i * sizeof *key, sizeof *key);
		key[i] &= cache->hint_mask[i];
	}
	return &cache->hints[hash_words(key) % HINT_COUNT];
}

/* After the hint come the thread's slot and its neighbour, which a second event takes. */
bool header_cache_match(struct header_cache *cache, struct span text, struct stamp *stamp)
{
	if (text.len < MAX_SHAPE)
		return false;

	uint16_t *hint = hint_for(cache, text.ptr);
	size_t tries = 0;

	for (; !has_shape(&cache->shapes[*hint], text.ptr, stamp); tries++) {
		if (tries == 2)
			return false;
		*hint = (uint16_t)(tries ? *hint ^ 1U : shape_slot(text));
	}
	if (tries)
		memcpy(cache->hint_mask, cache->shapes[*hint].parts, sizeof cache->hint_mask);
	return true;
}

static void mark_part(struct shape *shape, struct span line, struct span field, uint8_t part)
{
	memset(shape->parts + (field.ptr - line.ptr), part, field.len);
}

/* Only where the grammar looked no further than the event does the tail not matter. */
static void remember_shape(struct header_cache *cache, struct span line, const struct header *h,
			   struct stamp stamp)
{
	const struct span period = h->period.len ? h->period : span_head(line, 0);

	if (cache->disabled || stamp.tail_at > MAX_SHAPE || !h->event.len || !h->fraction.len ||
	    h->tail.ptr[-1] != ' ' || span_end(h->fraction) - line.ptr < COMM_WIDTH ||
	    h->period.len > MAX_SHAPE_DIGITS || h->seconds.len > MAX_SHAPE_DIGITS)
		return;
	const uint32_t slot = shape_slot(line);
	struct shape *shape = &cache->shapes[slot];

	if (shape->stamp.tail_at)
		cache->shapes[slot ^ 1] = *shape;
	*shape = (struct shape){ .stamp = stamp,
				 .seconds_at = (uint8_t)(h->seconds.ptr - line.ptr),
				 .point_at = (uint8_t)(span_end(h->seconds) - line.ptr),
				 .time_end = (uint8_t)(span_end(h->fraction) - line.ptr),
				 .period_at = (uint8_t)(period.ptr - line.ptr),
				 .period_end = (uint8_t)(span_end(period) - line.ptr) };
	memcpy(shape->text, line.ptr, stamp.tail_at);
	mark_part(shape, line, span_head(line, stamp.tail_at), PART_FIXED);
	mark_part(shape, line, h->seconds, PART_SECONDS);
	mark_part(shape, line, h->fraction, 0);
	mark_part(shape, line, period, PART_PERIOD);
}

static struct span context_key(struct buffer *key, const struct header *h)
{
	key->len = 0;
	buffer_add(key, h->event);
	buffer_add_byte(key, '\n');
	buffer_add(key, h->thread);
	buffer_add_byte(key, '\n');
	buffer_add(key, h->comm);
	return buffer_span(key);
}

int header_cache_learn(struct header_cache *cache, struct line_hand *lines, struct span line,
		       const struct header *h, struct stamp *stamp, struct error *err)
{
	const struct span key = context_key(&cache->key, h), period = span_trim(h->period);
	char fraction[NANOSECOND_DIGITS] = "";
	uint64_t seconds = 0;

	*stamp = (struct stamp){ .time = NO_TIME,
				 .period = 1,
				 .tail_at = (uint32_t)(h->tail.ptr - line.ptr) };
	if (h->fraction.len &&
	    (!number_parse_count(h->seconds, &seconds) || seconds >= NO_TIME / NANOSECONDS))
		return error_set(err, "the time is out of range: '%s'",
				 error_excerpt(h->seconds).text);
	if (period.len && !number_parse_count(period, &stamp->period))
		return error_set(err, "the period overflows 64 bits: '%s'",
				 error_excerpt(period).text);
	if (cache->key.failed ||
	    line_cache_look_up(lines, IN_CONTEXT, key, &stamp->context, err) < 0)
		return error_memory(err);
	if (h->fraction.len) {
		stamp->time = seconds * NANOSECONDS;
		remember_shape(cache, line, h, *stamp);
		memcpy(fraction, h->fraction.ptr, h->fraction.len);
		add_fraction((struct span){ fraction, h->fraction.len }, &stamp->time);
	}
	return 0;
}

struct header header_cache_context(const struct cached_line *context)
{
	struct header h = { .comm = line_cache_text(context) };

	h.event = span_split(&h.comm, '\n');
	h.thread = span_split(&h.comm, '\n');
	return h;
}

void header_cache_forget(struct header_cache *cache)
{
	header_cache_release(cache);
	memset(cache->shapes, 0, sizeof cache->shapes);
}

void header_cache_release(struct header_cache *cache)
{
	buffer_release(&cache->key);
}
