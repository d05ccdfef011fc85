#include "render/view.h"

renderer *render_find(const char *format)
{
	static const struct {
		const char *name;
		renderer *render;
	} formats[] = {
		{ "text", render_text }, { "markdown", render_markdown }, { "csv", render_csv },
		{ "tsv", render_tsv },	 { "json", render_json },	  { "html", render_html },
	};

	for (size_t i = 0; i < COUNT_OF(formats); i++)
		if (strcmp(format, formats[i].name) == 0)
			return formats[i].render;
	return NULL;
}

size_t view_rows(const struct view *view, size_t count, size_t usual)
{
	const size_t top = view->top == DEFAULT_TOP ? usual : view->top;

	return top && top < count ? top : count;
}
