#include "readers/oneview/forms.h"

#include "readers/markup.h"
#include "readers/oneview/compare.h"
#include "readers/oneview/fields.h"

struct pasted {
	struct compare compare;
	struct row_splitter splitter;
	struct cells row;
};

/* Converters leave the bars of "operator|" and "operator||" unescaped. */
static struct span split_markdown_cell(struct span *rest)
{
	struct span cell = span_split(rest, '|');

	while (rest->len && (span_ends(cell, "\\") || span_ends(cell, "operator") ||
			     span_ends(cell, "operator|")))
		cell = span_between(cell.ptr, span_end(span_split(rest, '|')));
	return cell;
}

static void split_markdown(struct cells *row, struct span line)
{
	span_skip(&line, "|");
	while (line.len) {
		markup_add_cell(&row->text, split_markdown_cell(&line));
		oneview_cells_close(row, 0);
	}
}

/* Text that went through a spreadsheet has its separator, which a table's first heading shows. */
static void note_separator(struct dialect *dialect, struct span line)
{
	span_skip(&line, "\"");
	if ((span_skip(&line, "Name") || span_skip(&line, SOURCES_HEADING)) &&
	    oneview_fields_separator(line))
		dialect->separator = oneview_fields_separator(line);
}

static int take_line(struct pasted *p, struct oneview_sheet *sheet, struct span line,
		     struct error *err)
{
	const struct span text = span_trim(line);

	if (markup_is_drawing(text))
		return 0;
	if (sheet->width && span_starts(text, "|") && !span_ends(text, "|"))
		return error_set(err, "the row is cut short: '%s'", error_excerpt(text).text);
	note_separator(&p->splitter.dialect, text);
	oneview_cells_clear(&p->row);
	if (span_starts(text, "|") || !memchr(line.ptr, p->splitter.dialect.separator, line.len))
		split_markdown(&p->row, text);
	else if (rows_split(&p->splitter, line, 0, true, err) < 0)
		return -1;
	if (p->row.text.failed)
		return error_memory(err);
	return oneview_compare_add_row(&p->compare, sheet, &p->row, err);
}

static int take_lines(struct pasted *p, struct oneview_sheet *sheet, struct lines *lines,
		      struct error *err)
{
	enum line_status status;
	struct span line;

	while ((status = lines_next(lines, &line, err)) == LINE_READ)
		if (take_line(p, sheet, line, err) < 0)
			return oneview_forms_locate(lines, err);
	if (status == LINE_FAILED)
		return -1;
	if (!sheet->width && p->compare.sources.listings.count)
		return error_at(err, lines->in->name, 0,
				"these tables name no functions; copy the page with its table "
				"headed Name and Module (under Old Layout) open");
	if (!sheet->width)
		return error_at(
			err, lines->in->name, 0,
			"found no table headed Name and Module, with tabs or bars between "
			"cells; use functions.html, fcts_and_loops.html or lprof_functions.csv");
	return oneview_sources_apply(&p->compare.sources, sheet, err);
}

int oneview_pasted_read(struct oneview_sheet *sheet, struct lines *lines, struct error *err)
{
	struct pasted p = { 0 };

	oneview_fields_init(&p.splitter, '\t', &p.row);

	const int status = take_lines(&p, sheet, lines, err);

	rows_release(&p.splitter);
	oneview_cells_release(&p.row);
	oneview_compare_release(&p.compare);
	return status;
}
