#include "readers/perf/batch.h"

#include "base/lines.h"
#include "base/number.h"
#include "base/scan.h"

enum {
	BUDGET_CHECK_STEP = 16 << 10, /* bytes of text */
};

/* A sample's first unbroken run of stack lines, which a later sample may end like. */
struct known_run {
	struct span text;
	uint32_t frames_end;
};

struct parser {
	struct batch *batch;
	struct perf_cache *cache;
	const struct layout *layout;
	struct span text, rest;
	/* The open sample, if any. */
	struct sample *sample;
	const char *sample_start;
	bool leaf_on_header;
	bool awaits_frames;	/* an empty line opened it, and may have meant nothing */
	struct span last_frame; /* the text of its last frame, or of that frame's source line */
	bool has_source;
	struct known_run runs[SHAPE_COUNT], last_run; /* by context, and the latest of all */
};

enum step {
	STEP_FAILED = -1,
	STEP_DONE,
	STEP_PAUSED,
};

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
	return batch->samples.count * sizeof(struct sample) +
	       batch->frames.count * sizeof(frame_ref);
}

static int fail_line(struct parser *p, const char *cause, struct span culprit)
{
	p->batch->failed_on_line = true;
	if (culprit.len)
		return error_set(&p->batch->err, "%s: '%s'", cause, error_excerpt(culprit).text);
	return error_set(&p->batch->err, "%s", cause);
}

static void close_sample(struct parser *p)
{
	if (p->awaits_frames)
		p->batch->samples.count--;
	p->sample = NULL;
	p->awaits_frames = p->leaf_on_header = false;
}

/* Notes that the open sample's text now reaches this far. */
static int extend_sample(struct parser *p, struct span text)
{
	const size_t size = (size_t)(span_end(text) - p->sample_start);

	if (p->sample->depth > MAX_STACK_DEPTH)
		return fail_line(p, STACK_TOO_DEEP, SPAN(""));
	if (size > MAX_SAMPLE_SIZE)
		return fail_line(p, SAMPLE_TOO_LONG, SPAN(""));
	p->sample->size = (uint32_t)size;
	p->last_frame = text;
	p->awaits_frames = false;
	return 0;
}

/* A stack overrides what looked like a leaf on the header line: that was a data address. */
static void drop_header_leaf(struct parser *p)
{
	if (p->leaf_on_header) {
		p->batch->frames.count--;
		p->sample->depth = 0;
		p->leaf_on_header = false;
	}
}

static int add_frame(struct parser *p, frame_ref ref, struct span text)
{
	if (!ARRAY_PUSH(p->batch->frames, ref))
		return error_memory(&p->batch->err);
	p->sample->depth++;
	p->has_source = false;
	p->sample->kept = 0;
	return extend_sample(p, text);
}

static bool parse_time(const struct header *h, uint64_t *time)
{
	uint64_t seconds, fraction;

	*time = NO_TIME;
	return h->fraction.len == 0 ||
	       (number_parse_count(h->seconds, &seconds) &&
		number_parse_count(h->fraction, &fraction) &&
		!__builtin_mul_overflow(seconds, 1000000000, time) &&
		!__builtin_add_overflow(*time, h->fraction.len == 6 ? 1000 * fraction : fraction,
					time));
}

static int open_sample(struct parser *p, struct span line, const struct header *h, uint32_t context)
{
	struct batch *batch = p->batch;
	struct sample sample = { .period = 1,
				 .context = context,
				 .size = (uint32_t)line.len,
				 .first = (uint32_t)batch->frames.count };

	close_sample(p);
	if (!parse_time(h, &sample.time))
		return fail_line(p, "the time is out of range", h->seconds);
	if (h->period.len && !number_parse_count(span_trim(h->period), &sample.period))
		return fail_line(p, "the period overflows 64 bits", span_trim(h->period));
	if (!ARRAY_PUSH(batch->samples, sample))
		return error_memory(&batch->err);
	p->sample = &ARRAY_LAST(batch->samples);
	p->sample_start = line.ptr;
	if (h->tail.len == 0)
		return 0;

	const struct span tail = span_between(h->tail.ptr, span_end(line));
	const frame_ref leaf = cache_frame(p->cache, ON_HEADER_LINE, tail);

	p->leaf_on_header = cache_entry(p->cache, leaf)->is_frame;
	return p->leaf_on_header ? add_frame(p, leaf, tail) : 0;
}

