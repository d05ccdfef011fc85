#include "readers/perf/samples.h"

#include "base/lines.h"

struct line_parser {
	struct batch *batch;
	struct cache_cursor *lines;
	struct header_cache *headers;
	const struct layout *layout;
	struct span text, rest;
	/* The open sample, if any. */
	struct sample *sample;
	const char *sample_start;
	bool awaits_frames;	/* an empty line opened it; with no frames it is dropped */
	struct span last_frame; /* the text of its last frame, or of that frame's source line */
	bool has_source;
};

enum step {
	STEP_FAILED = -1,
	STEP_DONE,
	STEP_DECLINED, /* nothing was taken */
};

#define fail(p, ...) error_set(&(p)->batch->err, __VA_ARGS__)

static const struct cached_line *entry_of(const struct line_parser *p, line_ref ref)
{
	return line_cache_entry(&p->lines->cache->table, ref);
}

static void close_sample(struct line_parser *p)
{
	uint32_t hash = 0;

	for (uint32_t left = p->sample ? p->sample->depth : 0; left-- > 0;) {
		struct stack_frame *frame = &p->batch->frames.items[p->sample->first + left];

		hash = frame->hash = batch_hash_stack(hash, entry_of(p, frame->ref)->hash);
	}
	p->batch->samples.count -= p->awaits_frames;
	p->sample = NULL;
	p->awaits_frames = false;
}

/* Notes that the open sample's text now reaches to the end of this. */
static int extend_sample(struct line_parser *p, struct span text)
{
	const size_t size = (size_t)(span_end(text) - p->sample_start);

	if (p->sample->depth > MAX_STACK_DEPTH)
		return fail(p, STACK_TOO_DEEP);
	if (size > MAX_SAMPLE_SIZE)
		return fail(p, SAMPLE_TOO_LONG);
	p->sample->size = (uint32_t)size;
	p->last_frame = text;
	p->awaits_frames = p->has_source = false;
	return 0;
}

/* The open sample's last frame so far, or NULL. */
static line_ref *last_frame_of(const struct line_parser *p)
{
	if (p->sample && p->sample->depth)
		return &ARRAY_LAST(p->batch->frames).ref;
	return p->sample && p->sample->leaf ? &p->sample->leaf : NULL;
}

static int take_header(struct line_parser *p, struct span line, const struct sample_header *fields)
{
	const struct span tail = span_from(line, fields->tail_at);

	close_sample(p);
	batch_add_sample(p->batch, fields, line);
	p->sample = &ARRAY_LAST(p->batch->samples);
	p->sample_start = line.ptr;
	if (tail.len)
		p->sample->leaf = line_cache_look_up(p->lines, ON_HEADER_LINE, tail);
	return p->sample->leaf ? extend_sample(p, tail) : 0;
}

static int take_new_header(struct line_parser *p, struct span line, const struct header *h)
{
	struct sample_header fields;

	if (header_cache_add(p->headers, p->lines, line, h, &fields, &p->batch->err) < 0)
		return -1;
	return take_header(p, line, &fields);
}

/* Where the header is an empty line, empty lines open and close samples by turns. */
static int take_blank(struct line_parser *p, struct span line)
{
	struct header none;

	if (!p->layout->headerless)
		return 0;
	if (p->sample) {
		p->awaits_frames = false;
		close_sample(p);
		return 0;
	}
	line.len = 0;
	perf_parse_header(line, &none);
	if (take_new_header(p, line, &none) < 0)
		return -1;
	p->awaits_frames = true;
	return 0;
}

/* A stack overrides what looked like a leaf on the header line: that was a data address. */
static int take_frame(struct line_parser *p, struct span line)
{
	if (!p->sample && take_blank(p, line) < 0)
		return -1;
	if (!p->sample) {
		p->batch->skipped_lines++;
		return 0;
	}

	const line_ref ref = line_cache_look_up(p->lines, ON_STACK_LINE, line);

	if (ref == NOT_A_FRAME) {
		p->batch->skipped_lines++;
		return 0;
	}
	ARRAY_PUSH(p->batch->frames, (struct stack_frame){ ref, 0 });
	p->sample->leaf = NOT_A_FRAME;
	p->sample->depth++;
	return extend_sample(p, line);
}

/* With the source line below it, a frame is another entry of the cache. */
static enum step take_source_line(struct line_parser *p, struct span line)
{
	line_ref *last = last_frame_of(p);

	if (!last || span_end(p->last_frame) + 1 != line.ptr || !span_starts(line, "  ") ||
	    p->has_source)
		return STEP_DECLINED;

	const struct span both = span_between(p->last_frame.ptr, span_end(line));
	const line_ref ref = line_cache_look_up(p->lines, entry_of(p, *last)->role, both);

