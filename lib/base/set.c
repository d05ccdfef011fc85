#include "base/set.h"

#include "base/hash.h"

static char *items_at(const void *items_address)
{
	char *items;

	memcpy(&items, items_address, sizeof items);
	return items;
}

/* Items are made of 32-bit words, and are too short to be worth a call to XXH3 or memcmp. */
static inline uint32_t word_at(const char *item, size_t at)
{
	uint32_t word;

	memcpy(&word, item + at, sizeof word);
	return word;
}

static inline uint32_t hash_item(const char *item, size_t size)
{
	uint64_t hash = 0;

	for (size_t at = 0; at < size; at += sizeof(uint32_t))
		hash = ((hash << 23 | hash >> 41) ^ word_at(item, at)) * HASH_MULTIPLIER;
	return hash_pair((uint32_t)(hash >> 32), (uint32_t)hash);
}

static inline uint32_t find(const char *items, const struct set_core *core, const char *item,
			    size_t size, uint32_t hash)
{
	for (struct probe p = index_probe(hash); index_next(&core->index, &p);) {
		uint32_t differ = 0;

		for (size_t at = 0; at < size; at += sizeof differ)
			differ |= word_at(items + p.id * size, at) ^ word_at(item, at);
		if (!differ)
			return p.id;
	}
	return SET_NOT_FOUND;
}

uint32_t set_find(const void *items, const struct set_core *core, const void *item, size_t size)
{
	return find(items, core, item, size, hash_item(item, size));
}

void set_make_index(const void *items, struct set_core *core, size_t size)
{
	for (size_t id = 0; id < core->count && !core->failed; id++)
		core->failed = !index_add(&core->index,
					  hash_item((const char *)items + id * size, size), id);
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
	const uint32_t hash = hash_item(item, size);
	uint32_t id = find(items_at(items_address), core, item, size, hash);

	if (id != SET_NOT_FOUND)
		return id;
	id = set_append(items_address, core, item, size);
	if (!core->failed && !index_add(&core->index, hash, id))
		core->failed = true;
	return id;
}

uint32_t set_add_by(void *items_address, struct set_core *core, const void *item, size_t size,
		    struct set_key key)
{
	const uint32_t number = word_at(item, key.offset);

	if (!ARRAY_EXTEND(*key.firsts, (size_t)number + 1)) {
		core->failed = true;
		return 0;
	}

	uint32_t *first = &key.firsts->items[number];
	const char *known = *first < core->count ? items_at(items_address) + *first * size : NULL;

	if (!known || word_at(known, key.offset) != number)
		return *first = set_append(items_address, core, item, size);
	return memcmp(known, item, size) == 0 ? *first : set_add(items_address, core, item, size);
}

void set_core_release(struct set_core *core)
{
	index_release(&core->index);
	*core = (struct set_core){ 0 };
}
