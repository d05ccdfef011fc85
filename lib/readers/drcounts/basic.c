#include "readers/drcounts/basic.h"

#define INTERVALS_HEADING "Counts per trace interval for "

/* What stands between a count and its label. */
static const char *const qualifiers[BREAKDOWN_COUNT] = {
	[BY_NOTHING] = "total ",
	[BY_THREAD] = "",
	[BY_WINDOW] = "window ",
	[BY_INTERVAL] = "interval delta ",
	[BY_THREAD_INTERVAL] = "interval delta ",
};

bool basic_is_start(struct span line)
{
	return span_ends(line, " total (fetched) instructions");
}

bool basic_is_sequel(struct span line)
{
	return span_starts(line, INTERVALS_HEADING);
}

void basic_open(struct basic *b, const struct parse_job *job)
{
	*b = (struct basic){ .name = b->name };
	sheet_open(&b->sheet, job, "basic_counts");
}

void basic_release(struct basic *b)
{
	sheet_close(&b->sheet);
	buffer_release(&b->name);
}

static bool is_name_byte(char c)
{
	return is_letter(c) || is_digit(c);
}

/* Makes b->name the label's words joined by hyphens, as the latest version has them. */
static void spell(struct basic *b, struct span label)
{
	if (span_is(label, "scheduling markers"))
		label = SPAN("timestamp + cpuid markers");
	else if (span_is(label, "transfer markers"))
		label = SPAN("kernel transfer markers");
	b->name.len = 0;
	while (label.len) {
		span_skip(&label, "(fetched)");

		const struct span word = span_take(&label, is_name_byte);

		if (word.len && b->name.len)
			buffer_add_byte(&b->name, '-');
		buffer_add(&b->name, word);
		label = span_from(label, 1);
	}
}

static int add_total(struct basic *b, uint64_t count, struct error *err)
{
	const struct span name = buffer_span(&b->name);
	struct metric metric = { .unit = "" };

	if (span_contains(name, "unique") || span_is(name, "threads"))
		metric.combine = COMBINE_NONE;
	if (span_is(name, "threads"))
		metric.direction = NEITHER_IS_WORSE;
	metric.name = buffer_string(&b->name);
	return sheet_add_metric(&b->sheet, &metric, amount_count(count), err);
}

static int read_counter(struct basic *b, struct span line, struct error *err)
{
	const enum breakdown breakdown = b->section.breakdown;
	const struct span number = span_split(&line, ' ');
	uint64_t count;

	span_take(&line, is_space);
	if (!span_skip(&line, qualifiers[breakdown]))
		return 0;
	spell(b, line);
	if (b->name.failed)
		return error_memory(err);

	const uint32_t label = names_find(&b->sheet.labels, buffer_span(&b->name));

	if (breakdown == BY_NOTHING) {
		/* The first total is always that of instructions. */
		if (!b->name.len ||
		    (!b->sheet.totals.count && !span_is(buffer_span(&b->name), "instructions")))
			return 0;
	} else if (!label || (label <= b->next_metric && breakdown != BY_WINDOW)) {
		b->sheet.profile.skipped_lines += label || breakdown != BY_THREAD;
		return 0;
	}
	if (sheet_parse_count(number, &count, err) < 0)
		return -1;
	b->next_metric = label;
	if (breakdown == BY_NOTHING)
		return add_total(b, count, err);
	return sheet_add_count(&b->sheet, &b->section, label - 1, count, err);
}

/* Whether the line is `before`, a number and `after`, perhaps with more to follow. */
static bool is_heading(struct span line, const char *before, const char *after, struct span *id)
{
	if (!span_skip(&line, before))
		return false;
	*id = span_take(&line, is_digit);
	return id->len && span_starts(line, after);
}

static uint32_t add_name(struct basic *b, const char *kind, struct span id)
{
	b->name.len = 0;
	buffer_add_string(&b->name, kind);
	buffer_add(&b->name, id);
	return names_add(&b->sheet.names, buffer_span(&b->name));
}

static bool read_heading(struct basic *b, struct span line)
{
	struct sheet_key *section = &b->section;
	struct span id;

	if (is_heading(line, "Thread ", " counts:", &id) ||
	    is_heading(line, "Core ", " counts:", &id)) {
		b->by_core = span_starts(line, "Core");
		*section =
			(struct sheet_key){ BY_THREAD,
					    .thread = add_name(b, b->by_core ? "core " : "", id) };
	} else if (is_heading(line, "Window #", ":", &id)) {
		*section = (struct sheet_key){ BY_WINDOW, .window = add_name(b, "", id) };
	} else if (is_heading(line, INTERVALS_HEADING "TID ", ":", &id)) {
		*section =
			(struct sheet_key){ BY_THREAD_INTERVAL,
					    .thread = add_name(b, b->by_core ? "core " : "", id) };
	} else if (basic_is_sequel(line)) {
		*section = (struct sheet_key){ .breakdown = BY_INTERVAL };
	} else if (is_heading(line, "Interval #", " ending at ", &id)) {
		if (section->breakdown != BY_THREAD_INTERVAL)
			*section = (struct sheet_key){ .breakdown = BY_INTERVAL };
		section->window = add_name(b, "interval ", id);
	} else {
		return false;
	}
	b->next_metric = 0;
	return true;
}

int basic_read(struct basic *b, struct span line, struct error *err)
{
	if (sheet_starts_with_number(line))
		return read_counter(b, line, err);
	if (!read_heading(b, line))
		return 0;
	if (b->sheet.totals.count == 0)
		return error_set(err, "expected the totals before '%s'", error_excerpt(line).text);
	return b->name.failed ? error_memory(err) : 0;
}
