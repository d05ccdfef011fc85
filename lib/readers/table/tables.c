#include "readers/table/tables.h"

#include "readers/table/cells.h"
#include "readers/table/columns.h"
#include "readers/table/entries.h"
#include "readers/table/footers.h"
#include "readers/table/metrics.h"
#include "readers/table/profiles.h"

#include <inttypes.h>

#define DECORATION " #*@=-:."

enum {
	MAX_HEAD_SIZE = 4 << 20,
	MAX_TITLE = 1024,
};

/* A tree starts at its root, and goes deeper in equal steps. One stray space makes none. */
static bool is_nested(const struct table_row *rows, size_t count)
{
	size_t step = 0, indented = 0;

	for (size_t i = 1; i < count; i++) {
		if (rows[i].indent < rows[0].indent)
			return false;
		indented += rows[i].indent > rows[0].indent;
		if (rows[i].indent <= rows[i - 1].indent)
			continue;
		if (step && step != rows[i].indent - rows[i - 1].indent)
			return false;
		step = rows[i].indent - rows[i - 1].indent;
	}
	return indented > 1;
}

/* In a tree whose headings do not say, a cost that never grows with depth may be inclusive. */
static int check_nesting(struct text_table *t, struct error *err)
{
	const struct table_row *rows = t->head.rows.items;
	struct table_column *c = t->metrics.items;
	struct amount above = { 0 }, value;

	if (!t->nested || c->heading.combine != COMBINE_SUM || c->heading.self ||
	    c->heading.priority == PRIORITY_CALLS)
		return 0;
	for (size_t i = 0; i < t->metrics.count; i++)
		if (t->metrics.items[i].heading.inclusive)
			return 0;
	for (size_t i = 0; i < t->head.rows.count; i++, above = value) {
		if (table_read_value(t, c, &rows[i], &value, err) < 0)
			return -1;
		if (i && rows[i].indent > rows[i - 1].indent && amount_exceeds(value, above))
			return 0;
	}
	return table_error(
		t->reader, t->header_line, err,
		"the rows are nested, so '%s' may include the rows below; call it self "
		"or inclusive, as in: %s",
		error_excerpt(c->text).text,
		table_hint(t->reader, "-m inclusive-%s=%zu", c->heading.name, c->position + 1));
}

/* Reads the numbers of a row that has its names. */
static int read_row(struct text_table *t, struct table_row *row, struct error *err)
{
	struct amount values[MAX_METRICS];

	for (size_t m = 0; m < t->metrics.count; m++) {
		struct table_column *c = &t->metrics.items[m];

		if (table_read_value(t, c, row, &values[m], err) < 0 ||
		    (c->has_numbers && !has_id(c->metric) && table_declare_metric(t, c, err) < 0))
			return -1;
	}
	for (size_t i = 0; i < t->settings.count; i++)
		row->settings[i] = hash_span(row->cells[t->settings.items[i]]);
	if (t->event_units != NO_COLUMN)
		table_extend_name(t->reader, &row->key.names[ROLE_EVENT], " in ",
				  table_event_unit(t, row));
	if (t->merged_modules && !row->key.names[ROLE_MODULE] && row->key.names[ROLE_SYMBOL])
		row->key.names[ROLE_MODULE] = t->last_module;
	t->last_module = row->key.names[ROLE_MODULE];
	return table_add_or_defer(t, row, values, err);
}

/* Settles the table by the rows that are held back, if there are any, and reads them. */
static int read_head(struct text_table *t, struct error *err)
{
	struct table_row *rows = t->head.rows.items;
	size_t kept = 0;

	if (t->head.rows.count == 0)
		return 0;
	for (size_t i = 0; i < t->head.rows.count; i++)
		rows[i].cells = t->head.cells.items + i * t->columns.count;
	t->settled = true;
	t->nested = t->columns.items[0].role == ROLE_SYMBOL && is_nested(rows, t->head.rows.count);
	table_find_groups(t);
	for (size_t i = 0; i < t->head.rows.count; i++)
		if (!table_take_footer(t, &rows[i]))
			rows[kept++] = rows[i];
	t->head.rows.count = kept;
	if (table_survey_columns(t, err) < 0 || table_settle_metrics(t, err) < 0 ||
	    check_nesting(t, err) < 0)
		return -1;
	table_find_settings(t);
	builder_begin(&t->reader->builder, t->reader->job, "", SPAN(""), SPAN(""));
	for (size_t i = 0; i < kept; i++)
		if (read_row(t, &rows[i], err) < 0)
			return -1;
	table_release_head(&t->head);
	return 0;
}