/* Where the header is an empty line, empty lines open and close samples by turns. */
static int take_blank(struct parser *p, struct span line, const struct header *h)
{
	if (!p->layout->headerless)
		return 0;
	if (p->sample) {
		p->awaits_frames = false;
		close_sample(p);
		return 0;
	}
	if (open_sample(p, line, h, cache_context(p->cache, line, h)) < 0)
		return -1;
	p->awaits_frames = true;
	return 0;
}

static int take_frame(struct parser *p, struct span line)
{
	if (!p->sample && p->layout->headerless) {
		struct header none;

		perf_parse_header(span_head(line, 0), &none);
		if (take_blank(p, span_head(line, 0), &none) < 0)
			return -1;
	}
	if (!p->sample) {
		p->batch->skipped_lines++;
		return 0;
	}

	const frame_ref ref = cache_frame(p->cache, ON_STACK_LINE, line);

	drop_header_leaf(p);
	return add_frame(p, ref, line);
}

/* With the source line below it, a frame is another entry of the cache. */
static bool take_source_line(struct parser *p, struct span line)
{
	if (!p->sample || !p->sample->depth || span_end(p->last_frame) + 1 != line.ptr ||
	    !span_starts(line, "  ") || p->has_source)
		return false;

	frame_ref *last = &ARRAY_LAST(p->batch->frames);
	const frame_ref ref =
		cache_frame(p->cache, *last & 1, span_between(p->last_frame.ptr, span_end(line)));

	if (!cache_entry(p->cache, ref)->is_frame)
		return false;
	*last = ref;
	p->has_source = true;
	p->sample->kept = 0;
	p->runs[p->sample->context % SHAPE_COUNT].text.len = p->last_run.text.len = 0;
	return true;
}

static int take_other(struct parser *p, struct span line, enum line_kind kind,
		      const struct header *h)
{
	if (kind == KIND_BLANK)
		return take_blank(p, line, h);
	if (kind == KIND_FRAME)
		return take_frame(p, line);
	if (take_source_line(p, line))
		return extend_sample(p, line);
	p->batch->skipped_lines += kind == KIND_UNKNOWN;
	return 0;
}

static int take_sideband(struct parser *p, const struct header *h)
{
	close_sample(p);
	if (__builtin_add_overflow(p->batch->lost_samples, perf_lost_samples(h),
				   &p->batch->lost_samples))
		return fail_line(p, "the number of lost samples overflows 64 bits", SPAN(""));
	return 0;
}

/* A last line without its newline must end in a frame that is evidently whole. */
static int check_last_line(struct parser *p, struct span line)
{
	struct frame_text frame;
	const bool ends_in_frame = p->sample && p->sample->depth &&
				   span_end(p->last_frame) == span_end(line) &&
				   cache_frame_text(p->cache, ARRAY_LAST(p->batch->frames), &frame);

	if (ends_in_frame && layout_is_whole(p->layout, p->last_frame, &frame))
		return 0;
	return fail_line(p, "the last line is cut short", line);
}

static enum step take_line(struct parser *p, bool pause)
{
	struct span rest = p->rest;
	const struct span line = span_split(&rest, '\n');
	const bool ended = line.len < p->rest.len;
	struct header h;
	uint32_t context = 0;
	int status;

	if (line.len > MAX_LINE_SIZE) {
		p->batch->lines++;
		return fail_line(p, LINE_TOO_LONG, SPAN(""));
	}

	const bool known = cache_match_header(p->cache, line, &h, &context);
	const enum line_kind kind =
		known ? KIND_HEADER : layout_classify(p->layout, p->text, line, &h);

	if (pause && kind <= KIND_SIDEBAND)
		return STEP_PAUSED;
	p->rest = rest;
	p->batch->lines++;
	if (kind == KIND_HEADER)
		status = open_sample(p, line, &h,
				     known ? context : cache_context(p->cache, line, &h));
	else if (kind == KIND_SIDEBAND)
		status = take_sideband(p, &h);
	else
		status = take_other(p, line, kind, &h);
	return status < 0 || ended ? status : check_last_line(p, line);
}

