#include "match/match.h"

#include "alloc/alloc.h"
#include "base/lines.h"

static uint32_t root(const struct aliases *aliases, uint32_t id)
{
	while (aliases->parents.items[id])
		id = aliases->parents.items[id];
	return id;
}

struct span aliases_find(const struct aliases *aliases, struct span name)
{
	const uint32_t id = names_find(&aliases->names, name);

	return names_get(&aliases->names, id ? root(aliases, id) : 0);
}

/* A C++ name can hold '=' and ',', so these part a line only where it has just one. */
static bool split_pair(struct span line, struct span pair[2])
{
	static const char *const separators[] = { "\t", " = ", "=", "," };

	for (size_t i = 0; i < COUNT_OF(separators); i++) {
		const size_t at = span_find(line, separators[i]);

		if (at == SPAN_NOT_FOUND)
			continue;
		pair[0] = span_trim(span_head(line, at));
		pair[1] = span_trim(span_from(line, at + strlen(separators[i])));
		return pair[0].len && pair[1].len && !span_contains(pair[1], separators[i]);
	}
	return false;
}

static int add_line(struct aliases *aliases, const struct lines *lines, struct span line,
		    struct error *err)
{
	struct span pair[2];

	if (line.len == 0 || line.ptr[0] == '#')
		return 0;
	if (!split_pair(line, pair))
		return lines_error(lines, err, "expected 'NAME = NAME', found '%s'",
				   error_excerpt(line).text);

	const uint32_t first = names_add(&aliases->names, pair[0]);
	const uint32_t second = names_add(&aliases->names, pair[1]);

	ARRAY_EXTEND(aliases->parents, names_limit(&aliases->names));

	const uint32_t a = root(aliases, first), b = root(aliases, second);

	if (a != b)
		aliases->parents.items[a > b ? a : b] = a > b ? b : a;
	return 0;
}

int aliases_load(struct aliases *aliases, const char *path, struct error *err)
{
	struct input in;
	struct lines lines;
	struct span line;
	int status;

	if (input_open(&in, path, err) < 0)
		return -1;
	lines_init(&lines, &in);
	while ((status = lines_next(&lines, &line, err)) == LINE_READ)
		if ((status = add_line(aliases, &lines, span_trim(line), err)) < 0)
			break;
	lines_release(&lines);
	input_close(&in);
	return status;
}

void aliases_release(struct aliases *aliases)
{
	names_release(&aliases->names);
	ARRAY_RELEASE(aliases->parents);
}