	if (ref == NOT_A_FRAME)
		return STEP_DECLINED;
	*last = ref;
	if (extend_sample(p, line) < 0)
		return STEP_FAILED;
	p->has_source = true;
	return STEP_DONE;
}

/* A switch record keeps its place among the samples, as one without frames. */
static int take_sideband(struct line_parser *p, struct span line, const struct header *h)
{
	struct batch *batch = p->batch;
	struct sample_header fields;

	close_sample(p);
	if (__builtin_add_overflow(batch->lost_samples, perf_lost_samples(h), &batch->lost_samples))
		return fail(p, TOO_MANY_LOST);
	if (perf_switch_kind(h) == SWITCH_NONE)
		return 0;
	if (header_cache_add(p->headers, p->lines, line, h, &fields, &batch->err) < 0)
		return -1;
	batch_add_sample(batch, &fields, line);
	return 0;
}

static int take_classified(struct line_parser *p, struct span line, enum line_kind kind,
			   const struct header *h)
{
	enum step step;

	switch (kind) {
	case KIND_HEADER:
		return take_new_header(p, line, h);
	case KIND_SIDEBAND:
		return take_sideband(p, line, h);
	case KIND_FRAME:
		return take_frame(p, line);
	case KIND_BLANK:
		return take_blank(p, line);
	default:
		step = take_source_line(p, line);
		p->batch->skipped_lines += step == STEP_DECLINED && kind == KIND_UNKNOWN;
		return step == STEP_FAILED ? -1 : 0;
	}
}

/* A last line without its newline must end in a frame that is evidently whole. */
static int check_last_line(struct line_parser *p, struct span line)
{
	const line_ref *last = last_frame_of(p);

	if (last && span_end(p->last_frame) == span_end(line)) {
		const struct frame_text frame = line_cache_frame(entry_of(p, *last));

		if (layout_is_whole(p->layout, p->last_frame, &frame))
			return 0;
	}
	return fail(p, "the last line is cut short: '%s'", error_excerpt(line).text);
}

static enum step take_line(struct line_parser *p, bool stop_at_header)
{
	struct span rest = p->rest;
	const struct span line = span_split(&rest, '\n');
	const bool ended = line.len < p->rest.len;
	struct header h;
	struct sample_header fields;

	if (line.len > MAX_LINE_SIZE) {
		p->batch->lines++;
		return fail(p, LINE_TOO_LONG);
	}

	const bool known = header_cache_match(p->headers, p->rest, &fields);
	const enum line_kind kind =
		known ? KIND_HEADER : layout_classify(p->layout, p->text, line, &h);

	if (stop_at_header &&
	    (kind == KIND_HEADER || (kind == KIND_SIDEBAND && batch_is_full(p->batch))))
		return STEP_DECLINED;
	p->rest = rest;
	p->batch->lines++;
	if ((known ? take_header(p, line, &fields) : take_classified(p, line, kind, &h)) < 0)
		return STEP_FAILED;
	return ended ? STEP_DONE : check_last_line(p, line);
}

/* Reads what the fast path left, up to the next header. */
static enum step take_irregular(struct line_parser *p)
{
	enum step step = take_line(p, false);

	while (step == STEP_DONE && p->rest.len)
		step = take_line(p, true);
	close_sample(p);
	return step == STEP_FAILED ? STEP_FAILED : STEP_DONE;
}

/* It declines the rest of the text once the batch is full. */
static enum step take_samples(struct line_parser *p, struct fast_path *fast)
{
	fast_path_begin(fast, p->batch, p->layout, p->rest);
	while (p->rest.len && !batch_is_full(p->batch)) {
		fast_path_parse(fast, &p->rest);
		if (p->rest.len && !batch_is_full(p->batch) && take_irregular(p) == STEP_FAILED)
			return STEP_FAILED;
	}
	return p->rest.len ? STEP_DECLINED : STEP_DONE;
}

void samples_parse(struct batch *batch, struct fast_path *fast, const struct layout *layout,
		   struct span *text, bool overlong)
{
	struct line_parser p = { .batch = batch,
				 .lines = &fast->lines,
				 .headers = &fast->headers,
				 .layout = layout,
				 .text = *text,
				 .rest = *text,
				 .last_frame = span_head(*text, 0) };

	/* The chunker cut an overlong chunk's last line, which is no fault of the input. */
	if (overlong && p.rest.len - span_find_last(p.rest, "\n") <= MAX_LINE_SIZE + 1)
		p.rest.len = span_find_last(p.rest, "\n") + 1;

	enum step step = take_samples(&p, fast);

	if (step == STEP_DONE && overlong)
		step = fail(&p, SAMPLE_TOO_LONG);
	batch->failed = batch->failed_on_line = step == STEP_FAILED;
	batch->ends_chunk = step != STEP_DECLINED;
	*text = span_between(p.rest.ptr, span_end(*text));
}
