/* Number columns: what their cells show, and what follows from that at the end. */
#include "readers/table/intake.h"

#include <inttypes.h>
#include <stdio.h>

enum {
	/* A column with this many times more words than numbers is one of text. */
	TEXT_MAJORITY = 4,
};

static inline void sight(struct sighting *first, uint64_t line, struct span cell)
{
	if (!first->line)
		*first = (struct sighting){ line, error_excerpt(cell) };
}

static inline void note_marks(struct number_column *c, const struct numeral *n, struct span cell,
			      uint64_t line)
{
	const struct amount point = n->under[DECIMAL_POINT], comma = n->under[DECIMAL_COMMA];

	if (point.kind == AMOUNT_MISSING || comma.kind == AMOUNT_MISSING)
		sight(&c->proof[point.kind ? DECIMAL_POINT : DECIMAL_COMMA], line, cell);
	else if (amount_as_real(point) != amount_as_real(comma))
		sight(&c->doubt[span_contains(cell, ".") ? DECIMAL_POINT : DECIMAL_COMMA], line,
		      cell);
}

/* Brings a value with a unit of its own to the column's. False if they are of different kinds. */
static bool convert(struct number_column *c, struct numeral *n, struct span unit)
{
	if (span_is(unit, c->heading.unit))
		return true;

	const double from = table_numeral_seconds(unit);

	if (!*c->heading.unit) {
		c->heading.unit[0] = from > 0 ? 's' : '%';
		c->unit_in_cells = true;
		c->combine = table_meaning_metric(&c->heading).combine;
	}

	const double to = table_numeral_seconds(span_of(c->heading.unit));

	for (size_t i = 0; i < DECIMAL_MARKS && from > 0 && to > 0; i++)
		if (n->under[i].kind)
			n->under[i] = amount_real(amount_as_real(n->under[i]) / (to / from));
	return (from > 0 && to > 0) || span_is(unit, c->heading.unit);
}

/* Of values that do not add up, the largest is kept. */
static inline bool combine(struct amount *sum, struct amount more, enum combine how)
{
	if (how == COMBINE_SUM)
		return amount_add(sum, more);
	if (sum->kind == AMOUNT_MISSING || amount_exceeds(more, *sum))
		*sum = more;
	return sum->kind != AMOUNT_REAL || isfinite(sum->real);
}

/* 1.2K has lost its digits, so it is refused; but its column must not pass for text. */
static bool is_abbreviated(struct span cell)
{
	struct numeral n;
	struct span unit;

	return table_words_hold("k m g bn kb mb gb kib mib gib",
				span_take_last(&cell, is_letter)) &&
	       table_numeral_parse(span_trim(cell), &n, &unit) == NUMERAL_READ;
}

__attribute__((always_inline)) static inline int take_number(struct number_column *c,
							     const struct numeral *n,
							     struct span cell, uint64_t line,
							     struct numeral *sum, struct error *err)
{
	note_marks(c, n, cell, line);
#pragma GCC unroll 2
	for (size_t i = 0; i < DECIMAL_MARKS; i++)
		if (!combine(&sum->under[i], n->under[i], c->combine))
			return error_set(err, "the sum of '%s' overflows at '%s'", c->title.text,
					 error_excerpt(cell).text);
	return 0;
}

static inline double either_value(const struct numeral *n)
{
	return amount_as_real(n->under[DECIMAL_POINT].kind ? n->under[DECIMAL_POINT]
							   : n->under[DECIMAL_COMMA]);
}

__attribute__((noinline)) static int take_unusual(struct number_column *c, struct span cell,
						  uint64_t line, struct numeral *sum,
						  struct error *err)
{
	struct numeral n;
	struct span unit;
	const enum numeral_status status = table_numeral_parse(cell, &n, &unit);

	if (status == NUMERAL_MISSING)
		return 0;
	*(status == NUMERAL_TEXT && !is_abbreviated(cell) ? &c->texts : &c->numbers) += 1;
	if (status != NUMERAL_READ || (unit.len && !convert(c, &n, unit))) {
		sight(status == NUMERAL_UNUSABLE ? &c->unusable : &c->text, line, cell);
		return 0;
	}
	if (either_value(&n) < 0)
		sight(&c->negative, line, cell);
	if (either_value(&n) != 0 && unit.len == 0)
		sight(&c->unitless, line, cell);
	return take_number(c, &n, cell, line, sum, err);
}

