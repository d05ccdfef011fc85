#include "readers/oneview/fields.h"

#include "base/lines.h"

void fields_init(struct csv_parser *csv, char separator)
{
	csv_init(csv, 0);
	csv_set_delim(csv, (unsigned char)separator);
	/* libcsv grows a field by this much at a time, and copies it each time. */
	csv_set_blk_size(csv, MAX_LINE_SIZE + 1);
}

static void add_field(void *bytes, size_t len, void *data)
{
	struct cells *row = data;

	if (len)
		buffer_add(&row->text, (struct span){ bytes, len });
	cells_close(row, 0);
}

void fields_split(struct csv_parser *csv, struct span line, struct cells *row)
{
	if (csv_parse(csv, line.ptr, line.len, add_field, NULL, row) != line.len ||
	    csv_fini(csv, add_field, NULL, row) != 0)
		row->text.failed = true;
}

char fields_separator(struct span rest)
{
	span_skip(&rest, "\"");
	span_take(&rest, is_blank);
	if (span_starts(rest, ";") || span_starts(rest, ",") || span_starts(rest, "\t"))
		return rest.ptr[0];
	return 0;
}
