#include "readers/perf/batch.h"

#include "base/lines.h"
#include "base/scan.h"

enum {
	BUDGET_CHECK_STEP = 16 << 10, /* bytes of text */
	KNOWN_RUNS = 256,
};

/* A sample's first unbroken run of stack lines, which a later sample may end like. */
struct known_run {
	struct span text; /* from the newline before its first line */
	uint32_t frames_end;
};

struct parser {
	struct batch *batch;
	struct perf_cache *cache;
	const struct layout *layout;
	struct span text, rest;
	const char *scanned; /* lines before this have been tried as a whole stack */
	/* The open sample, if any. */
	struct sample *sample;
	const char *sample_start;
	bool leaf_on_header;
	bool awaits_frames;	/* an empty line opened it, and may have meant nothing */
	struct span last_frame; /* the text of its last frame, or of that frame's source line */
	bool has_source, hashed;
	struct known_run runs[KNOWN_RUNS], last_run; /* by context, and the latest of all */
};

enum step {
	STEP_FAILED = -1,
	STEP_DONE,
	STEP_DECLINED, /* nothing was taken */
};

size_t perf_cache_bytes(const struct perf_cache *cache)
{
	return frame_cache_bytes(&cache->frames) + header_cache_bytes(&cache->headers);
}

void perf_cache_release(struct perf_cache *cache)
{
	frame_cache_release(&cache->frames);
	header_cache_release(&cache->headers);
}

void batch_clear(struct batch *batch)
{
	batch->samples.count = batch->frames.count = 0;
	batch->lines = batch->skipped_lines = batch->lost_samples = 0;
	batch->failed = batch->failed_on_line = false;
	batch->ends_chunk = true;
}

void batch_release(struct batch *batch)
{
	ARRAY_RELEASE(batch->samples);
	ARRAY_RELEASE(batch->frames);
}

size_t batch_bytes(const struct batch *batch)
{
	return batch->samples.count * sizeof *batch->samples.items +
	       batch->frames.count * sizeof *batch->frames.items;
}

#define fail(p, ...) error_set(&(p)->batch->err, __VA_ARGS__)
#define fail_memory(p) error_memory(&(p)->batch->err)

static const struct cached_frame *entry_of(const struct parser *p, frame_ref ref)
{
	return frame_cache_entry(&p->cache->frames, ref);
}

static int look_up(struct parser *p, enum frame_place place, struct span text, frame_ref *ref)
{
	return frame_cache_look_up(&p->cache->frames, place, text, ref) ? 0 : fail_memory(p);
}

/* Fills in the hashes of the open sample's frames, but for those that it shares. */
static inline void hash_stack(struct parser *p)
{
	struct stack_frame *frames = p->batch->frames.items + p->sample->first;
	uint32_t left = p->sample->depth - p->sample->kept;

	for (uint32_t hash = p->sample->kept ? frames[left].hash : 0; left-- > 0;)
		hash = frames[left].hash = (hash << 7 | hash >> 25) * 0x9e3779b1U +
					   entry_of(p, frames[left].ref)->hash;
	p->hashed = true;
}

static inline void close_sample(struct parser *p)
{
	if (p->sample && p->sample->depth && !p->hashed)
		hash_stack(p);
	p->batch->samples.count -= p->awaits_frames;
	p->sample = NULL;
	p->awaits_frames = p->leaf_on_header = p->hashed = false;
}

static inline int open_sample(struct parser *p, struct span line, const struct stamp *stamp)
{
	struct batch *batch = p->batch;

	close_sample(p);
	if (!ARRAY_PUSH(batch->samples, (struct sample){ .time = stamp->time,
							 .period = stamp->period,
							 .context = stamp->context,
							 .size = (uint32_t)line.len,
							 .first = (uint32_t)batch->frames.count }))
		return fail_memory(p);
	p->sample = &ARRAY_LAST(batch->samples);
	p->sample_start = line.ptr;
	return 0;
}

/* A stack that changes at its root end no longer ends like any other. */
static void forget_likeness(struct parser *p)
{
	p->sample->kept = 0;
	p->hashed = false;
	p->runs[p->sample->context % KNOWN_RUNS].text.len = p->last_run.text.len = 0;
}

/* Notes that the open sample's text now reaches to the end of this. */
static inline int extend_sample(struct parser *p, struct span text)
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

static inline int add_frame(struct parser *p, frame_ref ref, struct span text)
{
	if (!ARRAY_PUSH(p->batch->frames, (struct stack_frame){ ref, 0 }))
		return fail_memory(p);
	if (p->sample->depth++)
		forget_likeness(p);
	return extend_sample(p, text);
}

static inline int add_leaf(struct parser *p, frame_ref ref, struct span tail)
{
	p->leaf_on_header = entry_of(p, ref)->is_frame;
	return p->leaf_on_header ? add_frame(p, ref, tail) : 0;
}

static int take_header(struct parser *p, struct span line, const struct stamp *stamp)
{
	const struct span tail = span_from(line, stamp->tail_at);
	frame_ref leaf;

	if (open_sample(p, line, stamp) < 0)
		return -1;
	if (tail.len == 0)
		return 0;
	return look_up(p, ON_HEADER_LINE, tail, &leaf) < 0 ? -1 : add_leaf(p, leaf, tail);
}

