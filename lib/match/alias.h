/* Names that the user declares to be the same. All zeros is empty. */
#ifndef MATCH_ALIAS_H
#define MATCH_ALIAS_H

#include "base/names.h"

struct aliases {
	struct names names;
	id_array parents; /* for each name, one that it equals */
};

/* Adds a file's pairs. */
MUST_CHECK int aliases_load(struct aliases *aliases, const char *path, struct error *err);
void aliases_release(struct aliases *aliases);

/* One name for all that equal this one, or nothing if it has no alias. */
struct span aliases_find(const struct aliases *aliases, struct span name);

#endif
