#include "base/index.h"

#include "base/array.h"

enum {
	FIRST_SIZE = 64,
	LARGE_SIZE = 64 << 10,
};

static void place(struct index *ix, struct index_slot slot)
{
	size_t position = slot.hash & (ix->size - 1);

	while (ix->slots[position].id_plus_one)
		position = (position + 1) & (ix->size - 1);
	ix->slots[position] = slot;
}

/* A small index wastes little memory by growing fast, and is rebuilt less often. */
static size_t next_size(size_t size)
{
	return size == 0 ? FIRST_SIZE : size < LARGE_SIZE ? 4 * size : 2 * size;
}

static bool grow(struct index *ix)
{
	struct index bigger = { .size = next_size(ix->size), .count = ix->count };

	bigger.slots = memory_zeros(index_bytes(&bigger));
	if (!bigger.slots)
		return false;
	for (size_t i = 0; i < ix->size; i++)
		if (ix->slots[i].id_plus_one)
			place(&bigger, ix->slots[i]);
	free(ix->slots);
	*ix = bigger;
	return true;
}

bool index_add(struct index *ix, uint32_t hash, size_t id)
{
	if (id >= INT32_MAX || (2 * ix->count >= ix->size && !grow(ix))) {
		allocation_failed();
		return false;
	}
	place(ix, (struct index_slot){ hash, (uint32_t)id + 1 });
	ix->count++;
	return true;
}

void index_release(struct index *ix)
{
	free(ix->slots);
	*ix = (struct index){ 0 };
}
