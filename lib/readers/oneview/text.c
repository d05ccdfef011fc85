#include "readers/oneview/text.h"

#include "readers/markup.h"
#include "readers/oneview/layouts.h"
#include "readers/rows.h"

struct text_parser {
	struct ov_table *table;
	struct row_splitter splitter;
	bool after_row; /* the line before was a row of the table */
};

static int add_fields(void *context, const struct split_row *fields, struct error *err)
{
	struct ov_table *t = context;

	(void)err;
	for (size_t i = 0; i < fields->cells.count; i++) {
		buffer_add(&t->text, fields->cells.items[i]);
		oneview_end_cell(t, NO_ID);
	}
	return 0;
}

/* Takes the separator that follows the heading, if the text starts with that. */
static void try_heading(struct dialect *dialect, struct span text, const char *heading)
{
	if (!oneview_skip(&text, heading))
		return;
	span_skip(&text, "\"");
	span_take(&text, is_blank);
	if (span_starts(text, ";") || span_starts(text, ",") || span_starts(text, "\t"))
		dialect->separator = text.ptr[0];
}

static void find_separator(struct dialect *dialect, struct span line)
{
	static const char *const first_headings[] = { "Name", "ASM Fct ID", "metric" };

	span_skip(&line, "\"");
	for (size_t i = 0; i < COUNT_OF(first_headings); i++)
		try_heading(dialect, line, first_headings[i]);
	for (; line.len; line = span_from(line, 1)) {
		try_heading(dialect, line, "function_name");
		try_heading(dialect, line, "Source Function");
	}
}

static int take_line(struct text_parser *p, struct span line, bool ended, struct error *err)
{
	struct ov_table *t = p->table;
	struct dialect *dialect = &p->splitter.dialect;
	const struct span text = span_trim(line);
	const bool after_row = p->after_row;

	p->after_row = false;
	if (markup_is_drawing(text) || span_starts(text, "```"))
		return 0;
	if (t->layout == LAYOUT_UNKNOWN)
		find_separator(dialect, text);
	dialect->markdown =
		span_starts(text, "|") || !memchr(line.ptr, dialect->separator, line.len);
	if (rows_split(&p->splitter, line, 0, true, err) < 0)
		return -1;
	if ((t->layout && span_starts(text, "|") && !span_ends(text, "|")) ||
	    (after_row && !ended && t->row.count == 1))
		return error_set(err, "the row is cut short: '%s'", error_excerpt(text).text);
	p->after_row = t->layout && t->row.count > 1;
	return oneview_end_row(t, err);
}

int oneview_read_text(struct ov_table *t, struct lines *lines, struct error *err)
{
	struct text_parser p = { .table = t };
	enum line_status status;
	struct span line;

	rows_init(&p.splitter,
		  (struct dialect){ '\t', .one_line_rows = true, .operator_bars = true },
		  add_fields, t);
	while ((status = lines_next(lines, &line, err)) == LINE_READ)
		if (take_line(&p, line, lines->ended, err) < 0)
			break;
	rows_release(&p.splitter);
	if (status == LINE_READ)
		error_locate(err, lines->in->name, lines->number);
	return status == LINE_END ? 0 : -1;
}
