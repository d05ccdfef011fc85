#include "readers/table/aligned.h"

#include "base/lines.h"
#include "readers/table/columns.h"
#include "readers/table/footers.h"
#include "readers/table/layout.h"
#include "readers/table/tables.h"

/* A line of text that may yet turn out to be a header. */
struct held_line {
	struct buffer text;
	uint64_t number; /* 0 if there is none */
	bool may_be_header;
};

enum scan_state {
	BEFORE_TABLE,
	BEFORE_ROWS, /* a header and its rule have been read */
	IN_ROWS,
	AFTER_ROWS,
};

struct aligned_scanner {
	struct table_reader *reader;
	bool probing;	       /* only looking for the first header */
	uint64_t first_header; /* 1 for Python's, which must win over its program's own output */
	enum scan_state state;
	bool after_gap;
	struct held_line upper, lower;
	struct column_layout layout, next_layout;
	struct split_row row;
	struct buffer line;
	/* The table's first row: where its first cell is, and how many numbers it has. */
	size_t first_column, first_start, first_end, numbers;
};

static void forget_held(struct aligned_scanner *s)
{
	s->upper = (struct held_line){ .text = s->upper.text };
	s->lower = (struct held_line){ .text = s->lower.text };
}

/* Passes on the upper held line, which has turned out not to be part of a header. */
static int add_title(const struct aligned_scanner *s, struct error *err)
{
	if (!s->upper.number || s->probing)
		return 0;
	return table_add_title(s->reader, buffer_span(&s->upper.text), s->upper.number, err);
}

/* A header may be written as a comment. */
static void copy_uncommented(struct buffer *out, struct span line)
{
	out->len = 0;
	if (span_skip(&line, "#"))
		buffer_add_byte(out, ' ');
	buffer_add(out, line);
}

static int hold(struct aligned_scanner *s, struct span line, struct error *err)
{
	if (add_title(s, err) < 0)
		return -1;

	const struct buffer spare = s->upper.text;

	s->upper = s->lower;
	s->lower = (struct held_line){ .text = spare, .number = s->row.line };
	copy_uncommented(&s->lower.text, line);
	s->lower.may_be_header =
		line.len < INPUT_HEAD_SIZE && !strpbrk(buffer_string(&s->lower.text), "\t,;|");
	return 0;
}

/*
 * Puts the held line's headings in s->row. If they repeat, as in gprof's "seconds  seconds", the
 * line above holds their first words, and this is true.
 */
static bool read_headings(struct aligned_scanner *s)
{
	const struct column_layout *l = &s->next_layout;
	struct span *cells = s->row.cells.items;
	bool two_lines = false;

	s->row.cells.count = l->count;
	for (size_t i = 0; i < l->count; i++) {
		cells[i] = layout_words_at(l, buffer_span(&s->lower.text), i);
		two_lines |= i > 0 && span_equal(cells[i - 1], cells[i]) && s->upper.may_be_header;
	}
	for (size_t i = 0; i < l->count && two_lines; i++) {
		uint32_t name = builder_name(&s->reader->builder,
					     layout_words_at(l, buffer_span(&s->upper.text), i));

		table_extend_name(s->reader, &name, " ", cells[i]);
		cells[i] = names_get(&s->reader->builder.names, name);
	}
	/* pprof -top has no heading over its names. */
	if (l->count > 1 && !cells[l->count - 1].len && span_is(cells[l->count - 2], "cum%"))
		cells[l->count - 1] = SPAN("name");
	return two_lines;
}

/*
 * Marks the columns of names, and says whether the headings are a profile's: one of names and,
 * unless there is a rule, one of numbers. gprof's call graph fails, since it repeats functions.
 */
static bool recognize(struct aligned_scanner *s)
{
	struct column_layout *l = &s->next_layout;
	bool names = table_has_chosen_keys(s->reader->options, &s->row), measure = l->ruled;

	for (size_t i = 0; i < l->count; i++) {
		const struct heading h = heading_parse(s->row.cells.items[i]);

		if (h.role != ROLE_NONE)
			l->columns[i].kind = COLUMN_TEXT;
		if (i > 0 && span_is(s->row.cells.items[i - 1], "children") &&
		    heading_has(&h, "called"))
			return false;
		names |= h.role < ROLE_PART;
		measure |= h.role == ROLE_NONE && (h.measure || h.priority < PRIORITY_UNKNOWN);
	}
	return l->count > 1 && names && measure;
}

