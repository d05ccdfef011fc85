#include "readers/oneview/fields.h"

static int add_fields(void *context, const struct split_row *fields, struct error *err)
{
	struct cells *row = context;

	if (fields->borrowed &&
	    oneview_cells_add_plain(row, fields->cells.items, fields->cells.count))
		return 0;
	for (size_t i = 0; i < fields->cells.count; i++) {
		buffer_add(&row->text, fields->cells.items[i]);
		oneview_cells_close(row, 0);
	}
	return row->text.failed ? error_memory(err) : 0;
}

void oneview_fields_init(struct row_splitter *splitter, char separator, struct cells *row)
{
	rows_init(splitter, (struct dialect){ separator, .one_line_rows = true }, add_fields, row);
}

char oneview_fields_separator(struct span rest)
{
	span_skip(&rest, "\"");
	span_take(&rest, is_blank);
	if (span_starts(rest, ";") || span_starts(rest, ",") || span_starts(rest, "\t"))
		return rest.ptr[0];
	return 0;
}
