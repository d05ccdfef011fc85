#include "readers/callgrind/glossary.h"

#include "base/number.h"

enum {
	SMALL_NUMBERS = 1 << 18,
};

/* Removes a leading "(7)". */
static inline bool take_number(struct span *text, uint64_t *number)
{
	struct span rest = *text;

	if (!span_skip(&rest, "(") || !number_parse_count(span_take(&rest, is_digit), number) ||
	    !span_skip(&rest, ")"))
		return false;
	*text = span_trim(rest);
	return true;
}

/* Rust's names hold apostrophes of their own: for<'a> fn(&'a str). */
static bool is_lifetime(struct span name, size_t at)
{
	struct span rest = span_from(name, at + 1);

	return strchr("<& ", name.ptr[at - 1]) &&
	       (span_skip(&rest, "_") || span_take(&rest, is_letter).len == 1) && rest.len &&
	       (is_digit(*rest.ptr) || strchr(",> ", *rest.ptr));
}

static struct span without_context(struct span name)
{
	for (struct span rest = span_from(name, 1); span_split(&rest, '\''), rest.len;) {
		const size_t at = name.len - rest.len - 1;

		if (!is_lifetime(name, at))
			return span_head(name, at);
	}
	return name;
}

static inline int look_up(const struct glossary *g, uint64_t number, struct span text,
			  uint32_t *name, struct error *err)
{
	const uint64_t at = number < SMALL_NUMBERS
				    ? number
				    : SMALL_NUMBERS + (uint64_t)SET_FIND(g->large, &number);

	if (at >= g->names.count || !g->names.items[at])
		return error_set(err, "'%s' stands for no name given before",
				 error_excerpt(text).text);
	*name = g->names.items[at] - 1;
	return 0;
}

/* With --compress-mangled, even a name being defined is made of numbers: (9) (7)'(5). */
static int read_name(const struct glossary *g, struct span text, struct names *names,
		     uint32_t *name, struct error *err)
{
	const struct span own = g->has_contexts ? without_context(text) : text;
	struct span rest = own;
	uint64_t number;

	if (take_number(&rest, &number) && rest.len == 0)
		return look_up(g, number, own, name, err);
	*name = span_is(own, "???") ? 0 : names_add(names, own);
	return 0;
}

int callgrind_glossary_read(struct glossary *g, struct span text, struct names *names,
			    uint32_t *name, struct error *err)
{
	struct span rest = text;
	uint64_t number;
	uint32_t small;

	/* Most are only a short number, which is read with no branch on its digits. */
	if (text.len - strlen("(7)") < sizeof(uint64_t) && span_starts(text, "(") &&
	    span_ends(text, ")") &&
	    number_parse_digits(text.ptr + 1, text.len - strlen("()"), &small))
		return look_up(g, small, text, name, err);
	if (!take_number(&rest, &number))
		return read_name(g, text, names, name, err);
	if (rest.len == 0)
		return look_up(g, number, text, name, err);
	if (read_name(g, rest, names, name, err) < 0)
		return -1;

	const size_t at = number < SMALL_NUMBERS
				  ? number
				  : SMALL_NUMBERS + (size_t)SET_ADD(g->large, &number);

	if (SET_FAILED(g->large) || !ARRAY_EXTEND(g->names, at + 1))
		return error_memory(err);
	g->names.items[at] = *name + 1;
	return 0;
}

void callgrind_glossary_release(struct glossary *g)
{
	SET_RELEASE(g->large);
	ARRAY_RELEASE(g->names);
}
