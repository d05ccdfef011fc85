/* A stable sort by an unsigned field, in linear time. For several fields, sort by the last first.
 */
#ifndef ANALYSIS_SORT_H
#define ANALYSIS_SORT_H

#include "base/array.h"

/* The field has 32 or 64 bits. False when memory runs out. */
#define ARRAY_SORT_BY(a, field)                                                                    \
	((a).count < 2 || radix_sort((a).items, (a).count, sizeof *(a).items, &(a).items->field,   \
				     sizeof((a).items->field)))

/* The macro's workings. `key` is the field of the first item. */
MUST_CHECK bool radix_sort(void *items, size_t count, size_t size, const void *key,
			   size_t key_size);

#endif
