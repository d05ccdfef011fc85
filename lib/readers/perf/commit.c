#include "readers/perf/commit.h"

enum {
	LOOKAHEAD = 16,	       /* samples */
	GROUP_FRAMES = 128,    /* look-ups that wait for memory together */
	BYTES_PER_FRAME = 112, /* the most that a frame adds to the dictionary, names aside */
	ROOM_STEP = 16 << 10,
};

static const struct metric metrics[] = {
	{ .name = "period", .unit = "", .estimated = true },
	{ .name = METRIC_SAMPLES, .unit = "", .estimated = true },
};

int commit_declare_metrics(struct profile *profile, struct error *err)
{
	for (size_t i = 0; i < COUNT_OF(metrics); i++)
		if (profile_add_metric(profile, &metrics[i], err) < 0)
			return -1;
	return 0;
}

static struct dict_link link_to(const struct dict *dict, uint32_t id)
{
	return (struct dict_link){ (uint32_t)dict->generation, id };
}

static bool is_linked(const struct dict *dict, struct dict_link link)
{
	return link.generation == (uint32_t)dict->generation;
}

static inline uint32_t context_id(struct dict *dict, struct cached_line *entry)
{
	if (!is_linked(dict, entry->link)) {
		struct context context = { 0 };
		const struct header h = header_cache_context(entry);

		context.event = dict_add_string(dict, h.event);
		context.thread = dict_add_string(dict, h.thread);
		context.comm = dict_add_string(dict, h.comm);
		entry->link = link_to(dict, dict_add_context(dict, &context));
	}
	return entry->link.id;
}

/* perf prints no module for an inlined frame; the frame below it at the same address has one. */
static void place_inlined(struct frame *frame, const struct frame *below)
{
	if (below->address != frame->address)
		return;
	frame->module = below->module;
	frame->host = below->host ? below->host : below->symbol;
	frame->flags |= below->flags & FRAME_KERNEL;
}

__attribute__((noinline)) static void link_frame(struct dict *dict, struct cached_line *entry,
						 uint32_t caller)
{
	const struct frame_text text = line_cache_frame(entry);
	struct frame frame = { .flags = text.flags,
			       .offset = text.offset,
			       .address = text.address };

	frame.module = dict_add_string(dict, text.module);
	frame.symbol = dict_add_string(dict, text.symbol);
	frame.source = dict_add_string(dict, text.source);
	if (caller && !dict_failed(dict))
		place_inlined(&frame, dict_frame(dict, caller - 1));

	/* Only its host can make a frame other than its line says. */
	const uint32_t hash =
		entry->hash + (entry->inlined ? hash_pair(frame.host, frame.module) : 0);

	entry->link = link_to(dict, SET_ADD_HASHED(dict->frames, &frame, hash));
	entry->caller = caller;
}

/* Sends for what linking an entry will read. */
__attribute__((always_inline)) static inline void foresee_link(const struct dict *dict,
							       const struct cached_line *entry)
{
	if (is_linked(dict, entry->link))
		return;
	index_prefetch(&dict->frames.core.index, entry->hash);
	if (entry->place == ON_HEADER_LINE)
		index_prefetch(&dict->stacks.index, batch_hash_stack(0, entry->hash));
	__builtin_prefetch(entry->text + entry->size);
}

static inline uint32_t frame_id(struct dict *dict, struct cached_line *entry, uint32_t parent)
{
	const uint32_t caller =
		entry->inlined && parent ? tree_get(&dict->stacks, parent).frame + 1 : 0;

	if (!is_linked(dict, entry->link) || entry->caller != caller)
		link_frame(dict, entry, caller);
	return entry->link.id;
}

/* A frame on a header's line is never part of another stack, so it is linked to its own. */
static inline uint32_t leaf_stack_id(struct dict *dict, struct cached_line *entry)
{
	if (!is_linked(dict, entry->link)) {
		link_frame(dict, entry, 0);
		entry->link.id = tree_find_or_add(&dict->stacks, (struct node){ 0, entry->link.id },
						  batch_hash_stack(0, entry->hash));
	}
	return entry->link.id;
}

/* Numbers in c->stacks before `valid_from` belong to an earlier dictionary. */
static uint32_t stack_id(struct committer *c, const struct batch *batch, const struct sample *s,
			 const struct line_table *lines, uint32_t valid_from)
{
	const struct stack_frame *frames = batch->frames.items + s->first;
	uint32_t *stacks = c->stacks.items + s->first;
	uint32_t left = s->depth, stack = 0;

	if (s->kept && s->kept_end > valid_from) {
		left -= s->kept;
		memcpy(stacks + left, c->stacks.items + s->kept_end - s->kept,
		       s->kept * sizeof *stacks);
		stack = stacks[left];
	} else if (s->kept) {
		memset(stacks + left - s->kept, 0, s->kept * sizeof *stacks); /* never guessed */
	}
	while (left-- > 0) {
		const struct node node = {
			stack,
			frame_id(&c->out->dict, line_cache_entry(lines, frames[left].ref), stack)
		};

		stack = tree_add_hashed(&c->out->dict.stacks, node, frames[left].hash,
					stacks[left]);
		stacks[left] = stack;
	}
	return stack;
}

