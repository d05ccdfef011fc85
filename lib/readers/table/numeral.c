#include "readers/table/numeral.h"

#include "base/number.h"
#include "readers/table/words.h"

enum {
	MAX_NUMERAL = 100,
};

/* A number without its marks. */
struct plain {
	char text[MAX_NUMERAL];
	size_t len;
};

static void add(struct plain *p, struct span s)
{
	for (size_t i = 0; i < s.len; i++)
		p->text[p->len++] = s.ptr[i];
}

/* Besides the ASCII marks: no-break, narrow no-break and thin spaces, and a curly apostrophe. */
static inline bool skip_thousands_mark(struct span *rest, enum decimal_mark mark)
{
	return span_skip(rest, mark == DECIMAL_POINT ? "," : ".") || span_skip(rest, " ") ||
	       span_skip(rest, "'") || span_skip(rest, "_") || span_skip(rest, "\xc2\xa0") ||
	       span_skip(rest, "\xe2\x80\xaf") || span_skip(rest, "\xe2\x80\x89") ||
	       span_skip(rest, "\xe2\x80\x99");
}

/* Groups have three digits, or in India two before the last. */
static bool take_whole_part(struct span *rest, enum decimal_mark mark, struct plain *p)
{
	const struct span first = span_take(rest, is_digit);
	size_t last = 3;

	add(p, first);
	while (rest->len && skip_thousands_mark(rest, mark)) {
		const struct span group = span_take(rest, is_digit);

		last = group.len;
		if (first.len == 0 || first.len > 3 || first.ptr[0] == '0' || last < 2 || last > 3)
			return false;
		add(p, group);
	}
	return last == 3;
}

static bool is_zero(char c)
{
	return c == '0';
}

static enum numeral_status read_unsigned(struct span rest, enum decimal_mark mark,
					 struct amount *out)
{
	struct plain p;
	struct span fraction = SPAN("");
	uint64_t count;
	double real;

	p.len = 0;
	if (!take_whole_part(&rest, mark, &p))
		return NUMERAL_TEXT;

	const struct span whole = { p.text, p.len };

	if (span_skip(&rest, mark == DECIMAL_POINT ? "." : ",")
		    ? (fraction = span_take(&rest, is_digit)).len == 0
		    : whole.len == 0)
		return NUMERAL_TEXT;
	span_take_last(&fraction, is_zero);
	if (rest.len == 0 && fraction.len == 0 && whole.len) {
		if (!number_parse_count(whole, &count))
			return NUMERAL_UNUSABLE;
		*out = amount_count(count);
		return NUMERAL_READ;
	}
	if (rest.len && rest.ptr[0] != 'e' && rest.ptr[0] != 'E')
		return NUMERAL_TEXT;
	add(&p, whole.len ? SPAN(".") : SPAN("0."));
	add(&p, fraction);
	add(&p, rest);
	if (!spelling_parse_real((struct span){ p.text, p.len }, &real))
		return NUMERAL_UNUSABLE;
	*out = amount_real(real);
	return NUMERAL_READ;
}

double table_numeral_seconds(struct span unit)
{
	static const struct {
		const char *spellings;
		double seconds;
	} units[] = {
		{ "s sec secs seconds", 1 },
		{ "ms msec milliseconds", 1e-3 },
		{ "us usec microseconds \xc2\xb5s \xce\xbcs", 1e-6 },
		{ "ns nsec nanoseconds", 1e-9 },
	};

	for (size_t i = 0; i < COUNT_OF(units); i++)
		if (table_words_hold(units[i].spellings, unit))
			return units[i].seconds;
	return 0;
}

static bool is_missing(struct span cell)
{
	/* The last two are the en dash and the em dash. */
	return cell.len == 0 ||
	       (cell.len <= 4 && table_words_hold("na n/a n.a. #n/a <na> null none \\n - -- --- "
						  "\xe2\x80\x93 \xe2\x80\x94",
						  cell));
}

static bool is_not_digit(char c)
{
	return !is_digit(c);
}

static bool take_unit(struct span *cell, struct span *unit)
{
	*unit = span_take_last(cell, is_not_digit);
	if (unit->len == 0)
		return true;
	if (!span_skip(unit, "\xc2\xa0") && !span_skip(unit, "\xe2\x80\xaf"))
		span_skip(unit, " ");
	return span_is(*unit, "%") || table_numeral_seconds(*unit) > 0;
}

static enum numeral_status classify_word(struct span cell)
{
	if (is_missing(cell))
		return NUMERAL_MISSING;
	return table_words_hold(
		       "nan -nan inf -inf +inf infinity #div/0! #value! #ref! #num! #name?", cell)
		       ? NUMERAL_UNUSABLE
		       : NUMERAL_TEXT;
}

enum numeral_status table_numeral_parse(struct span cell, struct numeral *out, struct span *unit)
{
	enum numeral_status best = NUMERAL_TEXT;
	struct span rest = cell;
	*unit = SPAN("");
	if (table_numeral_parse_usual(cell, out))
		return NUMERAL_READ;
	*out = (struct numeral){ 0 };
	if (cell.len >= MAX_NUMERAL || !take_unit(&rest, unit) || rest.len == 0)
		return classify_word(cell);
	span_skip(&rest, "'");

	const bool negative = !span_skip(&rest, "+") &&
			      (span_skip(&rest, "-") || span_skip(&rest, "\xe2\x88\x92"));

	for (enum decimal_mark mark = 0; mark < DECIMAL_MARKS; mark++) {
		const enum numeral_status status = read_unsigned(rest, mark, &out->under[mark]);

		if (negative && amount_as_real(out->under[mark]) > 0)
			out->under[mark] = amount_real(-amount_as_real(out->under[mark]));
		best = status > best ? status : best;
	}
	return best;
}
