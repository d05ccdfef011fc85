#include "readers/table/cells.h"

#include <stdio.h>

enum {
	/* A column with this many times more words than numbers is one of text. */
	TEXT_MAJORITY = 4,
	MAX_UNIT_COLUMNS = 64,
};

/*
 * Parses a cell. If the column has no unit yet it takes the cell's, or seconds for any time; and if
 * its decimal mark is open and the number allows only one, it takes that.
 */
static struct numeral parse_cell(const struct text_table *t, struct table_column *c,
				 const struct table_row *row)
{
	struct span cell = row->cells[c->position];
	/* Python's profilers write the calls of a recursive function as "all/outermost". */
	struct numeral n =
		numeral_parse(span_is(c->text, "ncalls") ? span_split(&cell, '/') : cell);

	if (n.kind != NUMERAL_NUMBER)
		return n;
	/* pprof's kB are KiB. */
	if (t->tool == TOOL_PPROF && unit_find(n.unit).dimension == DIMENSION_SIZE)
		n.unit = span_of(unit_to_show(DIMENSION_SIZE, 2 * unit_find(n.unit).factor).name);
	if (!n.unit.len && c->unit_column != NO_COLUMN)
		n.unit = row->cells[c->unit_column];
	if (n.unit.len && !*c->heading.unit && !c->has_numbers) {
		const bool time = unit_find(n.unit).dimension == DIMENSION_TIME;

		snprintf(c->heading.unit, sizeof c->heading.unit, "%.15s",
			 error_excerpt(n.unit).text);
		heading_set_unit(&c->heading, time ? SPAN("s") : n.unit);
		heading_classify(&c->heading);
		c->has_units = true;
	}
	if (!c->mark_fixed && !(n.with[DECIMAL_POINT].kind && n.with[DECIMAL_COMMA].kind)) {
		c->mark = n.with[DECIMAL_POINT].kind ? DECIMAL_POINT : DECIMAL_COMMA;
		c->mark_known = c->mark_fixed = true;
	}
	return n;
}

static int reject(const struct text_table *t, const struct table_column *c,
		  const struct table_row *row, const char *expected, struct error *err)
{
	return table_error(t->reader, row->line, err, "expected %s under '%s', found '%s'",
			   expected, error_excerpt(c->text).text,
			   error_excerpt(row->cells[c->position]).text);
}

/* Neither mark is the likelier, so the message has a command for each value. */
static int ask_for_mark(const struct text_table *t, const struct table_column *c,
			const struct table_row *row, const struct numeral *n, struct error *err)
{
	struct error comma;

	error_format(&comma, "%s", table_hint(t->reader, "--decimal comma"));
	return table_error(
		t->reader, row->line, err,
		"'%s' under '%s' may have a decimal or a thousands mark; for %.15g, use: "
		"%s; for %.15g, use: %s",
		error_excerpt(row->cells[c->position]).text, error_excerpt(c->text).text,
		amount_as_real(n->with[DECIMAL_COMMA]), comma.text,
		amount_as_real(n->with[DECIMAL_POINT]), table_hint(t->reader, "--decimal point"));
}

/* An assumed mark is trusted only if it makes a count whole, or any other number fractional. */
static int check_mark(struct text_table *t, struct table_column *c, const struct table_row *row,
		      const struct numeral *n, struct error *err)
{
	const struct span cell = row->cells[c->position];
	const bool point = c->mark == DECIMAL_POINT;

	if (amount_as_real(n->with[DECIMAL_POINT]) == amount_as_real(n->with[DECIMAL_COMMA]))
		return 0;
	c->mark_fixed = true;
	if (n->with[c->mark].kind &&
	    (c->mark_known || c->heading.count == span_contains(cell, point ? "," : ".")))
		return 0;
	if (t->reader->options->decimal_given)
		return reject(t, c, row, point ? "a decimal point" : "a decimal comma", err);
	if (c->mark_known || !n->with[c->mark].kind)
		return table_error(
			t->reader, row->line, err,
			"'%s' under '%s' has another decimal mark than the other numbers",
			error_excerpt(cell).text, error_excerpt(c->text).text);
	return ask_for_mark(t, c, row, n, err);
}

static struct amount convert(struct amount value, struct span unit, struct span wanted)
{
	if (!unit.len || span_equal(unit, wanted))
		return value;

	const double x = amount_as_real(value);
	const double from = unit_find(unit).factor, to = unit_find(wanted).factor;

	return from == to ? value : amount_real(from > to ? x * (from / to) : x / (to / from));
}

/* In a column of units that do not all convert, the first time and the first size set the unit. */
struct span table_event_unit(struct text_table *t, const struct table_row *row)
{
	const struct unit unit = unit_find(row->cells[t->event_units]);

	if (!t->first_units[unit.dimension])
		t->first_units[unit.dimension] = unit.name;
	return unit.dimension ? span_of(t->first_units[unit.dimension])
			      : row->cells[t->event_units];
}

static int read_number(struct text_table *t, const struct table_column *c,
		       const struct table_row *row, const struct numeral *n, struct amount *value,
		       struct error *err)
{
	const double x = amount_as_real(n->with[c->mark]);
	const struct span unit = c->in_event_units ? row->cells[t->event_units] : n->unit;