static int hold_row(struct text_table *t, const struct table_row *row, struct error *err)
{
	struct table_head *head = &t->head;

	for (size_t i = 0; i < t->columns.count; i++)
		ARRAY_PUSH(head->cells, (struct span){ arena_copy(&head->text, row->cells[i]),
						       row->cells[i].len });
	ARRAY_PUSH(head->rows, *row);

	const size_t size = head->text.total + head->cells.count * sizeof *head->cells.items +
			    head->rows.count * sizeof *row;

	head->full = size >= MAX_HEAD_SIZE;
	return head->full ? read_head(t, err) : 0;
}

/* What follows the marker; empty if it is not there. */
static struct span after(struct span text, const char *marker)
{
	return span_from(span_from(text, span_find(text, marker)), strlen(marker));
}

/* Sets *number if one follows the marker. perf rounds its count of samples down, as in "7K". */
static bool read_number_after(struct span text, const char *marker, double *number)
{
	struct span rest = after(text, marker);
	struct span word = span_take_word(&rest);
	const double scale = span_chop(&word, "K") ? 1e3 : span_chop(&word, "M") ? 1e6 : 1;

	if (!number_parse_real(word, number) || *number <= 0)
		return false;
	*number *= scale;
	return true;
}

/*
 * Above a table, perf report names the event and its totals, gprof gives the time between samples,
 * and Python the number of calls.
 */
int table_add_title(struct table_reader *r, struct span text, uint64_t line, struct error *err)
{
	struct span event = after(text, " of event '");
	double number;

	text = span_trim(text);
	if (span_contains(text, " of events '"))
		return table_error(r, line, err,
				   "each column holds several events; give perf report --no-group");
	/* The rows so far belong to the earlier titles, so read them before the factors change. */
	if ((event.len || span_contains(text, "Each sample")) && read_head(&r->table, err) < 0)
		return -1;
	if (event.len) {
		r->event = builder_name(&r->builder, span_split(&event, '\''));
		r->factors[DERIVED_PERIOD] = 0;
		r->factors[DERIVED_SAMPLES] =
			read_number_after(text, "Samples: ", &number) ? number / 100 : 0;
	}
	if (read_number_after(text, "Event count (approx.): ", &number))
		r->factors[DERIVED_PERIOD] = number / 100;
	if (read_number_after(text, "Each sample counts as ", &number))
		r->factors[DERIVED_SAMPLES] = 1 / number;
	if (number_parse_real(span_head(text, span_find(text, " function calls ")), &number)) {
		r->stated = (struct stated_totals){ number, 0 };
		if (read_number_after(text, " in ", &number))
			r->stated.seconds = number;
	}
	r->title.len = 0;
	buffer_add(&r->title, span_head(text, MAX_TITLE));
	return 0;
}

static bool is_not_opening(char c)
{
	return !c || !strchr(" (['/\\", c);
}

/* The last word in brackets or quotes, as in "Kernel Summary (kern_sum):", or else all of it. */
static struct span title_name(struct span title)
{
	span_take_any(&title, DECORATION);
	span_take_last_any(&title, DECORATION);

	struct span rest = title;

	span_chop(&rest, " stats report");
	if (!span_chop(&rest, ")") && !span_chop(&rest, "]") && !span_chop(&rest, "'"))
		return title;

	struct span word = span_take_last(&rest, is_not_opening);

	span_chop(&word, ".py");
	return word.len && !span_ends(rest, " ") && !unit_find(word).dimension ? word : title;
}

struct span table_skip_progress(struct span line)
{
	if (!span_starts(line, "vtune: ") && !span_starts(line, "amplxe: "))
		return line;

	struct span rest = span_from(line, span_find_last(line, "Executing actions"));

	span_split(&rest, '%');
	return span_trim(span_from(rest, span_find(rest, "  ")));
}

bool table_has_header(const struct text_table *t, const struct split_row *row)
{
	for (size_t i = 0; i < row->cells.count; i++)
		if (!span_equal(row->cells.items[i],
				i < t->columns.count ? t->columns.items[i].text : SPAN("")))
			return false;
	return t->header_line && row->cells.count >= t->columns.count;
}

/* After its main table, a report in aligned text often goes on to other things. */
static bool is_off_topic(const struct table_reader *r, const struct text_table *t)
{
	if (!r->table.header_line || r->dialect.separator)
		return false;
	for (size_t i = 0; i < t->metrics.count; i++)
		if (span_equal(t->metrics.items[i].text, r->main_heading))
			return false;
	return true;
}

