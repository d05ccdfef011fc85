/* The names in a callgrind file: of events, and of objects, files and functions. */
#include "readers/callgrind/callgrind.h"

#include "base/number.h"
#include "readers/spelling.h"
#include "stream/unit.h"

#include <inttypes.h>

static const struct {
	const char *event, *metric;
} known_events[] = {
	{ "Ir", "instructions" },
	{ "Dr", "data-reads" },
	{ "Dw", "data-writes" },
	{ "I1mr", "l1-instruction-misses" },
	{ "D1mr", "l1-read-misses" },
	{ "D1mw", "l1-write-misses" },
	{ "ILmr", "ll-instruction-misses" },
	{ "DLmr", "ll-read-misses" },
	{ "DLmw", "ll-write-misses" },
	{ "ILdmr", "ll-instruction-write-backs" },
	{ "DLdmr", "ll-read-write-backs" },
	{ "DLdmw", "ll-write-write-backs" },
	{ "AcCost1", "l1-access-cost" },
	{ "SpLoss1", "l1-spatial-loss" },
	{ "AcCost2", "ll-access-cost" },
	{ "SpLoss2", "ll-spatial-loss" },
	{ "Bc", "conditional-branches" },
	{ "Bcm", "conditional-branch-misses" },
	{ "Bi", "indirect-branches" },
	{ "Bim", "indirect-branch-misses" },
	{ "Ge", "bus-events" },
	{ "sysCount", "system-calls" },
	{ "sysTime", "system-time" },
	{ "sysCpuTime", "system-cpu-time" },
};

/* Other writers put the unit in the name, as in "ns" or "Memory_(bytes)". */
static const char *event_unit(const struct callgrind_naming *naming, struct span event)
{
	if (span_is(event, "sysTime") || span_is(event, "sysCpuTime"))
		return naming->system_unit;
	if (naming->creator == CREATOR_XDEBUG && span_is(event, "Time"))
		return "us";
	if (naming->creator == CREATOR_XDEBUG && span_is(event, "Memory"))
		return "B";
	if (span_chop(&event, ")"))
		span_split(&event, '(');
	return event.len > 1 ? unit_find(event).name : "";
}

int callgrind_add_event(const struct callgrind_naming *naming, struct profile *profile,
			struct span event, struct error *err)
{
	char name[SPELLING_SIZE];
	struct metric metric = { .name = name, .unit = event_unit(naming, event) };

	spelling_hyphenate(name, event);
	for (size_t i = 0; i < COUNT_OF(known_events); i++)
		if (span_is(event, known_events[i].event))
			metric.name = known_events[i].metric;
	if (!*metric.name)
		return error_set(err, "expected the name of an event, found '%s'",
				 error_excerpt(event).text);
	return profile_add_metric(profile, &metric, err);
}

/* Removes a leading "(7)". */
static bool take_number(struct span *text, uint64_t *number)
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

/* Other writers' names may hold quotes of their own: <method 'read' of 'file' objects>. */
static bool is_surely_context(struct span name, size_t at)
{
	struct span rest = span_from(name, at + 1);

	return name.ptr[at - 1] == ')' ||
	       (span_take(&rest, is_digit).len && (!rest.len || *rest.ptr == '\'') &&
		name.ptr[at - 1] != ' ');
}

/* Callgrind adds a context to a name, the depth of recursion and the callers: fib'2'main. */
static struct span without_context(struct span name, enum creator creator)
{
	for (struct span rest = span_from(name, 1); span_split(&rest, '\''), rest.len;) {
		const size_t at = name.len - rest.len - 1;

		if (!is_lifetime(name, at))
			return creator == CREATOR_CALLGRIND || (creator == CREATOR_UNNAMED &&
								is_surely_context(name, at))
				       ? span_head(name, at)
				       : name;
	}
	return name;
}

/* Old versions of callgrind never define the number of an unknown object. */
static int look_up(const struct callgrind_naming *naming, enum name_kind kind, uint64_t number,
		   uint32_t *name, struct error *err)
{
	const uint32_t *known = MAP_FIND(naming->compressed[kind], &number);

	if (!known && kind == NAME_OF_FUNCTION)
		return error_set(err, "'(%" PRIu64 ")' stands for no name given before", number);
	*name = known ? *known : 0;
	return 0;
}

int callgrind_read_name(struct callgrind_naming *naming, enum name_kind kind, struct span text,
			struct names *names, uint32_t *name, struct error *err)
{
	uint64_t number, other;
	const bool numbered = take_number(&text, &number);

	if (numbered && !text.len)
		return look_up(naming, kind, number, name, err);
	if (kind == NAME_OF_FUNCTION)
		text = without_context(text, naming->creator);

	/* With --compress-mangled, even a name being defined is made of numbers: (9) (7)'(5). */
	struct span rest = text;

	if (!take_number(&rest, &other) || rest.len)
		*name = span_is(text, "???") ? 0 : names_add(names, text);
	else if (look_up(naming, kind, other, name, err) < 0)
		return -1;
	if (numbered)
		*MAP_ADD(naming->compressed[kind], &number) = *name;
	return 0;
}
