#include "readers/rows.h"

#include "alloc/alloc.h"
#include "base/lines.h"
#include "readers/markup.h"

enum {
	MAX_CELLS = 16384, /* the width of a spreadsheet */
	CSV_GROWTH = 64 << 10,
};

#define OPEN_QUOTE "a quote in this row is not closed"

void rows_init(struct row_splitter *s, struct dialect dialect, row_taker *take, void *context)
{
	*s = (struct row_splitter){ .dialect = dialect, .take = take, .context = context };
	csv_init(&s->csv, 0);
	csv_set_blk_size(&s->csv, CSV_GROWTH);
}

void rows_release(struct row_splitter *s)
{
	ARRAY_RELEASE(s->row.cells);
	buffer_release(&s->text);
	csv_free(&s->csv);
}

/* Tables that were put together with cat have byte order marks inside. */
struct span rows_trim(struct span cell)
{
	do
		cell = span_trim(cell);
	while (span_skip(&cell, NO_BREAK_SPACE) || span_chop(&cell, NO_BREAK_SPACE) ||
	       span_skip(&cell, BYTE_ORDER_MARK));
	return cell;
}

static void add_cell(struct row_splitter *s, struct span cell)
{
	if (s->status < 0)
		return;
	if (s->row.cells.count == MAX_CELLS)
		s->status = error_set(s->err, "a row has more cells than the limit of 16,384");
	else
		ARRAY_PUSH(s->row.cells, cell);
}

/* The text may yet move, so only the cell's length counts until the row ends. */
static void take_csv_cell(void *bytes, size_t size, void *context)
{
	struct row_splitter *s = context;
	const struct span cell = { size ? bytes : "", size };

	buffer_add(&s->text, cell);
	add_cell(s, cell);
}

static void pass_row_on(struct row_splitter *s)
{
	s->row.number++;
	if (s->status == 0)
		s->status = s->take(s->context, &s->row, s->err);
	s->row.cells.count = s->text.len = s->open_size = 0;
}

/* Ends a row whose cells were copied into s->text. */
static void end_row(int terminator, void *context)
{
	struct row_splitter *s = context;
	struct span rest = buffer_span(&s->text);

	(void)terminator;
	if (s->row.cells.count == 0)
		add_cell(s, SPAN(""));
	for (size_t i = 0; i < s->row.cells.count; i++) {
		const size_t size = s->row.cells.items[i].len;

		s->row.cells.items[i] = rows_trim(span_head(rest, size));
		rest = span_from(rest, size);
	}
	pass_row_on(s);
}

/* libcsv copies byte by byte. A line with no quote or CR in it needs only to be cut in pieces. */
static bool split_unquoted(struct row_splitter *s, struct span line)
{
	if (s->open_size || memchr(line.ptr, '"', line.len) || memchr(line.ptr, '\r', line.len))
		return false;

	struct span rest = line, cell;

	do {
		cell = span_split(&rest, s->dialect.separator);
		add_cell(s, rows_trim(cell));
	} while (span_end(cell) != span_end(line));
	pass_row_on(s);
	return true;
}

static bool feed_csv(struct row_splitter *s, struct span text)
{
	const size_t taken = csv_parse(&s->csv, text.ptr, text.len, take_csv_cell, end_row, s);

	must(csv_error(&s->csv) != CSV_ENOMEM);
	return taken == text.len;
}

/*
 * A quote inside a bare name (operator""_km) is harmless. Once a quoted cell has crossed a line
 * end the rules are strict, or the next quote anywhere would close it over the rows between.
 */
static void split_csv(struct row_splitter *s, struct span line)
{
	const size_t size = s->open_size + line.len + 1;

	if (split_unquoted(s, line))
		return;
	csv_set_delim(&s->csv, (unsigned char)s->dialect.separator);
	csv_set_opts(&s->csv, s->open_size ? CSV_REPALL_NL | CSV_STRICT : CSV_REPALL_NL);

	bool accepted = size <= MAX_LINE_SIZE + 1 && feed_csv(s, line);

	s->open_size = size;
	accepted = accepted && feed_csv(s, SPAN("\n"));
	if (!accepted && s->status == 0)
		s->status = error_set(s->err, OPEN_QUOTE);
	if (accepted && s->open_size && s->dialect.one_line_rows)
		csv_fini(&s->csv, take_csv_cell, end_row, s);
}

static size_t markdown_cell_size(const struct dialect *dialect, struct span rest)
{
	size_t n = 0;

	for (; n < rest.len; n += rest.ptr[n] == '\\' ? 2 : 1) {
		const struct span cell = span_head(rest, n);

		if (rest.ptr[n] == '|' &&
		    !(dialect->operator_bars && n + 1 < rest.len &&
		      (span_ends(cell, "operator") || span_ends(cell, "operator|"))))
			break;
	}
	return n;
}

static void split_markdown(struct row_splitter *s, struct span line)
{
	const bool opened = span_skip(&line, "|");

	if (opened && !s->row.ended && !span_ends(line, "|"))
		s->status = error_set(s->err, "the last row is cut short");
	while (line.len) {
		const size_t n = markdown_cell_size(&s->dialect, line), start = s->text.len;

		markup_add_cell(&s->text, span_head(line, n));
		add_cell(s, span_from(buffer_span(&s->text), start));
		line = span_from(line, n + 1);
	}
	end_row('\n', s);
}

bool rows_is_rule(struct span line)
{
	return markup_is_drawing(line) && span_contains(line, "-") &&
	       (span_contains(line, "|") || span_contains(line, "+"));
}

/* The spaces may stand before an opening quote or after it. */
static size_t indent_of(struct span line)
{
	span_skip(&line, "\"");
	return span_take(&line, is_blank).len;
}

int rows_split(struct row_splitter *s, struct span line, uint64_t number, bool ended,
	       struct error *err)
{
	s->err = err;
	s->row.ended = ended;
	if (!s->open_size) {
		s->row.line = number;
		s->row.indent = indent_of(line);
	}
	if (memchr(line.ptr, '\0', line.len))
		return error_set(err, "this is binary data, not text");
	if (!s->dialect.markdown)
		split_csv(s, line);
	else if (!rows_is_rule(line))
		split_markdown(s, span_trim(line));
	return s->status;
}

int rows_split_end(const struct row_splitter *s, struct error *err)
{
	return s->open_size ? error_set(err, OPEN_QUOTE) : 0;
}

size_t rows_filled(const struct split_row *row)
{
	size_t filled = 0;

	for (size_t i = 0; i < row->cells.count; i++)
		filled += row->cells.items[i].len > 0;
	return filled;
}
