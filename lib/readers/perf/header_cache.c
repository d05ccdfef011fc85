#include "readers/perf/header_cache.h"

#include "base/number.h"
#include "readers/waits.h"
#include "stream/event.h"

#include <endian.h>

#define NANOSECONDS UINT64_C(1000000000)
#define EACH_BYTE UINT64_C(0x0101010101010101)

enum {
	MAX_TEMPLATE_DIGITS = 10, /* so that seconds and periods cannot overflow */
};

/*
 * The fraction and the tail belong to no part. The values double as masks for the hint's hash:
 * PART_FIXED keeps a byte's low bits, and the other two keep nothing of a digit or a blank.
 */
enum template_part {
	PART_FIXED = 0x3f,
	PART_SECONDS = 0x40,
	PART_PERIOD = 0x80,
};

/* Hashes what precedes the time. The time ends at the first colon past the comm's width. */
static uint32_t template_slot(struct span text)
{
	struct span zone = span_from(span_head(text, MAX_TEMPLATE), COMM_WIDTH);
	struct span key = span_between(text.ptr, span_end(span_split(&zone, ':')));

	key.len -= *(span_end(key) - MICROSECOND_DIGITS - 1) == '.' ? MICROSECOND_DIGITS + 1
								    : NANOSECOND_DIGITS + 1;
	span_take_last(&key, is_digit);
	return hash_span(key) % TEMPLATE_COUNT;
}

/* Parses exactly `count` digits, from 1 to 8, with no branch. It reads 8 bytes in any case. */
static inline bool parse_digits(const char *digits, size_t count, uint32_t *out)
{
	uint64_t n;

	memcpy(&n, digits, sizeof n);
	n = (le64toh(n) ^ '0' * EACH_BYTE) << 8 * (sizeof n - count);

	const bool ok = !((n | (n + 0x76 * EACH_BYTE)) & 0x80 * EACH_BYTE);

	/* Neighbours are joined into numbers of two digits, of four, and of eight. */
	n = (n * (10 << 8 | 1)) >> 8 & UINT64_C(0x00ff00ff00ff00ff);
	n = (n * (100 << 16 | 1)) >> 16 & UINT64_C(0x0000ffff0000ffff);
	*out = (uint32_t)((n * (UINT64_C(10000) << 32 | 1)) >> 32);
	return ok;
}

/* It may read 2 bytes past the digits. */
static inline bool add_fraction(struct span digits, uint64_t *time)
{
	uint32_t low;

	if (digits.len == MICROSECOND_DIGITS) {
		if (!parse_digits(digits.ptr, MICROSECOND_DIGITS, &low))
			return false;
		*time += UINT64_C(1000) * low;
		return true;
	}
	if (!is_digit(*digits.ptr) || !parse_digits(digits.ptr + 1, NANOSECOND_DIGITS - 1, &low))
		return false;
	*time += NANOSECONDS / 10 * (uint64_t)(*digits.ptr - '0') + low;
	return true;
}

static bool parse_period(struct span field, uint64_t *period)
{
	span_take(&field, is_blank);
	return number_parse_count(field, period);
}

/* The parts in which a text differs from a template, spread over the bytes of the result. */
static inline uint64_t changed_parts(const struct header_template *t, const char *text)
{
	typedef uint8_t bytes __attribute__((vector_size(16), aligned(1), may_alias));
	typedef uint64_t words __attribute__((vector_size(16)));
	bytes parts = { 0 };

#pragma GCC unroll 6
	for (size_t at = 0; at < MAX_TEMPLATE; at += sizeof parts)
		parts |= (bytes)(*(const bytes *)(text + at) != *(const bytes *)(t->text + at)) &
			 *(const bytes *)(t->parts + at);
	return ((words)parts)[0] | ((words)parts)[1];
}

/* Stores the new seconds in the template, since the thread's next headers will have them too. */
static bool take_seconds(struct header_template *t, const char *text)
{
	const struct span digits = span_between(text + t->seconds_at, text + t->point_at);
	uint64_t seconds;

	if (!number_parse_count(digits, &seconds))
		return false;
	memcpy(t->text + t->seconds_at, digits.ptr, digits.len);
	t->fields.time = seconds * NANOSECONDS;
	return true;
}

static inline bool match_template(struct header_template *t, const char *text,
				  struct sample_header *fields)
{
	const uint64_t changed = changed_parts(t, text);

	if (changed & PART_FIXED * EACH_BYTE || t->fields.tail_at == 0 ||
	    (changed & PART_SECONDS * EACH_BYTE && !take_seconds(t, text)))
		return false;
	*fields = t->fields;
	return add_fraction(span_between(text + t->point_at + 1, text + t->time_end),
			    &fields->time) &&
	       (!(changed & PART_PERIOD * EACH_BYTE) ||
		parse_period(span_between(text + t->period_at, text + t->period_end),
			     &fields->period));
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

/* Tries the hinted template, then the thread's slot, then its neighbour, for a second event. The
 * hint saves about 12% on one-line samples. */
bool header_cache_match(struct header_cache *cache, struct span text, struct sample_header *fields)
{
	if (text.len < MAX_TEMPLATE)
		return false;

	uint16_t *hint = hint_for(cache, text.ptr);
	size_t tries = 0;

	for (; !match_template(&cache->templates[*hint], text.ptr, fields); tries++) {
		if (tries == 2)
			return false;
		*hint = (uint16_t)(tries ? *hint ^ 1U : template_slot(text));
	}
	if (tries)
		memcpy(cache->hint_mask, cache->templates[*hint].parts, sizeof cache->hint_mask);
	return true;
}

static void mark_part(struct header_template *t, struct span line, struct span field, uint8_t part)
{
	memset(t->parts + (field.ptr - line.ptr), part, field.len);
}

/* A header gets a template only if its tail cannot have changed how the rest was parsed. */
static void add_template(struct header_cache *cache, struct span line, const struct header *h,
			 struct sample_header fields)
{
	const struct span period = h->period.len ? h->period : span_head(line, 0);

