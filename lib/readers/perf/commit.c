#include "readers/perf/commit.h"

enum {
	LOOKAHEAD = 3,	       /* samples */
	BYTES_PER_FRAME = 112, /* the most that a frame adds to the dictionary, names aside */
};

int commit_declare_metrics(struct profile *profile, struct error *err)
{
	static const struct metric period = { .name = "period", .unit = "", .estimated = true };
	static const struct metric samples = { .name = METRIC_SAMPLES,
					       .unit = "",
					       .estimated = true };

	return profile_add_metric(profile, &period, err) < 0
		       ? -1
		       : profile_add_metric(profile, &samples, err);
}

static struct dict_link link_to(const struct dict *dict, uint32_t id)
{
	return (struct dict_link){ (uint32_t)dict->generation, id };
}

static bool is_linked(const struct dict *dict, struct dict_link link)
{
	return link.generation == (uint32_t)dict->generation;
}

static uint32_t context_id(struct dict *dict, struct perf_cache *cache, uint32_t cached)
{
	struct dict_link *link = &cache->headers.contexts.items[cached];

	if (!is_linked(dict, *link)) {
		struct context context = { 0 };
		const struct header h = header_cache_context(&cache->headers, cached);

		context.event = dict_add_string(dict, h.event);
		context.thread = dict_add_string(dict, h.thread);
		context.comm = dict_add_string(dict, h.comm);
		*link = link_to(dict, dict_add_context(dict, &context));
	}
	return link->id;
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

static uint32_t add_frame(struct dict *dict, const struct frame_text *text, uint32_t caller)
{
	struct frame frame = { .flags = text->flags,
			       .offset = text->offset,
			       .address = text->address };

	frame.module = dict_add_string(dict, text->module);
	frame.symbol = dict_add_string(dict, text->symbol);
	frame.source = dict_add_string(dict, text->source);
	if (caller && !dict_failed(dict))
		place_inlined(&frame, dict_frame(dict, caller - 1));
	return dict_add_frame(dict, &frame);
}

static inline uint32_t frame_id(struct dict *dict, struct perf_cache *cache, frame_ref ref,
				uint32_t parent)
{
	struct cached_frame *entry = frame_cache_entry(&cache->frames, ref);
	const uint32_t caller =
		entry->inlined && parent ? tree_get(&dict->stacks, parent).frame + 1 : 0;

	if (!is_linked(dict, entry->link) || entry->caller != caller) {
		const struct frame_text text = frame_cache_text(entry);

		entry->link = link_to(dict, add_frame(dict, &text, caller));
		entry->caller = caller;
	}
	return entry->link.id;
}

/* Numbers in c->stacks before `valid_from` belong to an earlier dictionary. */
static uint32_t stack_id(struct committer *c, const struct batch *batch, const struct sample *s,
			 struct perf_cache *cache, uint32_t valid_from)
{
	const struct stack_frame *frames = batch->frames.items + s->first;
	uint32_t *stacks = c->stacks.items + s->first;
	uint32_t left = s->depth, stack = 0;

	if (s->kept && s->kept_end > valid_from) {
		left -= s->kept;
		memcpy(stacks + left, c->stacks.items + s->kept_end - s->kept,
		       s->kept * sizeof *stacks);
		stack = stacks[left];
	}
	while (left-- > 0) {
		const struct node node = { stack, frame_id(&c->out->dict, cache, frames[left].ref,
							   stack) };

		stack = tree_add_hashed(&c->out->dict.stacks, node, frames[left].hash);
		stacks[left] = stack;
	}
	return stack;
}

/* A stack's hash comes from its text, so its nodes can be sought before their parents are known. */
static inline void prefetch(const struct tree *stacks, const struct batch *batch,
			    const struct sample *s)
{
	for (uint32_t i = s->first; i < s->first + s->depth - s->kept; i++)
		index_prefetch(&stacks->index, batch->frames.items[i].hash);
}

static int write_samples(struct committer *c, const struct batch *batch, struct perf_cache *cache,
			 struct error *err)
{
	struct dict *dict = &c->out->dict;
	uint32_t valid_from = 0;

	for (size_t i = 0; i < batch->samples.count; i++) {
		const struct sample *s = &batch->samples.items[i];
		const struct amount values[] = { amount_count(s->period), amount_count(1) };
		struct record rec = { .has_time = s->time != NO_TIME,
				      .time = s->time,
				      .values = values };
		const uint64_t generation = dict->generation;

		if (i + LOOKAHEAD < batch->samples.count)
			prefetch(&dict->stacks, batch, s + LOOKAHEAD);
		if (writer_make_room(c->out, s->size + (size_t)s->depth * BYTES_PER_FRAME, err) < 0)
			return -1;
		if (dict->generation != generation)
			valid_from = s->first;
		rec.context = context_id(dict, cache, s->context);
		rec.stack = s->depth ? stack_id(c, batch, s, cache, valid_from) : 0;
		if (writer_record(c->out, &rec, err) < 0)
			return -1;
	}
	return 0;
}

int commit_batch(struct committer *c, const struct batch *batch, struct perf_cache *cache,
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
	return write_samples(c, batch, cache, err);
}

void committer_release(struct committer *c)
{
	ARRAY_RELEASE(c->stacks);
}
