/* Splits lines of delimited text or Markdown into rows of trimmed, unquoted cells. */
#ifndef READERS_TABLE_ROWS_H
#define READERS_TABLE_ROWS_H

#include "base/array.h"
#include "base/buffer.h"

#include <csv.h>

struct dialect {
	char separator;
	bool markdown;
};

struct intake_row {
	ARRAY(struct span) cells;
	uint64_t number; /* from 1, blank rows included */
	uint64_t line;	 /* on which it starts */
	bool ended;	 /* whether it has its line end */
};

/* The row lasts for the call. */
typedef int intake_row_taker(void *context, const struct intake_row *row, struct error *err);

struct intake_splitter {
	struct dialect dialect;
	intake_row_taker *take;
	void *context;
	struct intake_row row;
	struct buffer text; /* the cells that are not plain pieces of the line */
	struct csv_parser csv;
	size_t open_size; /* bytes of a row that is still inside quotes, or 0 */
	struct error *err;
	int status;
};

void intake_splitter_init(struct intake_splitter *s, struct dialect dialect, intake_row_taker *take,
			  void *context);
void intake_splitter_release(struct intake_splitter *s);

/* Passes on the rows that a line completes. A failure is about s->row.line. */
MUST_CHECK int intake_split(struct intake_splitter *s, struct span line, uint64_t number,
			    bool ended, struct error *err);

/* Fails if the last row is unfinished. */
MUST_CHECK int intake_split_end(const struct intake_splitter *s, struct error *err);

/* Whether a line is the one under a Markdown table's header, such as |:--|--:| */
bool intake_is_rule(struct span line);

/* Without the spaces around it, no-break ones included. */
struct span intake_trim(struct span cell);

/* How many cells are not empty. */
size_t intake_row_filled(const struct intake_row *row);

#endif
