#include "readers/perf/skim.h"

#include "base/lines.h"

enum outcome {
	OUTCOME_FAILED = -1,
	OUTCOME_TAKEN,
	OUTCOME_LAST, /* taken, and no header follows */
	OUTCOME_IRREGULAR,
	OUTCOME_OUT_OF_SIGHT,
};

/* Where a sample's lines end, among those in sight. */
struct extent {
	uint32_t stack_end, end;
};

static void forget_stacks(struct skimmer *s)
{
	memset(s->stacks, 0, sizeof s->stacks);
	s->last_stack = s->stacks;
}

void skim_begin(struct skimmer *s, struct batch *batch, const struct layout *layout,
		struct span text)
{
	if (s->epoch && s->epoch != s->lines.cache->epoch) {
		header_cache_forget(&s->headers);
		s->lines.room_at = s->lines.room_end;
	}
	s->epoch = s->lines.cache->epoch;
	s->batch = batch;
	s->layout = layout;
	s->text = text;
	s->sight = text.ptr;
	s->line = s->line_count = 0;
	s->waiting_count = s->query_count = 0; /* a failed batch may have left some */
	forget_stacks(s);
}

void skim_release(struct skimmer *s)
{
	header_cache_release(&s->headers);
}

static inline const char *line_start(const struct skimmer *s, uint32_t line)
{
	return s->sight + s->starts[line];
}

static inline struct span line_text(const struct skimmer *s, uint32_t line)
{
	return span_between(line_start(s, line), line_start(s, line + 1) - 1);
}

/* No more text is in sight than a line may have, so nothing in sight is past a limit. */
static void look_from(struct skimmer *s, const char *start)
{
	const struct span ahead = span_head(span_between(start, span_end(s->text)), MAX_LINE_SIZE);

	s->sight = start;
	s->line = 0;
	s->line_count = (uint32_t)scan_line_starts(ahead, s->starts + 1, SKIM_LINES);
}

/* A header with a number out of range is of no known kind here. */
static enum line_kind classify_new(struct skimmer *s, struct span line, struct stamp *stamp)
{
	struct header h;
	struct error ignored;
	const enum line_kind kind = layout_classify(s->layout, s->text, line, &h);

	if (kind == KIND_HEADER &&
	    header_cache_learn(&s->headers, &s->lines, line, &h, stamp, &ignored) < 0)
		return KIND_UNKNOWN;
	return kind;
}

/* Fills *stamp for a header. */
static inline enum line_kind classify(struct skimmer *s, struct span line, struct stamp *stamp)
{
	if (line.len == 0 && !s->layout->headerless)
		return KIND_BLANK;
	if (header_cache_match(&s->headers, span_between(line.ptr, span_end(s->text)), stamp))
		return KIND_HEADER;
	return classify_new(s, line, stamp);
}

/* Finds the extent of the sample at s->line, and the stamp of the next. */
static inline enum outcome survey(struct skimmer *s, struct extent *extent, struct stamp *next)
{
	uint32_t line = s->line + 1;

	while (line < s->line_count && *line_start(s, line) == '\t')
		line++;
	extent->stack_end = line;
	for (size_t blanks = 0; (extent->end = line) < s->line_count; line++) {
		const struct span text = line_text(s, line);
		const enum line_kind kind = classify(s, text, next);

		if (kind <= KIND_SIDEBAND)
			return kind == KIND_HEADER ? OUTCOME_TAKEN : OUTCOME_LAST;
		/* A second blank may open a sample, and two spaces may lead a source line. */
		if (kind == KIND_BLANK ? blanks++ : kind != KIND_EXTRA || span_starts(text, "  "))
			return OUTCOME_IRREGULAR;
	}
	return line_start(s, line) == span_end(s->text) ? OUTCOME_LAST : OUTCOME_OUT_OF_SIGHT;
}

/* Asks for the stack's lines from `line` on that start up to `last`, and returns the next. */
static inline uint32_t ask_for_lines(struct skimmer *s, uint32_t line, const char *last)
{
	const struct line_table table = s->lines.cache->table;
	const char *sight = s->sight, *start = line_start(s, line);
	struct line_query *query = s->queries + s->query_count;

	while (start <= last) {
		const char *next = sight + s->starts[++line];

		line_cache_ask(&table, query++, ON_STACK_LINE, span_between(start, next - 1));
		start = next;
	}
	s->query_count = (size_t)(query - s->queries);
	return line;
}

/* Consecutive stacks of a thread mostly end alike, and one comparison skips that part. */
static inline void ask_for_stack(struct skimmer *s, struct sample *sample, uint32_t end)
{
	const uint32_t line = s->line + 1;
	const struct span text = span_between(line_start(s, line) - 1, line_start(s, end));
	struct known_stack *own = &s->stacks[hash_pair(sample->context, 0) % KNOWN_STACKS];
	const struct known_stack *earlier = own->text.len ? own : s->last_stack;
	/* A line is shared only if the newline before it is too. Both texts end in one. */
	const size_t shared = earlier->text.len ? scan_common_suffix(text, earlier->text) : 1;

	sample->depth = end - line;
	sample->kept = end - ask_for_lines(s, line, span_end(text) - shared);
	sample->kept_end = earlier->frames_end;
	sample->size += (uint32_t)text.len - 1;
	*own = (struct known_stack){ text, sample->first + sample->depth };
	s->last_stack = own;
}

