#include "readers/oneview/layouts.h"

#include "readers/oneview/globals.h"
#include "readers/oneview/sources.h"

static size_t count_filled(const struct ov_table *t, size_t from)
{
	size_t filled = 0;

	for (size_t i = from; i < t->row.count; i++)
		filled += t->row.items[i].text != 0;
	return filled;
}

/* The column with either heading, or NO_COLUMN. */
static size_t find_column(const struct ov_table *t, const char *heading, const char *other)
{
	for (size_t i = 0; i < t->row.count; i++)
		if (span_is_nocase(oneview_cell(t, i), heading) ||
		    (other && span_is_nocase(oneview_cell(t, i), other)))
			return i;
	return NO_COLUMN;
}

static bool starts_with(const struct ov_table *t, const char *first, const char *second)
{
	return span_is_nocase(oneview_cell(t, 0), first) &&
	       span_is_nocase(oneview_cell(t, 1), second);
}

static int set_column(struct ov_run *run, enum ov_metric metric, size_t column, struct error *err)
{
	if (metric == OV_NONE)
		return 0;
	if (run->columns[metric] != NO_COLUMN)
		return error_set(err, "two columns hold the %s of one run",
				 oneview_metric(metric).name);
	run->columns[metric] = column;
	return 0;
}

/*
 * A heading is a metric and then a run's name, but "Coverage Excluding Loops run_0" is neither.
 * Threads are counted in one way only, so their headings say what the runs are.
 */
static void find_runs(struct ov_table *t, struct names *runs)
{
	for (size_t i = 0; i < t->row.count; i++) {
		struct span run;

		if (oneview_find_metric(oneview_cell(t, i), t->loops, &run) == OV_THREADS &&
		    names_add(runs, run) > t->runs.count)
			oneview_add_run(t, run);
	}
	if (!t->runs.count)
		oneview_add_run(t, SPAN(""));
}

/* The analysis of a loop's code names no run, and holds for all. */
static int take_metric_heading(struct ov_table *t, const struct names *runs, size_t column,
			       struct error *err)
{
	struct span name;
	const enum ov_metric metric = oneview_find_metric(oneview_cell(t, column), t->loops, &name);
	const uint32_t run = names_find(runs, name);

	if (run)
		return set_column(&t->runs.items[run - 1], metric, column, err);
	if (name.len || metric == OV_NONE || (metric < OV_VECTORIZATION && names_limit(runs) > 1))
		return 0;
	for (size_t i = 0; i < t->runs.count; i++)
		if (set_column(&t->runs.items[i], metric, column, err) < 0)
			return -1;
	return 0;
}

static void begin_rows(struct ov_table *t, enum ov_layout layout)
{
	t->layout = layout;
	t->width = t->row.count;
	t->columns.function = starts_with(t, "Name", "Module")
				      ? 0
				      : find_column(t, "function_name", "Source Function");
	t->columns.module = find_column(t, "Module", NULL);
	t->columns.regions = find_column(t, "source_info", "Source Location");
	t->columns.level = find_column(t, "Level", NULL);
	t->columns.loop_id = layout == LAYOUT_CSV ? find_column(t, "loop_id", "ID")
						  : find_column(t, "Loop id", NULL);
	t->loops = t->columns.loop_id != NO_COLUMN;
}

static int take_headings(struct ov_table *t, enum ov_layout layout, struct error *err)
{
	struct names runs = { 0 };
	int status = 0;

	begin_rows(t, layout);
	find_runs(t, &runs);
	for (size_t i = 0; i < t->row.count && status == 0; i++)
		status = take_metric_heading(t, &runs, i, err);
	names_release(&runs);
	return status;
}

/* A heading that spans columns may be followed by empty cells, or be repeated in them. */
static void take_groups(struct ov_table *t)
{
	oneview_drop_empty_cells(t);
	begin_rows(t, LAYOUT_RUNS_NEXT);
	for (size_t i = 2; i < t->row.count; i++) {
		struct span rest;
		const enum ov_metric metric = oneview_find_metric(oneview_cell(t, i), false, &rest);

		if (t->row.items[i].text != t->row.items[i - 1].text)
			ARRAY_PUSH(t->groups, rest.len ? OV_NONE : metric);
	}
}

/* How many runs the row names, once for each group; 0 if it is no such row. */
static size_t count_runs(const struct ov_table *t, size_t first)
{
	const size_t names = t->row.count - first;

	if (!t->groups.count || names % t->groups.count)
		return 0;

	const size_t runs = names / t->groups.count;

	for (size_t i = first + runs; i < t->row.count; i++)
		if (t->row.items[i].text != t->row.items[i - runs].text)
			return 0;
	return runs;
}

static int take_runs(struct ov_table *t, struct error *err)
{
	oneview_drop_empty_cells(t);

	const size_t first = starts_with(t, "Name", "Module") ? 2 : 0, runs = count_runs(t, first);

	if (!runs)
		return error_set(err,
				 "expected the names of the runs under each heading, found '%s'; "
				 "for a single run, use fcts_and_loops.html itself",
				 error_excerpt(oneview_cell(t, first)).text);
	t->layout = LAYOUT_PAGE;
	t->width = 2 + t->groups.count * runs;
	for (size_t run = 0; run < runs; run++) {
		oneview_add_run(t, oneview_cell(t, first + run));
		for (size_t g = 0; g < t->groups.count; g++)
			if (set_column(&t->runs.items[run], t->groups.items[g], 2 + g * runs + run,
				       err) < 0)
				return -1;
	}
	return 0;
}

