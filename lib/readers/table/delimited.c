#include "readers/table/delimited.h"

#include "base/lines.h"
#include "readers/table/columns.h"
#include "readers/table/footers.h"
#include "readers/table/tables.h"

/* How much a row looks like the header. */
enum score {
	SCORE_NONE,
	SCORE_TEXT,  /* it stands above a row of as many cells with numbers */
	SCORE_NAMES, /* it has a heading of a column of names */
	SCORE_CODE,  /* that heading is of modules or functions */
	/* The same two, if it also has a heading of numbers or stands above numbers. */
	SCORE_NAMES_AND_NUMBERS,
	SCORE_CODE_AND_NUMBERS,
};

struct header_candidate {
	struct dialect dialect;
	uint64_t row, line; /* 0 if there is none */
	size_t width;
	enum score score;
};

struct header_search {
	const struct table_options *options;
	struct dialect dialect;
	struct header_candidate previous, best;
};

static bool has_number(const struct split_row *row)
{
	for (size_t i = 0; i < row->cells.count; i++)
		if (is_numeral(row->cells.items[i]))
			return true;
	return false;
}

/* Sets *measure if a heading is one of numbers. */
static enum score score_headings(const struct split_row *row, bool *measure)
{
	enum score score = SCORE_NONE;

	if (rows_filled(row) < 2)
		return SCORE_NONE;
	for (size_t i = 0; i < row->cells.count; i++) {
		const struct heading h = heading_parse(row->cells.items[i]);

		if (h.role < ROLE_PART && score < SCORE_CODE)
			score = h.role == ROLE_MODULE || h.role == ROLE_SYMBOL ? SCORE_CODE
									       : SCORE_NAMES;
		*measure |= h.measure;
	}
	return score;
}

static void keep_if_best(struct header_search *search, struct header_candidate c, bool numbers)
{
	if (numbers && c.score >= SCORE_NAMES)
		c.score = c.score == SCORE_CODE ? SCORE_CODE_AND_NUMBERS : SCORE_NAMES_AND_NUMBERS;
	if (c.score > search->best.score ||
	    (c.score == search->best.score && c.line < search->best.line))
		search->best = c;
}

/* A row with numbers scores low even with such a heading, as a function may be called "name". */
static int score_row(void *context, const struct split_row *row, struct error *err)
{
	struct header_search *search = context;
	const size_t width = row->cells.count;
	const bool numbers = has_number(row);
	bool measure = false;
	struct header_candidate c = { search->dialect, row->number, row->line, width,
				      score_headings(row, &measure) };

	(void)err;
	if (rows_filled(row) == 0 || (width == 1 && span_starts(row->cells.items[0], "#")))
		return 0;
	if (width > 1 && table_has_chosen_keys(search->options, row))
		c.score = SCORE_CODE;
	if (numbers && width > 1) {
		if (!search->previous.score && search->previous.width == width)
			search->previous.score = SCORE_TEXT;
		keep_if_best(search, search->previous, true);
		c.score = c.score ? SCORE_NAMES : SCORE_NONE;
	}
	keep_if_best(search, c, !numbers && measure);
	search->previous = numbers ? (struct header_candidate){ 0 } : c;
	return 0;
}

/* Text that one dialect cannot split may still suit another. */
static void try_dialect(struct header_search *search, struct dialect dialect, struct span head)
{
	struct row_splitter splitter;
	struct error cause;
	const char end = lines_end_in_cr(head) ? '\r' : '\n';

	search->dialect = dialect;
	search->previous = (struct header_candidate){ 0 };
	rows_init(&splitter, dialect, score_row, search);
	for (uint64_t number = 1; head.len; number++) {
		struct span line = table_skip_progress(span_split(&head, end));

		span_chop(&line, "\r");
		if ((search->best.score == SCORE_CODE_AND_NUMBERS &&
		     number > search->best.line + 1) ||
		    rows_split(&splitter, line, number, true, &cause) < 0)
			break;
	}
	rows_release(&splitter);
}

static bool has_rule(struct span head)
{
	for (const char end = lines_end_in_cr(head) ? '\r' : '\n'; head.len;)
		if (rows_is_rule(span_split(&head, end)))
			return true;
	return false;
}