/* With a stack, what follows the header's event is no leaf. */
static inline bool take_sample(struct skimmer *s, const struct stamp *stamp, struct extent extent)
{
	struct batch *batch = s->batch;
	const struct span header = line_text(s, s->line);
	const uint32_t depth = extent.stack_end - s->line - 1;
	const bool has_tail = depth == 0 && stamp->tail_at < header.len;

	if (!batch_add_sample(batch, stamp, header))
		return false;
	if (depth) {
		if (!ARRAY_RESERVE(batch->frames, batch->frames.count + depth))
			return false;
		ask_for_stack(s, &ARRAY_LAST(batch->samples), extent.stack_end);
		batch->frames.count += depth;
	} else if (has_tail) {
		line_cache_ask(&s->lines.cache->table, &s->queries[s->query_count++],
			       ON_HEADER_LINE,
			       span_between(header.ptr + stamp->tail_at, span_end(header)));
	}
	s->waiting[s->waiting_count++] = (struct skimmed){ s->line, has_tail };
	s->line = extent.end;
	return true;
}

/* False if an answer is no frame. */
static inline bool fill_frames(struct batch *batch, const struct sample *sample,
			       const struct line_query *answers)
{
	struct stack_frame *frames = batch->frames.items + sample->first;
	uint32_t left = sample->depth - sample->kept, hash = 0;
	bool fine = true;

	if (sample->kept) {
		memcpy(frames + left, batch->frames.items + sample->kept_end - sample->kept,
		       sample->kept * sizeof *frames);
		hash = frames[left].hash;
	}
	while (left-- > 0) {
		hash = batch_hash_stack(hash, answers[left].hash);
		frames[left] = (struct stack_frame){ answers[left].ref, hash };
		fine &= answers[left].ref != NOT_A_FRAME;
	}
	return fine;
}

/* Completes the waiting samples. A stack with a line that is no frame goes back, with all after. */
static enum outcome settle(struct skimmer *s)
{
	struct batch *batch = s->batch;
	const struct line_query *answers = s->queries;
	const size_t count = s->waiting_count, first = batch->samples.count - count;

	if (!line_cache_answer(&s->lines, s->queries, s->query_count))
		return OUTCOME_FAILED;
	s->waiting_count = s->query_count = 0;
	for (size_t i = 0; i < count; i++) {
		struct sample *sample = &batch->samples.items[first + i];

		if (s->waiting[i].has_tail) {
			sample->leaf = answers++->ref;
			continue;
		}
		if (sample->depth == 0 || fill_frames(batch, sample, answers)) {
			answers += sample->depth - sample->kept;
			continue;
		}
		batch->samples.count = first + i;
		batch->frames.count = sample->first;
		s->line = s->waiting[i].line;
		forget_stacks(s);
		return OUTCOME_IRREGULAR;
	}
	return OUTCOME_TAKEN;
}

/* Takes samples until their look-ups make a group. *stamp is that of the header at s->line. */
static enum outcome take_group(struct skimmer *s, struct stamp *stamp)
{
	enum outcome outcome;

	do {
		struct extent extent;
		const struct stamp own = *stamp;

		outcome = survey(s, &extent, stamp);
		if (outcome <= OUTCOME_LAST && !take_sample(s, &own, extent))
			return OUTCOME_FAILED;
	} while (outcome == OUTCOME_TAKEN && s->query_count < SKIM_GROUP &&
		 s->waiting_count < SKIM_GROUP);

	const enum outcome settled = settle(s);

	return settled == OUTCOME_TAKEN ? outcome : settled;
}

static enum outcome take_in_sight(struct skimmer *s)
{
	const uint32_t first = s->line;
	enum outcome outcome = OUTCOME_TAKEN;
	struct stamp stamp;

	if (s->headers.disabled || first == s->line_count ||
	    classify(s, line_text(s, first), &stamp) != KIND_HEADER)
		return OUTCOME_IRREGULAR;
	while (outcome == OUTCOME_TAKEN && !batch_is_full(s->batch))
		outcome = take_group(s, &stamp);
	s->batch->lines += s->line - first;
	return outcome;
}

bool skim_samples(struct skimmer *s, struct span *rest)
{
	enum outcome outcome;

	while (s->line < s->line_count && line_start(s, s->line) < rest->ptr)
		s->line++;
	if (s->line == s->line_count)
		look_from(s, rest->ptr);
	while ((outcome = take_in_sight(s)) == OUTCOME_OUT_OF_SIGHT && s->line > 0)
		look_from(s, line_start(s, s->line));
	*rest = span_between(line_start(s, s->line), span_end(*rest));
	return outcome != OUTCOME_FAILED;
}
