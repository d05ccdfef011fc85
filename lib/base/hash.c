#include "base/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_seeded(struct span s, uint64_t seed)
{
	return XXH3_64bits_withSeed(s.ptr, s.len, seed);
}

uint32_t hash_span(struct span s)
{
	return (uint32_t)XXH3_64bits(s.ptr, s.len);
}
