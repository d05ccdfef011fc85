#include "readers/folded/label.h"

#include "base/number.h"
#include "stream/keys.h"

/* async-profiler writes "[main tid=12]", and py-spy "thread (0x7F2A): MainThread". */
static bool read_thread(struct span text, struct span *id, struct span *name)
{
	if (span_skip(&text, "thread (")) {
		*id = span_split(&text, ')');
		span_skip(&text, ": ");
		*name = text;
		return id->len && is_digit(*id->ptr);
	}
	if (!span_skip(&text, "[") || !span_chop(&text, "]"))
		return false;
	*id = span_take_last(&text, is_digit);
	if (!id->len || !span_chop(&text, "tid="))
		return false;
	*name = span_trim(text);
	return true;
}

/* py-spy --subprocesses writes 'process 12:"python app.py"'. */
static bool read_process(struct span text, struct span *id)
{
	if (!span_skip(&text, "process "))
		return false;
	*id = span_take(&text, is_digit);
	return id->len && span_starts(text, ":\"");
}

/* Removes "_[k]" and the like: kernel, inlined, JIT, waker, interpreted and C1-compiled. */
static void chop_annotations(struct span *text, struct frame *frame)
{
	while (text->len > 4) {
		const struct span mark = span_from(*text, text->len - 4);
		const char kind = mark.ptr[2];

		if (!span_starts(mark, "_[") || !span_ends(mark, "]") || !strchr("kijw01", kind))
			break;
		frame->flags |= kind == 'k' ? FRAME_KERNEL : kind == 'i' ? FRAME_INLINED : 0;
		text->len -= mark.len;
	}
}

/* Where the '(' is that matches the ')' at the end, or 0. */
static size_t find_opening(struct span text)
{
	size_t at = text.len, depth = 0;

	while (at-- > 1) {
		depth += text.ptr[at] == ')';
		if (text.ptr[at] == '(' && --depth == 0)
			return at;
	}
	return 0;
}

/* Whether text in parentheses names a file, and is not a list of arguments or a remark. */
static bool is_file(struct span text)
{
	const struct span name = span_basename(text);
	const size_t dot = span_find_last(name, ".");

	if (span_starts(text, "<") && span_ends(text, ">"))
		return true;
	return dot != SPAN_NOT_FOUND && dot + 1 < name.len && !span_contains(name, " ") &&
	       !span_contains(name, ",") && !span_contains(name, ")");
}

/* Removes " (file.py:12)", " (file.py)" or " (libc.so.6)". */
static void chop_location(struct span *text, struct dict *dict, struct frame *frame)
{
	const size_t at = span_ends(*text, ")") ? find_opening(*text) : 0;

	if (at == 0 || text->ptr[at - 1] != ' ')
		return;

	const struct span location = span_between(text->ptr + at + 1, span_end(*text) - 1);
	struct span file = location;
	const struct span line = span_take_last(&file, is_digit);

	if (!line.len || !span_chop(&file, ":")) {
		file = location;
		if (!is_file(file))
			return;
	}
	if (span_ends(file, ".so") || span_contains(span_basename(file), ".so."))
		frame->module = dict_add_string(dict, file);
	else
		frame->source = dict_add_string(dict, span_is(line, "0") ? file : location);
	text->len = at - 1;
}

static bool is_module_byte(char c)
{
	return !strchr("`:(< ", c);
}

/* Removes "libc.so.1`". A C++ or .NET name may hold a backquote too, as in List`1. */
static void skip_module(struct span *text, struct dict *dict, struct frame *frame)
{
	if (!memchr(text->ptr, '`', text->len))
		return;

	struct span rest = *text;
	const struct span module = span_take(&rest, is_module_byte);

	if (!module.len || !span_skip(&rest, "`") ||
	    (rest.len && is_digit(*rest.ptr) && !span_starts(rest, "0x")))
		return;
	frame->module = dict_add_string(dict, module);
	*text = rest;
}

/* Removes "+0x1a", or bpftrace's "+26". */
static void chop_offset(struct span *text, struct frame *frame)
{
	struct span rest = *text;
	const struct span digits = span_take_last(&rest, is_hex_digit);
	uint64_t offset;

	if (!(span_chop(&rest, "+0x")
		      ? number_parse_hex(digits, &offset)
		      : span_chop(&rest, "+") && number_parse_count(digits, &offset)) ||
	    rest.len == 0 || offset > UINT32_MAX)
		return;
	frame->offset = (uint32_t)offset;
	frame->flags |= FRAME_HAS_OFFSET;
	*text = rest;
}

static uint32_t add_frame(struct dict *dict, struct span text)
{
	struct frame frame = { 0 };

	chop_annotations(&text, &frame);
	chop_location(&text, dict, &frame);
	skip_module(&text, dict, &frame);
	chop_offset(&text, &frame);
	if (!span_is(text, UNKNOWN_NAME) &&
	    !(span_starts(text, "0x") && number_parse_hex(span_from(text, 2), &frame.address)))
		frame.symbol = dict_add_string(dict, text);
	return dict_add_frame(dict, &frame);
}

struct folded_label folded_read_label(struct dict *dict, struct span text)
{
	struct context context = { 0 };
	struct span id, name;

	text = span_trim(text);
	if (text.len == 0)
		return (struct folded_label){ LABEL_EMPTY, 0 };
	if (read_process(text, &id)) {
		context.process = dict_add_string(dict, id);
	} else if (read_thread(text, &id, &name)) {
		context.thread = dict_add_string(dict, id);
		context.comm = dict_add_string(dict, name);
	} else {
		return (struct folded_label){ LABEL_FRAME, add_frame(dict, text) };
	}
	return (struct folded_label){ LABEL_CONTEXT, dict_add_context(dict, &context) };
}
