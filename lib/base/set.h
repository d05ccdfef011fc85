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
#define SET_HASH(s, item) set_hash(item, SET_ITEM_SIZE(s, item))
#define SET_ADD(s, item) SET_ADD_HASHED(s, item, SET_HASH(s, item))
/* For a caller with a hash of its own. An item that comes with two hashes gets two numbers. */
#define SET_ADD_HASHED(s, item, hash)                                                              \
	set_add(&(s).items, &(s).core, item, SET_ITEM_SIZE(s, item), hash)
/* Gives the item a new number even if it has one; SET_ADD and SET_FIND will not find it. */
#define SET_APPEND(s, item) set_append(&(s).items, &(s).core, item, SET_ITEM_SIZE(s, item))
/* Lets them find the items of a set that has only been appended to. */
#define SET_MAKE_INDEX(s) set_make_index((s).items, &(s).core, sizeof *(s).items)
#define SET_FIND(s, item) set_find((s).items, &(s).core, item, sizeof *(s).items, SET_HASH(s, item))
/*
 * For items that one small number, their field `key`, nearly always tells apart. The first item
 * with each number is found through the array `firsts` rather than by hash; the array may be stale,
 * so it can serve one set after another. All the set's items must come this way.
 */
#define SET_KEY(s, key, firsts)                                                                    \
	(struct set_key)                                                                           \
	{                                                                                          \
		firsts, offsetof(__typeof__(*(s).items), key)                                      \
	}
#define SET_ADD_BY(s, item, key, firsts)                                                           \
	set_add_by(&(s).items, &(s).core, item, SET_ITEM_SIZE(s, item), SET_KEY(s, key, firsts))
/*
 * For a caller with many look-ups to make: fetches what those of `count` items
 * will read. It lists the number that each likely has, plus one, or 0.
 */
#define SET_FORESEE(s, wanted, count, guesses)                                                     \
	set_foresee((s).items, &(s).core, wanted, SET_ITEM_SIZE(s, wanted), count, guesses)
/* Whether such a guess is right. */
#define SET_IS_GUESS(s, item, guess)                                                               \
	((guess) && set_holds_at((const char *)(s).items, (guess)-1, item, SET_ITEM_SIZE(s, item)))
#define SET_ADD_GUESSED(s, item, guess)                                                            \
	(SET_IS_GUESS(s, item, guess) ? (guess)-1 : SET_ADD(s, item))
/* The number that SET_ADD_BY likely gives for a key, or SET_NOT_FOUND. That item is fetched. */
#define SET_FORESEE_BY(s, number, firsts)                                                          \
	set_foresee_by((s).items, &(s).core, sizeof *(s).items, number, firsts)
#define SET_COUNT(s) ((uint32_t)(s).core.count)
#define SET_FAILED(s) ((s).core.failed)
#define SET_BYTES(s) ((s).core.count * sizeof *(s).items + index_bytes(&(s).core.index))
#define SET_RELEASE(s) (free((s).items), (s).items = NULL, set_core_release(&(s).core))

enum {
	SET_GROUP = 32, /* look-ups that do well to wait for memory together */
};

static inline size_t set_group_size(size_t left)
{
	return left < SET_GROUP ? left : SET_GROUP;
}

struct set_core {
	size_t count, capacity;
	struct index index;
	bool failed;
};

struct set_key {
	id_array *firsts;
	size_t offset;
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
uint32_t set_add_first(void *items_address, struct set_core *core, const void *item, size_t size,
		       struct set_key key);
void set_make_index(const void *items, struct set_core *core, size_t size);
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

/* Items are read as the 32-bit words that they were just written in, which wider loads would wait
 * for. */
static inline uint32_t set_word(const void *item, size_t at)
{
	uint32_t word;

	memcpy(&word, (const char *)item + at, sizeof word);
	return word;
}

static inline uint32_t set_hash(const void *item, size_t size)
{
	uint64_t hash = 0, factor = HASH_MULTIPLIER;

/* No product waits for another, and the factors are constants once this is unrolled. */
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
	for (struct probe p = index_probe(hash); index_next(&core->index, &p);)
		if (set_holds_at(items, p.id, item, size))
			return p.id;
	return SET_NOT_FOUND;
}

__attribute__((always_inline)) static inline uint32_t
set_add(void *items_address, struct set_core *core, const void *item, size_t size, uint32_t hash)
{
	const uint32_t id = set_find(set_items(items_address), core, item, size, hash);

	return id != SET_NOT_FOUND ? id : set_insert(items_address, core, item, size, hash);
}

__attribute__((always_inline)) static inline uint32_t set_add_by(void *items_address,
								 struct set_core *core,
								 const void *item, size_t size,
								 struct set_key key)
{
	const uint32_t number = set_word(item, key.offset);
	const uint32_t first =
		number < key.firsts->count ? key.firsts->items[number] : SET_NOT_FOUND;
	const char *items = set_items(items_address);

	if (first >= core->count || set_word(items + first * size, key.offset) != number)
		return set_add_first(items_address, core, item, size, key);
	return set_holds_at(items, first, item, size)
		       ? first
		       : set_add(items_address, core, item, size, set_hash(item, size));
}

__attribute__((always_inline)) static inline void set_foresee(const void *items,
							      const struct set_core *core,
							      const void *wanted, size_t size,
							      size_t count, uint32_t *guesses)
{
	for (size_t i = 0; i < count; i++) {
		guesses[i] = core->index.size ? set_hash((const char *)wanted + i * size, size) : 0;
		index_prefetch(&core->index, guesses[i]);
	}
	for (size_t i = 0; i < count && core->index.size; i++) {
		guesses[i] = index_guess(&core->index, guesses[i]);

		const char *item = (const char *)items + (guesses[i] - (guesses[i] != 0)) * size;

		__builtin_prefetch(item);
		__builtin_prefetch(item + size - 1);
	}
}

__attribute__((always_inline)) static inline uint32_t set_foresee_by(const void *items,
								     const struct set_core *core,
								     size_t size, uint32_t number,
								     const id_array *firsts)
{
	if (number >= firsts->count || firsts->items[number] >= core->count)
		return SET_NOT_FOUND;
	__builtin_prefetch((const char *)items + firsts->items[number] * size);
	return firsts->items[number];
}

static inline uint32_t pair_set_add(pair_set *set, uint32_t first, uint32_t second)
{
	const struct id_pair pair = { first, second };

	return SET_ADD(*set, &pair);
}

#endif
