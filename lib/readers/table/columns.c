#include "readers/table/columns.h"

enum {
	MAX_KEY_COLUMNS = 64,
};

/* The position of the first cell that a COLUMN of the options names, or NO_COLUMN. */
static size_t find_column(const struct split_row *header, struct span column)
{
	const struct heading wanted = heading_parse(column);
	size_t synonym = NO_COLUMN;
	uint64_t position;

	for (size_t i = 0; i < header->cells.count; i++) {
		const struct heading h = heading_parse(header->cells.items[i]);

		if (strcmp(h.name, wanted.name) == 0 &&
		    (!*wanted.unit || strcmp(h.unit, wanted.unit) == 0))
			return i;
		if (synonym == NO_COLUMN &&
		    ((h.calls && wanted.calls) || (h.samples && wanted.samples)))
			synonym = i;
	}
	if (number_parse_count(column, &position) && position && position <= header->cells.count)
		return (size_t)position - 1;
	return synonym;
}

bool table_has_chosen_keys(const struct table_options *options, const struct split_row *header)
{
	for (struct span keys = options->keys; keys.len;) {
		struct span column = span_split(&keys, ',');

		span_split(&column, '=');
		if (find_column(header, column) == NO_COLUMN)
			return false;
	}
	return options->keys.len > 0;
}

/* NULL on failure. */
static struct table_column *choose(struct text_table *t, const struct split_row *header,
				   struct span column, struct error *err)
{
	const size_t position = find_column(header, span_trim(column));

	if (position >= t->columns.count) {
		error_format(err, "no column is called '%s'", error_excerpt(column).text);
		return NULL;
	}

	struct table_column *c = &t->columns.items[position];

	if (c->chosen) {
		error_format(err, "the column '%s' is chosen twice", error_excerpt(column).text);
		return NULL;
	}
	c->chosen = true;
	c->role = ROLE_NONE;
	return c;
}

static int choose_keys(struct text_table *t, const struct split_row *header, struct span list,
		       struct error *err)
{
	while (list.len) {
		struct span column = span_split(&list, ',');
		const struct span key = span_trim(span_split(&column, '='));
		const enum role role = role_find(key);

		if (role == ROLE_NONE || column.len == 0)
			return error_set(
				err,
				"--key expects KEY=COLUMN, where KEY is bench, run, repeat, "
				"event, module, symbol, source, line, thread, comm, pid or "
				"window, found '%s'",
				error_excerpt(key).text);

		struct table_column *c = choose(t, header, column, err);

		if (!c)
			return -1;
		for (size_t i = 0; i < t->columns.count; i++)
			if (t->columns.items[i].role == role && !t->columns.items[i].chosen)
				t->columns.items[i].role = ROLE_NONE;
		c->role = role;
	}
	return 0;
}

static int add_metric(struct text_table *t, const struct table_column *c, struct error *err)
{
	if (t->metrics.count == MAX_METRICS)
		return error_set(err, "more metrics than the limit of %d", MAX_METRICS);
	ARRAY_PUSH(t->metrics, *c);
	return 0;
}

static int choose_metrics(struct text_table *t, const struct split_row *header, struct span list,
			  struct error *err)
{
	while (list.len) {
		struct span column = span_split(&list, ',');
		const struct heading renamed = heading_parse(
			span_contains(column, "=") ? span_split(&column, '=') : SPAN(""));
		struct table_column *c = choose(t, header, column, err);

		if (!c)
			return -1;
		if (*renamed.name)
			memcpy(c->heading.name, renamed.name, sizeof renamed.name);
		if (*renamed.unit)
			memcpy(c->heading.unit, renamed.unit, sizeof renamed.unit);
		heading_classify(&c->heading);
		if (!*c->heading.name)
			return error_set(err, "the column '%s' has no heading; write NAME=COLUMN",
					 error_excerpt(column).text);
		if (add_metric(t, c, err) < 0)
			return -1;
	}
	return 0;
}

