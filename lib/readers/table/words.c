#include "readers/table/words.h"

#include "readers/table/numeral.h"

#include <strings.h>

bool table_words_hold(const char *list, struct span word)
{
	for (const char *end = list; *end; list = end + 1) {
		end = strchrnul(list, ' ');
		if ((size_t)(end - list) == word.len && strncasecmp(list, word.ptr, word.len) == 0)
			return true;
	}
	return false;
}

bool table_words_hold_part(const char *list, const char *name)
{
	for (struct span rest = span_of(name); rest.len;)
		if (table_words_hold(list, span_split(&rest, '-')))
			return true;
	return false;
}

static bool is_unit(struct span s)
{
	return table_numeral_seconds(s) > 0 || span_ends(s, "/s") ||
	       table_words_hold("% min h cycles b bytes kb kib mb mib gb gib j w hz mhz ghz", s);
}

static bool is_not_opening(char c)
{
	return c != '(' && c != '[' && c != ',';
}

bool table_heading_set_unit(struct heading *h, struct span unit)
{
	if (span_skip(&unit, "(") || span_skip(&unit, "["))
		unit = span_head(unit, unit.len - 1);
	unit = span_trim(unit);
	if (unit.len >= sizeof h->unit || !is_unit(unit))
		return false;
	if (table_numeral_seconds(unit) == 1)
		unit = SPAN("s");
	memcpy(h->unit, unit.ptr, unit.len);
	h->unit[unit.len] = '\0';
	return true;
}

/* Brackets that hold no unit, as in "Time (self)", are part of the name. */
static struct span take_unit(struct heading *h, struct span cell)
{
	struct span name = cell;

	if (!span_chop(&name, ")"))
		span_chop(&name, "]");

	const struct span unit = span_take_last(&name, is_not_opening);

	if (name.len > 1 && table_heading_set_unit(h, unit))
		return name;
	if (span_contains(cell, "%"))
		h->unit[0] = '%';
	return cell;
}

struct heading table_heading_parse(struct span cell)
{
	struct heading h = { { 0 }, { 0 } };

	spelling_hyphenate(h.name, take_unit(&h, cell));
	if (!*h.name && *h.unit)
		memcpy(h.name, "percent", sizeof "percent");
	return h;
}
