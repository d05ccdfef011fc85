#include "readers/drcounts/drcounts.h"

#include "base/lines.h"
#include "readers/drcounts/basic.h"
#include "readers/drcounts/listing.h"

#define BASIC_TITLE "Basic counts tool results:"

enum speaker {
	OTHER_TOOL,
	BASIC_TOOL,
	LISTING_TOOL,
};

/* A basic report stays open during those of other tools, as its intervals come after them. */
struct reading {
	struct parse_job *job;
	enum speaker speaker;
	struct basic basic;
	struct listing listing;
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

/* What precedes only the title is no margin, but a line that the program left unfinished. */
static struct span read_margin(struct reading *r, const struct lines *lines, struct span line)
{
	const struct span rest = without_margin(line, buffer_span(&r->margin));

	if (rest.len == line.len && lines->number == r->title_line + 1)
		r->margin.len = 0;
	return rest;
}

static int finish(struct reading *r, struct drcounts_sheet *sheet, struct error *err)
{
	r->found |= sheet->totals.count > 0;
	return drcounts_sheet_write(sheet, r->job, err);
}

static int begin_basic(struct reading *r, struct error *err)
{
	if (finish(r, &r->basic.sheet, err) < 0 || finish(r, &r->listing.sheet, err) < 0)
		return -1;
	drcounts_basic_open(&r->basic, r->job);
	r->speaker = BASIC_TOOL;
	return 0;
}

/* Our titles are all of four words. */
static struct span before_title(struct span line)
{
	line = span_head(line, span_find_last(line, " tool results:"));
	span_take_last(&line, is_letter);
	span_chop(&line, " ");
	span_take_last(&line, is_letter);
	return line;
}

static int read_title(struct reading *r, const struct lines *lines, struct span line,
		      struct error *err)
{
	const struct listing_tool *tool = drcounts_listing_find_tool(line);

	if (!tool && !span_ends(line, BASIC_TITLE)) {
		r->speaker = OTHER_TOOL;
		return 0;
	}
	r->title_line = lines->number;
	r->margin.len = 0;
	buffer_add(&r->margin, before_title(line));
	if (r->margin.failed)
		return error_memory(err);
	if (!tool)
		return begin_basic(r, err);
	if (finish(r, &r->listing.sheet, err) < 0)
		return -1;
	drcounts_listing_open(&r->listing, tool, r->job);
	r->speaker = LISTING_TOOL;
	return 0;
}

static int read_line(struct reading *r, const struct lines *lines, struct span line,
		     struct error *err)
{
	int status = 0;

	line = unwrapped(line);
	if (span_ends(line, " tool results:"))
		return read_title(r, lines, line, err);
	if (r->margin.len)
		line = read_margin(r, lines, line);
	if (span_is(line, "Total counts:") && r->speaker == BASIC_TOOL &&
	    r->basic.sheet.totals.count)
		r->speaker = OTHER_TOOL;
	if (drcounts_basic_is_start(line) &&
	    (r->speaker != BASIC_TOOL || r->basic.sheet.totals.count) && begin_basic(r, err) < 0)
		return -1;
	if (drcounts_basic_is_sequel(line) && r->basic.sheet.open)
		r->speaker = BASIC_TOOL;
	/* Every label is a plural, so this is half of one. */
	if (r->speaker == BASIC_TOOL && !lines->ended && !span_ends(line, "s"))
		return 0;
	if (r->speaker == BASIC_TOOL)
		status = drcounts_basic_read(&r->basic, line, err);
	else if (r->speaker == LISTING_TOOL)
		status = drcounts_listing_read(&r->listing, line, err);
	if (status < 0)
		error_locate(err, lines->in->name, lines->number);
	return status;
}

static int read_reports(struct reading *r, struct lines *lines, struct error *err)
{
	enum line_status status;
	struct span line;

	while ((status = lines_next(lines, &line, err)) == LINE_READ)
		if (read_line(r, lines, line, err) < 0)
			return -1;
	if (status == LINE_FAILED || finish(r, &r->basic.sheet, err) < 0 ||
	    finish(r, &r->listing.sheet, err) < 0)
		return -1;
	if (!r->found)
		return error_at(err, lines->in->name, 0,
				"found no counts from basic_counts, opcode_mix, syscall_mix or "
				"func_view, which print on standard error");
	return 0;
}

int drcounts_parse(struct parse_job *job, struct error *err)
{
	struct reading r = { .job = job };
	struct lines lines;

	lines_init(&lines, job->in);

	const int status = read_reports(&r, &lines, err);

	lines_release(&lines);
	drcounts_basic_release(&r.basic);
	drcounts_listing_release(&r.listing);
	buffer_release(&r.margin);
	return status;
}