/* A tooltip has the whole text only where the cell's is cut short. */
static struct ov_cell cell_at(const struct ov_table *t, size_t column)
{
	const struct span text = oneview_cell(t, column);
	const bool cut = span_ends(text, "...") || span_ends(text, "[...]");

	return (struct ov_cell){ text.len ? t->row.items[column].text : 0,
				 cut ? t->row.items[column].tooltip : NO_ID };
}

static struct ov_entry name_entry(struct ov_table *t)
{
	struct ov_entry entry = { .function = cell_at(t, t->columns.function),
				  .regions = cell_at(t, t->columns.regions),
				  .module = cell_at(t, t->columns.module).text,
				  .level = cell_at(t, t->columns.level).text };
	struct span id = oneview_cell(t, t->columns.loop_id);
	const struct span place = oneview_cell(t, t->columns.regions);
	const size_t dash = span_ends(place, " -") ? place.len - 2 : span_find(place, " - ");

	oneview_skip(&id, "Loop ");
	entry.loop_id = builder_name(&t->builder, span_take(&id, is_digit));
	/* The index of loops has "MODULE - REGIONS". */
	if (t->columns.module == NO_COLUMN && dash != SPAN_NOT_FOUND) {
		entry.module = builder_name(&t->builder, span_head(place, dash));
		entry.regions.text = builder_name(&t->builder, span_from(place, dash + 3));
	}
	return entry;
}

static int take_entries(struct ov_table *t, struct error *err)
{
	struct ov_entry entry = name_entry(t);

	if (t->row.count < t->width || count_filled(t, t->width))
		return error_set(err, "expected %zu cells, found %zu in the row of '%s'", t->width,
				 t->row.count,
				 error_excerpt(oneview_name(t, entry.function.text)).text);
	if (!entry.function.text && !t->loops)
		return error_set(err,
				 "a row has no function name; remove any row of totals or units");
	if (!entry.loop_id && t->loops)
		return error_set(err, "expected a loop's id, found '%s'",
				 error_excerpt(oneview_cell(t, t->columns.loop_id)).text);
	if (!t->loops && !has_id(entry.function.tooltip))
		entry.function.text =
			builder_number_cut_name(&t->builder, entry.module, entry.function.text);
	for (; entry.run < t->runs.count; entry.run++) {
		const size_t *columns = t->runs.items[entry.run].columns;

		for (enum ov_metric m = 0; m < OV_METRIC_COUNT; m++)
			if (oneview_parse_value(m, oneview_cell(t, columns[m]), &entry.values[m],
						err) < 0)
				return -1;
		if (oneview_add_entry(t, &entry, err) < 0)
			return -1;
	}
	return 0;
}

/* Text under the table is no row, but a row that lost its separators must not pass for text. */
static bool is_prose(struct span text)
{
	for (int word = 0; word < 2; word++) {
		const struct span last = span_take_last(&text, is_word_byte);
		struct error unused;
		double value;

		if (!text.len || oneview_parse_value(OV_THREADS, last, &value, &unused) < 0)
			return true;
		text = span_trim(text);
	}
	return false;
}

/* The layout that the row is the headings of, if any. */
static enum ov_layout layout_of_headings(const struct ov_table *t)
{
	if (starts_with(t, "Name", "Module"))
		return t->in_tree ? LAYOUT_PAGE : LAYOUT_RUNS_NEXT;
	if (starts_with(t, "Loop id", "Source Location"))
		return LAYOUT_PAGE;
	if (starts_with(t, "metric", "help"))
		return LAYOUT_GLOBAL;
	if (find_column(t, "function_name", "Source Function") != NO_COLUMN &&
	    find_column(t, "Module", NULL) != NO_COLUMN)
		return LAYOUT_CSV;
	return LAYOUT_UNKNOWN;
}

static int take_row(struct ov_table *t, struct error *err)
{
	const enum ov_layout heads = layout_of_headings(t);

	if (t->layout == LAYOUT_RUNS_NEXT)
		return take_runs(t, err);
	if (heads && t->layout)
		return error_set(err, "a second table; give each its own file");
	if (heads == LAYOUT_RUNS_NEXT) {
		take_groups(t);
		return 0;
	}
	if (heads == LAYOUT_GLOBAL) {
		t->layout = heads;
		return 0;
	}
	if (heads)
		return take_headings(t, heads, err);
	if (t->layout == LAYOUT_GLOBAL)
		return oneview_add_global(t, err);
	if (t->layout == LAYOUT_UNKNOWN || t->layout == LAYOUT_BY_SOURCE)
		return oneview_add_source_row(t, err);
	if (t->layout == LAYOUT_PAGE && count_filled(t, 0) == 1 && is_prose(oneview_cell(t, 0)))
		return 0;
	return take_entries(t, err);
}

int oneview_end_row(struct ov_table *t, struct error *err)
{
	const int status = count_filled(t, 0) ? take_row(t, err) : 0;

	t->row.count = 0;
	return status;
}
