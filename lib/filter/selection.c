#include "filter/selection.h"

#include "base/buffer.h"
#include "stream/unit.h"

#include <errno.h>
#include <math.h>

void selection_release(struct selection *s)
{
	for (size_t subject = 0; subject < SUBJECT_COUNT; subject++) {
		for (struct pattern *p; (p = s->patterns[subject]); free(p)) {
			s->patterns[subject] = p->next;
			regfree(&p->regex);
		}
	}
	ARRAY_RELEASE(s->ranges);
}

/* Parentheses would renumber a back-reference, and pair with a ')' that stands for itself. */
static bool can_be_grouped(struct span text)
{
	size_t depth = 0;

	for (size_t i = 0; i < text.len; i++) {
		const char c = text.ptr[i];

		depth += c == '(';
		if ((c == ')' && depth-- == 0) ||
		    (c == '\\' && ++i < text.len && is_digit(text.ptr[i])))
			return false;
	}
	return true;
}

/*
 * regexec tries each start in turn, and with a repetition each try can run to the name's end.
 * Anchored behind ".*", the expression is found in one pass.
 */
static int compile(regex_t *regex, const char *text)
{
	struct buffer anchored = { 0 };
	int fault = regcomp(regex, text, REG_EXTENDED | REG_NOSUB);

	if (fault || !strpbrk(text, "*+{") || !can_be_grouped(span_of(text)))
		return fault;
	regfree(regex);
	buffer_printf(&anchored, "^.*(%s)", text);
	fault = regcomp(regex, buffer_string(&anchored), REG_EXTENDED | REG_NOSUB);
	buffer_release(&anchored);
	return fault;
}

int selection_add_pattern(struct selection *s, unsigned subject, bool negated, const char *text,
			  struct error *err)
{
	if (!*text)
		return error_set(err, "an empty expression would match everything");

	struct pattern *p = xmalloc(sizeof *p);
	const int fault = compile(&p->regex, text);

	must(fault != REG_ESPACE);
	if (fault) {
		regerror(fault, &p->regex, err->text, sizeof err->text);
		free(p);
		return -1;
	}
	p->negated = negated;
	p->next = s->patterns[subject];
	s->patterns[subject] = p;
	return 0;
}

/* Leaves *nanoseconds alone if the text is empty. */
static bool parse_time(struct span text, uint64_t *nanoseconds)
{
	double time;

	if (text.len == 0)
		return true;
	if (!unit_parse_time(text, &time) || time < 0 || time >= 0x1p64)
		return false;
	*nanoseconds = (uint64_t)round(time);
	return true;
}

int selection_add_range(struct selection *s, bool negated, const char *text, struct error *err)
{
	struct time_range range = { 0, UINT64_MAX, negated };
	struct span to = span_of(text);
	const struct span from = span_split(&to, ':');

	if (!strchr(text, ':') || !parse_time(from, &range.from) || !parse_time(to, &range.to))
		return error_set(err, "expected a range of seconds such as 2:10, 2: or :500ms");
	if (range.from >= range.to)
		return error_set(err, "the range must end after it starts");
	ARRAY_PUSH(s->ranges, range);
	return 0;
}

unsigned selection_try(const struct selection *s, unsigned subject, const char *name)
{
	unsigned outcome = 0;
	bool has_plain = false;

	for (const struct pattern *p = s->patterns[subject]; p; p = p->next) {
		has_plain |= !p->negated;
		/* glibc reports a lack of memory as REG_NOMATCH; only errno shows it. */
		errno = 0;

		const int result = regexec(&p->regex, *name ? name : UNKNOWN_NAME, 0, NULL, 0);

		if (result == 0)
			outcome |= p->negated ? OUTCOME_REJECTED : OUTCOME_WANTED;
		else if (result != REG_NOMATCH || errno == ENOMEM)
			out_of_memory();
	}
	return has_plain ? outcome : outcome | OUTCOME_WANTED;
}

bool selection_keeps_time(const struct selection *s, uint64_t elapsed)
{
	unsigned outcome = 0;
	bool has_plain = false;

	for (size_t i = 0; i < s->ranges.count; i++) {
		const struct time_range *range = &s->ranges.items[i];

		has_plain |= !range->negated;
		if (elapsed >= range->from && elapsed < range->to)
			outcome |= range->negated ? OUTCOME_REJECTED : OUTCOME_WANTED;
	}
	return outcome == (has_plain ? OUTCOME_WANTED : 0);
}

bool selection_splits_profiles(const struct selection *s)
{
	static const unsigned subjects[] = {
		KEY_MODULE, KEY_SYMBOL, KEY_THREAD,	      KEY_PROCESS,	   KEY_CPU,
		KEY_COMM,   KEY_WINDOW, SUBJECT_STACK_MODULE, SUBJECT_STACK_SYMBOL
	};

	for (size_t i = 0; i < COUNT_OF(subjects); i++)
		if (s->patterns[subjects[i]])
			return true;
	return s->ranges.count > 0;
}
