/* Typed growable arrays. All zeros is empty. The macros evaluate their arguments more than once. */
#ifndef BASE_ARRAY_H
#define BASE_ARRAY_H

#include "base/error.h"

#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define ARRAY(type)                                                                                \
	struct {                                                                                   \
		type *items; /* NOLINT(bugprone-macro-parentheses): a type takes none */           \
		size_t count, capacity;                                                            \
	}

/* These three are false when memory runs out, and then leave the array as it was. */
#define ARRAY_TRY_RESERVE(a, n)                                                                    \
	((n) <= (a).capacity || array_grow(&(a).items, &(a).capacity, n, sizeof *(a).items))
#define ARRAY_TRY_PUSH(a, ...)                                                                     \
	(ARRAY_TRY_RESERVE(a, (a).count + 1) && ((a).items[(a).count++] = (__VA_ARGS__), true))
/* Lengthens the array to at least n items; the new ones are zero. */
#define ARRAY_TRY_EXTEND(a, n)                                                                     \
	((n) <= (a).count ||                                                                       \
	 (ARRAY_TRY_RESERVE(a, n) && array_zero((a).items, &(a).count, n, sizeof *(a).items)))

#define ARRAY_LAST(a) ((a).items[(a).count - 1])
#define ARRAY_SORT(a, compare)                                                                     \
	((a).count ? qsort((a).items, (a).count, sizeof *(a).items, compare) : (void)0)
/* In a sorted array, the position of the first item that is not less than *key, or the count. */
#define ARRAY_LOWER_BOUND(a, key, compare)                                                         \
	array_lower_bound((a).items, (a).count, sizeof *(a).items, key, compare)
#define ARRAY_RELEASE(a) (free((a).items), (a).items = NULL, (a).count = (a).capacity = 0)

typedef ARRAY(uint32_t) id_array;

/* For the functions that order items: -1, 0 or 1. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* As calloc, for a table that is read before it is written: calloc's pages would fault twice. */
void *memory_zeros(size_t size);

/* The macros' workings. items_address points at the items pointer. */
MUST_CHECK bool array_grow(void *items_address, size_t *capacity, size_t need, size_t item_size);
size_t array_lower_bound(const void *items, size_t count, size_t item_size, const void *key,
			 int (*compare)(const void *, const void *));
bool array_zero(void *items, size_t *count, size_t need, size_t item_size);

#endif
