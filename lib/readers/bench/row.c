/* Finds the cells of a row of results by their headings. */
#include "readers/bench/forms.h"

static size_t find_column(const struct result_row *row, const char *heading)
{
	for (size_t i = 0; i < row->count; i++)
		if (span_is_nocase(row->headings[i], heading))
			return i;
	for (size_t i = 0; i < row->count; i++)
		if (span_starts_nocase(row->headings[i], heading))
			return i;
	return row->count;
}

struct span row_cell(const struct result_row *row, const char *heading)
{
	const size_t column = find_column(row, heading);

	return column < row->count ? row->cells[column] : SPAN("");
}

struct span row_heading(const struct result_row *row, const char *heading)
{
	const size_t column = find_column(row, heading);

	return column < row->count ? row->headings[column] : SPAN("");
}

/* A spreadsheet writes "1,234" for a thousand and more, or for one and a bit. */
static bool is_ambiguous(struct span cell, char separator)
{
	const struct span whole = span_take(&cell, is_digit);

	return separator != ';' && whole.len && whole.len <= 3 && whole.ptr[0] != '0' &&
	       span_skip(&cell, ",") && span_take(&cell, is_digit).len == 3 && cell.len == 0;
}

int row_number(const struct results *r, const struct result_row *row, struct span cell,
	       double *number, struct error *err)
{
	*number = text_decimal(cell);
	if (is_ambiguous(cell, row->separator))
		return results_error(r, err,
				     "the comma in '%s' may group thousands or mark decimals; use "
				     "the file as the harness wrote it",
				     error_excerpt(cell).text);
	if (isnan(*number) && cell.len && !text_is_not_finite(cell))
		return results_error(r, err, "expected a number, found '%s'",
				     error_excerpt(cell).text);
	return 0;
}
