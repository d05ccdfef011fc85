/* Shortens a table's sources to as many last parts of their paths as tell their files apart. */
#ifndef RENDER_SHORT_SOURCES_H
#define RENDER_SHORT_SOURCES_H

#include "table/table.h"

/* All zeros is empty. */
struct short_sources {
	struct names endings; /* of the files' paths: "c.h", "b/c.h" and "a/b/c.h" */
	id_array files;	      /* for each ending, how many files have it */
};

void short_sources_add(struct short_sources *s, const struct table *t);
void short_sources_release(struct short_sources *s);

/* For a source of that table: "util.c:3", or "net/util.c:3" if there is another util.c. */
struct span short_sources_get(const struct short_sources *s, struct span source);

#endif