/* Takes the held line as a header if it has known headings, or has a rule under it. */
static int try_header(struct aligned_scanner *s, struct error *err)
{
	ARRAY_RESERVE(s->row.cells, MAX_ALIGNED_COLUMNS);

	const bool two_lines = read_headings(s), recognized = recognize(s);
	struct split_row header = s->row;

	header.line = s->lower.number;
	if (recognized && !s->first_header)
		s->first_header = s->next_layout.unaligned ? 1 : header.line;
	if (s->probing || !(recognized || s->next_layout.ruled))
		return 0;
	if (!two_lines && add_title(s, err) < 0)
		return -1;
	s->layout = s->next_layout;
	s->state = BEFORE_ROWS;
	forget_held(s);
	return table_add_header(s->reader, &header, err);
}

static int cannot_split(const struct aligned_scanner *s, struct span line, struct error *err)
{
	if (s->reader->ignoring)
		return 0;
	return table_error(s->reader, s->row.line, err,
			   s->row.ended ? "cannot tell the columns apart in '%s'"
					: "the last row is cut short: '%s'",
			   error_excerpt(span_trim(line)).text);
}

static size_t indent_of(struct span line)
{
	return span_take(&line, is_space).len;
}

static int add_row(struct aligned_scanner *s, struct span line, struct error *err)
{
	const struct column_layout *l = &s->layout;
	const struct span first = s->row.cells.items[s->first_column];
	const size_t start = first.len ? (size_t)(first.ptr - line.ptr) : s->first_start;

	if (l->ruled && l->columns[s->first_column].kind == COLUMN_NUMBER &&
	    start > s->first_start && start + first.len > s->first_end + 2 && !s->reader->ignoring)
		return table_error(s->reader, s->row.line, err,
				   "'%s' is nested under another row, so the rows do not add up",
				   error_excerpt(span_trim(line)).text);
	if (!s->row.ended && s->row.cells.items[l->count - 1].len == 0)
		return cannot_split(s, line, err);
	s->state = IN_ROWS;
	s->after_gap = false;
	forget_held(s);
	s->row.cells.count = l->count;
	s->row.indent = indent_of(line);
	return table_add_row(s->reader, &s->row, err);
}

static int take_first_row(struct aligned_scanner *s, struct span line, struct error *err)
{
	const struct span *cells = s->row.cells.items;

	s->state = AFTER_ROWS;
	if (!layout_split_first(&s->layout, line, s->row.cells.items))
		return cannot_split(s, line, err);
	for (s->first_column = 0; cells[s->first_column].len == 0;)
		s->first_column++;
	s->first_start = indent_of(line);
	s->first_end = s->first_start + cells[s->first_column].len;
	s->numbers = layout_count_numbers(line);
	return add_row(s, line, err);
}

/* A row's call graph, as perf prints it: right of the first column, or left of the rule. */
static bool is_detail(const struct aligned_scanner *s, struct span line)
{
	const struct aligned_column *first = &s->layout.columns[s->first_column];
	const size_t indent = indent_of(line);

	if (first->kind != COLUMN_NUMBER || line.ptr[0] == '#')
		return false;
	if (indent >= first->end)
		return s->reader->event || layout_count_numbers(line) < s->numbers;
	return s->reader->event && indent == 0 && s->first_start > 0 && is_digit(line.ptr[0]) &&
	       !span_contains(line, "  ");
}

/* Whether a line that cannot be split was still meant as a row. A footer need not fill one. */
static bool resembles_row(const struct aligned_scanner *s, struct span line)
{
	const size_t numbers = layout_count_numbers(line);
	struct span rest = span_trim(line);
	const bool gaps = span_contains(rest, "  ");

	if (s->layout.columns[s->first_column].kind == COLUMN_NUMBER && is_digit(rest.ptr[0]))
		return true;
	if (label_is_footer(span_take_word(&rest)))
		return false;
	if (s->after_gap)
		return gaps && numbers >= s->numbers;
	return !s->row.ended || (numbers > 0 && (gaps || numbers >= s->numbers));
}

