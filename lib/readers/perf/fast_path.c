#include "base/lines.h"
#include "readers/perf/samples.h"

enum fast_outcome {
	OUTCOME_TAKEN,
	OUTCOME_LAST, /* taken, and no header follows */
	OUTCOME_IRREGULAR,
	OUTCOME_UNSCANNED,
};

/* Where a sample's lines end, among those scanned. */
struct extent {
	uint32_t stack_end, end;
};

static void clear_stacks(struct fast_path *fast)
{
	memset(fast->stacks, 0, sizeof fast->stacks);
	fast->last_stack = fast->stacks;
}

void fast_path_begin(struct fast_path *fast, struct batch *batch, const struct layout *layout,
		     struct span text)
{
	if (fast->generation && fast->generation != fast->lines.cache->generation) {
		header_cache_clear(&fast->headers);
		fast->lines.next = fast->lines.end;
	}
	fast->generation = fast->lines.cache->generation;
	fast->batch = batch;
	fast->layout = layout;
	fast->text = text;
	fast->scanned = text.ptr;
	fast->line = fast->line_count = 0;
	clear_stacks(fast);
}

static inline const char *line_start(const struct fast_path *fast, uint32_t line)
{
	return fast->scanned + fast->starts[line];
}

static inline struct span line_text(const struct fast_path *fast, uint32_t line)
{
	return span_between(line_start(fast, line), line_start(fast, line + 1) - 1);
}

/* It scans at most MAX_LINE_SIZE bytes, so no scanned line or sample is past a limit. */
static void scan_from(struct fast_path *fast, const char *start)
{
	const struct span ahead =
		span_head(span_between(start, span_end(fast->text)), MAX_LINE_SIZE);

	fast->scanned = start;
	fast->line = 0;
	fast->line_count = (uint32_t)scan_line_starts(ahead, fast->starts + 1, MAX_SCANNED_LINES);
}

/* A header with a number out of range is left to the line-by-line parser, which reports it. */
static enum line_kind classify_new(struct fast_path *fast, struct span line,
				   struct sample_header *fields)
{
	struct header h;
	struct error ignored;
	const enum line_kind kind = layout_classify(fast->layout, fast->text, line, &h);

	if (kind == KIND_HEADER &&
	    header_cache_add(&fast->headers, &fast->lines, line, &h, fields, &ignored) < 0)
		return KIND_UNKNOWN;
	return kind;
}

/* Fills *fields for a header. */
static inline enum line_kind classify(struct fast_path *fast, struct span line,
				      struct sample_header *fields)
{
	if (line.len == 0 && !fast->layout->headerless)
		return KIND_BLANK;
	if (header_cache_match(&fast->headers, span_between(line.ptr, span_end(fast->text)),
			       fields))
		return KIND_HEADER;
	return classify_new(fast, line, fields);
}

/* Finds the extent of the sample at fast->line, and the fields of the next. */
static inline enum fast_outcome find_extent(struct fast_path *fast, struct extent *extent,
					    struct sample_header *next)
{
	uint32_t line = fast->line + 1;

	while (line < fast->line_count && *line_start(fast, line) == '\t')
		line++;
	extent->stack_end = line;
	for (size_t blanks = 0; (extent->end = line) < fast->line_count; line++) {
		const struct span text = line_text(fast, line);
		const enum line_kind kind = classify(fast, text, next);

		if (kind <= KIND_SIDEBAND)
			return kind == KIND_HEADER ? OUTCOME_TAKEN : OUTCOME_LAST;
		/* A second blank may open a sample, and two spaces may lead a source line. */
		if (kind == KIND_BLANK ? blanks++ : kind != KIND_EXTRA || span_starts(text, "  "))
			return OUTCOME_IRREGULAR;
	}
	return line_start(fast, line) == span_end(fast->text) ? OUTCOME_LAST : OUTCOME_UNSCANNED;
}

/* Queries each line from `line` on that starts at or before `last`, and returns the next. */
static inline uint32_t query_lines(struct fast_path *fast, uint32_t line, const char *last)
{
	const struct line_table table = fast->lines.cache->table;
	const char *scanned = fast->scanned, *start = line_start(fast, line);
	struct line_query *query = fast->queries + fast->query_count;

	while (start <= last) {
		const char *next = scanned + fast->starts[++line];

		line_cache_prefetch(&table, query++, ON_STACK_LINE, span_between(start, next - 1));
		start = next;
	}
	fast->query_count = (size_t)(query - fast->queries);
	return line;
}

/* Consecutive stacks of a thread mostly end alike, and one comparison skips that part. */
static inline void query_stack(struct fast_path *fast, struct sample *sample, uint32_t end)
{
	const uint32_t line = fast->line + 1;
	const struct span text = span_between(line_start(fast, line) - 1, line_start(fast, end));
	struct recent_stack *own = &fast->stacks[hash_pair(sample->context, 0) % RECENT_STACKS];
	const struct recent_stack *earlier = own->text.len ? own : fast->last_stack;
	/* A line is shared only if the newline before it is too. Both texts end in one. */
	const size_t shared = earlier->text.len ? scan_common_suffix(text, earlier->text) : 1;

	sample->depth = end - line;
	sample->common = end - query_lines(fast, line, span_end(text) - shared);
	sample->common_end = earlier->frames_end;
	sample->size += (uint32_t)text.len - 1;
	*own = (struct recent_stack){ text, sample->first + sample->depth };
	fast->last_stack = own;
}

