/* A number for each triple of numbers. All zeros is empty. Check for failure once, on release. */
#ifndef MATCH_ID_MAP_H
#define MATCH_ID_MAP_H

#include "base/set.h"

struct id_triple {
	uint32_t a, b, c;
};

struct id_map {
	SET(struct id_triple) keys;
	id_array values;
	uint32_t spare; /* stands in for a value when memory has run out */
};

/* Numbers the distinct keys from 0. */
static inline uint32_t id_map_number(struct id_map *map, uint32_t a, uint32_t b, uint32_t c)
{
	return SET_ADD(map->keys, (&(struct id_triple){ a, b, c }));
}

/* A key's value, which starts as 0. The pointer lasts until the next addition. */
static inline uint32_t *id_map_at(struct id_map *map, uint32_t a, uint32_t b, uint32_t c)
{
	const size_t id = id_map_number(map, a, b, c);

	SET_FAILED(map->keys) |= !ARRAY_EXTEND(map->values, id + 1);
	map->spare = 0;
	return SET_FAILED(map->keys) ? &map->spare : &map->values.items[id];
}

/* Counts a key, and tells whether it is new. */
static inline bool id_map_add(struct id_map *map, uint32_t a, uint32_t b, uint32_t c)
{
	return ++*id_map_at(map, a, b, c) == 1;
}

static inline uint32_t id_map_get(const struct id_map *map, uint32_t a, uint32_t b, uint32_t c)
{
	const struct id_triple key = { a, b, c };
	const uint32_t id = map->keys.items ? SET_FIND(map->keys, &key) : SET_NOT_FOUND;

	return id < map->values.count ? map->values.items[id] : 0;
}

/* Releases each map that its arguments point to. False if memory ever ran out in one. */
#define ID_MAPS_RELEASE(...) id_maps_release((struct id_map *[]){ __VA_ARGS__, NULL })

MUST_CHECK static inline bool id_maps_release(struct id_map **maps)
{
	bool fine = true;

	for (; *maps; maps++) {
		fine &= !SET_FAILED((*maps)->keys);
		SET_RELEASE((*maps)->keys);
		ARRAY_RELEASE((*maps)->values);
	}
	return fine;
}

#endif
