#include "readers/table/rows.h"

#include "base/lines.h"

#include <ctype.h>

enum {
	MAX_CELLS = 16384, /* the width of a spreadsheet */
	CSV_GROWTH = 64 << 10,
};

#define OPEN_QUOTE "a quote in this row is not closed"
#define NO_BREAK_SPACE "\xc2\xa0"

void intake_splitter_init(struct intake_splitter *s, struct dialect dialect, intake_row_taker *take,
			  void *context)
{
	*s = (struct intake_splitter){ .dialect = dialect, .take = take, .context = context };
	csv_init(&s->csv, 0);
	csv_set_delim(&s->csv, (unsigned char)dialect.separator);
	csv_set_blk_size(&s->csv, CSV_GROWTH);
}

void intake_splitter_release(struct intake_splitter *s)
{
	ARRAY_RELEASE(s->row.cells);
	buffer_release(&s->text);
	csv_free(&s->csv);
}

static void add_cell(struct intake_splitter *s, struct span cell)
{
	if (s->status < 0)
		return;
	if (s->row.cells.count == MAX_CELLS)
		s->status = error_set(s->err, "a row has more cells than the limit of 16,384");
	else if (!ARRAY_PUSH(s->row.cells, cell))
		s->status = error_memory(s->err);
}

/* Tables that were put together with cat have byte order marks inside. */
struct span intake_trim(struct span cell)
{
	do
		cell = span_trim(cell);
	while (span_skip(&cell, NO_BREAK_SPACE) || span_chop(&cell, NO_BREAK_SPACE) ||
	       span_skip(&cell, BYTE_ORDER_MARK));
	return cell;
}

static void end_row(struct intake_splitter *s)
{
	for (size_t i = 0; i < s->row.cells.count; i++)
		s->row.cells.items[i] = intake_trim(s->row.cells.items[i]);
	s->row.number++;
	if (s->status == 0)
		s->status = s->text.failed ? error_memory(s->err)
					   : s->take(s->context, &s->row, s->err);
	s->row.cells.count = s->text.len = s->open_size = 0;
}

static void split_plain(struct intake_splitter *s, struct span line)
{
	const char *end = span_end(line);
	struct span cell;

	do {
		cell = span_split(&line, s->dialect.separator);
		add_cell(s, cell);
	} while (span_end(cell) < end);
	end_row(s);
}

/* The text may yet move, so only the cell's length counts until the row ends. */
static void take_csv_cell(void *bytes, size_t size, void *context)
{
	struct intake_splitter *s = context;
	const struct span cell = { size ? bytes : "", size };

	buffer_add(&s->text, cell);
	add_cell(s, cell);
}

static void end_copied_row(int terminator, void *context)
{
	struct intake_splitter *s = context;
	struct span rest = buffer_span(&s->text);

	(void)terminator;
	for (size_t i = 0; i < s->row.cells.count; i++) {
		s->row.cells.items[i] = span_head(rest, s->row.cells.items[i].len);
		rest = span_from(rest, s->row.cells.items[i].len);
	}
	end_row(s);
}

static bool feed_csv(struct intake_splitter *s, struct span text)
{
	return csv_parse(&s->csv, text.ptr, text.len, take_csv_cell, end_copied_row, s) == text.len;
}

/*
 * A quote inside a bare name (operator""_km) is harmless. Once a quoted cell has crossed a line
 * end the rules are strict, or the next quote anywhere would close it over the rows between.
 */
static void split_quoted(struct intake_splitter *s, struct span line)
{
	const size_t size = s->open_size + line.len + 1;

	csv_set_opts(&s->csv, s->open_size ? CSV_REPALL_NL | CSV_STRICT : CSV_REPALL_NL);

	bool fine = size <= MAX_LINE_SIZE + 1 && feed_csv(s, line);

	s->open_size = size;
	fine = fine && feed_csv(s, SPAN("\n"));
	if (!fine && s->status == 0)
		s->status = csv_error(&s->csv) == CSV_ENOMEM ? error_memory(s->err)
							     : error_set(s->err, OPEN_QUOTE);
}

/* Removes one character, escape or entity from *rest, and returns what it stands for. */
static char markdown_char(struct span *rest, bool code)
{
	static const struct {
		const char *name;
		char meaning;
	} entities[] = { { "&lt;", '<' }, { "&gt;", '>' }, { "&amp;", '&' }, { "&#124;", '|' } };

	for (size_t i = 0; i < COUNT_OF(entities) && !code && rest->ptr[0] == '&'; i++)
		if (span_skip(rest, entities[i].name))
			return entities[i].meaning;
	if (rest->len > 1 && rest->ptr[0] == '\\' &&
	    (code ? rest->ptr[1] == '|' : ispunct((unsigned char)rest->ptr[1])))
		*rest = span_from(*rest, 1);

	const char c = rest->ptr[0];

	*rest = span_from(*rest, 1);
	return c;
}

static bool unwrap(struct span *cell, const char *mark)
{
	return cell->len > 2 * strlen(mark) && span_ends(*cell, mark) && span_skip(cell, mark) &&
	       span_chop(cell, mark);
}

/* Underscores are left alone: __init__ is a name more often than it is bold. */
static void add_markdown_cell(struct intake_splitter *s, struct span cell)
{
	const size_t start = s->text.len;

	cell = span_trim(cell);
	unwrap(&cell, "**");
	unwrap(&cell, "*");
	for (const bool code = unwrap(&cell, "`"); cell.len;)
		buffer_add_byte(&s->text, markdown_char(&cell, code));
	add_cell(s, span_from(buffer_span(&s->text), start));
}

static void split_markdown(struct intake_splitter *s, struct span line)
{
	const bool opened = span_skip(&line, "|");

	if (opened && !s->row.ended && !span_ends(line, "|"))
		s->status = error_set(s->err, "the last row is cut short");
	while (line.len) {
		size_t n = 0;

		while (n < line.len && line.ptr[n] != '|')
			n += line.ptr[n] == '\\' ? 2 : 1;
		add_markdown_cell(s, span_head(line, n));
		line = span_from(line, n + 1);
	}
	end_copied_row('\n', s);
}

bool intake_is_rule(struct span line)
{
	for (size_t i = 0; i < line.len; i++)
		if (!is_space(line.ptr[i]) && !strchr("|:-+", line.ptr[i]))
			return false;
	return span_contains(line, "|") && span_contains(line, "-");
}

int intake_split(struct intake_splitter *s, struct span line, uint64_t number, bool ended,
		 struct error *err)
{
	s->err = err;
	s->row.ended = ended;
	if (!s->open_size)
		s->row.line = number;
	if (memchr(line.ptr, '\0', line.len))
		return error_set(err, "this is binary data, not text");
	if (s->dialect.markdown) {
		if (!intake_is_rule(line))
			split_markdown(s, span_trim(line));
	} else if (s->open_size || memchr(line.ptr, '"', line.len) ||
		   memchr(line.ptr, '\r', line.len)) {
		split_quoted(s, line);
	} else {
		split_plain(s, line);
	}
	return s->status;
}

int intake_split_end(const struct intake_splitter *s, struct error *err)
{
	return s->open_size ? error_set(err, OPEN_QUOTE) : 0;
}

size_t intake_row_filled(const struct intake_row *row)
{
	size_t filled = 0;

	for (size_t i = 0; i < row->cells.count; i++)
		filled += row->cells.items[i].len > 0;
	return filled;
}
