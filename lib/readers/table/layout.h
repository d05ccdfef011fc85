/* The columns of a table that is aligned with spaces, and how a line is split along them. */
#ifndef READERS_TABLE_LAYOUT_H
#define READERS_TABLE_LAYOUT_H

#include "readers/rows.h"

enum {
	MAX_ALIGNED_COLUMNS = 1024,
};

/* What a column holds, going by its heading and by the first row. */
enum column_kind {
	COLUMN_UNKNOWN,
	COLUMN_NUMBER,
	COLUMN_TEXT,
};

struct aligned_column {
	size_t start, end; /* of its heading, or of the rule under that, in bytes */
	enum column_kind kind;
};

struct column_layout {
	struct aligned_column columns[MAX_ALIGNED_COLUMNS];
	size_t count;
	bool ruled;
	bool unaligned;	    /* wide numbers push the cells after them out of line, as in Python's
			       reports */
	bool gaps_in_cells; /* some cell has two spaces inside, so a gap need not end a cell */
};

/* Whether a line is two or more runs of dashes, dots or equals signs. */
bool layout_is_rule(struct span line);

/* How many of a line's words are numbers. */
size_t layout_count_numbers(struct span line);

/* A column for each run of the rule. False if there are too many. */
MUST_CHECK bool layout_from_rule(struct column_layout *l, struct span rule);

/*
 * A column for each heading. Words one space apart are one heading ("Total Time"), unless the first
 * row has a cell under each. False if there are too many.
 */
MUST_CHECK bool layout_from_header(struct column_layout *l, struct span header,
				   struct span first_row);

/* The words of a line that stand over or under a column. */
struct span layout_words_at(const struct column_layout *l, struct span line, size_t column);

/* Splits the first row, and learns from it what the columns hold. `cells` has room for them all. */
MUST_CHECK bool layout_split_first(struct column_layout *l, struct span line, struct span *cells);

/* False if the line is no row, or if its cells cannot be told apart. */
MUST_CHECK bool layout_split(const struct column_layout *l, struct span line, struct span *cells);

#endif
