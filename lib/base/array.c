#include "base/array.h"

bool array_grow(void *items_address, size_t *capacity, size_t need, size_t item_size)
{
	const size_t wanted = need > 2 * *capacity ? need : 2 * *capacity;
	void *items;

	memcpy(&items, items_address, sizeof items);
	items = reallocarray(items, wanted, item_size);
	if (!items) {
		allocation_failed();
		return false;
	}
	memcpy(items_address, &items, sizeof items);
	*capacity = wanted;
	return true;
}

bool array_zero(void *items, size_t *count, size_t need, size_t item_size)
{
	memset((char *)items + *count * item_size, 0, (need - *count) * item_size);
	*count = need;
	return true;
}

void *memory_zeros(size_t size)
{
	void *memory = malloc(size);

	if (memory)
		explicit_bzero(memory, size); /* a compiler would turn memset back into calloc */
	else
		allocation_failed();
	return memory;
}

size_t array_lower_bound(const void *items, size_t count, size_t item_size, const void *key,
			 int (*compare)(const void *, const void *))
{
	size_t low = 0;

	while (low < count) {
		const size_t middle = low + (count - low) / 2;

		if (compare((const char *)items + middle * item_size, key) < 0)
			low = middle + 1;
		else
			count = middle;
	}
	return low;
}
