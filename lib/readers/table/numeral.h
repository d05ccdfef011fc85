/* Numbers as people and spreadsheets write them. */
#ifndef READERS_TABLE_NUMERAL_H
#define READERS_TABLE_NUMERAL_H

#include "readers/table/table.h"

enum numeral_kind {
	NUMERAL_MISSING, /* empty, NA, a dash and the like */
	NUMERAL_TEXT,
	NUMERAL_UNUSABLE, /* too large, abbreviated as in 1.2K, nan, or a spreadsheet's error */
	NUMERAL_NUMBER,
};

struct numeral {
	enum numeral_kind kind;
	/* The value with each decimal mark; missing where it is no number with that mark. */
	struct amount with[DECIMAL_MARKS];
	struct span unit; /* "%", or a time or size, if one follows the number */
};

struct numeral numeral_parse(struct span cell);

static inline bool is_numeral(struct span cell)
{
	return numeral_parse(cell).kind == NUMERAL_NUMBER;
}

#endif
