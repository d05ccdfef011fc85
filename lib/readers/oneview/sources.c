#include "readers/oneview/sources.h"

static bool is_id_text(struct span text)
{
	span_skip(&text, "-");
	return span_take(&text, is_digit).len && !text.len;
}

static bool is_loop_heading(struct span text)
{
	return span_is_nocase(text, "ASM Loop ID") || span_is_nocase(text, "Assembly Loop ID");
}

static bool is_id_heading(struct span text)
{
	return is_loop_heading(text) || span_is_nocase(text, "ASM Fct ID");
}

/* "stream.c: 354 - 571.34 %", perhaps as a Markdown heading. */
static bool take_title(struct ov_source_tables *s, struct span text)
{
	if (!span_ends(text, "%") || !span_contains(text, ": ") || !span_contains(text, " - "))
		return false;
	while (span_skip(&text, "#") || span_skip(&text, " ") || span_skip(&text, "▶") ||
	       span_skip(&text, "▼"))
		;
	s->title.len = s->regions.len = 0;
	buffer_add(&s->title, span_head(text, span_find_last(text, " - ")));
	return true;
}

/* "/src/stream.c: 354-356" */
static void take_regions(struct ov_table *t)
{
	for (size_t i = 0; i < t->row.count; i++) {
		const struct span text = oneview_cell(t, i);
		struct span lines = span_from(text, span_find(text, ": "));

		if (span_skip(&lines, ": ") && span_take(&lines, is_digit).len &&
		    span_starts(lines, "-")) {
			buffer_add(&t->sources.regions, text);
			buffer_add_byte(&t->sources.regions, ',');
		}
	}
}

/* A function starts where the title says. A loop has the regions of all runs, so they line up. */
static uint32_t table_regions(struct ov_table *t)
{
	const struct ov_source_tables *s = &t->sources;
	const bool by_title = t->loops ? !s->regions.len : s->title.len > 0;

	return builder_name(&t->builder, buffer_span(by_title ? &s->title : &s->regions));
}

/* A row of "Run NAME" for each run tops every table. */
static bool is_row_of_runs(const struct ov_table *t)
{
	for (size_t i = 0; i < t->row.count; i++)
		if (!span_starts(oneview_cell(t, i), "Run "))
			return false;
	return true;
}

static int name_runs(struct ov_table *t, struct error *err)
{
	const struct ov_source_tables *s = &t->sources;

	for (size_t i = 0; i < s->run_names.count && t->layout == LAYOUT_UNKNOWN; i++)
		oneview_add_run(t,
				span_from(oneview_name(t, s->run_names.items[i]), strlen("Run ")));
	t->layout = LAYOUT_BY_SOURCE;
	if (s->run_count != t->runs.count)
		return error_set(err,
				 "the table has columns for %zu runs, but %zu are named above it",
				 s->run_count, t->runs.count);
	return 0;
}

static void take_headings(struct ov_table *t)
{
	struct ov_source_tables *s = &t->sources;

	t->loops |= is_loop_heading(oneview_cell(t, 0));
	s->columns.count = s->run_count = 0;
	for (size_t i = 0; i < t->row.count; i++) {
		struct span rest;
		const enum ov_metric metric =
			oneview_find_metric(oneview_cell(t, i), t->loops, &rest);

		s->run_count += is_id_heading(oneview_cell(t, i));
		if (s->run_count == 1)
			ARRAY_PUSH(s->columns, rest.len ? OV_NONE : metric);
	}
}

/* Reads one run's cells, which start with an id. */
static int read_entry(struct ov_table *t, size_t first, struct ov_entry *entry, struct error *err)
{
	const struct ov_source_tables *s = &t->sources;

	if (!is_id_text(oneview_cell(t, first)) || first + s->columns.count > t->row.count)
		return error_set(err, "expected an id and %zu values, found '%s'",
				 s->columns.count - 1, error_excerpt(oneview_cell(t, first)).text);
	entry->regions.text = s->source;
	for (enum ov_metric m = 0; m < OV_METRIC_COUNT; m++)
		entry->values[m] = NAN;
	for (size_t i = 1; i < s->columns.count; i++) {
		const enum ov_metric m = s->columns.items[i];

		if (m != OV_NONE &&
		    oneview_parse_value(m, oneview_cell(t, first + i), &entry->values[m], err) < 0)
			return -1;
	}
	return 0;
}

/* A run without a loop in the row has an empty cell for each column or, when pasted, just one. */
static int take_loops(struct ov_table *t, struct error *err)
{
	const size_t width = t->sources.columns.count;
	const size_t gap = t->row.count >= width * t->runs.count ? width : 1;
	size_t at = 0;

	for (uint32_t run = 0; run < t->runs.count; run++) {
		if (at >= t->row.count)
			return error_set(err, "a row has lost cells, so its run is unknown");

		struct ov_entry entry = { run, .loop_id = t->row.items[at].text };

		if (entry.loop_id && read_entry(t, at, &entry, err) < 0)
			return -1;
		/* The page gives zeros for a loop that was not analyzed. */
		if (entry.values[OV_VECTOR_LENGTH] == 0)
			entry.values[OV_VECTOR_LENGTH] = entry.values[OV_VECTORIZATION] = NAN;
		if (entry.loop_id && oneview_add_entry(t, &entry, err) < 0)
			return -1;
		at += entry.loop_id ? width : gap;
	}
	for (; at < t->row.count; at++)
		if (t->row.items[at].text)
			return error_set(err, "a row has more cells than the headings");
	return 0;
}

