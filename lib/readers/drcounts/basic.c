#include "readers/drcounts/basic.h"

#include "readers/spelling.h"

#define INTERVALS_HEADING "Counts per trace interval for "

/* What stands between a count and its label. */
static const char *const qualifiers[BREAKDOWN_COUNT] = {
	[BY_NOTHING] = "total ",
	[BY_THREAD] = "",
	[BY_WINDOW] = "window ",
	[BY_INTERVAL] = "interval delta ",
	[BY_THREAD_INTERVAL] = "interval delta ",
};

bool drcounts_basic_is_start(struct span line)
{
	return span_ends(line, " total (fetched) instructions");
}

bool drcounts_basic_is_sequel(struct span line)
{
	return span_starts(line, INTERVALS_HEADING);
}

void drcounts_basic_open(struct basic *b, const struct parse_job *job)
{
	names_release(&b->labels);
	*b = (struct basic){ .name = b->name };
	drcounts_sheet_open(&b->sheet, job, "basic_counts");
}

void drcounts_basic_release(struct basic *b)
{
	drcounts_sheet_close(&b->sheet);
	names_release(&b->labels);
	buffer_release(&b->name);
}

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

static int read_total(struct basic *b, struct span number, struct span label, struct error *err)
{
	char name[SPELLING_SIZE];
	struct metric metric = { .name = name, .unit = "" };
	uint64_t count;

	spell(name, label);
	/* The first total is always that of instructions. */
	if (!*name || (!b->sheet.totals.count && strcmp(name, "instructions") != 0))
		return 0;
	if (strstr(name, "unique") || strcmp(name, "threads") == 0)
		metric.combine = COMBINE_NONE;
	if (strcmp(name, "threads") == 0)
		metric.direction = NEITHER_IS_WORSE;
	if (drcounts_sheet_parse_count(number, &count, err) < 0 ||
	    drcounts_sheet_add_metric(&b->sheet, &metric, amount_count(count), err) < 0)
		return -1;
	return names_add(&b->labels, label) ? 0 : error_memory(err);
}

/* The label's metric plus one, or 0. It is nearly always the next of the totals, word for word. */
static uint32_t find_metric(const struct basic *b, struct span label)
{
	const uint32_t next = b->next_metric + 1;
	char name[SPELLING_SIZE];

	if (next < names_limit(&b->labels) && span_equal(label, names_get(&b->labels, next)))
		return next;
	spell(name, label);
	return names_find(&b->sheet.labels, span_of(name));
}

static int read_counter(struct basic *b, struct span line, struct error *err)
{
	const enum breakdown breakdown = b->section.breakdown;
	const struct span number = span_split(&line, ' ');
	uint64_t count;

	span_take(&line, is_space);
	if (!span_skip(&line, qualifiers[breakdown]))
		return 0;
	if (breakdown == BY_NOTHING)
		return read_total(b, number, line, err);

	const uint32_t label = find_metric(b, line);

	if (!label || (label <= b->next_metric && breakdown != BY_WINDOW)) {
		b->sheet.profile.skipped_lines += label || breakdown != BY_THREAD;
		return 0;
	}
	if (drcounts_sheet_parse_count(number, &count, err) < 0)
		return -1;
	b->next_metric = label;
	return drcounts_sheet_add_count(&b->sheet, &b->section, label - 1, count, err);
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
	struct drcounts_sheet_key *section = &b->section;
	struct span id;

	if (is_heading(line, "Thread ", " counts:", &id) ||
	    is_heading(line, "Core ", " counts:", &id)) {
		b->by_core = span_starts(line, "Core");
		*section = (struct drcounts_sheet_key){
			BY_THREAD, .thread = add_name(b, b->by_core ? "core " : "", id)
		};
	} else if (is_heading(line, "Window #", ":", &id)) {
		*section = (struct drcounts_sheet_key){ BY_WINDOW, .window = add_name(b, "", id) };
	} else if (is_heading(line, INTERVALS_HEADING "TID ", ":", &id)) {
		*section = (struct drcounts_sheet_key){
			BY_THREAD_INTERVAL, .thread = add_name(b, b->by_core ? "core " : "", id)
		};
	} else if (drcounts_basic_is_sequel(line)) {
		*section = (struct drcounts_sheet_key){ .breakdown = BY_INTERVAL };
	} else if (is_heading(line, "Interval #", " ending at ", &id)) {
		if (section->breakdown != BY_THREAD_INTERVAL)
			*section = (struct drcounts_sheet_key){ .breakdown = BY_INTERVAL };
		section->window = add_name(b, "interval ", id);
	} else {
		return false;
	}
	b->next_metric = 0;
	return true;
}

int drcounts_basic_read(struct basic *b, struct span line, struct error *err)
{
	if (drcounts_sheet_starts_with_number(line))
		return read_counter(b, line, err);
	if (!read_heading(b, line))
		return 0;
	if (b->sheet.totals.count == 0)
		return error_set(err, "expected the totals before '%s'", error_excerpt(line).text);
	return b->name.failed ? error_memory(err) : 0;
}
