#include "readers/guess.h"

#include "base/array.h"
#include "base/lines.h"
#include "stream/block.h"

static bool is_oneview(struct span head)
{
	return span_starts(span_trim(head), "<!DOCTYPE") || span_starts(span_trim(head), "<html") ||
	       span_contains(head, "ASM Fct ID") || span_contains(head, "time_s_max") ||
	       (span_contains(head, "Coverage (%)") && span_contains(head, "Nb Threads"));
}

static bool is_callgrind(struct span head)
{
	return span_starts(head, "# callgrind format") ||
	       (span_contains(head, "events: ") && span_contains(head, "\nfn="));
}

static bool is_drcounts(struct span head)
{
	return span_contains(head, " tool results:") || span_contains(head, " total data loads");
}

/* A stack frame, or a time stamp followed by a colon. */
static bool is_perf_line(struct span line)
{
	struct span before = span_head(line, span_find(line, ": "));

	if (span_starts(line, "\t") || span_ends(line, ")")) {
		struct span rest = span_trim(line);

		if (span_take(&rest, is_hex_digit).len >= 4 && span_starts(rest, " "))
			return true;
	}
	return before.len < line.len && span_take_last(&before, is_digit).len >= 6 &&
	       span_ends(before, ".");
}

static bool is_folded_line(struct span line)
{
	return span_take_last(&line, is_digit).len && span_chop(&line, " ") &&
	       !span_ends(line, ";") && !span_ends(line, ",") && span_contains(line, ";");
}

static bool is_table_line(struct span line)
{
	return span_contains(line, ",") || span_contains(line, ";") ||
	       span_contains(span_trim(line), "\t") || span_starts(line, "|");
}

/* Whether more than half of the lines pass, comments and blank ones aside. */
static bool mostly(struct span head, bool (*test)(struct span line))
{
	size_t lines = 0, passed = 0;

	while (head.len) {
		struct span line = span_split(&head, '\n');

		span_chop(&line, "\r");
		if (span_trim(line).len == 0 || line.ptr[0] == '#')
			continue;
		lines++;
		passed += test(line);
	}
	return 2 * passed > lines;
}

const char *guess_parser(const struct input *in)
{
	struct span head = input_head(in);

	span_skip(&head, BYTE_ORDER_MARK);
	if (is_oneview(head))
		return "parse-oneview";
	if (is_callgrind(head))
		return "parse-callgrind";
	if (is_drcounts(head))
		return "parse-drcounts";
	if (mostly(head, is_perf_line))
		return "parse-perf";
	if (mostly(head, is_folded_line))
		return "parse-folded";
	return mostly(head, is_table_line) ? "parse-table" : NULL;
}

int guess_refuse_others(const struct input *in, const char *own, struct error *err)
{
	const struct span head = input_head(in);

	if (head.len == 0)
		return error_at(err, in->name, 0, "the input is empty");
	if (block_is_stream(head))
		return error_at(err, in->name, 0,
				"this is already a stream; give it to join-runs or summarize");
	if (memchr(head.ptr, '\0', head.len))
		return error_at(err, in->name, 0, "this is binary data, not text");

	const char *parser = guess_parser(in);

	if (parser && strcmp(parser, own) != 0)
		return error_at(err, in->name, 0, "this looks like input for %s", parser);
	return 0;
}