/*
 * A stack's hash needs no dictionary, so its nodes can be sought before their parents are known.
 * This does so for a group of samples, and returns where that ends.
 */
static size_t guess_stacks(struct committer *c, const struct batch *batch,
			   const struct line_table *lines, size_t sample)
{
	const struct tree stacks = c->out->dict.stacks;
	const struct stack_frame *frames = batch->frames.items;
	uint32_t *guesses = c->stacks.items;
	size_t end = sample;

	for (size_t count = 0; end < batch->samples.count && count < GROUP_FRAMES; end++) {
		const struct sample *s = &batch->samples.items[end];
		const uint32_t fresh_end = s->first + s->depth - s->kept;

		for (uint32_t i = s->first; i < fresh_end; i++) {
			index_prefetch(&stacks.index, frames[i].hash);
			__builtin_prefetch(line_cache_entry(lines, frames[i].ref));
		}
		count += s->depth - s->kept;
	}
	for (; sample < end; sample++) {
		const struct sample *s = &batch->samples.items[sample];
		const uint32_t fresh_end = s->first + s->depth - s->kept;

		for (uint32_t i = s->first; i < fresh_end; i++) {
			guesses[i] = stacks.index.size ? tree_guess(&stacks, frames[i].hash) : 0;
			foresee_link(&c->out->dict, line_cache_entry(lines, frames[i].ref));
		}
	}
	return end;
}

/* Asking the writer takes longer than most samples do, so it is asked for several at once. */
static inline int make_room(struct committer *c, const struct sample *s, struct error *err)
{
	const size_t need = s->size + (s->depth + (size_t)1) * BYTES_PER_FRAME;

	if (need > c->room) {
		c->room = need + ROOM_STEP;
		if (writer_make_room(c->out, c->room, err) < 0)
			return -1;
	}
	c->room -= need;
	return 0;
}

static int write_samples(struct committer *c, const struct batch *batch,
			 const struct line_table *lines, struct error *err)
{
	struct dict *dict = &c->out->dict;
	uint64_t generation = dict->generation;
	uint32_t valid_from = 0;

	for (size_t i = 0, guessed = 0, count = batch->samples.count; i < count; i++) {
		const struct sample *s = &batch->samples.items[i];

		if (make_room(c, s, err) < 0)
			return -1;
		if (dict->generation != generation) {
			generation = dict->generation;
			valid_from = s->first;
			guessed = i;
		}
		if (s->depth && i >= guessed)
			guessed = guess_stacks(c, batch, lines, i);
		if (s->leaf && i + LOOKAHEAD < count) {
			__builtin_prefetch(line_cache_entry(lines, s[LOOKAHEAD].leaf));
			foresee_link(dict, line_cache_entry(lines, s[LOOKAHEAD / 2].leaf));
		}

		const uint32_t context = context_id(dict, line_cache_entry(lines, s->context));
		const uint32_t stack =
			s->leaf	   ? leaf_stack_id(dict, line_cache_entry(lines, s->leaf))
			: s->depth ? stack_id(c, batch, s, lines, valid_from)
				   : 0;
		const struct amount values[] = { amount_count(s->period), amount_count(1) };
		const struct record rec = { context, stack, s->time != NO_TIME, s->time, values };

		if (writer_record_of(c->out, metrics, COUNT_OF(metrics), &rec, err) < 0)
			return -1;
	}
	return 0;
}

int commit_batch(struct committer *c, const struct batch *batch, const struct line_table *lines,
		 struct error *err)
{
	c->lines += batch->lines;
	if (batch->failed) {
		*err = batch->err;
		if (batch->failed_on_line)
			error_locate(err, c->file, c->lines);
		return -1;
	}
	c->samples += batch->samples.count;
	c->profile->skipped_lines += batch->skipped_lines;
	if (__builtin_add_overflow(c->profile->lost_samples, batch->lost_samples,
				   &c->profile->lost_samples))
		return error_at(err, c->file, 0, TOO_MANY_LOST);
	if (!ARRAY_RESERVE(c->stacks, batch->frames.count))
		return error_memory(err);
	return write_samples(c, batch, lines, err);
}

void committer_release(struct committer *c)
{
	ARRAY_RELEASE(c->stacks);
}