/* Looks up lines until the rest lies within the last `shared` bytes. False at any other line. */
static bool add_fresh_frames(struct parser *p, struct span *run, size_t shared)
{
	struct batch *batch = p->batch;

	/* The newline before the rest must be shared too, or it is only the end of a line. */
	while (run->len && run->len >= shared) {
		const frame_ref ref = cache_frame(p->cache, ON_STACK_LINE, span_split(run, '\n'));

		if (!cache_entry(p->cache, ref)->is_frame)
			return false;
		batch->frames.items[batch->frames.count++] = ref;
	}
	return true;
}

/*
 * Takes a whole stack at once. Consecutive stacks of a thread mostly end alike, and one comparison
 * skips that part. False, with nothing taken, where the lines need to be seen one by one.
 */
static bool take_stack(struct parser *p)
{
	struct batch *batch = p->batch;
	struct sample *sample = p->sample;
	const struct line_run run = scan_tabbed_lines(p->rest);
	/* Both texts start at the newline before their first line. */
	const struct span text = { p->rest.ptr - 1, run.size + 1 };
	struct known_run *own = &p->runs[sample->context % SHAPE_COUNT];
	const struct known_run *earlier = own->text.len ? own : &p->last_run;
	struct span fresh = span_head(p->rest, run.size);

	if (run.lines < 2 || run.lines > MAX_STACK_DEPTH ||
	    span_end(text) - p->sample_start > MAX_LINE_SIZE ||
	    !ARRAY_RESERVE(batch->frames, batch->frames.count + run.lines))
		return false;
	if (!add_fresh_frames(p, &fresh,
			      earlier->text.len ? scan_common_suffix(text, earlier->text) : 0)) {
		batch->frames.count = sample->first;
		return false;
	}
	sample->depth = (uint32_t)run.lines;
	sample->kept = sample->first + sample->depth - (uint32_t)batch->frames.count;
	sample->kept_end = earlier->frames_end;
	memcpy(batch->frames.items + batch->frames.count,
	       batch->frames.items + sample->kept_end - sample->kept,
	       sample->kept * sizeof(frame_ref));
	batch->frames.count += sample->kept;
	batch->lines += run.lines;
	p->last_run = *own = (struct known_run){ text, (uint32_t)batch->frames.count };
	p->rest = span_from(p->rest, run.size);
	sample->size = (uint32_t)(span_end(text) - 1 - p->sample_start);
	p->awaits_frames = p->has_source = false;
	if (!p->layout->headerless && span_skip(&p->rest, "\n")) {
		batch->lines++;
	} else {
		const struct span lines = span_head(text, run.size);

		p->last_frame = span_from(lines, span_find_last(lines, "\n") + 1);
	}
	return true;
}

static enum step take_lines(struct parser *p, size_t budget)
{
	size_t next_check = p->rest.len;
	bool full = false;

	while (p->rest.len) {
		if (p->rest.ptr[0] == '\t' && p->sample && p->sample->depth == 0 && take_stack(p))
			continue;
		if (p->rest.len + BUDGET_CHECK_STEP < next_check) {
			full = cache_bytes(p->cache) + batch_bytes(p->batch) > budget;
			next_check = p->rest.len;
		}

		const enum step step = take_line(p, full);

		if (step != STEP_DONE)
			return step;
	}
	return STEP_DONE;
}

void batch_parse(struct batch *batch, struct perf_cache *cache, const struct layout *layout,
		 struct chunk *chunk, size_t budget)
{
	struct parser p = { .batch = batch,
			    .cache = cache,
			    .layout = layout,
			    .text = chunk->text,
			    .rest = chunk->text,
			    .last_frame = span_head(chunk->text, 0) };

	/* The cut that ends an overlong chunk is ours, not the input's. */
	if (chunk->overlong && p.rest.len - span_find_last(p.rest, "\n") <= MAX_LINE_SIZE + 1)
		p.rest.len = span_find_last(p.rest, "\n") + 1;

	cache->failed |= !cache_prepare(cache);

	enum step step = cache->failed ? STEP_FAILED : take_lines(&p, budget);

	if (step == STEP_DONE && chunk->overlong)
		step = fail_line(&p, SAMPLE_TOO_LONG, SPAN(""));
	if (cache->failed) {
		step = error_memory(&batch->err);
		batch->failed_on_line = false;
	}
	close_sample(&p);
	batch->failed = step == STEP_FAILED;
	batch->ends_chunk = step != STEP_PAUSED;
	chunk->text = span_between(p.rest.ptr, span_end(chunk->text));
}