/* With a stack, what follows the header's event is no leaf. */
static inline void take_sample(struct fast_path *fast, const struct sample_header *fields,
			       struct extent extent)
{
	struct batch *batch = fast->batch;
	const struct span header = line_text(fast, fast->line);
	const uint32_t depth = extent.stack_end - fast->line - 1;
	const bool has_tail = depth == 0 && fields->tail_at < header.len;

	batch_add_sample(batch, fields, header);
	if (depth) {
		ARRAY_RESERVE(batch->frames, batch->frames.count + depth);
		query_stack(fast, &ARRAY_LAST(batch->samples), extent.stack_end);
		batch->frames.count += depth;
	} else if (has_tail) {
		line_cache_prefetch(&fast->lines.cache->table, &fast->queries[fast->query_count++],
				    ON_HEADER_LINE,
				    span_between(header.ptr + fields->tail_at, span_end(header)));
	}
	fast->pending[fast->pending_count++] = (struct pending_sample){ fast->line, has_tail };
	fast->line = extent.end;
}

/* False if a line was no frame. */
static inline bool fill_frames(struct batch *batch, const struct sample *sample,
			       const struct line_query *results)
{
	struct stack_frame *frames = batch->frames.items + sample->first;
	uint32_t left = sample->depth - sample->common, hash = 0;
	bool ok = true;

	if (sample->common) {
		memcpy(frames + left, batch->frames.items + sample->common_end - sample->common,
		       sample->common * sizeof *frames);
		hash = frames[left].hash;
	}
	while (left-- > 0) {
		hash = batch_hash_stack(hash, results[left].hash);
		frames[left] = (struct stack_frame){ results[left].ref, hash };
		ok &= results[left].ref != NOT_A_FRAME;
	}
	return ok;
}

/* Completes the pending samples. From one with a line that is no frame, all are undone. */
static enum fast_outcome resolve_pending(struct fast_path *fast)
{
	struct batch *batch = fast->batch;
	const struct line_query *results = fast->queries;
	const size_t count = fast->pending_count, first = batch->samples.count - count;

	line_cache_resolve(&fast->lines, fast->queries, fast->query_count);
	fast->pending_count = fast->query_count = 0;
	for (size_t i = 0; i < count; i++) {
		struct sample *sample = &batch->samples.items[first + i];

		if (fast->pending[i].has_tail) {
			sample->leaf = results++->ref;
			continue;
		}
		if (sample->depth == 0 || fill_frames(batch, sample, results)) {
			results += sample->depth - sample->common;
			continue;
		}
		batch->samples.count = first + i;
		batch->frames.count = sample->first;
		fast->line = fast->pending[i].line;
		clear_stacks(fast);
		return OUTCOME_IRREGULAR;
	}
	return OUTCOME_TAKEN;
}

/* Takes samples until their look-ups make a group. *fields describes the current line. */
static enum fast_outcome take_group(struct fast_path *fast, struct sample_header *fields)
{
	enum fast_outcome outcome;

	do {
		struct extent extent;
		const struct sample_header own = *fields;

		outcome = find_extent(fast, &extent, fields);
		if (outcome <= OUTCOME_LAST)
			take_sample(fast, &own, extent);
	} while (outcome == OUTCOME_TAKEN && fast->query_count < LOOKUP_GROUP &&
		 fast->pending_count < LOOKUP_GROUP);

	const enum fast_outcome resolved = resolve_pending(fast);

	return resolved == OUTCOME_TAKEN ? outcome : resolved;
}

static enum fast_outcome take_scanned(struct fast_path *fast)
{
	const uint32_t first = fast->line;
	enum fast_outcome outcome = OUTCOME_TAKEN;
	struct sample_header fields;

	if (fast->headers.disabled || first == fast->line_count ||
	    classify(fast, line_text(fast, first), &fields) != KIND_HEADER)
		return OUTCOME_IRREGULAR;
	while (outcome == OUTCOME_TAKEN && !batch_is_full(fast->batch))
		outcome = take_group(fast, &fields);
	fast->batch->lines += fast->line - first;
	return outcome;
}

void fast_path_parse(struct fast_path *fast, struct span *rest)
{
	while (fast->line < fast->line_count && line_start(fast, fast->line) < rest->ptr)
		fast->line++;
	if (fast->line == fast->line_count)
		scan_from(fast, rest->ptr);
	while (take_scanned(fast) == OUTCOME_UNSCANNED && fast->line > 0)
		scan_from(fast, line_start(fast, fast->line));
	*rest = span_between(line_start(fast, fast->line), span_end(*rest));
}
