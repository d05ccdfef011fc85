#include "readers/guess.h"

#include "base/array.h"
#include "base/lines.h"
#include "proto/pprof.h"
#include "stream/block.h"

#include <ctype.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

enum {
	MAX_MATCHED = 1024, /* bytes of a line */
};

#define SEPARATORS ",;\t|"
#define SEPARATOR "[" SEPARATORS "]"

/* One line that matches a shell pattern tells the format. Earlier formats win. */
static const struct {
	const char *parser, *patterns[32];
} marks[] = {
	{ "parse-oneview",
	  { "<!doctype html*", "<html*", "*function_name*source_info*time_p*",
	    "*[\t|]*Coverage (%)*Nb Threads*Deviation (*", "*ASM Fct ID*[\t|]*Coverage (%)*",
	    "ID;Module;Source Location;Source Function*", "metric;help;value;*",
	    "*\tCoverage (%)*\t*Time w.r.t. Wall Time*" } },
	{ "parse-callgrind", { "# callgrind format*", "fl=*" } },
	{ "parse-drcounts",
	  { "*Basic counts tool results:*", "* mix tool results:*", "*Function view tool results:*",
	    "*[0-9] total data loads*" } },
	{ "parse-stat",
	  { "*Performance counter stats for *", "# *time *counts *events", "{*\"counter-value\"*",
	    "*[0-9>]" SEPARATOR "msec" SEPARATOR "*-clock*" } },
	{ "parse-scaler", { "funcName,fileId,symIdInFile", "fileId,pathName" } },
	{ "parse-bench",
	  { /* Go */
	    "goos: *", "{*\"Action\":*\"Package\":*", "Benchmark*[ \t][0-9]*[ \t][0-9]* ns/op*",
	    "Unit * assume=exact*", "--- FAIL: Benchmark*",
	    /* Google Benchmark, and pytest-benchmark's JSON */
	    "Benchmark *Time* CPU* Iterations*", "{\"context\":*",
	    "*name*iterations*real_time*cpu_time*error_occurred*",
	    "*name*iterations*real_time*cpu_time*bytes_per_second*", "*\"benchmarks\"*:*\\[*",
	    "*\"machine_info\"*:*{*",
	    /* JMH */
	    "# JMH [0-9]*", "*# JMH version: *", "\\[info] Benchmark *Mode *Units",
	    "\\[{\"jmhVersion\"*", "Benchmark *Mode *Units", "*Benchmark*Mode*Samples*Score*Unit*",
	    "*\"primaryMetric\"*:*{*",
	    /* hyperfine */
	    "*\"results\"*:*\\[*", "*command*mean*stddev*system*", "|*Command*|*Mean \\[*s]*|*",
	    "Time (mean *):*", "Time (abs *):*",
	    /* pytest-benchmark */
	    "Name (time in *)*", "*name*mean*iqr*rounds*",
	    /* Rust */
	    "*time:*\\[[0-9]*s [0-9]*s [0-9]*s]*", "Benchmarking *: Warming up for *",
	    "*bench: */iter (+/- *" } },
	{ "parse-table",
	  { "#* Overhead*", "#* Children *", "% *cumulative *self *", "---*- -*", "---*-  -*",
	    "*max_buf\\[B]*", "@ mpiP*", "@--- *", "|*--|*", "ncalls *tottime *" } },
};

/* perf stat -x has no heading: a count, no unit, an event, and how long it ran. */
#define STAT_ROW                                                                                   \
	"*[0-9>]" SEPARATOR SEPARATOR "[a-z]*" SEPARATOR "[0-9]*" SEPARATOR "[0-9]*.[0-9][0-9]*"

static bool matches(const char *pattern, struct span line)
{
	char text[MAX_MATCHED + 1];

	line = span_head(span_trim(line), MAX_MATCHED);
	*(char *)mempcpy(text, line.ptr, line.len) = '\0';
	return fnmatch(pattern, text, FNM_CASEFOLD) == 0;
}

/* The longest part of a pattern that stands for itself. */
static struct span longest_literal(const char *pattern)
{
	struct span longest = SPAN("");

	while (*pattern) {
		const struct span literal = { pattern, strcspn(pattern, "*?[\\") };

		longest = literal.len > longest.len ? literal : longest;
		pattern = span_end(literal);
		if (*pattern == '[')
			pattern += strcspn(pattern, "]");
		else if (*pattern == '\\')
			pattern++;
		pattern += *pattern != '\0';
	}
	return longest;
}

static void add_lower_case(struct buffer *out, struct span text)
{
	for (size_t i = 0; i < text.len; i++)
		buffer_add_byte(out, (char)tolower((unsigned char)text.ptr[i]));
}

/* One search of the whole head rules out most patterns, which halves the time for a small table. */
static bool has_line(struct span lower_head, const char *pattern, struct buffer *scratch)
{
	const char end = lines_end_in_cr(lower_head) ? '\r' : '\n';

	scratch->len = 0;
	add_lower_case(scratch, longest_literal(pattern));
	if (!span_contains(lower_head, buffer_string(scratch)))
		return false;
	while (lower_head.len)
		if (matches(pattern, span_split(&lower_head, end)))
			return true;
	return false;
}

