#include "base/set.h"

#include "base/hash.h"

static char *items_at(const void *items_address)
{
	char *items;

	memcpy(&items, items_address, sizeof items);
	return items;
}

static uint32_t find(const char *items, const struct set_core *core, struct span item,
		     uint32_t hash)
{
	struct probe p = index_probe(hash);

	while (index_next(&core->index, &p))
		if (memcmp(items + p.id * item.len, item.ptr, item.len) == 0)
			return p.id;
	return SET_NOT_FOUND;
}

uint32_t set_find(const void *items, const struct set_core *core, const void *item, size_t size)
{
	const struct span bytes = { item, size };

	return find(items, core, bytes, hash_span(bytes));
}

uint32_t set_append(void *items_address, struct set_core *core, const void *item, size_t size)
{
	if (core->count == core->capacity &&
	    !array_grow(items_address, &core->capacity, core->count + 1, size)) {
		core->failed = true;
		return 0;
	}
	memcpy(items_at(items_address) + core->count * size, item, size);
	return (uint32_t)core->count++;
}

uint32_t set_add(void *items_address, struct set_core *core, const void *item, size_t size)
{
	const struct span bytes = { item, size };
	const uint32_t hash = hash_span(bytes);
	uint32_t id = find(items_at(items_address), core, bytes, hash);

	if (id != SET_NOT_FOUND)
		return id;
	id = set_append(items_address, core, item, size);
	if (!core->failed && !index_add(&core->index, hash, id))
		core->failed = true;
	return id;
}

void set_core_release(struct set_core *core)
{
	index_release(&core->index);
	*core = (struct set_core){ 0 };
}