/* Several columns may name a run, or a part. Of several that name a function, the best counts. */
static int add_keys(struct text_table *t, enum role role, struct error *err)
{
	const size_t before = t->keys.count;
	size_t best = SIZE_MAX;

	for (size_t i = 0; i < t->columns.count; i++)
		if (t->columns.items[i].role == role && t->columns.items[i].heading.rank < best)
			best = t->columns.items[i].heading.rank;
	for (size_t i = 0; i < t->columns.count; i++) {
		struct table_column *c = &t->columns.items[i];
		const bool several = role <= ROLE_REPEAT || role == ROLE_PART || c->chosen;

		if (c->role != role)
			continue;
		if (!several && c->heading.rank != best)
			c->role = role == ROLE_SYMBOL ? ROLE_NONE : role;
		else if (!several && t->keys.count > before)
			return error_set(err, "two columns are called '%s'; choose one, as in: %s",
					 c->heading.name,
					 table_hint(t->reader, "--key %s=%zu", role_name(role).text,
						    ARRAY_LAST(t->keys).position + 1));
		else if (t->keys.count == MAX_KEY_COLUMNS)
			return error_set(err, "more columns of names than the limit of %d",
					 MAX_KEY_COLUMNS);
		else
			ARRAY_PUSH(t->keys, *c);
	}
	t->roles |= t->keys.count > before ? ROLE_BIT(role) : 0;
	return 0;
}

/* As in "Times in ms" or "Time (top twenty, milliseconds)", but not in "took 5 ms". */
static struct unit unit_in_title(struct span title)
{
	if (!span_chop(&title, ")"))
		span_chop(&title, "]");

	const struct unit unit = unit_find(span_take_last(&title, is_letter));
	const bool named = span_ends(title, " in ") || span_ends(title, ", ") ||
			   span_ends(title, "(") || span_ends(title, "[");

	return named && unit.dimension == DIMENSION_TIME && strcmp(unit.name, "min") != 0
		       ? unit
		       : unit_find(SPAN(""));
}

static void parse_headings(struct text_table *t, const struct split_row *header)
{
	const char *const title_unit = unit_in_title(table_name(t, t->title)).name;
	size_t width = header->cells.count;

	while (width && header->cells.items[width - 1].len == 0)
		width--;
	for (size_t i = 0; i < width; i++) {
		const struct span text = header->cells.items[i];
		struct table_column c = { .heading = heading_parse(text),
					  .text = table_name(
						  t, builder_name(&t->reader->builder, text)),
					  .position = i,
					  .unit_column = NO_COLUMN };

		c.role = c.heading.role;
		if (!*c.heading.unit && c.heading.time)
			heading_set_unit(&c.heading, span_of(title_unit));
		ARRAY_PUSH(t->columns, c);
	}
}

static bool mentions(const struct text_table *t, const char *text)
{
	for (size_t i = 0; i < t->columns.count; i++)
		if (strstr(t->columns.items[i].heading.name, text))
			return true;
	return false;
}

static enum table_tool recognize_tool(const struct text_table *t)
{
	if (mentions(t, "cpu-time") &&
	    (mentions(t, "cpu-time-effective-time") || mentions(t, "function-full") ||
	     mentions(t, "start-address") || mentions(t, "function-stack")))
		return TOOL_VTUNE;
	if (mentions(t, "flat") && mentions(t, "sum") && mentions(t, "cum"))
		return TOOL_PPROF;
	return mentions(t, "tottime") ? TOOL_PSTATS : TOOL_UNKNOWN;
}

/* Python's times are in seconds. Beside a maximum, "Time (min)" is not in minutes. */
static void correct_units(struct text_table *t)
{
	const bool extremes = mentions(t, "-max");

	for (size_t i = 0; i < t->columns.count; i++) {
		struct heading *h = &t->columns.items[i].heading;

		if (extremes && strcmp(h->unit, "min") == 0) {
			spelling_hyphenate(h->name, t->columns.items[i].text);
			*h->unit = '\0';
			heading_classify(h);
		}
		if (t->tool == TOOL_PSTATS && !*h->unit &&
		    heading_has(h, "tottime cumtime percall"))
			heading_set_unit(h, SPAN("s"));
	}
}

int table_assign_columns(struct text_table *t, const struct split_row *header, struct error *err)
{
	const struct table_options *options = t->reader->options;

	parse_headings(t, header);
	t->tool = recognize_tool(t);
	correct_units(t);
	if (choose_keys(t, header, options->keys, err) < 0 ||
	    choose_metrics(t, header, options->metrics, err) < 0)
		return -1;
	for (enum role role = 0; role < ROLE_NONE; role++)
		if (add_keys(t, role, err) < 0)
			return -1;
	for (size_t i = 0; i < t->columns.count && !options->metrics.len; i++) {
		struct table_column *c = &t->columns.items[i];

		if (c->role == ROLE_NONE && !c->heading.label && add_metric(t, c, err) < 0)
			return -1;
	}
	return 0;
}