	if (cache->disabled || fields.tail_at > MAX_TEMPLATE || !h->event.len ||
	    h->fraction.len < MICROSECOND_DIGITS || h->tail.ptr[-1] != ' ' ||
	    span_end(h->fraction) - h->comm.ptr < COMM_WIDTH ||
	    h->period.len > MAX_TEMPLATE_DIGITS || h->seconds.len > MAX_TEMPLATE_DIGITS)
		return;
	const uint32_t slot = template_slot(line);
	struct header_template *t = &cache->templates[slot];

	if (t->fields.tail_at)
		cache->templates[slot ^ 1] = *t;
	*t = (struct header_template){ .fields = fields,
				       .seconds_at = (uint8_t)(h->seconds.ptr - line.ptr),
				       .point_at = (uint8_t)(span_end(h->seconds) - line.ptr),
				       .time_end = (uint8_t)(span_end(h->fraction) - line.ptr),
				       .period_at = (uint8_t)(period.ptr - line.ptr),
				       .period_end = (uint8_t)(span_end(period) - line.ptr) };
	memcpy(t->text, line.ptr, fields.tail_at);
	mark_part(t, line, span_head(line, fields.tail_at), PART_FIXED);
	mark_part(t, line, h->seconds, PART_SECONDS);
	mark_part(t, line, h->fraction, 0);
	mark_part(t, line, period, PART_PERIOD);
}

/* The mark, a byte that says whether there is a period, and then the names on a line each. */
static struct span context_key(struct buffer *key, const struct header *h, enum header_mark mark)
{
	const bool is_switch = mark == MARK_SWITCH; /* its context is that of a wait */
	const struct span names[] = { is_switch ? SPAN(EVENT_OFF_CPU) : waits_event_name(h->event),
				      h->process, h->thread, h->cpu, h->comm };

	key->len = 0;
	buffer_add_byte(key, (char)mark);
	buffer_add_byte(key, is_switch || span_trim(h->period).len ? 1 : 0);
	for (size_t i = 0; i < COUNT_OF(names); i++) {
		buffer_add(key, names[i]);
		buffer_add_byte(key, '\n');
	}
	return buffer_span(key);
}

/* A line that is no sample has something else in place of its period. */
static enum header_mark mark_of(const struct header *h, uint64_t *period)
{
	const enum switch_kind kind = perf_switch_kind(h);

	if (kind != SWITCH_NONE) {
		*period = kind;
		return MARK_SWITCH;
	}
	if (perf_is_deferred(h, period))
		return MARK_DEFERRED;
	return waits_is_switch_event(h->event) ? MARK_SAMPLE_AT_SWITCH : MARK_SAMPLE;
}

/* Microseconds that lack their leading zeros get them back. */
static void add_any_fraction(struct span digits, uint64_t *time)
{
	const size_t width = digits.len > MICROSECOND_DIGITS ? digits.len : MICROSECOND_DIGITS;
	char padded[NANOSECOND_DIGITS];

	memset(padded, '0', sizeof padded);
	memcpy(padded + width - digits.len, digits.ptr, digits.len);
	add_fraction((struct span){ padded, width }, time);
}

int header_cache_add(struct header_cache *cache, struct cache_cursor *lines, struct span line,
		     const struct header *h, struct sample_header *fields, struct error *err)
{
	const struct span period = span_trim(h->period);
	uint64_t seconds = 0;

	*fields = (struct sample_header){ .time = NO_TIME,
					  .period = 1,
					  .tail_at = (uint32_t)(h->tail.ptr - line.ptr) };
	if (h->fraction.len &&
	    (!number_parse_count(h->seconds, &seconds) || seconds >= NO_TIME / NANOSECONDS))
		return error_set(err, "the time is out of range: '%s'",
				 error_excerpt(h->seconds).text);
	if (period.len && !number_parse_count(period, &fields->period))
		return error_set(err, "the period overflows 64 bits: '%s'",
				 error_excerpt(period).text);

	const struct span key = context_key(&cache->key, h, mark_of(h, &fields->period));

	fields->context = line_cache_look_up(lines, IN_CONTEXT, key);
	if (h->fraction.len) {
		fields->time = seconds * NANOSECONDS;
		add_template(cache, line, h, *fields);
		add_any_fraction(h->fraction, &fields->time);
	}
	return 0;
}

struct context_text header_cache_context(const struct cached_line *context)
{
	struct span rest = span_from(line_cache_text(context), 2);
	struct context_text c = { .unweighted = !context->text[1] };
	struct span *names[] = { &c.event, &c.process, &c.thread, &c.cpu, &c.comm };

	for (size_t i = 0; i < COUNT_OF(names); i++)
		*names[i] = span_split(&rest, '\n');
	return c;
}

void header_cache_clear(struct header_cache *cache)
{
	header_cache_release(cache);
	memset(cache->templates, 0, sizeof cache->templates);
}

void header_cache_release(struct header_cache *cache)
{
	buffer_release(&cache->key);
}
