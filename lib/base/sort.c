#include "base/sort.h"

enum {
	USUAL_ITEM_SIZE = 16,
};

static inline uint64_t key_of(const char *items, size_t i, struct sort_key key)
{
	const char *field = items + i * key.item_size + key.offset;
	uint32_t narrow;
	uint64_t wide;

	if (key.size == sizeof narrow) {
		memcpy(&narrow, field, sizeof narrow);
		return narrow;
	}
	memcpy(&wide, field, sizeof wide);
	/* Negative doubles are in falling order as they are, after the others. */
	return key.real && wide <= INT64_MAX ? INT64_MAX - wide : wide;
}

static void sort_by_byte(char *to, const char *from, size_t count, struct sort_key key,
			 unsigned shift)
{
	size_t starts[UINT8_MAX + 2] = { 0 };

	for (size_t i = 0; i < count; i++)
		starts[(uint8_t)(key_of(from, i, key) >> shift) + 1]++;
	for (size_t byte = 1; byte <= UINT8_MAX; byte++)
		starts[byte] += starts[byte - 1];
	for (size_t i = 0; i < count; i++) {
		char *item =
			to + starts[(uint8_t)(key_of(from, i, key) >> shift)]++ * key.item_size;

		/* With a constant size the copy is one instruction, and no call. */
		if (key.item_size == USUAL_ITEM_SIZE)
			memcpy(item, from + i * USUAL_ITEM_SIZE, USUAL_ITEM_SIZE);
		else
			memcpy(item, from + i * key.item_size, key.item_size);
	}
}

/* Only the bytes in which some keys differ take a pass. */
bool radix_sort(void *items, size_t count, struct sort_key key)
{
	uint64_t differing = 0;

	for (size_t i = 1; i < count; i++)
		differing |= key_of(items, i, key) ^ key_of(items, 0, key);
	if (!differing)
		return true;

	char *spare = malloc(count * key.item_size), *from = items;

	if (!spare) {
		allocation_failed();
		return false;
	}
	for (unsigned shift = 0; shift < 64; shift += 8) {
		char *to = from == items ? spare : items;

		if ((uint8_t)(differing >> shift)) {
			sort_by_byte(to, from, count, key, shift);
			from = to;
		}
	}
	if (from != items)
		memcpy(items, from, count * key.item_size);
	free(spare);
	return true;
}