int table_take_cells(struct intake *s, const struct split_row *row, size_t entry, struct error *err)
{
	const size_t count = s->columns.count;

	for (size_t i = 0; i < count; i++) {
		struct number_column *c = &s->columns.items[i];
		struct numeral *sum = &s->values.items[entry * count + i];
		const struct span cell = row->cells.items[c->position];
		struct numeral n;
		/* Once a column has had a bare number, one more tells nothing about its unit. */
		const bool usual = c->unitless.line && table_numeral_parse_usual(cell, &n);

		c->numbers += usual;
		if ((usual ? take_number(c, &n, cell, row->line, sum, err)
			   : take_unusual(c, cell, row->line, sum, err)) < 0)
			return -1;
	}
	return 0;
}

static int reject(const struct intake *s, const struct number_column *c, const struct sighting *at,
		  const char *expected, struct error *err)
{
	return table_error(s, at->line, err, "expected %s under '%s', found '%s'", expected,
			   c->title.text, at->cell.text);
}

static int check_cells(const struct intake *s, const struct number_column *c, struct error *err)
{
	const struct sighting *point = &c->proof[DECIMAL_POINT], *comma = &c->proof[DECIMAL_COMMA];
	const struct sighting *first = point->line < comma->line ? point : comma;
	const struct sighting *second = first == point ? comma : point;

	if (c->text.line)
		return reject(s, c, &c->text, "a number", err);
	if (c->unusable.line)
		return reject(s, c, &c->unusable, "a number that is finite and fits in 64 bits",
			      err);
	if (c->negative.line &&
	    table_words_hold("calls samples", span_of(table_meaning_metric_name(&c->heading))))
		return reject(s, c, &c->negative, "a count of 0 or more", err);
	if (c->unit_in_cells && c->unitless.line)
		return reject(s, c, &c->unitless, "a unit, as in the other cells", err);
	if (first->line)
		return table_error(s, second->line, err,
				   "'%s' under '%s' has another decimal mark than '%s' on line "
				   "%" PRIu64,
				   second->cell.text, c->title.text, first->cell.text, first->line);
	return 0;
}

static enum decimal_mark other_mark(enum decimal_mark mark)
{
	return mark == DECIMAL_POINT ? DECIMAL_COMMA : DECIMAL_POINT;
}

/* The one mark that some of these columns prove, or DECIMAL_MARKS. */
static enum decimal_mark proven_mark(const struct intake *s, const uint32_t *columns, size_t count)
{
	bool point = false, comma = false;

	for (size_t i = 0; i < count; i++) {
		point |= s->columns.items[columns[i]].proof[DECIMAL_POINT].line > 0;
		comma |= s->columns.items[columns[i]].proof[DECIMAL_COMMA].line > 0;
	}
	return point == comma ? DECIMAL_MARKS : point ? DECIMAL_POINT : DECIMAL_COMMA;
}

/*
 * With nothing else to go by: semicolons are the separator where the comma is the decimal mark,
 * and counts are whole. DECIMAL_MARKS where the two readings remain open.
 */
static enum decimal_mark customary_mark(const struct intake *s, const struct number_column *c,
					enum decimal_mark seen)
{
	const enum decimal_mark usual = s->dialect.separator == ';' ? DECIMAL_COMMA : DECIMAL_POINT;

	if (c->doubt[other_mark(seen)].line)
		return DECIMAL_MARKS;
	return table_meaning_is_count(&c->heading) == (seen != usual) ? usual : DECIMAL_MARKS;
}

static int choose_mark(const struct intake *s, const uint32_t *column, enum decimal_mark of_file,
		       struct error *err)
{
	struct number_column *c = &s->columns.items[*column];
	const enum decimal_mark seen = c->doubt[DECIMAL_COMMA].line ? DECIMAL_COMMA : DECIMAL_POINT;

