#include "readers/pprof/prune.h"

enum {
	MAX_PATTERN_SIZE = 4096,
	MAX_OPTIONALS = 32,
};

/* What came before a character of a pattern. */
enum token {
	TOKEN_START,	  /* of the pattern, a group or an alternative */
	TOKEN_CHARACTER,  /* also '.', and the end of a class such as [0-9] */
	TOKEN_GROUP,	  /* its closing parenthesis */
	TOKEN_QUANTIFIER, /* '?', '*' or '+' */
};

static enum token token_of(char c)
{
	if (c == '(' || c == '|')
		return TOKEN_START;
	return c == ')' ? TOKEN_GROUP : strchr("?*+", c) ? TOKEN_QUANTIFIER : TOKEN_CHARACTER;
}

/* regcomp can take exponential time on counts, anchors, repeated groups and empty alternatives. */
static bool may_follow(enum token before, char c)
{
	if (c == '*' || c == '+')
		return before == TOKEN_CHARACTER;
	if (c == '?')
		return before == TOKEN_CHARACTER || before == TOKEN_GROUP;
	return c == '|' || c == ')' ? before != TOKEN_START : !strchr("{^$", c);
}

static bool is_simple(struct span pattern)
{
	enum token before = TOKEN_START;
	size_t optionals = 0;

	for (size_t i = 0; i < pattern.len; i++) {
		const char c = pattern.ptr[i];

		if (c == '\\' && (++i == pattern.len || !strchr(".*+?()[]{}|^$\\", pattern.ptr[i])))
			return false;
		if (!may_follow(before, c))
			return false;
		before = token_of(c);
		optionals += c == '?';
	}
	return pattern.len <= MAX_PATTERN_SIZE && optionals <= MAX_OPTIONALS;
}

static bool compile(struct pprof_pruner *p, regex_t *regex, struct span pattern)
{
	if (pattern.len == 0 || !is_simple(pattern))
		return false;
	p->text.len = 0;
	buffer_printf(&p->text, "^(%.*s)$", (int)pattern.len, pattern.ptr);
	return regcomp(regex, buffer_string(&p->text), REG_EXTENDED | REG_NOSUB) == 0;
}

bool pprof_pruner_init(struct pprof_pruner *p, struct span drop, struct span keep)
{
	p->has_keep = compile(p, &p->keep, keep);
	p->has_drop = (p->has_keep || keep.len == 0) && compile(p, &p->drop, drop);
	return p->has_drop || drop.len == 0;
}

void pprof_pruner_release(struct pprof_pruner *p)
{
	if (p->has_drop)
		regfree(&p->drop);
	if (p->has_keep)
		regfree(&p->keep);
	buffer_release(&p->text);
}

/* pprof matches a name without its parameters. */
static struct span without_parameters(struct span name)
{
	struct span rest = name;

	while (rest.len && (span_skip(&rest, "(anonymous namespace)") ||
			    span_skip(&rest, "operator()") || *rest.ptr != '('))
		rest = span_from(rest, !span_starts(rest, "("));
	return span_between(name.ptr, rest.ptr);
}

bool pprof_pruner_drops(struct pprof_pruner *p, struct span function)
{
	if (!p->has_drop || function.len == 0)
		return false;
	p->text.len = 0;
	buffer_add(&p->text, without_parameters(function));

	const char *name = buffer_string(&p->text);

	return regexec(&p->drop, name, 0, NULL, 0) == 0 &&
	       !(p->has_keep && regexec(&p->keep, name, 0, NULL, 0) == 0);
}
