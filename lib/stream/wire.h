/* The stream's integers and strings as bytes. */
#ifndef STREAM_WIRE_H
#define STREAM_WIRE_H

#include "base/buffer.h"

#include <endian.h>
#include <math.h>

enum {
	WIRE_MAX_VARINT = 10,
};

/* The store functions return the end of what they wrote. */
static inline char *wire_store_varint(char *to, uint64_t n)
{
	for (; n >= 0x80; n >>= 7)
		*to++ = (char)(n | 0x80);
	*to++ = (char)n;
	return to;
}

static inline char *wire_store_fixed(char *to, uint64_t n, size_t size)
{
	n = htole64(n);
	memcpy(to, &n, size);
	return to + size;
}

static inline char *wire_store_real(char *to, double real)
{
	uint64_t bits;

	memcpy(&bits, &real, sizeof bits);
	return wire_store_fixed(to, bits, sizeof bits);
}

static inline void wire_put_varints(struct buffer *out, const uint64_t *numbers, size_t count)
{
	if (!buffer_reserve(out, count * WIRE_MAX_VARINT))
		return;

	char *to = out->bytes + out->len;

#pragma GCC unroll 8
	for (size_t i = 0; i < count; i++)
		to = wire_store_varint(to, numbers[i]);
	out->len = (size_t)(to - out->bytes);
}

static inline void wire_put_varint(struct buffer *out, uint64_t n)
{
	wire_put_varints(out, &n, 1);
}

static inline void wire_put_string(struct buffer *out, struct span s)
{
	wire_put_varint(out, s.len);
	buffer_add(out, s);
}

static inline void wire_put_real(struct buffer *out, double real)
{
	char bytes[sizeof real];

	buffer_add(out, span_between(bytes, wire_store_real(bytes, real)));
}

/* A difference modulo 2^64, coded so that it is small when near zero on either side. */
static inline uint64_t wire_zigzag(uint64_t difference)
{
	return (difference << 1) ^ (0 - (difference >> 63));
}

static inline uint64_t wire_unzigzag(uint64_t code)
{
	return (code >> 1) ^ (0 - (code & 1));
}

/* Bytes being decoded. A fault sets `bad`, ends the input and gives 0 or "". */
struct cursor {
	const char *at, *end;
	bool bad;
};

static inline struct cursor wire_cursor(struct span s)
{
	return (struct cursor){ s.ptr, span_end(s), false };
}

static inline bool wire_more(const struct cursor *c)
{
	return c->at < c->end;
}

static inline uint32_t wire_fail(struct cursor *c)
{
	c->bad = true;
	c->at = c->end;
	return 0;
}

__attribute__((always_inline)) static inline uint64_t wire_get_varint(struct cursor *c)
{
	uint64_t n = 0;

	/* Most numbers take at most four bytes, which need no check for the end or for overflow. */
	if (__builtin_expect(c->end - c->at >= 4, true)) {
#pragma GCC unroll 4
		for (unsigned i = 0; i < 4; i++) {
			n |= (uint64_t)(c->at[i] & 0x7f) << 7 * i;
			if (!(c->at[i] & 0x80)) {
				c->at += i + 1;
				return n;
			}
		}
	}
	for (unsigned shift = 0; wire_more(c); shift += 7) {
		const uint8_t byte = (uint8_t)*c->at++;

		if (shift == 63 && byte > 1)
			break;
		n |= (uint64_t)(byte & 0x7f) << shift;
		if (byte < 0x80)
			return n;
	}
	return wire_fail(c);
}

/* A varint that must be below a limit of at most 2^32. */
__attribute__((always_inline)) static inline uint32_t wire_get_below(struct cursor *c,
								     uint64_t limit)
{
	const uint64_t n = wire_get_varint(c);

	return n < limit ? (uint32_t)n : wire_fail(c);
}

static inline struct span wire_get_bytes(struct cursor *c, uint64_t size)
{
	if (size > (uint64_t)(c->end - c->at)) {
		wire_fail(c);
		return SPAN("");
	}
	c->at += size;
	return span_between(c->at - size, c->at);
}

static inline struct span wire_get_string(struct cursor *c)
{
	return wire_get_bytes(c, wire_get_varint(c));
}

static inline uint64_t wire_get_fixed(struct cursor *c, size_t size)
{
	const struct span bytes = wire_get_bytes(c, size);
	uint64_t n = 0;

	if (bytes.len)
		memcpy(&n, bytes.ptr, size);
	return le64toh(n);
}

/* A real that is not finite is a fault. */
static inline double wire_get_real(struct cursor *c)
{
	const uint64_t bits = wire_get_fixed(c, sizeof bits);
	double real;

	memcpy(&real, &bits, sizeof real);
	return isfinite(real) ? real : wire_fail(c);
}

#endif
