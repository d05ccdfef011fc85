/* Results as CSV or Markdown. */
#include "readers/bench/forms.h"

#define SEPARATORS ",;\t|"

static const struct table_form *const forms[] = { &google_csv, &jmh_csv, &hyperfine_csv,
						  &hyperfine_markdown, &pytest_csv };

struct table_scan {
	struct results *results;
	const struct table_form *form;
	char separator;
	bool row_failed;
	bool is_inside; /* a table of this form */
	struct arena arena;
	ARRAY(struct span) headings;
	ARRAY(struct span) cells;
};

static bool has_heading(struct span line, char separator, const char *heading)
{
	while (line.len) {
		struct span cell = rows_trim(span_split(&line, separator));

		span_take_any(&cell, "\" ");
		if (span_starts_nocase(cell, heading))
			return true;
	}
	return false;
}

static bool is_header(const struct table_form *form, struct span line, char separator)
{
	for (size_t i = 0; i < COUNT_OF(form->headings); i++)
		if (!has_heading(line, separator, form->headings[i]))
			return false;
	return true;
}

const struct table_form *table_form_of(struct span line, char *separator)
{
	for (const char *s = SEPARATORS; *s; s++) {
		*separator = *s;
		for (size_t i = 0; i < COUNT_OF(forms) && memchr(line.ptr, *s, line.len); i++)
			if (is_header(forms[i], line, *s))
				return forms[i];
	}
	return NULL;
}

static void keep_headings(struct table_scan *t, const struct split_row *row)
{
	for (size_t i = 0; i < row->cells.count; i++)
		ARRAY_PUSH(t->headings, span_of(arena_copy(&t->arena, row->cells.items[i])));
}

/* A row of one cell is a remark, and counts as skipped. */
static int read_row(struct table_scan *t, const struct split_row *row, struct error *err)
{
	if (t->headings.count == 0) {
		keep_headings(t, row);
		return 0;
	}
	if (rows_filled(row) <= 1) {
		t->results->skipped_lines += rows_filled(row);
		return 0;
	}
	t->cells.count = 0;
	for (size_t i = 0; i < t->headings.count; i++)
		ARRAY_PUSH(t->cells, i < row->cells.count ? row->cells.items[i] : SPAN(""));
	for (size_t i = t->headings.count; i < row->cells.count; i++)
		if (row->cells.items[i].len)
			return results_error(t->results, err,
					     "this row has more cells than the header");

	const struct result_row cells = { t->headings.items, t->cells.items, t->cells.count,
					  t->separator };

	return t->form->read(t->results, &cells, err);
}

static int take_row(void *context, const struct split_row *row, struct error *err)
{
	struct table_scan *t = context;

	t->row_failed = read_row(t, row, err) < 0;
	return t->row_failed ? -1 : 0;
}

/* A Markdown document may have other tables, and the same commands under several headings. */
static int read_line(struct table_scan *t, struct row_splitter *splitter, struct span line,
		     struct error *err)
{
	struct results *r = t->results;

	if (is_header(t->form, line, t->separator)) {
		t->headings.count = 0;
		t->is_inside = true;
	} else if (t->separator == '|' && !span_contains(line, "|") && !rows_is_rule(line)) {
		t->is_inside = false;
		if (span_take_any(&line, "#").len)
			return results_set(r, SPAN("section"), span_trim(line), err);
		return 0;
	}
	return t->is_inside ? rows_split(splitter, line, r->line, true, err) : 0;
}

int table_form_read(struct results *r, const struct table_form *form, char separator,
		    struct span text, struct error *err)
{
	struct table_scan t = { .results = r, .form = form, .separator = separator };
	struct row_splitter splitter;
	int status = 0;

	r->is_table = true;
	rows_init(&splitter,
		  (struct dialect){ .separator = separator, .markdown = separator == '|' },
		  take_row, &t);
	for (struct span line; status == 0 && text_next_line(r, &text, &line);)
		status = read_line(&t, &splitter, line, err);
	if (status == 0)
		status = rows_split_end(&splitter, err);
	if (status == 0 && form->finish)
		form->finish(r);
	rows_release(&splitter);
	arena_release(&t.arena);
	ARRAY_RELEASE(t.headings);
	ARRAY_RELEASE(t.cells);
	if (status < 0 && !t.row_failed) /* the splitter's own messages name no file */
		error_locate(err, r->job->in->name, r->line);
	return status;
}