static void find_header(struct header_search *search, struct span head)
{
	const struct dialect dialects[] = {
		{ '|', .markdown = has_rule(head) },
		{ .separator = '\t' },
		{ .separator = ';' },
		{ .separator = ',' },
	};

	span_skip(&head, BYTE_ORDER_MARK);
	for (size_t i = 0; i < COUNT_OF(dialects); i++)
		try_dialect(search, dialects[i], head);
}

struct row_reader {
	struct table_reader *reader;
	uint64_t header_row;
	bool after_gap;		 /* a blank row came since the last one with data */
	bool last_cell_optional; /* some row had none */
	bool located;		 /* a failure's message already names its line */
};

static struct span first_filled(const struct split_row *row)
{
	for (size_t i = 0; i < row->cells.count; i++)
		if (row->cells.items[i].len)
			return row->cells.items[i];
	return SPAN("");
}

/* A title is expected, but numbers outside the table are worth a mention. */
static int take_remark(struct table_reader *r, const struct split_row *row, struct error *err)
{
	r->skipped_lines += has_number(row);
	r->scratch.len = 0;
	for (size_t i = 0; i < row->cells.count; i++) {
		buffer_add_string(&r->scratch,
				  r->scratch.len && row->cells.items[i].len ? ", " : "");
		buffer_add(&r->scratch, row->cells.items[i]);
	}
	if (r->scratch.len <= 1 || span_starts(first_filled(row), "```") ||
	    span_starts(first_filled(row), "sep="))
		return 0;
	return table_add_title(r, buffer_span(&r->scratch), row->line, err);
}

/* --key by position fits any row, so a table with no header would lose its first. */
static int take_first_header(struct table_reader *r, const struct split_row *row, struct error *err)
{
	struct span column = r->options->keys.len ? r->options->keys : SPAN("");
	bool measure = false;

	span_split(&column, '=');
	if (column.len && is_digit(column.ptr[0]) && has_number(row) &&
	    !score_headings(row, &measure))
		return table_error(r, row->line, err,
				   "expected a header, found the row of '%s'; put headings such as "
				   "Function and Calls above it",
				   error_excerpt(first_filled(row)).text);
	return table_add_header(r, row, err);
}

/* Far down a long table, a row whose main value is missing is data, unless a gap sets it apart. */
static bool is_next_header(const struct row_reader *d, const struct split_row *row)
{
	const struct table_reader *r = d->reader;
	const struct text_table *t = &r->table;
	const size_t numbers = t->metrics.count ? t->metrics.items[0].position : NO_COLUMN;
	bool measure = false;

	if (table_has_header(t, row))
		return true;
	if (rows_filled(row) < 2 || has_number(row) ||
	    (!d->after_gap && !r->ignoring && t->settled && numbers < row->cells.count &&
	     numeral_parse(row->cells.items[numbers]).kind == NUMERAL_MISSING))
		return false;

	const bool names = score_headings(row, &measure) == SCORE_CODE;

	return d->after_gap ? names || measure : names && measure;
}

/* A comment, a code fence, or words after a blank row; but not a row that is cut short. */
static bool is_remark(const struct row_reader *d, const struct split_row *row, size_t width)
{
	const struct span first = first_filled(row);
	const bool narrow = row->cells.count < width;

	if (span_starts(first, "# ") ||
	    (narrow && (span_starts(first, "#") || span_starts(first, "```"))))
		return true;
	if (!d->after_gap || has_number(row) || (narrow && !row->ended))
		return false;
	return span_contains(first, " ") && (narrow || rows_filled(row) == 1);
}

/* A footer need not fill the table's width. */
static bool is_short_footer(const struct table_reader *r, const struct split_row *row, size_t width)
{
	return row->cells.count < width && row->ended && r->options->footers != FOOTERS_KEEP &&
	       label_is_footer(first_filled(row));
}

