/*
 * Allocation for all code above the public library. When memory runs out, the program prints a
 * message and exits with status 2, so nothing here can fail. The containers of base/ and stream/
 * end the program in the same way (see allocation_failed), so their `failed` flags stay false.
 */
#ifndef ALLOC_ALLOC_H
#define ALLOC_ALLOC_H

#include "base/set.h"
#include "base/sort.h"

/* Also for a failed allocation inside another library. Any thread may call it. */
_Noreturn void out_of_memory(void);

/* For a call that fails only when memory runs out: must(index_add(&index, hash, id)). */
static inline void must(bool memory_sufficed)
{
	if (!memory_sufficed)
		out_of_memory();
}

/* As calloc and malloc, but never NULL, even for a size of 0. */
void *xcalloc(size_t count, size_t size);
void *xmalloc(size_t size);

/* See the TRY forms in base/array.h, base/sort.h and base/set.h. */
#define ARRAY_RESERVE(a, n) must(ARRAY_TRY_RESERVE(a, n))
#define ARRAY_PUSH(a, ...) must(ARRAY_TRY_PUSH(a, __VA_ARGS__))
#define ARRAY_EXTEND(a, n) must(ARRAY_TRY_EXTEND(a, n))
#define ARRAY_SORT_BY(a, field) must(ARRAY_TRY_SORT_BY(a, field))
#define ARRAY_SORT_FALLING(a, field) must(ARRAY_TRY_SORT_FALLING(a, field))
#define MAP_ADD(m, key) (must(MAP_TRY_ADD(m, key) != NULL), &(m).values.items[(m).last])

#endif
