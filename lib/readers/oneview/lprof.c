#include "readers/oneview/forms.h"

#include "readers/oneview/fields.h"

static size_t find_field(const struct cells *row, const char *name)
{
	for (size_t i = 0; i < row->list.count; i++)
		if (span_is_nocase(oneview_cells_get(row, i), name))
			return i;
	return NO_COLUMN;
}

/* What comes before the headings is a title. */
static int take_headings(struct oneview_sheet *sheet, const struct cells *row, struct error *err)
{
	const size_t name = find_field(row, LPROF_NAME_FIELD), module = find_field(row, "module");

	if (name == NO_COLUMN || module == NO_COLUMN)
		return 0;
	if (find_field(row, "loop_id") != NO_COLUMN)
		return error_set(err, "this is a table of loops; use lprof_functions.csv");
	if (oneview_sheet_begin(sheet, row->list.count, err) < 0 ||
	    oneview_sheet_add_run(sheet, SPAN(""), err) < 0)
		return -1;
	sheet->name_column = name;
	sheet->module_column = module;
	sheet->source_column = find_field(row, "source_info");
	for (size_t i = 0; i < row->list.count; i++)
		if (oneview_sheet_set_column(sheet, 0,
					     oneview_figure_of_field(oneview_cells_get(row, i)), i,
					     err) < 0)
			return -1;
	return 0;
}

static int take_line(struct oneview_sheet *sheet, struct row_splitter *splitter, struct cells *row,
		     struct span line, struct error *err)
{
	oneview_cells_clear(row);
	if (!span_starts(line, "```") && rows_split(splitter, line, 0, true, err) < 0)
		return -1;
	if (!sheet->width || span_is(oneview_cells_get(row, sheet->name_column), LPROF_NAME_FIELD))
		return take_headings(sheet, row, err);
	return oneview_cells_filled(row, 0) ? oneview_sheet_add_row(sheet, row, err) : 0;
}

int oneview_lprof_read(struct oneview_sheet *sheet, struct lines *lines, char separator,
		       struct error *err)
{
	enum line_status status;
	struct row_splitter splitter;
	struct cells row = { 0 };
	struct span line;

	oneview_fields_init(&splitter, separator, &row);
	while ((status = lines_next(lines, &line, err)) == LINE_READ)
		if (take_line(sheet, &splitter, &row, line, err) < 0)
			break;
	rows_release(&splitter);
	oneview_cells_release(&row);
	if (status == LINE_READ)
		return oneview_forms_locate(lines, err);
	if (status == LINE_END && !sheet->width)
		return error_at(err, lines->in->name, 0,
				"found no headings 'module' and '" LPROF_NAME_FIELD "'");
	return status == LINE_END ? 0 : -1;
}
