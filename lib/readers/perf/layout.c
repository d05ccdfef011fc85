#include "readers/perf/grammar.h"

enum {
	PIECE_SIZE = 512,
};

static bool is_line_blank(char c)
{
	return c != '\n' && is_space(c);
}

static bool follows_blank(struct span text, struct span line)
{
	struct span before = span_between(text.ptr, line.ptr);

	span_chop(&before, "\n");
	span_take_last(&before, is_line_blank);
	return before.len == 0 || span_ends(before, "\n");
}

static bool precedes_frame(struct span text, struct span line)
{
	return perf_is_exact_frame(span_from(span_between(span_end(line), span_end(text)), 1));
}

static bool starts_with_physical_address(struct span line)
{
	struct span field = span_head(line, ADDRESS_WIDTH);

	span_take(&field, is_blank);
	return span_take(&field, is_hex_digit).len && field.len == 0 && line.len >= ADDRESS_WIDTH;
}

static bool is_extra(struct span line)
{
	static const char *const starts[] = { "#", "|", " insn:", " ilen:", " ABI:", " 0x" };

	for (size_t i = 0; i < COUNT_OF(starts); i++)
		if (span_starts(line, starts[i]))
			return true;
	return starts_with_physical_address(line) || span_contains(line, "\t IPC: ") ||
	       span_contains(line, "/-/-/") || perf_is_tracing_data(line);
}

enum line_kind layout_classify(const struct layout *layout, struct span text, struct span line,
			       struct header *h)
{
	struct span bare = line;
	struct frame_text frame;

	if (perf_is_exact_frame(line))
		return KIND_FRAME;
	span_chop(&bare, "\r");
	if (span_trim(line).len == 0) {
		perf_parse_header(span_head(line, 0), h);
		return layout->headerless && precedes_frame(text, line) ? KIND_HEADER : KIND_BLANK;
	}
	const enum confidence confidence = perf_parse_header(bare, h);

	/* A frame that starts with a tab is a header only if it surely reads as one. */
	if (confidence >= layout->confidence && (confidence == HEADER_SURE || line.ptr[0] != '\t' ||
						 !perf_parse_stack_line(line, &frame)))
		return perf_is_sideband(h) ? KIND_SIDEBAND : KIND_HEADER;
	if (perf_parse_stack_line(line, &frame))
		return KIND_FRAME;
	if (follows_blank(text, line) && precedes_frame(text, line))
		return KIND_HEADER;
	return is_extra(line) ? KIND_EXTRA : KIND_UNKNOWN;
}

struct layout layout_detect(struct span head)
{
	const struct layout strict = { head, HEADER_SURE, false };
	struct layout layout = strict;
	size_t likely = 0, unlikely = 0, placed = 0, frames = 0;

	for (struct span rest = head; rest.len;) {
		struct span line = span_split(&rest, '\n');
		struct header h;
		const enum line_kind kind = layout_classify(&strict, head, line, &h);

		span_chop(&line, "\r");
		if (perf_is_exact_frame(line)) {
			frames++;
		} else if (kind != KIND_BLANK && kind != KIND_EXTRA) {
			const enum confidence confidence = perf_parse_header(line, &h);

			if (confidence == HEADER_SURE && kind == KIND_HEADER)
				return strict;
			likely += confidence == HEADER_LIKELY;
			unlikely += confidence == HEADER_UNLIKELY && kind == KIND_UNKNOWN;
			placed += kind == KIND_HEADER;
		}
	}
	if (likely && (placed || likely > unlikely))
		layout.confidence = HEADER_LIKELY;
	else
		layout.headerless = frames && !placed;
	return layout;
}

/* The text must have one. It goes piece by piece, since a sanitizer checks all that it is given. */
static const char *last_newline(struct span text)
{
	const char *found = NULL;

	while (!found) {
		const struct span piece =
			span_from(text, text.len > PIECE_SIZE ? text.len - PIECE_SIZE : 0);

		found = memrchr(piece.ptr, '\n', piece.len);
		text.len -= piece.len;
	}
	return found;
}

/* The first line may be cut, so it is not classified, nor trusted to be blank. */
size_t layout_last_boundary(const struct layout *layout, struct span text, size_t floor)
{
	const char *first_end = memchr(text.ptr, '\n', text.len);
	const char *end = memrchr(text.ptr, '\n', text.len);

	/* A line that is cut may look like a frame when the whole line does not. */
	text.len = end ? (size_t)(end + 1 - text.ptr) : 0;
	while (end != first_end && (size_t)(end - text.ptr) >= floor) {
		const char *before = last_newline(span_between(first_end, end));
		const struct span line = span_between(before + 1, end);
		struct header h;

		if (before == first_end && span_trim(span_between(text.ptr, before)).len == 0)
			break;
		if (layout_classify(layout, text, line, &h) <= KIND_SIDEBAND)
			return (size_t)(line.ptr - text.ptr);
		end = before;
	}
	return 0;
}

static bool is_balanced(struct span s)
{
	ptrdiff_t depth = 0;

	for (size_t i = 0; i < s.len; i++)
		depth += (s.ptr[i] == '(') - (s.ptr[i] == ')');
	return depth == 0;
}

/* Without a closing parenthesis, the only evidence is the same line, whole, earlier on. */
bool layout_is_whole(const struct layout *layout, struct span line, const struct frame_text *frame)
{
	if (span_ends(span_trim(line), ")") &&
	    ((frame->has_module && is_balanced(frame->module)) || frame->flags & FRAME_INLINED))
		return true;
	for (struct span rest = layout->head, seen; rest.len;) {
		seen = span_split(&rest, '\n');
		span_chop(&seen, "\r");
		if (rest.len && seen.len >= line.len &&
		    span_equal(span_from(seen, seen.len - line.len), line))
			return true;
	}
	return false;
}