/* A group of cells that does not read is left out, and so ties nothing. */
static void take_functions(struct ov_table *t)
{
	struct ov_source_tables *s = &t->sources;
	const size_t width = s->columns.count;
	const bool whole = t->row.count == width * s->run_count;

	if (!whole)
		oneview_drop_empty_cells(t);
	for (size_t i = 0; i < width; i++)
		if (s->columns.items[i] != OV_NONE)
			s->seen[s->columns.items[i]] = true;
	for (uint32_t i = 0; (i + 1) * width <= t->row.count; i++) {
		struct ov_entry entry = { whole ? i : ANY_RUN,
					  .function.tooltip = t->row.items[i * width].tooltip };
		struct error unused;

		if (read_entry(t, i * width, &entry, &unused) == 0)
			ARRAY_PUSH(s->functions, entry);
	}
}

static void take_text(struct ov_table *t)
{
	struct ov_source_tables *s = &t->sources;

	oneview_drop_empty_cells(t);
	if (is_id_heading(oneview_cell(t, 0))) {
		take_headings(t);
	} else if (is_row_of_runs(t)) {
		s->run_names.count = 0;
		for (size_t i = 0; i < t->row.count; i++)
			ARRAY_PUSH(s->run_names, t->row.items[i].text);
	} else if (t->row.count != 1 || !take_title(s, oneview_cell(t, 0))) {
		take_regions(t);
	}
}

int oneview_add_source_row(struct ov_table *t, struct error *err)
{
	struct ov_source_tables *s = &t->sources;
	size_t first = 0;

	while (!t->row.items[first].text)
		first++;
	if (!s->columns.count || !is_id_text(oneview_cell(t, first))) {
		s->in_rows = false;
		take_text(t);
		return 0;
	}
	if (!s->in_rows)
		s->source = table_regions(t);
	s->in_rows = true;
	s->title.len = s->regions.len = 0;
	if (t->loops)
		return name_runs(t, err) < 0 ? -1 : take_loops(t, err);
	take_functions(t);
	return 0;
}

/* All that both kinds of table say of a function. */
struct function_values {
	uint32_t name, run;
	double values[OV_VECTORIZATION];
};

/* How many functions have one key, in the tables by source and in the flat table. */
struct source_match {
	size_t located, listed;
	uint32_t regions; /* 0 unless the located ones agree */
};

typedef MAP(struct function_values, struct source_match) match_map;

static struct source_match *find_match(match_map *matches, const struct ov_table *t,
				       const struct ov_entry *entry, uint32_t run)
{
	const bool named = t->sources.functions.items[0].function.text;
	struct function_values key = { named ? entry->function.text : 0, run, { 0 } };

	for (enum ov_metric i = 0; i < OV_VECTORIZATION; i++)
		if (t->sources.seen[i] && t->seen[i])
			key.values[i] = entry->values[i];
	return MAP_ADD(*matches, &key);
}

static void count_located(struct source_match *match, uint32_t regions)
{
	match->regions = !match->located++ || match->regions == regions ? regions : 0;
}

/* With more functions in one table than in the other, one of them is some other function. */
static uint32_t sure_regions(const struct source_match *match)
{
	return match->located == match->listed ? match->regions : 0;
}

/* A function is sought in its own run, and then in any run. */
void oneview_tie_sources(struct ov_table *t)
{
	const struct ov_source_tables *s = &t->sources;
	match_map m = { 0 };

	if (!s->functions.count)
		return;
	for (size_t i = 0; i < s->functions.count; i++) {
		const struct ov_entry *e = &s->functions.items[i];

		count_located(find_match(&m, t, e, ANY_RUN), e->regions.text);
		/* The page can hide runs in the flat table, which shifts the others. */
		if (e->run != ANY_RUN && s->run_count == t->runs.count)
			count_located(find_match(&m, t, e, e->run), e->regions.text);
	}
	for (size_t i = 0; i < t->entries.count; i++) {
		find_match(&m, t, &t->entries.items[i], t->entries.items[i].run)->listed++;
		find_match(&m, t, &t->entries.items[i], ANY_RUN)->listed++;
	}
	for (size_t i = 0; i < t->entries.count; i++) {
		struct ov_entry *e = &t->entries.items[i];

		e->regions.text = sure_regions(find_match(&m, t, e, e->run));
		if (!e->regions.text)
			e->regions.text = sure_regions(find_match(&m, t, e, ANY_RUN));
	}
	MAP_RELEASE(m);
}
