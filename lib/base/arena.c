#include "base/arena.h"

#include "base/error.h"

#include <stdlib.h>

enum {
	FIRST_PAGE = 256,
	LARGEST_PAGE = 256 << 10,
};

struct arena_page {
	struct arena_page *older;
	size_t size;
	char bytes[];
};

static bool add_page(struct arena *arena, size_t need)
{
	size_t size = arena->total < LARGEST_PAGE ? arena->total + FIRST_PAGE : LARGEST_PAGE;
	struct arena_page *page;

	if (size < need)
		size = need;
	page = malloc(sizeof *page + size);
	if (!page) {
		allocation_failed();
		return false;
	}
	page->older = arena->page;
	page->size = size;
	arena->page = page;
	arena->used = 0;
	return true;
}

const char *arena_copy(struct arena *arena, struct span s)
{
	const size_t need = s.len + 1;
	char *copy;

	if ((!arena->page || arena->page->size - arena->used < need) && !add_page(arena, need)) {
		arena->failed = true;
		return "";
	}
	copy = arena->page->bytes + arena->used;
	memcpy(copy, s.ptr, s.len);
	copy[s.len] = '\0';
	arena->used += need;
	arena->total += need;
	return copy;
}

void arena_release(struct arena *arena)
{
	while (arena->page) {
		struct arena_page *older = arena->page->older;

		free(arena->page);
		arena->page = older;
	}
	*arena = (struct arena){ 0 };
}
