#include "readers/table/table.h"

#include "base/lines.h"
#include "readers/guess.h"
#include "readers/table/aligned.h"
#include "readers/table/delimited.h"
#include "readers/table/tables.h"

static int read_tables(struct table_reader *r, struct error *err)
{
	uint64_t aligned_line;

	if (table_find_aligned(r, &aligned_line, err) < 0 ||
	    table_read_delimited(r, aligned_line, err) < 0)
		return -1;
	return r->dialect.separator ? 0 : table_read_aligned(r, err);
}

static int refuse(const struct table_reader *r, struct error *err)
{
	struct span head = input_head(r->job->in);

	if (*r->refusal.text) {
		*err = r->refusal;
		return -1;
	}
	span_skip(&head, BYTE_ORDER_MARK);
	return table_error(r, 1, err,
			   "expected a header such as Function,Calls, with commas, tabs, "
			   "semicolons, bars or aligned columns, found '%s'",
			   error_excerpt(span_trim(span_split(&head, '\n'))).text);
}

int table_parse(struct parse_job *job, const struct table_options *options, struct error *err)
{
	struct table_reader r = { .job = job, .options = options };
	int status = -1;

	if (guess_refuse_others(job->in, "parse-table", err) == 0 && read_tables(&r, err) == 0)
		status = r.table.header_line ? table_finish(&r, err) : refuse(&r, err);
	table_release(&r.table);
	table_release(&r.previous);
	builder_release(&r.builder);
	SET_RELEASE(r.titles);
	buffer_release(&r.title);
	buffer_release(&r.scratch);
	return status;
}
