/* An index that may be absent. All zeros is absent, so a zeroed table of these starts empty. */
#ifndef BASE_OPTIONAL_ID_H
#define BASE_OPTIONAL_ID_H

#include "base/array.h"

struct optional_id {
	uint32_t plus_one;
};

typedef ARRAY(struct optional_id) optional_id_array;

#define NO_ID ((struct optional_id){ 0 })

static inline struct optional_id some_id(size_t id)
{
	return (struct optional_id){ (uint32_t)id + 1 };
}

static inline bool has_id(struct optional_id optional)
{
	return optional.plus_one != 0;
}

/* The index, which must be present. */
static inline uint32_t id_of(struct optional_id optional)
{
	return optional.plus_one - 1;
}

/* Whether the index is present and equal to `id`. */
static inline bool is_id(struct optional_id optional, size_t id)
{
	return optional.plus_one == id + 1;
}

#endif
