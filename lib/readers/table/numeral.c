#include "readers/table/numeral.h"

#include "readers/table/heading.h"
#include "stream/unit.h"

enum {
	MAX_NUMERAL = 100,
};

/* A number without its marks. */
struct digits {
	char text[MAX_NUMERAL + 2];
	size_t len;
};

static void add(struct digits *p, struct span s)
{
	for (size_t i = 0; i < s.len; i++)
		p->text[p->len++] = s.ptr[i];
}

/* Groups have three digits, or in India two before the last. */
static bool take_whole_part(struct span *rest, enum decimal_mark mark, struct digits *p)
{
	const struct span first = span_take(rest, is_digit);
	size_t last = 3;

	add(p, first);
	while (rest->len && (span_skip(rest, mark == DECIMAL_POINT ? "," : ".") ||
			     spelling_skip_thousands_mark(rest))) {
		const struct span group = span_take(rest, is_digit);

		last = group.len;
		if (first.len == 0 || first.len > 3 || first.ptr[0] == '0' || last < 2 || last > 3)
			return false;
		add(p, group);
	}
	return last == 3;
}

static enum numeral_kind read_unsigned(struct span rest, enum decimal_mark mark, struct amount *out)
{
	struct digits p;
	struct span fraction = SPAN("");
	uint64_t count;
	double real;

	p.len = 0;
	if (!take_whole_part(&rest, mark, &p))
		return NUMERAL_TEXT;
	if (span_skip(&rest, mark == DECIMAL_POINT ? "." : ",")
		    ? (fraction = span_take(&rest, is_digit)).len == 0
		    : p.len == 0)
		return NUMERAL_TEXT;
	if (rest.len && rest.ptr[0] != 'e' && rest.ptr[0] != 'E')
		return NUMERAL_TEXT;
	add(&p, p.len ? SPAN("") : SPAN("0"));
	span_take_last_any(&fraction, "0");

	const bool whole = rest.len == 0 && fraction.len == 0;

	add(&p, whole ? SPAN("") : SPAN("."));
	add(&p, fraction);
	add(&p, rest);
	if (whole ? !number_parse_count((struct span){ p.text, p.len }, &count)
		  : !number_parse_real((struct span){ p.text, p.len }, &real))
		return NUMERAL_UNUSABLE;
	*out = whole ? amount_count(count) : amount_real(real);
	return NUMERAL_NUMBER;
}

static enum numeral_kind classify_word(struct span cell)
{
	if (cell.len > strlen("infinity"))
		return NUMERAL_TEXT;
	/* The last two are the en dash and the em dash. */
	if (cell.len == 0 ||
	    word_in("na n/a n.a. #n/a <na> null none \\n - -- --- \xe2\x80\x93 \xe2\x80\x94", cell))
		return NUMERAL_MISSING;
	return word_in("nan -nan inf -inf +inf infinity #value! #ref! #num! #name?", cell)
		       ? NUMERAL_UNUSABLE
		       : NUMERAL_TEXT;
}

static bool is_not_digit(char c)
{
	return !is_digit(c);
}

static struct span take_suffix(struct span *cell)
{
	struct span suffix = span_take_last(cell, is_not_digit);

	if (!span_skip(&suffix, NO_BREAK_SPACE) && !span_skip(&suffix, "\xe2\x80\xaf"))
		span_skip(&suffix, " ");
	return suffix;
}

/* The last is the first byte of the minus sign. */
static bool may_start_number(char c)
{
	return is_digit(c) || strchr(".,+-'\xe2", c);
}

struct numeral numeral_parse(struct span cell)
{
	uint64_t count;

	if (number_parse_count(cell, &count))
		return (struct numeral){ NUMERAL_NUMBER,
					 { amount_count(count), amount_count(count) },
					 SPAN("") };
	if (cell.len == 0 || cell.len >= MAX_NUMERAL || !may_start_number(cell.ptr[0]))
		return (struct numeral){ .kind = classify_word(cell), .unit = SPAN("") };

	/* What follows a plus-minus sign is the error, and perhaps the unit of both. */
	struct span rest = span_trim(span_head(cell, span_find(cell, "±")));
	struct span error = span_from(cell, rest.len);
	struct numeral n = { .kind = NUMERAL_TEXT, .unit = take_suffix(&rest) };

	if (!n.unit.len && error.len && is_letter(span_end(error)[-1]))
		n.unit = take_suffix(&error);
	if (rest.len == 0)
		return (struct numeral){ .kind = classify_word(cell), .unit = SPAN("") };
	span_skip(&rest, "'");

	const bool negative = !span_skip(&rest, "+") &&
			      (span_skip(&rest, "-") || span_skip(&rest, "\xe2\x88\x92"));

	for (enum decimal_mark mark = 0; mark < DECIMAL_MARKS; mark++) {
		const enum numeral_kind kind = read_unsigned(rest, mark, &n.with[mark]);

		if (negative && amount_as_real(n.with[mark]) > 0)
			n.with[mark] = amount_real(-amount_as_real(n.with[mark]));
		n.kind = kind > n.kind ? kind : n.kind;
	}
	if (n.kind == NUMERAL_TEXT || !n.unit.len || span_is(n.unit, "%") ||
	    unit_find(n.unit).dimension)
		return n;
	return (struct numeral){ .kind = word_in("k m g bn", n.unit) ? NUMERAL_UNUSABLE
								     : NUMERAL_TEXT,
				 .unit = SPAN("") };
}
