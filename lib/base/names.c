#include "base/names.h"

#include "base/hash.h"

enum {
	GROUP = 32,
};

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
	if (!names->arena.failed && names->spans.count < INT32_MAX && ARRAY_PUSH(names->spans, s))
		return (uint32_t)names->spans.count;
	names->failed = true;
	return 0;
}

static inline uint32_t add(struct names *names, struct span s, uint32_t hash)
{
	uint32_t id = find(names, s, hash);

	if (id)
		return id;
	id = names_append(names, s);
	names->failed |= id && !index_add(&names->index, hash, id - 1);
	return names->failed ? 0 : id;
}

uint32_t names_add(struct names *names, struct span s)
{
	return s.len ? add(names, s, hash_span(s)) : 0;
}

/* A look-up reads a slot, a span and a text, each found through the one before. */
static void add_group(struct names *names, const struct span *strings, size_t count, uint32_t *ids)
{
	uint32_t hashes[GROUP];

	for (size_t i = 0; i < count; i++) {
		hashes[i] = hash_span(strings[i]);
		index_prefetch(&names->index, hashes[i]);
	}
	for (size_t i = 0; i < count && names->index.size; i++)
		if ((ids[i] = index_guess(&names->index, hashes[i])) != 0)
			__builtin_prefetch(&names->spans.items[ids[i] - 1]);
	for (size_t i = 0; i < count && names->index.size; i++) {
		__builtin_prefetch(names_get(names, ids[i]).ptr);
		__builtin_prefetch(span_end(names_get(names, ids[i])));
	}
	for (size_t i = 0; i < count; i++)
		ids[i] = strings[i].len ? add(names, strings[i], hashes[i]) : 0;
}

void names_add_many(struct names *names, const struct span *strings, size_t count, uint32_t *ids)
{
	for (size_t at = 0; at < count; at += GROUP)
		add_group(names, strings + at, count - at < GROUP ? count - at : GROUP, ids + at);
}

void names_import(struct names *names, const struct names *from, id_array *ids)
{
	const size_t known = ids->count ? ids->count : 1, limit = names_limit(from);

	if (!ARRAY_EXTEND(*ids, limit))
		names->failed = true;
	else if (known < limit)
		names_add_many(names, from->spans.items + known - 1, limit - known,
			       ids->items + known);
}

void names_make_index(struct names *names)
{
	for (size_t i = 0; i < names->spans.count && !names->failed; i++)
		names->failed = !index_add(&names->index, hash_span(names->spans.items[i]), i);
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