static const char *find_mark(struct span head)
{
	struct buffer lower = { 0 }, scratch = { 0 };
	const char *parser = NULL;

	add_lower_case(&lower, head);
	for (size_t i = 0; i < COUNT_OF(marks) && !parser; i++)
		for (size_t p = 0;
		     p < COUNT_OF(marks[i].patterns) && marks[i].patterns[p] && !parser; p++)
			if (has_line(buffer_span(&lower), marks[i].patterns[p], &scratch))
				parser = marks[i].parser;
	buffer_release(&lower);
	buffer_release(&scratch);
	return parser;
}

/* A stack frame, or a time stamp followed by a colon. */
static bool is_perf_line(struct span line)
{
	struct span rest = line;
	const size_t digits = span_take(&rest, is_hex_digit).len;

	return (span_take(&rest, is_space).len && digits >= (span_ends(line, ")") ? 1U : 4U)) ||
	       matches("*.[0-9][0-9][0-9][0-9][0-9][0-9]*: *", line);
}

/* Old versions of py-spy end each frame with ';'. A table has a space after all or none of them. */
static bool is_folded_line(struct span line)
{
	if (!span_take_last(&line, is_digit).len || !span_take_last(&line, is_blank).len)
		return false;
	if (span_chop(&line, ";"))
		return !span_contains(line, "; ") &&
		       (span_contains(line, ";") || span_ends(line, ")"));
	return !span_take_last_any(&line, SEPARATORS).len;
}

/* Some cell, though not the whole line, is a number or "NA". */
static bool is_table_row(struct span line)
{
	for (struct span rest = line; rest.len; rest = span_from(rest, 1)) {
		const bool starts_cell = rest.ptr == line.ptr || strchr(SEPARATORS, rest.ptr[-1]);
		const size_t size = span_take_any(&rest, "0123456789 \"'.%+-eENA").len;

		if (starts_cell && size && size < line.len &&
		    (!rest.len || strchr(SEPARATORS, *rest.ptr)))
			return true;
	}
	return false;
}

/*
 * Goes by what most lines look like. A table's row such as "f;1 234" looks like a folded stack too.
 * A table's header does not, so the first line with a separator decides between those two.
 */
static const char *guess_unmarked(struct span head)
{
	size_t lines = 0, perf = 0, folded = 0, below = 0, rows = 0;
	struct span first = SPAN("");

	while (head.len) {
		const struct span line = span_trim(span_split(&head, '\n'));

		if (line.len == 0 || line.ptr[0] == '#')
			continue;
		if (lines++ == 0 && matches(STAT_ROW, line))
			return "parse-stat";
		perf += is_perf_line(line);
		folded += is_folded_line(line);
		below += first.len > 0;
		rows += first.len && is_table_row(line);
		if (!first.len && (perf || matches("*" SEPARATOR "?*", line)))
			first = line;
	}
	if (!is_perf_line(first) && !is_folded_line(first) && 2 * rows > below)
		return "parse-table";
	if (2 * perf > lines)
		return "parse-perf";
	return is_folded_line(first) && 2 * folded > lines ? "parse-folded" : NULL;
}

/* pprof has no magic. It starts with well-formed fields, and the tag of field 1 is a backspace. */
static bool is_pprof(struct span head)
{
	struct cursor c = wire_cursor(head);
	struct protobuf_field field;

	for (int i = 0; i < 4; i++)
		if (!protobuf_next(&c, &field) || field.number >= PPROF_FIELD_LIMIT ||
		    (field.number <= PPROF_STRING_TABLE && field.type != PROTOBUF_BYTES))
			return false;
	return span_contains(head, "\b");
}

const char *guess_parser(const struct input *in)
{
	struct span head = input_head(in);

	if (input_is_perf_data(in))
		return "parse-perf";
	if (is_pprof(head))
		return "parse-pprof";
	if (memchr(head.ptr, '\0', head.len))
		return NULL;
	span_skip(&head, BYTE_ORDER_MARK);

	const char *marked = find_mark(head);

	return marked ? marked : guess_unmarked(head);
}

int guess_refuse_others(const struct input *in, const char *own, struct error *err)
{
	const struct span head = input_head(in);
	const char *parser = guess_parser(in);

	if (head.len == 0)
		return error_at(err, in->name, 0, "the input is empty");
	if (block_is_stream(head))
		return error_at(err, in->name, 0,
				"this is already a stream; give it to join-runs or summarize");
	if (parser && strcmp(parser, own) != 0)
		return error_at(err, in->name, 0, "this looks like input for %s", parser);
	if (!parser && memchr(head.ptr, '\0', head.len) && strcmp(own, "parse-pprof") != 0)
		return error_at(err, in->name, 0, "this is binary data, not text");
	return 0;
}

int guess_refuse_directory(const char *path, const char *own, struct error *err)
{
	char mark[PATH_MAX];

	snprintf(mark, sizeof mark, "%s/symbolInfo.txt", path);
	if (strcmp(own, "parse-scaler") != 0 && access(mark, F_OK) == 0)
		return error_at(err, path, 0, "this looks like input for parse-scaler");
	return 0;
}