/* A table that cannot be used is an error only if the input has no table that can. */
static void begin_table(struct table_reader *r, uint32_t title, const struct split_row *header)
{
	struct text_table t = { r, title, header->line, .stated = r->stated };
	struct error refusal = { "" };

	t.event_units = t.groups = NO_COLUMN;
	if (r->table.header_line && !r->tables_written)
		r->main_heading = r->table.metrics.items[0].text;
	r->ignoring = table_assign_columns(&t, header, &refusal) < 0 ||
		      !(t.roles & ~ROLE_BIT(ROLE_PART)) || is_off_topic(r, &t);
	r->hint_wanted = false;
	if (!r->ignoring) {
		r->previous = r->table;
		r->table = t;
		return;
	}
	table_release(&t);
	if (r->ignored_tables++ == 0 && !r->table.header_line) {
		r->refusal = refusal;
		r->hint_wanted = !*refusal.text;
		if (r->hint_wanted)
			error_format(&r->refusal,
				     "no heading such as function or library, found '%s'",
				     error_excerpt(header->cells.items[0]).text);
		error_locate(&r->refusal, r->job->in->name, header->line);
	}
}

/* perf prints a table with no rows for an event with no samples. */
static void drop_empty_table(struct table_reader *r)
{
	if (r->table.first_line)
		return;
	table_release(&r->table);
	r->table = r->previous;
	r->previous = (struct text_table){ 0 };
}

int table_add_header(struct table_reader *r, const struct split_row *header, struct error *err)
{
	const uint32_t title =
		r->event ? 0 : builder_name(&r->builder, title_name(buffer_span(&r->title)));

	drop_empty_table(r);
	r->ignoring = false;
	/* Other tools repeat their header on each page, but Python only for another report. */
	if (table_has_header(&r->table, header) && (!title || title == r->table.title) &&
	    (r->table.tool != TOOL_PSTATS || r->options->duplicates != DUPLICATES_ADD_PARTS))
		return 0;
	if (read_head(&r->table, err) < 0)
		return -1;
	begin_table(r, title, header);
	return 0;
}

/* Each of several tables is a benchmark, named by its title and, if need be, its number. */
static int write_table(struct table_reader *r, struct text_table *t, struct error *err)
{
	const uint32_t taken = SET_COUNT(r->titles);
	const bool several = r->tables_written++ || t == &r->previous;
	uint32_t bench = several && t->tool != TOOL_PSTATS ? t->title : 0;

	if (several && (!bench || pair_set_add(&r->titles, bench, 0) < taken))
		bench = names_format(&r->builder.names, "%s%stable %zu", table_name(t, bench).ptr,
				     bench ? " " : "", r->tables_written);
	if (table_drop_footers(t, err) < 0 || table_write_profiles(t, bench, err) < 0)
		return -1;
	table_release(t);
	return 0;
}

int table_finish(struct table_reader *r, struct error *err)
{
	if (r->previous.header_line)
		drop_empty_table(r);
	if (read_head(&r->table, err) < 0)
		return -1;
	r->builder.profile.skipped_lines = r->skipped_lines;
	if (r->ignored_tables)
		profile_add_note(&r->builder.profile,
				 "Tables that lack a column of names or the main metric were not "
				 "read: %" PRIu64 ".",
				 r->ignored_tables);
	return write_table(r, &r->table, err);
}

static void suggest_name_column(struct table_reader *r, const struct split_row *row)
{
	size_t text = 0;

	for (size_t i = row->cells.count; i-- > 0;)
		if (numeral_parse(row->cells.items[i]).kind == NUMERAL_TEXT)
			text = i;
	error_format(&r->refusal, "%s; name the column, as in: %s", r->refusal.text,
		     table_hint(r, "--key symbol=%zu", text + 1));
	r->hint_wanted = false;
}

int table_add_row(struct table_reader *r, const struct split_row *split, struct error *err)
{
	r->title.len = 0;
	if (r->hint_wanted)
		suggest_name_column(r, split);
	if (r->ignoring)
		return 0;
	if (r->previous.header_line && write_table(r, &r->previous, err) < 0)
		return -1;

	struct text_table *t = &r->table;
	struct table_row row = { split->cells.items, split->line, .indent = split->indent };

	t->first_line = t->first_line ? t->first_line : row.line;
	if (table_read_names(t, &row, err) < 0)
		return -1;
	if (!t->settled)
		return hold_row(t, &row, err);
	return table_take_footer(t, &row) ? 0 : read_row(t, &row, err);
}
