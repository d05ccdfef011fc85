#include "base/set.h"

void set_make_index(const void *items, struct set_core *core, size_t size)
{
	for (size_t id = 0; id < core->count && !core->failed; id++)
		core->failed = !index_add(&core->index,
					  set_hash((const char *)items + id * size, size), id);
}

uint32_t set_insert(void *items_address, struct set_core *core, const void *item, size_t size,
		    uint32_t hash)
{
	const uint32_t id = set_append(items_address, core, item, size);

	if (!core->failed && !index_add(&core->index, hash, id))
		core->failed = true;
	return id;
}

uint32_t set_add_first(void *items_address, struct set_core *core, const void *item, size_t size,
		       struct set_key key)
{
	const uint32_t number = set_word(item, key.offset);

	if (!ARRAY_EXTEND(*key.firsts, (size_t)number + 1)) {
		core->failed = true;
		return 0;
	}
	return key.firsts->items[number] = set_append(items_address, core, item, size);
}

void set_core_release(struct set_core *core)
{
	index_release(&core->index);
	*core = (struct set_core){ 0 };
}
