#include "render/short_sources.h"

#include "alloc/alloc.h"

static struct span file_of(struct span source)
{
	struct span file = source;

	return span_take_last(&file, is_digit).len && span_chop(&file, ":") ? file : source;
}

static bool starts_part(struct span path, size_t at)
{
	return at == 0 || path.ptr[at - 1] == '/';
}

static void add_endings(struct short_sources *s, struct span file)
{
	for (size_t at = 0; at < file.len; at++) {
		if (!starts_part(file, at))
			continue;

		const uint32_t ending = names_add(&s->endings, span_from(file, at));

		ARRAY_EXTEND(s->files, (size_t)ending + 1);
		s->files.items[ending]++;
	}
}

void short_sources_add(struct short_sources *s, const struct table *t)
{
	struct names files = { 0 };

	for (size_t row = 0; row < t->rows.count; row++)
		names_add(&files, file_of(table_row_name(t, row, KEY_SOURCE)));
	for (uint32_t file = 1; file < names_limit(&files); file++)
		add_endings(s, names_get(&files, file));
	names_release(&files);
}

void short_sources_release(struct short_sources *s)
{
	names_release(&s->endings);
	ARRAY_RELEASE(s->files);
}

struct span short_sources_get(const struct short_sources *s, struct span source)
{
	const struct span file = file_of(source);

	for (size_t at = file.len; at-- > 0;) {
		const uint32_t ending =
			starts_part(file, at) ? names_find(&s->endings, span_from(file, at)) : 0;

		if (ending && s->files.items[ending] == 1)
			return span_from(source, at);
	}
	return source;
}