static int take_new_header(struct parser *p, struct span line, const struct header *h)
{
	struct stamp stamp;

	if (header_cache_learn(&p->cache->headers, line, h, &stamp, &p->batch->err) < 0)
		return -1;
	return take_header(p, line, &stamp);
}

/* Where the header is an empty line, empty lines open and close samples by turns. */
static int take_blank(struct parser *p, struct span line)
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
static int take_frame(struct parser *p, struct span line)
{
	frame_ref ref;

	if (!p->sample && take_blank(p, line) < 0)
		return -1;
	if (!p->sample) {
		p->batch->skipped_lines++;
		return 0;
	}
	if (look_up(p, ON_STACK_LINE, line, &ref) < 0)
		return -1;
	if (!entry_of(p, ref)->is_frame) {
		p->batch->skipped_lines++;
		return 0;
	}
	p->batch->frames.count -= p->leaf_on_header;
	p->sample->depth -= p->leaf_on_header;
	p->leaf_on_header = false;
	return add_frame(p, ref, line);
}

/* With the source line below it, a frame is another entry of the cache. */
static enum step take_source_line(struct parser *p, struct span line)
{
	if (!p->sample || !p->sample->depth || span_end(p->last_frame) + 1 != line.ptr ||
	    !span_starts(line, "  ") || p->has_source)
		return STEP_DECLINED;

	const struct span both = span_between(p->last_frame.ptr, span_end(line));
	frame_ref *last = &ARRAY_LAST(p->batch->frames).ref, ref;

	if (look_up(p, entry_of(p, *last)->place, both, &ref) < 0)
		return STEP_FAILED;
	if (!entry_of(p, ref)->is_frame)
		return STEP_DECLINED;
	*last = ref;
	forget_likeness(p);
	if (extend_sample(p, line) < 0)
		return STEP_FAILED;
	p->has_source = true;
	return STEP_DONE;
}

