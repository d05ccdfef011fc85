#include "readers/drcounts/drcounts.h"

#include "base/lines.h"
#include "readers/drcounts/report.h"

static const struct tool {
	const char *title, *name;
	dr_line_reader *read;
} tools[] = {
	{ "Basic counts tool results:", "basic_counts", drcounts_read_basic },
	{ "Opcode mix tool results:", "opcode_mix", drcounts_read_opcodes },
	{ "Syscall mix tool results:", "syscall_mix", drcounts_read_syscalls },
	{ "Function view tool results:", "func_view", drcounts_read_functions },
};

static const struct tool *const basic_counts = &tools[0];

/* A basic report stays open during those of other tools, as its intervals come after them. */
struct log_parser {
	struct parse_job *job;
	const struct tool *tool; /* whose lines these are, or NULL */
	struct dr_report basic, listing;
	struct buffer margin; /* what a log put before the title, such as a time stamp */
	uint64_t title_line;
	bool found;
};

static bool is_frame_byte(char c)
{
	return is_space(c) || c == '|' || c == '>';
}

/* Removes the spaces, and the bars or quotation marks of a pasted report. */
static struct span unwrapped(struct span line)
{
	span_take(&line, is_frame_byte);
	line = span_trim(line);
	return span_chop(&line, "|") ? span_trim(line) : line;
}

/* Removes a start that differs from the margin in its digits only. */
static struct span without_margin(struct span line, struct span margin)
{
	struct span rest = line;

	while (margin.len && rest.len) {
		if (is_digit(*margin.ptr) && span_take(&rest, is_digit).len) {
			span_take(&margin, is_digit);
		} else if (*margin.ptr == *rest.ptr) {
			margin = span_from(margin, 1);
			rest = span_from(rest, 1);
		} else {
			return line;
		}
	}
	return unwrapped(rest);
}

/* If the line after the title lacks the margin, that was only the program's unfinished line. */
static struct span read_margin(struct log_parser *r, const struct lines *lines, struct span line)
{
	const struct span rest = without_margin(line, buffer_span(&r->margin));

	if (rest.len == line.len && lines->number == r->title_line + 1)
		r->margin.len = 0;
	return rest;
}

static int finish(struct log_parser *r, struct dr_report *report, struct error *err)
{
	const int status = report->totals.count ? drcounts_write(report, err) : 0;

	r->found |= report->totals.count > 0;
	drcounts_release(report);
	return status;
}

static struct dr_report *current_report(struct log_parser *r)
{
	return r->tool == basic_counts ? &r->basic : &r->listing;
}

static int begin_report(struct log_parser *r, const struct tool *tool, struct error *err)
{
	if ((tool == basic_counts && finish(r, &r->basic, err) < 0) ||
	    finish(r, &r->listing, err) < 0)
		return -1;
	r->tool = tool;
	builder_begin(&current_report(r)->builder, r->job, tool->name, SPAN(""), SPAN(""));
	return 0;
}

/* Each title that is read here has two words before "tool results:". */
static struct span before_title(struct span line)
{
	line = span_head(line, span_find_last(line, " tool results:"));
	span_take_last(&line, is_letter);
	span_chop(&line, " ");
	span_take_last(&line, is_letter);
	return line;
}

static int read_title(struct log_parser *r, const struct lines *lines, struct span line,
		      struct error *err)
{
	r->tool = NULL;
	for (size_t i = 0; i < COUNT_OF(tools); i++) {
		if (!span_ends(line, tools[i].title))
			continue;
		r->title_line = lines->number;
		r->margin.len = 0;
		buffer_add(&r->margin, before_title(line));
		return begin_report(r, &tools[i], err);
	}
	return 0;
}

/* A basic report is known by its first total even without its title, and ends at another's. */
static int follow_basic_report(struct log_parser *r, struct span line, struct error *err)
{
	if (span_is(line, "Total counts:") && r->tool == basic_counts && r->basic.totals.count)
		r->tool = NULL;
	if (span_starts(line, INTERVALS_HEADING) && r->basic.builder.job)
		r->tool = basic_counts;
	if (span_ends(line, " total (fetched) instructions") &&
	    (r->tool != basic_counts || r->basic.totals.count))
		return begin_report(r, basic_counts, err);
	return 0;
}

static int read_line(struct log_parser *r, const struct lines *lines, struct span line,
		     struct error *err)
{
	line = unwrapped(line);
	if (span_ends(line, " tool results:"))
		return read_title(r, lines, line, err);
	if (r->margin.len)
		line = read_margin(r, lines, line);
	if (follow_basic_report(r, line, err) < 0)
		return -1;
	/* Every label is a plural, so a last line that does not end in "s" was cut. */
	if (r->tool == basic_counts && !lines->ended && !span_ends(line, "s"))
		return 0;
	if (!r->tool || current_report(r)->ended ||
	    r->tool->read(current_report(r), line, err) == 0)
		return 0;
	error_locate(err, lines->in->name, lines->number);
	return -1;
}

static int read_reports(struct log_parser *r, struct lines *lines, struct error *err)
{
	enum line_status status;
	struct span line;

	while ((status = lines_next(lines, &line, err)) == LINE_READ)
		if (read_line(r, lines, line, err) < 0)
			return -1;
	if (status == LINE_FAILED || finish(r, &r->basic, err) < 0 ||
	    finish(r, &r->listing, err) < 0)
		return -1;
	if (!r->found)
		return error_at(err, lines->in->name, 0,
				"found no counts from basic_counts, opcode_mix, syscall_mix or "
				"func_view, which print on standard error");
	return 0;
}

int drcounts_parse(struct parse_job *job, struct error *err)
{
	struct log_parser r = { .job = job };
	struct lines lines;

	lines_init(&lines, job->in);

	const int status = read_reports(&r, &lines, err);

	lines_release(&lines);
	drcounts_release(&r.basic);
	drcounts_release(&r.listing);
	buffer_release(&r.margin);
	return status;
}
