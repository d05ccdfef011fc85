/* Finds the separator and the header, below whatever titles there are. */
#include "base/lines.h"
#include "readers/table/intake.h"

/* How much a row looks like the header. */
enum {
	SCORE_NAMES = 1,   /* it has a heading of a column of names */
	SCORE_CODE = 1,	   /* of modules or functions at that */
	SCORE_NUMBERS = 2, /* it has a heading of numbers, or stands above some */
	SCORE_BEST = SCORE_NAMES + SCORE_CODE + SCORE_NUMBERS,
};

struct candidate {
	struct dialect dialect;
	uint64_t row, line;
	int score;
};

struct search {
	const struct table_options *options;
	struct dialect dialect;
	struct candidate previous, best;
	struct candidate unnamed; /* the last row of text before the first with a number */
	bool seen_numbers;
	struct excerpt unnamed_title;
};

bool table_row_has_number(const struct split_row *row)
{
	struct numeral value;
	struct span unit;

	for (size_t i = 0; i < row->cells.count; i++)
		if (table_numeral_parse(row->cells.items[i], &value, &unit) == NUMERAL_READ)
			return true;
	return false;
}

static bool has_chosen_keys(const struct split_row *row, struct span keys)
{
	while (keys.len) {
		struct span column = span_split(&keys, ',');

		span_split(&column, '=');
		if (table_find_column(row, column) == SIZE_MAX)
			return false;
	}
	return true;
}

static int score_headings(const struct search *search, const struct split_row *row, bool *measure)
{
	const struct span keys = search->options->keys;
	int score = keys.len && has_chosen_keys(row, keys) ? SCORE_NAMES + SCORE_CODE : 0;

	for (size_t i = 0; i < row->cells.count; i++) {
		const struct heading h = table_heading_parse(row->cells.items[i]);
		size_t rank;
		const enum role role = table_meaning_role(&h, &rank);

		if (role == ROLE_MODULE || role == ROLE_SYMBOL)
			score = SCORE_NAMES + SCORE_CODE;
		else if (role < ROLE_LINE && score == 0)
			score = SCORE_NAMES;
		*measure |= table_meaning_is_measure(&h);
	}
	return score;
}

static void offer(struct search *search, struct candidate c, int bonus)
{
	c.score += c.score ? bonus : 0;
	if (c.score > search->best.score ||
	    (c.score == search->best.score && c.line < search->best.line))
		search->best = c;
}

static int consider(void *context, const struct split_row *row, struct error *err)
{
	struct search *search = context;
	const size_t filled = rows_filled(row);
	const bool numbers = table_row_has_number(row);
	struct candidate c = { search->dialect, row->number, row->line, 0 };
	bool measure = false;

	(void)err;
	if (filled == 0 || (row->cells.count == 1 && span_starts(row->cells.items[0], "#")))
		return 0;
	if (numbers && row->cells.count > 1) {
		offer(search, search->previous, SCORE_NUMBERS);
		search->seen_numbers = true;
	}
	if (filled > 1 || (row->cells.count > 1 && search->options->keys.len))
		c.score = score_headings(search, row, &measure);
	if (filled > 1 && !search->seen_numbers) {
		search->unnamed = c;
		search->unnamed_title = error_excerpt(row->cells.items[0]);
	}
	/* A number is an unlikely heading, and a function may be called "name". */
	if (numbers && c.score)
		c.score = SCORE_NAMES;
	offer(search, c, measure && !numbers ? SCORE_NUMBERS : 0);
	search->previous = numbers ? (struct candidate){ 0 } : c;
	return 0;
}

/* Text that one dialect cannot split may suit another, so only a lack of memory is false. */
static bool try_dialect(struct search *search, struct dialect dialect, struct span head)
{
	struct row_splitter splitter;
	struct error cause = { "" };

	search->dialect = dialect;
	search->previous = (struct candidate){ 0 };
	rows_init(&splitter, dialect, consider, search);
	for (uint64_t number = 1; head.len; number++) {
		struct span line = span_split(&head, '\n');

		span_chop(&line, "\r");
		if ((search->best.score == SCORE_BEST && number > search->best.line + 1) ||
		    rows_split(&splitter, line, number, true, &cause) < 0)
			break;
	}
	rows_release(&splitter);
	return !error_is_memory(&cause);
}

static bool has_rule(struct span head)
{
	while (head.len)
		if (rows_is_rule(span_split(&head, '\n')))
			return true;
	return false;
}

int table_find_header(struct intake *s, struct error *err)
{
	struct span head = input_head(s->job->in);
	const struct dialect dialects[] = {
		{ '|', .markdown = has_rule(head) },
		{ .separator = '\t' },
		{ .separator = ';' },
		{ .separator = ',' },
	};
	struct search search = { .options = s->options };

	span_skip(&head, BYTE_ORDER_MARK);
	for (size_t i = 0; i < COUNT_OF(dialects); i++)
		if (!try_dialect(&search, dialects[i], head))
			return error_memory(err);
	if (search.best.score == 0 && search.unnamed.line && !s->options->keys.len)
		return table_error(s, search.unnamed.line, err,
				   "no heading such as function or library, found '%s'; name the "
				   "column with parse-table --key, as in --key symbol=1",
				   search.unnamed_title.text);
	if (search.best.score == 0 && !search.unnamed.line)
		return table_error(s, 1, err,
				   "expected a header such as Function,Calls, with commas, tabs, "
				   "semicolons or bars between its cells, found '%s'",
				   error_excerpt(span_trim(span_split(&head, '\n'))).text);

	const struct candidate header = search.best.score ? search.best : search.unnamed;

	s->dialect = header.dialect;
	s->header_row = header.row;
	return 0;
}
