/* A record as bytes. *last_time is the latest time read or written in the block, or 0. */
#ifndef STREAM_RECORD_H
#define STREAM_RECORD_H

#include "stream/dict.h"
#include "stream/profile.h"
#include "stream/wire.h"

/* The most bytes that a record with so many metrics can take. */
static inline size_t record_size_limit(size_t count)
{
	return (count + 4) * (WIRE_MAX_VARINT + 1);
}

static inline char *record_store_value(char *to, const struct metric *metric, struct amount value)
{
	return metric->real ? wire_store_real(to, amount_as_real(value))
			    : wire_store_varint(to, value.count);
}

/* Returns the end of what it wrote. */
static inline char *record_encode(char *to, const struct metric *metrics, size_t count,
				  const struct record *rec, uint64_t *last_time)
{
	const struct amount *values = rec->values;
	char *present = wire_store_varint(wire_store_varint(to, rec->context), rec->stack);
	unsigned bits = rec->has_time;

	to = present + count / 8 + 1;
	if (rec->has_time) {
		const uint64_t step = rec->time - *last_time;

		*last_time = rec->time;
		to = wire_store_varint(to, wire_zigzag(step));
	}
#pragma GCC unroll 2
	for (size_t i = 0; i < count; i++) {
		if (i % 8 == 7) {
			*present++ = (char)bits;
			bits = 0;
		}
		if (values[i].kind == AMOUNT_MISSING)
			continue;
		bits |= 1U << (i + 1) % 8;
		to = record_store_value(to, &metrics[i], values[i]);
	}
	*present = (char)bits;
	return to;
}

static inline struct amount record_load_value(struct cursor *c, const struct metric *metric)
{
	return metric->real ? amount_real(wire_get_real(c)) : amount_count(wire_get_varint(c));
}

/* The numbers are the stream's, and are not checked yet. A fault shows in the cursor. */
__attribute__((always_inline)) static inline void
record_decode(struct cursor *c, const struct metric *metrics, size_t count, struct record *rec,
	      struct amount *values, uint64_t *last_time)
{
	rec->context = wire_get_below(c, UINT32_MAX);
	rec->stack = wire_get_below(c, UINT32_MAX);
	rec->values = values;

	const char *present = wire_get_bytes(c, count / 8 + 1).ptr;

	if (c->bad)
		return;

	unsigned bits = (uint8_t)*present;

	rec->has_time = bits & 1;
	rec->time = rec->has_time ? *last_time += wire_unzigzag(wire_get_varint(c)) : 0;
#pragma GCC unroll 2
	for (size_t i = 0; i < count; i++) {
		bits = i % 8 == 7 ? (uint8_t) * ++present : bits >> 1;
		values[i] = bits & 1 ? record_load_value(c, &metrics[i]) : (struct amount){ 0 };
	}
}

#endif
