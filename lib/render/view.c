#include "render/view.h"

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
