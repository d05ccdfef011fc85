/* A number for each triple of numbers. All zeros is empty. */
#ifndef MATCH_ID_MAP_H
#define MATCH_ID_MAP_H

#include "alloc/alloc.h"
#include "base/optional_id.h"

struct id_triple {
	uint32_t a, b, c;
};

struct id_map {
	MAP(struct id_triple, uint32_t) entries;
};

/* Numbers the distinct keys from 0. */
static inline uint32_t id_map_number(struct id_map *map, uint32_t a, uint32_t b, uint32_t c)
{
	return SET_ADD(map->entries.keys, (&(struct id_triple){ a, b, c }));
}

/* A key's value, which starts as 0. The pointer lasts until the next addition. */
static inline uint32_t *id_map_at(struct id_map *map, uint32_t a, uint32_t b, uint32_t c)
{
	return MAP_ADD(map->entries, (&(struct id_triple){ a, b, c }));
}

/* Counts a key, and tells whether it is new. */
static inline bool id_map_add(struct id_map *map, uint32_t a, uint32_t b, uint32_t c)
{
	return ++*id_map_at(map, a, b, c) == 1;
}

static inline uint32_t id_map_get(const struct id_map *map, uint32_t a, uint32_t b, uint32_t c)
{
	const uint32_t *value = MAP_FIND(map->entries, (&(struct id_triple){ a, b, c }));

	return value ? *value : 0;
}

/* For a map whose values are indexes, which a new key does not have yet. */
static inline struct optional_id id_map_index(const struct id_map *map, uint32_t a, uint32_t b,
					      uint32_t c)
{
	return (struct optional_id){ id_map_get(map, a, b, c) };
}

static inline void id_map_set_index(struct id_map *map, uint32_t a, uint32_t b, uint32_t c,
				    size_t index)
{
	*id_map_at(map, a, b, c) = some_id(index).plus_one;
}

/* The key's index. A key that has none is given `next`. */
static inline uint32_t id_map_index_or(struct id_map *map, uint32_t a, uint32_t b, uint32_t c,
				       size_t next)
{
	uint32_t *value = id_map_at(map, a, b, c);

	*value = *value ? *value : some_id(next).plus_one;
	return id_of((struct optional_id){ *value });
}

/* Releases each map that its arguments point to. */
#define ID_MAPS_RELEASE(...) id_maps_release((struct id_map *[]){ __VA_ARGS__, NULL })

static inline void id_maps_release(struct id_map **maps)
{
	for (; *maps; maps++)
		MAP_RELEASE((*maps)->entries);
}

#endif
