#include "cli/format.h"

static const struct format formats[] = {
	{ "text", render_text, .abridged = true },
	{ "markdown", render_markdown, .abridged = true },
	{ "csv", render_csv, .separator = ',' },
	{ "tsv", render_tsv, .separator = '\t' },
	{ "json", .render = render_json },
	/* A page has a flame graph, and shows any function by thread and over time. */
	{ "html", render_html, .whole_stacks = true, .listings = true, .explores = true,
	  .extra_keys = KEY_BIT(KEY_THREAD) | KEY_BIT(KEY_COMM) | KEY_BIT(KEY_TIME) },
};

const struct format *format_find(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(formats); i++)
		if (!name || strcmp(name, formats[i].name) == 0)
			return &formats[i];
	return NULL;
}

/* One row more than usual is shown rather than called "other". */
size_t format_most_rows(const struct format *format, size_t top)
{
	return !format->abridged ? 0 : top == DEFAULT_TOP ? USUAL_ROWS + 1 : top;
}
