/* Copies of strings that stay where they are until the whole arena goes. All zeros is empty. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include "base/span.h"

struct arena {
	struct arena_page *page;
	size_t used;  /* bytes of the newest page */
	size_t total; /* bytes handed out */
	bool failed;
};

/* A NUL-terminated copy. When memory runs out it is "" and `failed` is set. */
const char *arena_copy(struct arena *arena, struct span s);

void arena_release(struct arena *arena);

#endif