	if (c->derived) {
		const double factor = t->reader->factors[c->derived], count = round(x * factor);

		if (factor > 0 && count >= 0 && count < 0x1p64)
			*value = amount_count((uint64_t)count);
		return 0;
	}
	if (n->unit.len && !units_convert(span_head(n->unit, 15), span_of(c->heading.unit)))
		return reject(t, c, row, "a number in the unit of the other rows", err);
	if (!n->unit.len && c->has_units && x != 0)
		return reject(t, c, row, "a unit, as in the other cells", err);
	if (x < 0 && (c->heading.calls || c->heading.samples) && !c->heading.percent)
		return reject(t, c, row, "a count of 0 or more", err);
	if (c->in_event_units && unit.len &&
	    is_rate_unit(unit) != (c->heading.direction == LOWER_IS_WORSE))
		return table_error(t->reader, row->line, err,
				   "'%s' puts rates and costs in one column; use separate files",
				   error_excerpt(unit).text);
	*value = convert(n->with[c->mark], unit,
			 c->in_event_units ? table_event_unit(t, row) : span_of(c->heading.unit));
	return isinf(amount_as_real(*value)) ? reject(t, c, row, "a finite number", err) : 0;
}

/* A column that was empty in the head is one of numbers or of text, as its first cell is. */
int table_read_value(struct text_table *t, struct table_column *c, const struct table_row *row,
		     struct amount *value, struct error *err)
{
	const struct numeral n = parse_cell(t, c, row);

	*value = (struct amount){ 0 };
	c->is_text = c->is_text || (n.kind == NUMERAL_TEXT && !c->has_numbers && !c->chosen &&
				    !c->heading.measure);
	if (n.kind == NUMERAL_MISSING || c->is_text)
		return 0;
	c->has_numbers = true;
	if (n.kind == NUMERAL_TEXT)
		return reject(t, c, row, "a number", err);
	if (n.kind == NUMERAL_UNUSABLE)
		return reject(t, c, row,
			      "a number that is written in full, finite and fits in 64 bits", err);
	return check_mark(t, c, row, &n, err) < 0 ? -1 : read_number(t, c, row, &n, value, err);
}

/* "time_unit" is that of the times. "Unit" is that of whatever has none and is no count. */
static bool takes_unit_from(const struct heading *h, const struct heading *units)
{
	if (*h->unit || h->count || heading_has(h, "threads iterations size share change diff"))
		return false;
	return !heading_has(units, "time") || h->time ||
	       heading_has(h, "cpu real wall self total mean median min max");
}

/* Rows in units that do not convert are kept apart, as events. */
static void apply_unit_column(struct text_table *t, const struct table_column *units)
{
	struct span first = SPAN("");
	/* Other events, in other units, may follow the head. */
	bool mixed = t->head.full && table_has(t, ROLE_EVENT);

	for (size_t i = 0; i < t->head.rows.count && !first.len; i++)
		first = t->head.rows.items[i].cells[units->position];
	for (size_t i = 0; i < t->head.rows.count; i++) {
		const struct span unit = t->head.rows.items[i].cells[units->position];

		mixed |= (unit.len || table_has(t, ROLE_EVENT)) && !units_convert(first, unit);
	}
	for (size_t i = 0; i < t->metrics.count; i++) {
		struct table_column *c = &t->metrics.items[i];

		if (!takes_unit_from(&c->heading, &units->heading))
			continue;
		if (mixed) {
			t->event_units = units->position;
			c->in_event_units = true;
			c->heading.direction =
				is_rate_unit(first) ? LOWER_IS_WORSE : HIGHER_IS_WORSE;
		} else if (c->unit_column == NO_COLUMN || c->unit_column < c->position) {
			/* Of several columns of units, each is for those on its left. */
			c->unit_column = units->position;
		}
	}
}

/* Between semicolons the decimal mark is assumed to be a comma, and elsewhere a point. */
static void survey(const struct text_table *t, struct table_column *c)
{
	size_t numbers = 0, texts = 0;

	c->mark_known = c->mark_fixed = t->reader->options->decimal_given;
	c->mark = c->mark_known				? t->reader->options->decimal
		  : t->reader->dialect.separator == ';' ? DECIMAL_COMMA
							: DECIMAL_POINT;
	for (size_t i = 0; i < t->head.rows.count; i++) {
		const enum numeral_kind kind = parse_cell(t, c, &t->head.rows.items[i]).kind;

		texts += kind == NUMERAL_TEXT;
		numbers += kind > NUMERAL_TEXT;
	}
	c->is_text = texts > TEXT_MAJORITY * numbers && !c->chosen && !c->heading.measure;
	c->has_numbers = texts || numbers;
}

/* If all columns are text they stay, so that the first such cell is reported. */
static void keep_number_columns(struct text_table *t)
{
	bool shown[DECIMAL_MARKS] = { false }, any = false;
	size_t kept = 0;

	for (size_t i = 0; i < t->metrics.count; i++) {
		struct table_column *c = &t->metrics.items[i];

		survey(t, c);
		any |= c->has_numbers && !c->is_text;
		shown[c->mark] |= c->mark_known && !c->is_text;
	}
	for (size_t i = 0; i < t->metrics.count; i++) {
		struct table_column c = t->metrics.items[i];

		if (!c.mark_known && shown[DECIMAL_POINT] != shown[DECIMAL_COMMA]) {
			c.mark = shown[DECIMAL_POINT] ? DECIMAL_POINT : DECIMAL_COMMA;
			c.mark_known = true;
		}
		c.is_text &= any;
		if (!c.is_text)
			t->metrics.items[kept++] = c;
	}
	t->metrics.count = kept;
}

int table_survey_columns(struct text_table *t, struct error *err)
{
	for (size_t i = 0, found = 0; i < t->columns.count && found < MAX_UNIT_COLUMNS; i++) {
		const struct table_column *c = &t->columns.items[i];
		const struct span name = span_of(c->heading.name);
		const bool units =
			!c->chosen && (word_in("unit units", name) || span_ends(name, "-unit"));

		found += units;
		if (units)
			apply_unit_column(t, c);
	}
	keep_number_columns(t);
	return t->metrics.count ? 0 : table_error(t->reader, t->header_line, err, NO_NUMBERS);
}