static int take_classified(struct parser *p, struct span line, enum line_kind kind,
			   const struct header *h)
{
	enum step step;

	switch (kind) {
	case KIND_HEADER:
		return take_new_header(p, line, h);
	case KIND_SIDEBAND:
		close_sample(p);
		if (__builtin_add_overflow(p->batch->lost_samples, perf_lost_samples(h),
					   &p->batch->lost_samples))
			return fail(p, TOO_MANY_LOST);
		return 0;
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
static int check_last_line(struct parser *p, struct span line)
{
	if (p->sample && p->sample->depth && span_end(p->last_frame) == span_end(line)) {
		const struct frame_text frame =
			frame_cache_text(entry_of(p, ARRAY_LAST(p->batch->frames).ref));

		if (layout_is_whole(p->layout, p->last_frame, &frame))
			return 0;
	}
	return fail(p, "the last line is cut short: '%s'", error_excerpt(line).text);
}

/* With `pause`, a line that starts a sample or a note is declined. */
static enum step take_line(struct parser *p, bool pause)
{
	struct span rest = p->rest;
	const struct span line = span_split(&rest, '\n');
	const bool ended = line.len < p->rest.len;
	struct header h;
	struct stamp stamp;

	if (line.len > MAX_LINE_SIZE) {
		p->batch->lines++;
		return fail(p, LINE_TOO_LONG);
	}

	const bool known = header_cache_match(&p->cache->headers, line, &stamp);
	const enum line_kind kind =
		known ? KIND_HEADER : layout_classify(p->layout, p->text, line, &h);

	if (pause && kind <= KIND_SIDEBAND)
		return STEP_DECLINED;
	p->rest = rest;
	p->batch->lines++;
	if ((known ? take_header(p, line, &stamp) : take_classified(p, line, kind, &h)) < 0)
		return STEP_FAILED;
	return ended ? STEP_DONE : check_last_line(p, line);
}

/* Takes a line that both caches know: a header, with its leaf or without one. */
static inline enum step take_known_header(struct parser *p)
{
	struct stamp stamp;
	frame_ref leaf;

	if (!header_cache_match(&p->cache->headers, p->rest, &stamp))
		return STEP_DECLINED;

	struct span tail = span_from(p->rest, stamp.tail_at);

	if (span_starts(tail, "\n"))
		tail.len = 0;
	else if ((tail.len = frame_cache_guess(&p->cache->frames, ON_HEADER_LINE, tail, &leaf)) ==
			 0 ||
		 stamp.tail_at + tail.len > MAX_LINE_SIZE)
		return STEP_DECLINED;

	const struct span line = span_between(p->rest.ptr, span_end(tail));

	p->rest = span_from(p->rest, line.len + 1);
	p->batch->lines++;
	if (open_sample(p, line, &stamp) < 0)
		return STEP_FAILED;
	return tail.len ? add_leaf(p, leaf, tail) : STEP_DONE;
}

/* Looks up the lines that start within the next `size` bytes. There is room for them. */
static enum step add_fresh_frames(struct parser *p, size_t size)
{
	struct stack_frame *frame = p->batch->frames.items + p->batch->frames.count;
	const char *const end = p->rest.ptr + size, *const text_end = span_end(p->rest);

	for (const char *at = p->rest.ptr; at < end; frame++) {
		struct span rest = span_between(at, text_end);
		const size_t known =
			frame_cache_guess(&p->cache->frames, ON_STACK_LINE, rest, &frame->ref);

		at += known + 1;
		if (known)
			continue;
		if (look_up(p, ON_STACK_LINE, span_split(&rest, '\n'), &frame->ref) < 0)
			return STEP_FAILED;
		if (!entry_of(p, frame->ref)->is_frame)
			return STEP_DECLINED;
		at = rest.ptr;
	}
	p->batch->frames.count = (size_t)(frame - p->batch->frames.items);
	return STEP_DONE;
}

/* Moves past a stack that has been taken, and past the empty line that usually follows. */
static enum step pass_stack(struct parser *p, struct line_run run)
{
	struct span last = span_head(p->rest, run.size - 1);

	p->rest = span_from(p->rest, run.size);
	p->batch->lines += run.lines;
	if (!p->layout->headerless && span_skip(&p->rest, "\n"))
		p->batch->lines++;
	else
		last = span_from(last, span_find_last(last, "\n") + 1);
	return extend_sample(p, last);
}

/*
 * Takes a whole stack at once. Consecutive stacks of a thread mostly end alike, and one comparison
 * skips that part. It declines where the lines need to be seen one by one.
 */
static enum step take_stack(struct parser *p)
{
	struct batch *batch = p->batch;
	struct sample *sample = p->sample;
	const struct line_run run = scan_tabbed_lines(p->rest);
	const struct span text = { p->rest.ptr - 1, run.size + 1 };
	struct known_run *own = &p->runs[sample->context % KNOWN_RUNS];
	const struct known_run *earlier = own->text.len ? own : &p->last_run;

	p->scanned = span_end(text);
	if (run.lines == 0 || run.lines > MAX_STACK_DEPTH ||
	    span_end(text) - p->sample_start > MAX_LINE_SIZE)
		return STEP_DECLINED;
	if (!ARRAY_RESERVE(batch->frames, batch->frames.count + run.lines))
		return fail_memory(p);

	/* A line is shared only if the newline before it is too. Both texts end in one. */
	const size_t shared = earlier->text.len ? scan_common_suffix(text, earlier->text) : 1;
	const enum step step = add_fresh_frames(p, text.len - shared);

	if (step != STEP_DONE)
		return step;
	sample->depth = (uint32_t)run.lines;
	sample->kept = sample->first + sample->depth - (uint32_t)batch->frames.count;
	sample->kept_end = earlier->frames_end;
	memcpy(batch->frames.items + batch->frames.count,
	       batch->frames.items + sample->kept_end - sample->kept,
	       sample->kept * sizeof *batch->frames.items);
	batch->frames.count += sample->kept;
	hash_stack(p);
	p->last_run = *own = (struct known_run){ text, (uint32_t)batch->frames.count };
	return pass_stack(p, run);
}

/* It declines the rest of the text once the budget is spent. */
static enum step take_lines(struct parser *p, size_t budget)
{
	size_t next_check = p->rest.len;
	enum step step = STEP_DONE;
	bool full = false;

	while (p->rest.len && step == STEP_DONE) {
		if (p->rest.len + BUDGET_CHECK_STEP < next_check) {
			full = perf_cache_bytes(p->cache) + batch_bytes(p->batch) > budget;
			next_check = p->rest.len;
		}
		if (p->rest.ptr[0] == '\t' && p->sample && p->sample->depth == 0 &&
		    p->rest.ptr >= p->scanned)
			step = take_stack(p);
		else
			step = full ? STEP_DECLINED : take_known_header(p);
		if (step == STEP_DECLINED)
			step = take_line(p, full);
	}
	return step;
}

void batch_parse(struct batch *batch, struct perf_cache *cache, const struct layout *layout,
		 struct chunk *chunk, size_t budget)
{
	struct parser p = { .batch = batch,
			    .cache = cache,
			    .layout = layout,
			    .text = chunk->text,
			    .rest = chunk->text,
			    .scanned = chunk->text.ptr,
			    .last_frame = span_head(chunk->text, 0) };

	/* The cut that ends an overlong chunk is ours, not the input's. */
	if (chunk->overlong && p.rest.len - span_find_last(p.rest, "\n") <= MAX_LINE_SIZE + 1)
		p.rest.len = span_find_last(p.rest, "\n") + 1;

	enum step step = frame_cache_prepare(&cache->frames, budget) ? take_lines(&p, budget)
								     : fail_memory(&p);

	if (step == STEP_DONE && chunk->overlong)
		step = fail(&p, SAMPLE_TOO_LONG);
	close_sample(&p);
	batch->failed = batch->failed_on_line = step == STEP_FAILED;
	batch->ends_chunk = step != STEP_DECLINED;
	chunk->text = span_between(p.rest.ptr, span_end(chunk->text));
}
