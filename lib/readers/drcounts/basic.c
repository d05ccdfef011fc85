/* The lines of a basic_counts report. */
#include "readers/drcounts/report.h"

#include "readers/spelling.h"

/* What stands between a count and its label. */
static const char *const qualifiers[BREAKDOWN_COUNT] = {
	[BY_NOTHING] = "total ",
	[BY_THREAD] = "",
	[BY_WINDOW] = "window ",
	[BY_INTERVAL] = "interval delta ",
	[BY_THREAD_INTERVAL] = "interval delta ",
};

/* A label's metric, as the latest version has it. */
static void spell(char name[SPELLING_SIZE], struct span label)
{
	if (span_is(label, "scheduling markers"))
		label = SPAN("timestamp + cpuid markers");
	else if (span_is(label, "transfer markers"))
		label = SPAN("kernel transfer markers");
	else if (span_is(label, "unique (fetched) instructions"))
		label = SPAN("unique instructions");
	span_skip(&label, "(fetched)");
	spelling_hyphenate(name, label);
}

static int read_total(struct dr_report *r, struct span number, struct span label, struct error *err)
{
	char name[SPELLING_SIZE];
	struct metric metric = { .name = name, .unit = "" };

	spell(name, label);
	/* The first total is always that of instructions. */
	if (!*name || (!r->totals.count && strcmp(name, "instructions") != 0))
		return 0;
	if (strstr(name, "unique") || strcmp(name, "threads") == 0)
		metric.combine = COMBINE_NONE;
	if (strcmp(name, "threads") == 0)
		metric.direction = NEITHER_IS_WORSE;
	return drcounts_add_metric(r, &metric, number, err);
}

static int read_counter(struct dr_report *r, struct span line, struct error *err)
{
	const enum breakdown breakdown = r->section.context.view;
	const struct span number = span_split(&line, ' ');
	char name[SPELLING_SIZE];

	span_take(&line, is_space);
	if (!span_skip(&line, qualifiers[breakdown]))
		return 0;
	if (breakdown == BY_NOTHING)
		return read_total(r, number, line, err);
	spell(name, line);

	const uint32_t metric = names_find(&r->metrics, span_of(name));

	if (!metric || (metric <= r->next_metric && breakdown != BY_WINDOW)) {
		r->builder.profile.skipped_lines += metric || breakdown != BY_THREAD;
		return 0;
	}
	r->next_metric = metric;
	return drcounts_add_count(r, metric - 1, number, err);
}

/* If the line is `before`, a number and `after`: the name that is the prefix and that number. */
static uint32_t heading_name(struct dr_report *r, struct span line, const char *before,
			     const char *after, const char *prefix)
{
	if (!span_skip(&line, before))
		return 0;

	const struct span id = span_take(&line, is_digit);

	return id.len && span_starts(line, after)
		       ? names_format(&r->builder.names, "%s%.*s", prefix, (int)id.len, id.ptr)
		       : 0;
}

static bool read_heading(struct dr_report *r, struct span line)
{
	struct context *section = &r->section.context;
	uint32_t name;

	if ((name = heading_name(r, line, "Thread ", " counts:", "")) ||
	    (name = heading_name(r, line, "Core ", " counts:", "core "))) {
		r->by_core = span_starts(line, "Core");
		*section = (struct context){ .view = BY_THREAD, .thread = name };
	} else if ((name = heading_name(r, line, "Window #", ":", ""))) {
		*section = (struct context){ .view = BY_WINDOW, .window = name };
	} else if ((name = heading_name(r, line, INTERVALS_HEADING "TID ", ":",
					r->by_core ? "core " : ""))) {
		*section = (struct context){ .view = BY_THREAD_INTERVAL, .thread = name };
	} else if (span_starts(line, INTERVALS_HEADING)) {
		*section = (struct context){ .view = BY_INTERVAL };
	} else if ((name = heading_name(r, line, "Interval #", " ending at ", "interval "))) {
		if (section->view != BY_THREAD_INTERVAL)
			*section = (struct context){ .view = BY_INTERVAL };
		section->window = name;
	} else {
		return false;
	}
	r->next_metric = 0;
	return true;
}

int drcounts_read_basic(struct dr_report *r, struct span line, struct error *err)
{
	if (drcounts_starts_with_number(line))
		return read_counter(r, line, err);
	if (read_heading(r, line) && r->totals.count == 0)
		return error_set(err, "expected the totals before '%s'", error_excerpt(line).text);
	return 0;
}
