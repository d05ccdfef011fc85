#include "base/names.h"

#include "base/hash.h"

#include <stdarg.h>
#include <stdio.h>

static inline uint32_t find(const struct names *names, struct span s, uint32_t hash)
{
	struct probe p = index_probe(hash);

	while (index_next(&names->index, &p))
		if (span_equal(names->spans.items[p.id], s))
			return p.id + 1;
	return 0;
}

uint32_t names_find(const struct names *names, struct span s)
{
	return find(names, s, hash_span(s));
}

uint32_t names_append(struct names *names, struct span s)
{
	if (s.len == 0)
		return 0;
	s.ptr = arena_copy(&names->arena, s);
	if (!names->arena.failed && names->spans.count < INT32_MAX &&
	    ARRAY_TRY_PUSH(names->spans, s))
		return (uint32_t)names->spans.count;
	allocation_failed();
	names->failed = true;
	return 0;
}

uint32_t names_add(struct names *names, struct span s)
{
	if (s.len == 0)
		return 0;

	const uint32_t hash = hash_span(s);
	uint32_t id = find(names, s, hash);

	if (id)
		return id;
	id = names_append(names, s);
	names->failed |= id && !index_add(&names->index, hash, id - 1);
	return names->failed ? 0 : id;
}

uint32_t names_format(struct names *names, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);

	const int size = vasprintf(&text, format, args);

	va_end(args);
	if (size < 0) {
		allocation_failed();
		names->failed = true;
		return 0;
	}

	const uint32_t id = names_add(names, (struct span){ text, (size_t)size });

	free(text);
	return id;
}

void names_import(struct names *names, const struct names *from, id_array *ids)
{
	while (ids->count < names_limit(from) && !names->failed) {
		const uint32_t id = names_add(names, names_get(from, (uint32_t)ids->count));

		names->failed |= !ARRAY_TRY_PUSH(*ids, id);
	}
}

size_t names_bytes(const struct names *names)
{
	return names->arena.total + names->spans.count * sizeof(struct span) +
	       index_bytes(&names->index);
}

void names_release(struct names *names)
{
	ARRAY_RELEASE(names->spans);
	index_release(&names->index);
	arena_release(&names->arena);
	names->failed = false;
}
