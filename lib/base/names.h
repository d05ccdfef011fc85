/*
 * Numbers for distinct byte strings, in order of first appearance. All zeros is empty. The empty
 * string is always 0. A failed allocation sets `failed` and gives 0, so a caller may check once.
 */
#ifndef BASE_NAMES_H
#define BASE_NAMES_H

#include "base/arena.h"
#include "base/array.h"
#include "base/index.h"

struct names {
	ARRAY(struct span) spans; /* of number 1 onward */
	struct index index;
	struct arena arena;
	bool failed;
};

uint32_t names_add(struct names *names, struct span s);

/* The same for a string that printf would make. */
uint32_t names_format(struct names *names, const char *format, ...) PRINTF_LIKE(2, 3);

/* Extends *ids, which gives this table's number for each of another's, to all of those. */
void names_import(struct names *names, const struct names *from, id_array *ids);

/* For a string that is known to be new, in a table that is never searched. */
uint32_t names_append(struct names *names, struct span s);

/* The number of s, or 0 if it was never added. */
uint32_t names_find(const struct names *names, struct span s);

/* The string, followed by a NUL. It lasts until names_release. */
static inline struct span names_get(const struct names *names, uint32_t id)
{
	return id ? names->spans.items[id - 1] : SPAN("");
}

/* One more than the highest number. */
static inline uint32_t names_limit(const struct names *names)
{
	return (uint32_t)names->spans.count + 1;
}

size_t names_bytes(const struct names *names);
void names_release(struct names *names);

#endif
