/* What is mapped where in one address space. A new map replaces whatever it covers. */
#ifndef SYMBOLS_MAPS_H
#define SYMBOLS_MAPS_H

#include "base/array.h"

struct map {
	uint64_t start, end;
	uint64_t bias; /* an address less this is an offset in what is mapped */
	uint32_t item; /* the owner's number for what is mapped */
};

/* In order and never empty. Its length is bounded, so that an insertion moves few maps. */
typedef ARRAY(struct map) map_block;

/* All zeros is empty. */
struct maps {
	ARRAY(map_block) blocks;
	size_t count;
	uint64_t version; /* for the owner to tell one state from another */
};

/* A map of no size is ignored. */
void maps_insert(struct maps *maps, struct map map);

/* `to` must be empty. */
void maps_copy(struct maps *to, const struct maps *from);
void maps_release(struct maps *maps);

/* The first map that ends after the address, or NULL. It lasts until the next insertion. */
const struct map *maps_next(const struct maps *maps, uint64_t address);

/* Where the last map ends, or 0. */
static inline uint64_t maps_end(const struct maps *maps)
{
	return maps->count ? ARRAY_LAST(ARRAY_LAST(maps->blocks)).end : 0;
}

/* The map that holds the address, or NULL. */
static inline const struct map *maps_find(const struct maps *maps, uint64_t address)
{
	const struct map *map = maps_next(maps, address);

	return map && map->start <= address ? map : NULL;
}

#endif
