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
		if (!format || strcmp(format, formats[i].name) == 0)
			return formats[i].render;
	return NULL;
}

bool render_is_for_reading(const char *format)
{
	return render_find(format) == render_text || render_find(format) == render_markdown;
}

/* One row more than usual is shown rather than called "other". */
size_t render_most_rows(const char *format, size_t top)
{
	return !render_is_for_reading(format) ? 0 : top == DEFAULT_TOP ? USUAL_ROWS + 1 : top;
}

size_t view_rows(const struct view *view, size_t count, size_t usual)
{
	const size_t top = view->top == DEFAULT_TOP ? usual : view->top;

	return top && top < count ? top : count;
}

static int by_table(const void *left, const void *right)
{
	const struct trend_line *a = left, *b = right;

	return COMPARE(a->table, b->table);
}

struct shown_lines view_lines(const struct view *view, const struct table *t, size_t usual)
{
	const struct trend *trend = view->trend;
	const size_t first =
		ARRAY_LOWER_BOUND(trend->lines, &(struct trend_line){ .table = t }, by_table);
	size_t count = 0, rows = 0;

	for (; first + count < trend->lines.count && trend->lines.items[first + count].table == t;
	     count++)
		rows += trend->lines.items[first + count].row != TOTAL_ROW;

	const size_t omitted = rows - view_rows(view, rows, usual);

	return (struct shown_lines){ count ? &trend->lines.items[first] : NULL, count - omitted,
				     omitted };
}
