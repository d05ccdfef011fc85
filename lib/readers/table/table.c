#include "readers/table/table.h"

#include "base/lines.h"
#include "readers/guess.h"
#include "readers/table/intake.h"

/* A row can wait only while its cells stay where they are. */
static int hold_row(struct intake *s, const struct split_row *row, struct error *err)
{
	struct row_group *g = &s->waiting;
	struct split_row *held = &g->rows[g->count];

	if (!ARRAY_RESERVE(held->cells, row->cells.count + 1))
		return error_memory(err);
	memcpy(held->cells.items, row->cells.items, row->cells.count * sizeof *row->cells.items);
	held->cells.count = row->cells.count;
	held->line = row->line;
	held->ended = row->ended;
	held->borrowed = row->borrowed;
	return ++g->count == SET_GROUP || !row->borrowed ? table_take_rows(s, err) : 0;
}

static int take_row(void *context, const struct split_row *row, struct error *err)
{
	struct intake *s = context;

	if (row->number > s->header_row)
		return hold_row(s, row, err);
	if (row->number == s->header_row)
		return table_take_header(s, row, err);
	/* A title is expected, but numbers above the header are worth a mention. */
	s->skipped_lines += table_row_has_number(row);
	return 0;
}

static int split_lines(struct intake *s, struct lines *lines, struct row_splitter *splitter,
		       struct error *err)
{
	enum line_status read;
	struct span line;
	int status = 0;

	while (status == 0 && (read = lines_next(lines, &line, err)) != LINE_END) {
		if (read == LINE_FAILED)
			return -1;
		status = rows_split(splitter, line, lines->number, lines->ended, err);
		/* A fault in a waiting row comes before one in this line. */
		if ((status < 0 || !lines_at_hand(lines)) && table_take_rows(s, err) < 0)
			status = -1;
	}
	if (status == 0 && rows_split_end(splitter, err) == 0)
		return 0;
	error_locate(err, lines->in->name,
		     s->waiting.failed_line ? s->waiting.failed_line : splitter->row.line);
	return -1;
}

static int read_rows(struct intake *s, struct error *err)
{
	struct row_splitter splitter;
	struct lines lines;

	lines_init(&lines, s->job->in);
	rows_init(&splitter, s->dialect, take_row, s);

	const int status = split_lines(s, &lines, &splitter, err);

	rows_release(&splitter);
	lines_release(&lines);
	return status == 0 && s->names.failed ? error_memory(err) : status;
}

static void release(struct intake *s)
{
	ARRAY_RELEASE(s->header);
	ARRAY_RELEASE(s->name_columns);
	ARRAY_RELEASE(s->columns);
	names_release(&s->names);
	SET_RELEASE(s->keys);
	ARRAY_RELEASE(s->entries);
	ARRAY_RELEASE(s->values);
	ARRAY_RELEASE(s->metrics);
	buffer_release(&s->scratch);
	for (size_t i = 0; i < SET_GROUP; i++)
		ARRAY_RELEASE(s->waiting.rows[i].cells);
}

int table_parse(struct parse_job *job, const struct table_options *options, struct error *err)
{
	struct intake s = { .job = job, .options = options };
	int status = -1;

	if (guess_refuse_others(job->in, "parse-table", err) == 0 &&
	    table_find_header(&s, err) == 0 && read_rows(&s, err) == 0 &&
	    table_settle_columns(&s, err) == 0 && table_drop_footers(&s, err) == 0)
		status = table_write(&s, err);
	release(&s);
	return status;
}
