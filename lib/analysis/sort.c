#include "analysis/sort.h"

enum {
	DIGIT_BITS = 11,
	DIGITS = 1 << DIGIT_BITS,
};

struct layout {
	size_t count, size, key_offset, key_size;
};

static uint64_t key_of(const char *items, struct layout l, size_t i)
{
	const void *key = items + i * l.size + l.key_offset;

	return l.key_size == sizeof(uint32_t) ? *(const uint32_t *)key : *(const uint64_t *)key;
}

static void sort_by_digit(char *to, const char *from, struct layout l, unsigned shift)
{
	size_t starts[DIGITS + 1] = { 0 };

	for (size_t i = 0; i < l.count; i++)
		starts[(key_of(from, l, i) >> shift) % DIGITS + 1]++;
	for (size_t digit = 1; digit < DIGITS; digit++)
		starts[digit] += starts[digit - 1];
	for (size_t i = 0; i < l.count; i++)
		memcpy(to + starts[(key_of(from, l, i) >> shift) % DIGITS]++ * l.size,
		       from + i * l.size, l.size);
}

/* Only the digits in which some keys differ take a pass. */
bool radix_sort(void *items, size_t count, size_t size, const void *key, size_t key_size)
{
	const struct layout l = { count, size, (size_t)((const char *)key - (char *)items),
				  key_size };
	uint64_t differing = 0;

	for (size_t i = 1; i < count; i++)
		differing |= key_of(items, l, i) ^ key_of(items, l, 0);

	char *spare = differing ? malloc(count * size) : NULL, *from = items;

	for (unsigned shift = 0; shift < 64 && spare; shift += DIGIT_BITS) {
		char *to = from == items ? spare : items;

		if ((differing >> shift) % DIGITS == 0)
			continue;
		sort_by_digit(to, from, l, shift);
		from = to;
	}
	if (from != items)
		memcpy(items, from, count * size);

	const bool fine = spare || !differing;

	free(spare);
	return fine;
}
