#include "annotate/extent.h"

static bool is_name_byte(char c)
{
	return is_letter(c) || is_digit(c) || c == '_' || (unsigned char)c >= 0x80;
}

static bool is_other_byte(char c)
{
	return !is_name_byte(c);
}

static bool starts_with_any(struct span text, const char *set)
{
	return span_take_any(&text, set).len > 0;
}

static struct span take_name(struct span *rest)
{
	span_take(rest, is_other_byte);
	return span_take(rest, is_name_byte);
}

size_t indentation_of(struct span line)
{
	const struct span blanks = span_take(&line, is_space);
	size_t columns = 0;

	for (size_t i = 0; i < blanks.len; i++)
		columns += blanks.ptr[i] == '\t' ? TAB_WIDTH - columns % TAB_WIDTH : 1;
	return columns;
}

/* Blank lines, comments, directives and labels are indented regardless of their block. */
static bool shows_structure(struct span line)
{
	struct span code = span_trim(line);

	if (code.len == 0 || starts_with_any(code, "#/*!"))
		return false;
	span_take(&code, is_name_byte);
	return !span_is(code, ":");
}

/* Such a line is level with the function's head without being the head, as in ") -> u32 {". */
static bool continues_head(struct span line)
{
	const struct span code = span_trim(line);

	return starts_with_any(code, "{)") || span_is(code, "where") || span_starts(code, "where ");
}

/* Fortran's symbols are in lower case, as in "solve_" and "__grid_MOD_solve". */
static bool symbol_has_name(struct span symbol, struct span name)
{
	for (struct span word; (word = take_name(&symbol)).len;) {
		const size_t module = span_find(word, "_MOD_");

		if (span_equal(word, name))
			return true;
		if (module != SPAN_NOT_FOUND)
			word = span_from(word, module + strlen("_MOD_"));
		else if (!span_chop(&word, "_"))
			continue;
		if (word.len == name.len && strncasecmp(word.ptr, name.ptr, name.len) == 0)
			return true;
	}
	return false;
}

/* Whether a part of the symbol stands before parameters, as in "parse(" or "parse<T>(". */
static bool names_function(struct span line, struct span symbol)
{
	if (span_ends(line, ";") || !span_contains(line, "("))
		return false;
	for (struct span name; (name = take_name(&line)).len;)
		if ((starts_with_any(span_trim(line), "(<[") || span_is(name, "operator")) &&
		    symbol_has_name(symbol, name))
			return true;
	return false;
}

/* The outermost of the enclosing lines that name the function; an inner one is a recursive call. */
static uint32_t find_head(struct text_lines text, uint32_t line, struct span symbol)
{
	size_t limit = SIZE_MAX; /* an enclosing line is indented less than this */
	uint32_t head = 0;

	for (uint32_t at = line; at > 0 && limit > 0; at--) {
		const struct span own = text.items[at - 1];

		if (indentation_of(own) >= limit || !shows_structure(own))
			continue;
		if (names_function(own, symbol))
			head = at;
		limit = indentation_of(own) +
			(continues_head(own) || (at == line && span_starts(span_trim(own), "}")));
	}
	return head;
}

static uint32_t find_last(struct text_lines text, uint32_t head)
{
	const size_t level = indentation_of(text.items[head - 1]);
	uint32_t last = head;

	for (uint32_t at = head + 1; at <= text.count; at++) {
		const struct span own = text.items[at - 1];
		struct span code = span_trim(own);

		if (!shows_structure(own))
			continue;
		if (indentation_of(own) <= level && !continues_head(own))
			return span_starts(code, "}") || span_is_nocase(take_name(&code), "end")
				       ? at
				       : last;
		last = at;
	}
	return last;
}

/* A lambda among the template arguments does not count, as in "sort<main::{lambda()#1}>". */
bool symbol_is_closure(struct span symbol)
{
	static const char *const marks[] = { "{lambda", "{closure", "$_", "lambda$", "<lambda>" };
	struct span stem = symbol;

	if (span_take_last(&stem, is_digit).len && span_ends(stem, ".func"))
		return true;
	for (size_t i = 0; i < COUNT_OF(marks); i++) {
		const size_t at = span_find_last(symbol, marks[i]);

		if (at != SPAN_NOT_FOUND && (marks[i][0] == '<' || !span_ends(symbol, ">")))
			return true;
	}
	return false;
}

bool extent_find(struct text_lines text, uint32_t line, struct span symbol,
		 struct function_extent *extent)
{
	const uint32_t head = line <= text.count && !symbol_is_closure(symbol)
				      ? find_head(text, line, symbol)
				      : 0;

	if (!head)
		return false;
	*extent = (struct function_extent){ head, find_last(text, head) };
	return extent->last >= line;
}
