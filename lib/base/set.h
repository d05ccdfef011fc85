/*
 * Numbers, from 0, for distinct values of one struct type, made of 32- and 64-bit fields with no
 * padding. All zeros is empty. A failed allocation sets `failed` and gives 0, which may then name
 * no item.
 */
#ifndef BASE_SET_H
#define BASE_SET_H

#include "base/array.h"
#include "base/hash.h"
#include "base/index.h"

#define SET(type)                                                                                  \
	struct {                                                                                   \
		type *items; /* NOLINT(bugprone-macro-parentheses): a type takes none */           \
		struct set_core core;                                                              \
		_Static_assert(sizeof(type) % sizeof(uint32_t) == 0, "whole words");               \
	}

#define SET_NOT_FOUND UINT32_MAX

/* The unevaluated comparison makes the compiler check the item's type. */
#define SET_ITEM_SIZE(s, item) (sizeof(*(true ? (item) : (s).items)))
#define SET_ADD(s, item) set_add(&(s).items, &(s).core, item, SET_ITEM_SIZE(s, item))
/* For an item that is known to be new, in a set that is never searched. */
#define SET_APPEND(s, item) set_append(&(s).items, &(s).core, item, SET_ITEM_SIZE(s, item))
#define SET_FIND(s, item)                                                                          \
	set_find((s).items, &(s).core, item, sizeof *(s).items,                                    \
		 set_hash(item, SET_ITEM_SIZE(s, item)))
#define SET_COUNT(s) ((uint32_t)(s).core.count)
#define SET_FAILED(s) ((s).core.failed)
#define SET_BYTES(s) ((s).core.count * sizeof *(s).items + index_bytes(&(s).core.index))
#define SET_RELEASE(s) (free((s).items), (s).items = NULL, set_core_release(&(s).core))

/* A set with a value for each key, at the key's number. All zeros is empty. */
#define MAP(key_type, value_type)                                                                  \
	struct {                                                                                   \
		SET(key_type) keys;                                                                \
		ARRAY(value_type) values;                                                          \
		uint32_t last; /* the number of the key that MAP_TRY_ADD was last given */         \
	}

/* These point at the key's value, until the next addition. A new key's value is all zeros. */
#define MAP_TRY_ADD(m, key) /* NULL when memory runs out */                                        \
	((m).last = SET_ADD((m).keys, key),                                                        \
	 !SET_FAILED((m).keys) && ARRAY_TRY_EXTEND((m).values, (size_t)(m).last + 1)               \
		 ? &(m).values.items[(m).last]                                                     \
		 : NULL)
#define MAP_FIND(m, key) /* NULL if the key was never added */                                     \
	((__typeof__((m).values.items))map_value((m).values.items, (m).values.count,               \
						 sizeof *(m).values.items,                         \
						 SET_FIND((m).keys, key)))
#define MAP_RELEASE(m) (SET_RELEASE((m).keys), ARRAY_RELEASE((m).values))

struct set_core {
	size_t count, capacity;
	struct index index;
	bool failed;
};

struct id_pair {
	uint32_t first, second;
};

typedef SET(struct id_pair) pair_set;

/*
 * The macros' workings. items_address points at the items pointer. Look-ups are inline, since with
 * a constant size an item is hashed and compared in a few instructions.
 */
uint32_t set_insert(void *items_address, struct set_core *core, const void *item, size_t size,
		    uint32_t hash);
void set_core_release(struct set_core *core);

static inline char *set_items(const void *items_address)
{
	char *items;

	memcpy(&items, items_address, sizeof items);
	return items;
}

static inline uint32_t set_append(void *items_address, struct set_core *core, const void *item,
				  size_t size)
{
	if (core->count == core->capacity &&
	    !array_grow(items_address, &core->capacity, core->count + 1, size)) {
		core->failed = true;
		return 0;
	}
	memcpy(set_items(items_address) + core->count * size, item, size);
	return (uint32_t)core->count++;
}

/* Items are read in 32-bit words, as they were just written, to avoid store-forwarding stalls. */
static inline uint32_t set_word(const void *item, size_t at)
{
	uint32_t word;

	memcpy(&word, (const char *)item + at, sizeof word);
	return word;
}

static inline uint32_t set_hash(const void *item, size_t size)
{
	uint64_t hash = 0, factor = HASH_MULTIPLIER;

/* Once this is unrolled, the factors are constants and the products are independent. */
#pragma GCC unroll 16
	for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
		hash += set_word(item, at) * factor;
		factor = (factor ^ factor >> 29) * HASH_MULTIPLIER | 1;
	}
	return hash_pair((uint32_t)(hash >> 32), (uint32_t)hash);
}

static inline bool set_holds_at(const char *items, uint32_t id, const void *item, size_t size)
{
	uint32_t differ = 0;

#pragma GCC unroll 16
	for (size_t at = 0; at < size; at += sizeof differ)
		differ |= set_word(items + id * size, at) ^ set_word(item, at);
	return !differ;
}

static inline uint32_t set_find(const void *items, const struct set_core *core, const void *item,
				size_t size, uint32_t hash)
{
	for (struct probe p = index_probe(hash); items && index_next(&core->index, &p);)
		if (set_holds_at(items, p.id, item, size))
			return p.id;
	return SET_NOT_FOUND;
}

__attribute__((always_inline)) static inline uint32_t
set_add(void *items_address, struct set_core *core, const void *item, size_t size)
{
	const uint32_t hash = set_hash(item, size);
	const uint32_t id = set_find(set_items(items_address), core, item, size, hash);

	return id != SET_NOT_FOUND ? id : set_insert(items_address, core, item, size, hash);
}

static inline void *map_value(void *values, size_t count, size_t size, uint32_t id)
{
	return id < count ? (char *)values + id * size : NULL;
}

static inline uint32_t pair_set_add(pair_set *set, uint32_t first, uint32_t second)
{
	const struct id_pair pair = { first, second };

	return SET_ADD(*set, &pair);
}

#endif
