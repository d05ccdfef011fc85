#include "stream/event.h"

#include "base/array.h"

/* Of the modifiers in perf-list(1), only these change what is counted. */
#define MODES "ukhGI"
#define MODIFIERS MODES "HpPSDWebR"

static bool is_modifier(char c)
{
	return c && strchr(MODIFIERS, c);
}

/* Removes ":ppu". A tracepoint such as "sched:sched_switch" has no such end. */
static struct span take_marks(struct span *name)
{
	struct span rest = *name;
	const struct span marks = span_take_last(&rest, is_modifier);

	if (!marks.len || !span_chop(&rest, ":"))
		return SPAN("");
	*name = rest;
	return marks;
}

struct event event_parse(struct span spelling)
{
	static const char *const cores[] = { "cpu_core", "cpu_atom", "cpu_lowpower",
					     "armv8_",	 "armv9_",   "apple_" };
	struct event event = { SPAN(""), spelling, SPAN(""), false };
	struct span rest = spelling;
	const struct span pmu = span_split(&rest, '/');

	if (span_contains(rest, "/")) {
		event.pmu = pmu;
		event.name = span_split(&rest, '/');
		span_skip(&rest, ":");
		event.marks = rest;
	}
	for (size_t i = 0; i < COUNT_OF(cores); i++)
		event.hybrid |= span_starts(event.pmu, cores[i]);
	if (event.hybrid || span_is(event.pmu, "cpu"))
		event.pmu = SPAN("");
	if (!event.marks.len)
		event.marks = take_marks(&event.name);
	return event;
}

static unsigned modes_of(struct event event)
{
	unsigned modes = 0;

	for (unsigned i = 0; MODES[i]; i++)
		modes |= memchr(event.marks.ptr, MODES[i], event.marks.len) ? 1U << i : 0;
	return modes;
}

/* A term such as "period=99" says how an event is sampled, not what it counts. */
static bool is_about_sampling(struct span term)
{
	static const char *const names[] = { "period", "freq",	    "call-graph", "stack-size",
					     "time",   "max-stack", "branch_type" };
	const struct span name = span_split(&term, '=');

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (term.len && span_is(name, names[i]))
			return true;
	return false;
}

struct span event_usual_name(struct span term)
{
	static const char *const aliases[][2] = {
		{ "cpu-cycles", "cycles" },	      { "cpu_cycles", "cycles" },
		{ "faults", "page-faults" },	      { "cs", "context-switches" },
		{ "migrations", "cpu-migrations" },   { "branch-instructions", "branches" },
		{ "task-clock-msecs", "task-clock" },
	};

	for (size_t i = 0; i < COUNT_OF(aliases); i++)
		if (span_is(term, aliases[i][0]))
			return span_of(aliases[i][1]);
	return term;
}

void event_spell(struct buffer *out, struct span spelling)
{
	struct event event = event_parse(spelling);
	const unsigned modes = modes_of(event);
	const char *separator = event.pmu.len ? "/" : "";

	buffer_add(out, event_usual_name(event.pmu));
	while (event.name.len) {
		const struct span term = span_split(&event.name, ',');

		if (is_about_sampling(term))
			continue;
		buffer_add_string(out, separator);
		buffer_add(out, event_usual_name(term));
		separator = ",";
	}
	buffer_add_string(out, modes ? ":" : "");
	for (unsigned i = 0; MODES[i]; i++)
		if (modes >> i & 1)
			buffer_add_byte(out, MODES[i]);
}

bool event_is_cpu_clock(struct span spelling)
{
	const struct event event = event_parse(spelling);
	const struct span name = event.pmu.len ? event.pmu : event.name;

	return span_is(name, "cpu-clock") || span_is(name, "task-clock");
}

bool event_is_off_cpu(struct span spelling)
{
	return span_is(event_parse(spelling).name, EVENT_OFF_CPU);
}

bool event_is_clock(struct span spelling)
{
	return event_is_cpu_clock(spelling) || event_is_off_cpu(spelling);
}

bool event_same_modes(struct span a, struct span b)
{
	return modes_of(event_parse(a)) == modes_of(event_parse(b));
}