	c->mark = s->options->decimal_given ? s->options->decimal : proven_mark(s, column, 1);
	if (c->mark == DECIMAL_MARKS)
		c->mark = c->doubt[seen].line ? of_file : DECIMAL_POINT;
	if (c->mark == DECIMAL_MARKS)
		c->mark = customary_mark(s, c, seen);
	if (c->mark == DECIMAL_MARKS)
		return table_error(s, c->doubt[seen].line, err,
				   "'%s' under '%s' may have a decimal or a thousands mark; give "
				   "parse-table --decimal point or --decimal comma",
				   c->doubt[seen].cell.text, c->title.text);
	if (c->proof[other_mark(c->mark)].line)
		return reject(s, c, &c->proof[other_mark(c->mark)],
			      c->mark == DECIMAL_POINT ? "a decimal point" : "a decimal comma",
			      err);
	return 0;
}

static struct heading *heading_of(const struct intake *s, size_t metric)
{
	return &s->columns.items[s->metrics.items[metric]].heading;
}

static size_t namesakes(const struct intake *s, const char *name)
{
	size_t count = 0;

	for (size_t i = 0; i < s->metrics.count; i++)
		count += strcmp(heading_of(s, i)->name, name) == 0;
	return count;
}

/* Time (%) must not be taken for Time (s), in this table or in one that it is compared with. */
static void settle_name(const struct intake *s, struct heading *h)
{
	const char *usual = table_meaning_metric_name(h);
	const size_t len = strlen(h->name);

	if (strcmp(h->unit, "%") == 0) {
		if (namesakes(s, h->name) > 1 ||
		    table_words_hold("calls samples time cpu-time cycles", span_of(usual)))
			snprintf(h->name + len, sizeof h->name - len, "-percent");
	} else if (usual != h->name && namesakes(s, usual) == 0) {
		snprintf(h->name, sizeof h->name, "%s", usual);
	}
	if (s->vtune && !*h->unit && table_words_hold_part("time", h->name))
		h->unit[0] = 's';
}

/* What adds up comes before what does not, and a measure of cost before a size or a miss count. */
static int prominence(const struct intake *s, size_t metric)
{
	const struct number_column *c = &s->columns.items[s->metrics.items[metric]];

	return 2 * (c->combine == COMBINE_SUM) + table_meaning_is_cost(&c->heading);
}

static void put_main_first(struct intake *s)
{
	size_t best = 0;

	for (size_t i = 1; i < s->metrics.count; i++)
		if (prominence(s, i) > prominence(s, best))
			best = i;

	const uint32_t column = s->metrics.items[best];

	memmove(s->metrics.items + 1, s->metrics.items, best * sizeof column);
	s->metrics.items[0] = column;
}

static int choose_metrics(struct intake *s, struct error *err)
{
	for (uint32_t i = 0; i < s->columns.count; i++) {
		const struct number_column *c = &s->columns.items[i];

		if (!c->required && c->texts > TEXT_MAJORITY * c->numbers)
			continue;
		if (check_cells(s, c, err) < 0)
			return -1;
		if (c->numbers && !ARRAY_PUSH(s->metrics, i))
			return error_memory(err);
	}
	if (s->metrics.count)
		return 0;
	for (size_t i = s->columns.count; i-- > 0;)
		if (s->columns.items[i].text.line)
			return check_cells(s, &s->columns.items[i], err);
	return table_error(s, s->header_line, err, "the table has no %s",
			   s->entries.count ? "column of numbers" : "rows under its header");
}

int table_settle_columns(struct intake *s, struct error *err)
{
	if (choose_metrics(s, err) < 0)
		return -1;

	const enum decimal_mark of_file = proven_mark(s, s->metrics.items, s->metrics.count);

	for (size_t i = 0; i < s->metrics.count; i++) {
		if (choose_mark(s, &s->metrics.items[i], of_file, err) < 0)
			return -1;
		settle_name(s, heading_of(s, i));
		/* A table of variation may hold modules alone, with no marked row to show it. */
		s->bare_is_module |= table_meaning_is_variation(heading_of(s, i)) &&
				     s->roles == (ROLE_BIT(ROLE_BENCH) | ROLE_BIT(ROLE_SYMBOL));
	}
	for (size_t i = 0; i < s->metrics.count; i++)
		if (namesakes(s, heading_of(s, i)->name) > 1)
			return table_error(s, s->header_line, err,
					   "two columns are called '%s'; choose with --metric",
					   heading_of(s, i)->name);
	if (!s->options->metrics.len)
		put_main_first(s);
	return 0;
}