/* Right under the header, a row with no names and no numbers gives the units. */
static bool take_units(struct text_table *t, const struct split_row *row)
{
	if (t->first_line || row->cells.count < t->columns.count || has_number(row))
		return false;
	for (size_t i = 0; i < t->keys.count; i++)
		if (row->cells.items[t->keys.items[i].position].len)
			return false;
	for (size_t i = 0; i < t->metrics.count; i++) {
		struct table_column *c = &t->metrics.items[i];

		if (!*c->heading.unit)
			heading_set_unit(&c->heading, row->cells.items[c->position]);
	}
	return true;
}

static int check_width(struct row_reader *d, const struct split_row *row, size_t width,
		       struct error *err)
{
	const struct table_reader *r = d->reader;
	size_t count = row->cells.count;

	while (count > width && row->cells.items[count - 1].len == 0)
		count--;
	if (count > width)
		return table_error(
			r, row->line, err,
			"expected %zu cells, found %zu, the last being '%s'; a cell that "
			"holds '%c' must be %s",
			width, count, error_excerpt(row->cells.items[count - 1]).text,
			r->dialect.separator, r->dialect.markdown ? "escaped" : "quoted");
	if (count < width)
		return table_error(r, row->line, err,
				   "%sexpected %zu cells, found %zu in the row of '%s'",
				   row->ended ? "" : "the last row is cut short: ", width, count,
				   error_excerpt(first_filled(row)).text);

	const bool gap = row->cells.items[width - 1].len == 0;

	if (gap && !row->ended && !d->last_cell_optional && !r->dialect.markdown)
		return table_error(r, row->line, err,
				   "the last row is cut short: '%s' has no last cell or line end",
				   error_excerpt(first_filled(row)).text);
	d->last_cell_optional |= gap;
	return 0;
}

static int take_body_row(struct row_reader *d, const struct split_row *row, struct error *err)
{
	struct table_reader *r = d->reader;

	if (r->ignoring)
		return has_number(row) ? table_add_row(r, row, err) : take_remark(r, row, err);

	struct text_table *t = &r->table;

	if (is_short_footer(r, row, t->columns.count) || take_units(t, row))
		return 0;
	if (is_remark(d, row, t->columns.count))
		return take_remark(r, row, err);
	d->after_gap = false;
	return check_width(d, row, t->columns.count, err) < 0 ? -1 : table_add_row(r, row, err);
}

static int take_row(void *context, const struct split_row *row, struct error *err)
{
	struct row_reader *d = context;
	struct table_reader *r = d->reader;
	int status = 0;

	if (row->number < d->header_row) {
		status = take_remark(r, row, err);
	} else if (row->number == d->header_row) {
		status = take_first_header(r, row, err);
	} else if (rows_filled(row) == 0) {
		d->after_gap = r->ignoring || r->table.first_line;
	} else if (is_next_header(d, row)) {
		d->after_gap = false;
		status = table_add_header(r, row, err);
	} else {
		status = take_body_row(d, row, err);
	}
	d->located = status < 0;
	return status;
}

static int read_rows(struct table_reader *r, const struct header_candidate *header,
		     struct error *err)
{
	struct row_reader d = { .reader = r, .header_row = header->row };
	struct row_splitter splitter;
	struct lines lines;
	enum line_status read = LINE_END;
	struct span line;
	int status = 0;

	r->dialect = header->dialect;
	lines_init(&lines, r->job->in);
	rows_init(&splitter, r->dialect, take_row, &d);
	while (status == 0 && (read = lines_next(&lines, &line, err)) == LINE_READ)
		status = rows_split(&splitter, table_skip_progress(line), lines.number, lines.ended,
				    err);
	if (status == 0 && read == LINE_END)
		status = rows_split_end(&splitter, err);
	if (status < 0 && !d.located)
		error_locate(err, r->job->in->name, splitter.row.line);
	rows_release(&splitter);
	lines_release(&lines);
	return read == LINE_FAILED ? -1 : status;
}

int table_read_delimited(struct table_reader *r, uint64_t aligned_line, struct error *err)
{
	struct header_search search = { .options = r->options };
	const struct header_candidate *best = &search.best;

	find_header(&search, input_head(r->job->in));
	if (aligned_line && (best->score != SCORE_CODE_AND_NUMBERS || best->line >= aligned_line))
		return 0;
	return best->line ? read_rows(r, best, err) : 0;
}
