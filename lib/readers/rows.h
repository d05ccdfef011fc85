/* Splits lines of delimited text or Markdown into rows of trimmed, unquoted cells. */
#ifndef READERS_ROWS_H
#define READERS_ROWS_H

#include "base/array.h"
#include "base/buffer.h"

#include <csv.h>

struct dialect {
	char separator;
	bool markdown;
	bool operator_bars; /* in Markdown, those of operator| and operator|| end no cell */
	bool one_line_rows; /* a line end closes a quote, so a stray one spoils only its own row */
};

struct split_row {
	ARRAY(struct span) cells;
	uint64_t number; /* from 1, blank rows included */
	uint64_t line;	 /* on which it starts */
	size_t indent;	 /* spaces before its first cell */
	bool ended;	 /* whether it has its line end */
};

/* The row lasts for the call. */
typedef int row_taker(void *context, const struct split_row *row, struct error *err);

struct row_splitter {
	struct dialect dialect;
	row_taker *take;
	void *context;
	struct split_row row;
	struct buffer text; /* of the cells */
	struct csv_parser csv;
	size_t open_size; /* bytes of a row that is still inside quotes, or 0 */
	struct error *err;
	int status;
};

void rows_init(struct row_splitter *s, struct dialect dialect, row_taker *take, void *context);
void rows_release(struct row_splitter *s);

/* Passes on the rows that a line completes. A failure is about s->row.line. */
MUST_CHECK int rows_split(struct row_splitter *s, struct span line, uint64_t number, bool ended,
			  struct error *err);

/* Fails if the last row is unfinished. */
MUST_CHECK int rows_split_end(const struct row_splitter *s, struct error *err);

/* Whether a line is a rule in a table with bars, such as |:--|--:| or +---+---+ */
bool rows_is_rule(struct span line);

/* Without the spaces around it, no-break ones included. */
struct span rows_trim(struct span cell);

/* How many cells are not empty. */
size_t rows_filled(const struct split_row *row);

#endif
