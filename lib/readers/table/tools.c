/* Recognizes some tools by their headings, and supplies the units and roles that those omit. */
#include "readers/table/reader.h"

#define HYPERFINE "command mean"
#define JMH "benchmark score error"
#define PYTEST "iqr rounds"

/* Each applies if all its markers occur in the headings, to the columns with one of its words. */
static const struct {
	const char *markers, *words;
	enum {
		IS_IN_UNIT,
		IS_BENCH,
		IS_LABEL,
		IS_BINARY
	} meaning;
	const char *unit;
} conventions[] = {
	{ HYPERFINE " stddev system", "mean stddev median user system min max", IS_IN_UNIT, "s" },
	{ HYPERFINE " stddev system", "command", IS_BENCH, "" },
	{ HYPERFINE " relative", "command", IS_BENCH, "" },
	{ JMH, "param", IS_BENCH, "" },
	{ JMH, "samples cnt error", IS_LABEL, "" },
	{ PYTEST, "mean stddev median iqr min max", IS_IN_UNIT, "s" },
	{ PYTEST, "ops", IS_IN_UNIT, "ops/s" },
	{ "tottime", "tottime cumtime percall", IS_IN_UNIT, "s" },
	{ "flat sum cum", "flat cum", IS_BINARY, "" }, /* pprof's kB are KiB */
};

static bool has_markers(const struct table *t, const char *markers)
{
	for (struct span rest = span_of(markers); rest.len;) {
		const struct span marker = span_split(&rest, ' ');
		bool found = false;

		for (size_t i = 0; i < t->columns.count && !found; i++)
			found = memmem(t->columns.items[i].heading.name,
				       strlen(t->columns.items[i].heading.name), marker.ptr,
				       marker.len);
		if (!found)
			return false;
	}
	return true;
}

static void apply_convention(struct table_column *c, size_t n)
{
	if (conventions[n].meaning == IS_IN_UNIT && !*c->heading.unit)
		heading_set_unit(&c->heading, span_of(conventions[n].unit));
	if (conventions[n].meaning == IS_BENCH)
		c->role = ROLE_BENCH;
	c->heading.label |= conventions[n].meaning == IS_LABEL;
	c->binary_sizes |= conventions[n].meaning == IS_BINARY;
}

void table_recognize_tool(struct table *t)
{
	/* Beside a maximum, "Time (min)" is not in minutes. */
	const bool extremes = has_markers(t, "-max");

	t->vtune = has_markers(t, "cpu-time-effective-time") ||
		   has_markers(t, "cpu-time function-full") ||
		   has_markers(t, "cpu-time start-address") ||
		   has_markers(t, "cpu-time function-stack");
	t->google_benchmark = has_markers(t, "iterations time cpu");
	for (size_t i = 0; i < t->columns.count; i++) {
		struct heading *h = &t->columns.items[i].heading;

		if (extremes && strcmp(h->unit, "min") == 0) {
			spelling_hyphenate(h->name, t->columns.items[i].text);
			*h->unit = '\0';
			heading_classify(h);
		}
	}
	for (size_t n = 0; n < COUNT_OF(conventions); n++)
		for (size_t i = has_markers(t, conventions[n].markers) ? t->columns.count : 0;
		     i-- > 0;)
			if (heading_has(&t->columns.items[i].heading, conventions[n].words))
				apply_convention(&t->columns.items[i], n);
}
