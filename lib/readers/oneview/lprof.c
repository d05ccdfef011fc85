#include "readers/oneview/forms.h"

#include "readers/oneview/fields.h"

static size_t find_field(const struct cells *row, const char *name)
{
	for (size_t i = 0; i < row->list.count; i++)
		if (span_is_nocase(cells_get(row, i), name))
			return i;
	return NO_COLUMN;
}

/* What comes before the headings is a title. */
static int take_headings(struct sheet *sheet, const struct cells *row, struct error *err)
{
	const size_t name = find_field(row, LPROF_NAME_FIELD), module = find_field(row, "module");

	if (name == NO_COLUMN || module == NO_COLUMN)
		return 0;
	if (find_field(row, "loop_id") != NO_COLUMN)
		return error_set(err, "this is a table of loops; use lprof_functions.csv");
	if (sheet_begin(sheet, row->list.count, err) < 0 || sheet_add_run(sheet, SPAN(""), err) < 0)
		return -1;
	sheet->name_column = name;
	sheet->module_column = module;
	sheet->source_column = find_field(row, "source_info");
	for (size_t i = 0; i < row->list.count; i++)
		if (sheet_set_column(sheet, 0, figure_of_field(cells_get(row, i)), i, err) < 0)
			return -1;
	return 0;
}

static int take_line(struct sheet *sheet, struct csv_parser *csv, struct cells *row,
		     struct span line, struct error *err)
{
	cells_clear(row);
	if (!span_starts(line, "```"))
		fields_split(csv, line, row);
	if (row->text.failed)
		return error_memory(err);
	if (!sheet->width || span_is(cells_get(row, sheet->name_column), LPROF_NAME_FIELD))
		return take_headings(sheet, row, err);
	return cells_filled(row, 0) ? sheet_add_row(sheet, row, err) : 0;
}

int lprof_read(struct sheet *sheet, struct lines *lines, char separator, struct error *err)
{
	enum line_status status;
	struct csv_parser csv;
	struct cells row = { 0 };
	struct span line;

	fields_init(&csv, separator);
	while ((status = lines_next(lines, &line, err)) == LINE_READ)
		if (take_line(sheet, &csv, &row, line, err) < 0)
			break;
	csv_free(&csv);
	cells_release(&row);
	if (status == LINE_READ)
		return forms_locate(lines, err);
	if (status == LINE_END && !sheet->width)
		return error_at(err, lines->in->name, 0,
				"found no headings 'module' and '" LPROF_NAME_FIELD "'");
	return status == LINE_END ? 0 : -1;
}
