/* Numbers as people and spreadsheets write them. */
#ifndef READERS_TABLE_NUMERAL_H
#define READERS_TABLE_NUMERAL_H

#include "readers/table/table.h"

/* What a cell is worth under each decimal mark; missing where it is no number under that mark. */
struct numeral {
	struct amount under[DECIMAL_MARKS];
};

enum numeral_status {
	NUMERAL_MISSING, /* empty, NA, a dash and the like */
	NUMERAL_TEXT,
	NUMERAL_UNUSABLE, /* too large, nan, or a spreadsheet's error */
	NUMERAL_READ,
};

/* *unit is "%" or a unit of time if one follows the number, and otherwise empty. */
enum numeral_status table_numeral_parse(struct span cell, struct numeral *out, struct span *unit);

/* How many seconds a unit is, or 0 if it is not one of time. */
double table_numeral_seconds(struct span unit);

#endif
