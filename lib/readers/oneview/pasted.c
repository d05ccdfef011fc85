#include "readers/oneview/forms.h"

#include "readers/oneview/compare.h"
#include "readers/oneview/unescape.h"

static bool is_rule_character(char c)
{
	return c == '|' || c == '-' || c == ':' || is_blank(c);
}

static bool is_rule(struct span line)
{
	span_take(&line, is_rule_character);
	return line.len == 0;
}

/* Converters leave the bars of "operator|" and "operator||" unescaped. */
static struct span split_markdown_cell(struct span *rest)
{
	struct span cell = span_split(rest, '|');

	while (rest->len && (span_ends(cell, "\\") || span_ends(cell, "operator") ||
			     span_ends(cell, "operator|")))
		cell = span_between(cell.ptr, span_end(span_split(rest, '|')));
	return span_trim(cell);
}

static struct span unwrap(struct span text, const char *mark)
{
	struct span inner = text;

	return span_skip(&inner, mark) && span_chop(&inner, mark) ? inner : text;
}

static void split_markdown(struct cells *row, struct span line)
{
	span_skip(&line, "|");
	while (line.len) {
		struct span cell = unwrap(unwrap(split_markdown_cell(&line), "**"), "`");

		while (cell.len)
			buffer_add_byte(&row->text, unescape_next(&cell));
		cells_close(row, 0);
	}
}

static void split_tabs(struct cells *row, struct span line)
{
	const bool ends_empty = span_ends(line, "\t");

	while (line.len) {
		buffer_add(&row->text, unwrap(span_split(&line, '\t'), "\""));
		cells_close(row, 0);
	}
	if (ends_empty)
		cells_close(row, 0);
}

static int take_line(struct compare *compare, struct sheet *sheet, struct cells *row,
		     struct span line, struct error *err)
{
	const struct span text = span_trim(line);

	if (is_rule(text))
		return 0;
	if (sheet->width && span_starts(text, "|") && !span_ends(text, "|"))
		return error_set(err, "the row is cut short: '%s'", error_excerpt(text).text);
	cells_clear(row);
	if (span_starts(text, "|") || !span_contains(line, "\t"))
		split_markdown(row, text);
	else
		split_tabs(row, line);
	return row->text.failed ? error_memory(err) : compare_add_row(compare, sheet, row, err);
}

static int take_lines(struct compare *compare, struct sheet *sheet, struct cells *row,
		      struct lines *lines, struct error *err)
{
	enum line_status status;
	struct span line;

	while ((status = lines_next(lines, &line, err)) == LINE_READ)
		if (take_line(compare, sheet, row, line, err) < 0)
			return forms_locate(lines, err);
	if (status == LINE_FAILED)
		return -1;
	if (!sheet->width && compare->sources.listings.count)
		return error_at(err, lines->in->name, 0,
				"these tables name no functions; copy the page with its table "
				"headed Name and Module (under Old Layout) open");
	if (!sheet->width)
		return error_at(
			err, lines->in->name, 0,
			"found no table headed Name and Module, with tabs or bars between "
			"cells; use functions.html, fcts_and_loops.html or lprof_functions.csv");
	return sources_apply(&compare->sources, sheet, err);
}

int pasted_read(struct sheet *sheet, struct lines *lines, struct error *err)
{
	struct compare compare = { 0 };
	struct cells row = { 0 };
	const int status = take_lines(&compare, sheet, &row, lines, err);

	cells_release(&row);
	compare_release(&compare);
	return status;
}
