/* One value of a metric: missing, an exact 64-bit count, or a finite real. All zeros is missing. */
#ifndef STREAM_AMOUNT_H
#define STREAM_AMOUNT_H

#include "base/buffer.h"

#include <math.h>

enum amount_kind {
	AMOUNT_MISSING,
	AMOUNT_COUNT,
	AMOUNT_REAL,
};

struct amount {
	enum amount_kind kind;
	union {
		uint64_t count;
		double real;
	};
};

static inline struct amount amount_count(uint64_t count)
{
	return (struct amount){ .kind = AMOUNT_COUNT, .count = count };
}

static inline struct amount amount_real(double real)
{
	return (struct amount){ .kind = AMOUNT_REAL, .real = real };
}

/* NAN if it is missing. */
static inline double amount_as_real(struct amount a)
{
	return a.kind == AMOUNT_COUNT ? (double)a.count : a.kind == AMOUNT_REAL ? a.real : NAN;
}

static inline bool amount_exceeds(struct amount a, struct amount b)
{
	if (a.kind == AMOUNT_COUNT && b.kind == AMOUNT_COUNT)
		return a.count > b.count;
	return amount_as_real(a) > amount_as_real(b);
}

/* Adds to *sum; a missing value adds nothing. False on overflow. */
MUST_CHECK static inline bool amount_add(struct amount *sum, struct amount more)
{
	if (sum->kind == AMOUNT_COUNT && more.kind == AMOUNT_COUNT)
		return !__builtin_add_overflow(sum->count, more.count, &sum->count);
	if (sum->kind == AMOUNT_MISSING)
		*sum = more;
	else if (more.kind != AMOUNT_MISSING)
		*sum = amount_real(amount_as_real(*sum) + amount_as_real(more));
	return sum->kind != AMOUNT_REAL || isfinite(sum->real);
}

/* Adds the value at full precision, or `missing` in its place. */
void amount_format(struct buffer *out, struct amount a, const char *missing);

#endif
