/* Numbers as people and spreadsheets write them. */
#ifndef READERS_TABLE_NUMERAL_H
#define READERS_TABLE_NUMERAL_H

#include "readers/spelling.h"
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

/* The same in one pass for most cells: a few digits, perhaps with one mark among them. Else false.
 */
static inline bool table_numeral_parse_usual(struct span cell, struct numeral *out)
{
	struct short_decimal d;

	if (!spelling_read_short_decimal(cell, &d))
		return false;

	const bool comma = d.mark == ',';
	const bool may_group = d.places == 3 && cell.len <= strlen("999,999") && *cell.ptr != '0';
	const double real = spelling_decimal_value(d);
	/* So few digits cannot be rounded to a whole number. */
	const struct amount decimal = real == (double)(int64_t)real
					      ? amount_count((uint64_t)(int64_t)real)
					      : amount_real(real);
	const struct amount grouped =
		!d.mark || may_group ? amount_count(d.digits) : (struct amount){ 0 };

	out->under[DECIMAL_POINT] = comma ? grouped : decimal;
	out->under[DECIMAL_COMMA] = comma ? decimal : grouped;
	return true;
}

/* How many seconds a unit is, or 0 if it is not one of time. */
double table_numeral_seconds(struct span unit);

#endif
