#include "readers/callgrind/namesakes.h"

#include "match/spelling.h"

enum {
	MAX_COMPONENTS = 4, /* of an ending; beyond that, the whole path is used */
};

/* A function's name, with the last components of a file that defines it. 0 components is any file.
 */
struct definition_key {
	uint32_t module, symbol, ending, components;
};

typedef MAP(struct definition_key, uint32_t) definition_counts;

static struct definition_key key_of(struct builder *b, const struct frame *f, uint32_t components)
{
	const struct span path = names_get(&b->names, f->source);
	const uint32_t ending =
		components ? builder_name(b, source_last_components(path, components)) : 0;

	return (struct definition_key){ f->module, f->symbol, ending, components };
}

static uint32_t *count_of(definition_counts *counts, struct definition_key key)
{
	return MAP_ADD(*counts, &key);
}

/* The frames that have costs of their own, in a file that cannot be one of inlined code. */
static id_array find_definitions(const struct builder *b, bool lists_inlined)
{
	bool *seen = xcalloc(SET_COUNT(b->frames) + 1, sizeof *seen);
	id_array frames = { 0 };

	for (uint32_t row = 0; row < SET_COUNT(b->rows); row++) {
		const struct builder_key *key = &b->rows.items[row];
		const struct frame *f = &b->frames.items[key->leaf - 1];
		const struct span path = names_get(&b->names, f->source);

		if (key->caller || seen[key->leaf] || !f->symbol || !f->source)
			continue;
		seen[key->leaf] = true;
		if (lists_inlined ? source_is_translation_unit(path) : !source_is_header(path))
			ARRAY_PUSH(frames, key->leaf - 1);
	}
	free(seen);
	return frames;
}

static void add_label(struct builder *b, definition_counts *counts, struct frame *f)
{
	uint32_t label = f->source;

	for (uint32_t n = MAX_COMPONENTS; n > 0; n--)
		if (*count_of(counts, key_of(b, f, n)) == 1)
			label = key_of(b, f, n).ending;
	f->symbol = names_format(&b->names, "%s (%s)", names_get(&b->names, f->symbol).ptr,
				 names_get(&b->names, label).ptr);
}

void callgrind_name_namesakes(struct builder *b, bool lists_inlined)
{
	id_array frames = find_definitions(b, lists_inlined);
	definition_counts counts = { 0 };
	size_t kept = 0;

	for (size_t i = 0; i < frames.count; i++)
		++*count_of(&counts, key_of(b, &b->frames.items[frames.items[i]], 0));
	for (size_t i = 0; i < frames.count; i++)
		if (*count_of(&counts, key_of(b, &b->frames.items[frames.items[i]], 0)) > 1)
			frames.items[kept++] = frames.items[i];
	for (size_t i = 0; i < kept; i++)
		for (uint32_t n = 1; n <= MAX_COMPONENTS; n++)
			++*count_of(&counts, key_of(b, &b->frames.items[frames.items[i]], n));
	for (size_t i = 0; i < kept; i++)
		add_label(b, &counts, &b->frames.items[frames.items[i]]);
	MAP_RELEASE(counts);
	ARRAY_RELEASE(frames);
}
