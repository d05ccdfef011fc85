#include "readers/table/table.h"

#include "base/lines.h"
#include "readers/guess.h"
#include "readers/table/reader.h"

#include <stdarg.h>
#include <stdio.h>

static bool is_shell_safe(char c)
{
	return is_letter(c) || is_digit(c) || (c && strchr("-_./=,:+@%", c));
}

static void add_argument(struct buffer *out, const char *flag, struct span value)
{
	struct span unsafe = value;

	if (value.len == 0)
		return;
	span_take(&unsafe, is_shell_safe);
	buffer_printf(out, " %s%s", flag, unsafe.len ? "'" : "");
	for (size_t i = 0; i < value.len; i++)
		buffer_add(out, value.ptr[i] == '\'' ? SPAN("'\\''")
						     : span_head(span_from(value, i), 1));
	buffer_add_string(out, unsafe.len ? "'" : "");
}

const char *table_hint(struct table_reader *r, const char *format, ...)
{
	static const char *const footers[] = { "", "keep", "drop" };
	static const char *const duplicates[] = { "", "add", "repeats" };
	static const char *const marks[] = { "point", "comma" };
	const struct table_options *o = r->options;
	struct buffer *out = &r->scratch;
	char option[512];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(option, sizeof option, format, arguments);
	va_end(arguments);
	out->len = 0;
	buffer_add_string(out, "parse-table");
	add_argument(out, "-B ", span_of(r->job->bench ? r->job->bench : ""));
	add_argument(out, "-r ", span_of(r->job->run ? r->job->run : ""));
	add_argument(out, "--key ", o->keys);
	add_argument(out, "-m ", span_starts(span_of(option), "-m") ? SPAN("") : o->metrics);
	add_argument(out, "--decimal ", span_of(o->decimal_given ? marks[o->decimal] : ""));
	add_argument(out, "--footers ", span_of(footers[o->footers]));
	add_argument(out, "--duplicates ", span_of(duplicates[o->duplicates]));
	buffer_printf(out, "%s %s", o->complete ? " --complete" : "", option);
	add_argument(out, "", span_of(r->job->in->path));
	return buffer_string(out);
}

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
	/* A name that was lost may have caused another failure. */
	if (r.builder.names.failed || r.scratch.failed)
		status = error_memory(err);
	table_release(&r.table);
	table_release(&r.previous);
	builder_release(&r.builder);
	SET_RELEASE(r.titles);
	buffer_release(&r.title);
	buffer_release(&r.scratch);
	return status;
}