/* Text ends a table if it is set apart. A stray warning among the rows does not. */
static int take_text(struct aligned_scanner *s, struct span line, struct error *err)
{
	if (s->state == IN_ROWS && line.ptr[0] != '#') {
		if (resembles_row(s, line))
			return cannot_split(s, line, err);
		s->state = s->after_gap ? AFTER_ROWS : IN_ROWS;
	}
	return hold(s, line, err);
}

static int take_drawing(struct aligned_scanner *s, struct span line, struct error *err)
{
	struct buffer *rule = &s->reader->scratch;

	s->after_gap = true;
	copy_uncommented(rule, line);
	if (s->lower.may_be_header && layout_is_rule(buffer_span(rule)) &&
	    layout_from_rule(&s->next_layout, buffer_span(rule)))
		return try_header(s, err);
	return 0;
}

static int take_line(struct aligned_scanner *s, struct span line, struct error *err)
{
	struct span rest = span_trim(line);

	span_take_any(&rest, " \t\f-=.#*_`|");
	if (rest.len == 0)
		return take_drawing(s, line, err);
	if (s->state == IN_ROWS && is_detail(s, line))
		return 0;
	if (line.ptr[0] == '#' || layout_count_numbers(line) == 0)
		return take_text(s, line, err);
	if (s->lower.may_be_header && layout_count_numbers(buffer_span(&s->lower.text)) == 0 &&
	    layout_from_header(&s->next_layout, buffer_span(&s->lower.text), line) &&
	    try_header(s, err) < 0)
		return -1;
	if (s->state == BEFORE_ROWS)
		return take_first_row(s, line, err);

	const bool fits =
		s->state != BEFORE_TABLE && layout_split(&s->layout, line, s->row.cells.items);

	if (s->state == IN_ROWS && fits)
		return add_row(s, line, err);
	s->reader->skipped_lines += fits && !s->reader->ignoring && !is_detail(s, line);
	return take_text(s, line, err);
}

static bool is_plain(char c)
{
	return c != '\033' && c != '\xc2';
}

/* Removes a terminal's colours and a web page's no-break spaces. */
static void copy_plain(struct buffer *out, struct span line)
{
	out->len = 0;
	while (line.len) {
		if (span_skip(&line, "\033[")) {
			span_take_any(&line, "0123456789;");
			span_skip(&line, "m");
		} else if (span_skip(&line, NO_BREAK_SPACE)) {
			buffer_add_byte(out, ' ');
		} else {
			buffer_add_byte(out, line.ptr[0]);
			line = span_from(line, 1);
			buffer_add(out, span_take(&line, is_plain));
		}
	}
}

/* A carriage return ends a line too: progress reports are written with it. */
static int take_lines(struct aligned_scanner *s, struct span text, uint64_t number, bool ended,
		      struct error *err)
{
	s->row.line = number;
	s->row.ended = ended;
	if (memchr(text.ptr, '\0', text.len))
		return table_error(s->reader, number, err, "this is binary data, not text");
	do {
		copy_plain(&s->line, table_skip_progress(span_split(&text, '\r')));
		if (take_line(s, buffer_span(&s->line), err) < 0)
			return -1;
	} while (text.len);
	return 0;
}

static void release(struct aligned_scanner *s)
{
	buffer_release(&s->upper.text);
	buffer_release(&s->lower.text);
	buffer_release(&s->line);
	ARRAY_RELEASE(s->row.cells);
}

int table_find_aligned(struct table_reader *r, uint64_t *line, struct error *err)
{
	struct aligned_scanner s = { .reader = r, .probing = true };
	struct span head = input_head(r->job->in);
	int status = 0;

	span_skip(&head, BYTE_ORDER_MARK);
	for (uint64_t number = 1; head.len && !s.first_header && status == 0; number++)
		status = take_lines(&s, span_split(&head, '\n'), number, true, err);
	*line = s.first_header;
	release(&s);
	return status;
}

int table_read_aligned(struct table_reader *r, struct error *err)
{
	struct aligned_scanner s = { .reader = r };
	struct lines lines;
	enum line_status read = LINE_END;
	struct span line;
	int status = 0;

	lines_init(&lines, r->job->in);
	while (status == 0 && (read = lines_next(&lines, &line, err)) == LINE_READ)
		status = take_lines(&s, line, lines.number, lines.ended, err);
	lines_release(&lines);
	release(&s);
	return read == LINE_FAILED ? -1 : status;
}
