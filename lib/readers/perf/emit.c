#include "readers/perf/emit.h"

#include "base/number.h"

#include <inttypes.h>

enum {
	LOOKAHEAD = 8,	       /* samples */
	BYTES_PER_FRAME = 112, /* the most that a frame adds to the dictionary, names aside */
	ROOM_STEP = 16 << 10,
	MAX_DEFERRED_GROUPS = 4096,
	MAX_DEFERRED_BYTES = 4 << 20,
};

static bool is_numbered(const struct batch_emitter *e, const struct cached_line *entry)
{
	return entry->id.generation == (uint32_t)e->dict->generation;
}

static void set_number(const struct batch_emitter *e, struct cached_line *entry, uint32_t number)
{
	entry->id = (struct cached_id){ (uint32_t)e->dict->generation, number };
}

static void add_context(struct batch_emitter *e, struct cached_line *entry)
{
	const struct context_text text = header_cache_context(entry);
	struct context context = { .flags = text.unweighted ? CONTEXT_UNWEIGHTED : 0 };

	context.event = dict_add_string(e->dict, text.event);
	context.thread = dict_add_string(e->dict, text.thread);
	context.comm = dict_add_string(e->dict, text.comm);
	context.process = dict_add_string(e->dict, text.process);
	context.cpu = dict_add_string(e->dict, text.cpu);
	set_number(e, entry, dict_add_context(e->dict, &context));
	e->has_unweighted |= text.unweighted;
}

/*
 * perf prints no module for an inlined frame. It takes that of the frame below it at the same
 * address. If there is none, the function is a real one whose debugging name differs from its
 * symbol, and it takes the module that the same function had when it was first seen.
 */
static void find_module(struct batch_emitter *e, struct frame *frame, struct optional_id caller)
{
	const struct frame *below = has_id(caller) ? dict_frame(e->dict, id_of(caller)) : NULL;
	const struct optional_id first = e->first_frames.items[frame->symbol];
	const struct frame *seen = has_id(first) ? dict_frame(e->dict, id_of(first)) : NULL;

	if (below && below->address == frame->address) {
		frame->module = below->module;
		frame->host = below->host ? below->host : below->symbol;
		frame->flags |= below->flags & FRAME_KERNEL;
	} else if (seen && seen->address - seen->offset == frame->address - frame->offset) {
		frame->module = seen->module;
	}
	e->has_hostless |= !frame->module && !frame->host;
}

/* Only an inlined frame has a `caller`: the frame below it. */
static void add_frame(struct batch_emitter *e, struct cached_line *entry, struct optional_id caller)
{
	const struct frame_text text = line_cache_frame(entry);
	struct frame frame = { .flags = text.flags,
			       .offset = text.offset,
			       .address = text.address };

	frame.module = dict_add_string(e->dict, text.module);
	frame.symbol = dict_add_string(e->dict, text.symbol);
	frame.source = dict_add_string(e->dict, text.source);
	ARRAY_EXTEND(e->first_frames, (size_t)frame.symbol + 1);
	if (entry->inlined)
		find_module(e, &frame, caller);
	set_number(e, entry, dict_add_frame(e->dict, &frame));
	entry->caller = caller;
	if (frame.symbol && !has_id(e->first_frames.items[frame.symbol]))
		e->first_frames.items[frame.symbol] = some_id(entry->id.number);
}

static inline bool stack_is(const struct tree *tree, uint32_t stack, struct node node)
{
	const struct node found = tree_get(tree, stack);

	return memcmp(&found, &node, sizeof node) == 0;
}

/* New stacks mostly come as chains, each right after its parent. Those stay out of the index. */
static inline uint32_t add_stack(struct batch_emitter *e, struct node node, uint32_t hash)
{
	struct tree *tree = &e->dict->stacks;

	if (node.parent + 1 == tree_limit(tree))
		return tree_append(tree, node);
	if (stack_is(tree, node.parent + 1, node))
		return node.parent + 1;
	for (struct probe p = index_probe(hash); index_next(&e->stack_index, &p);)
		if (stack_is(tree, p.id, node))
			return p.id;

	const uint32_t stack = tree_append(tree, node);

	must(index_add(&e->stack_index, hash, stack));
	return stack;
}

/* The stack `parent` with this frame at its leaf end. `hash` is that of the result. */
static inline uint32_t push_frame(struct batch_emitter *e, uint32_t parent,
				  struct cached_line *entry, uint32_t hash)
{
	const struct optional_id caller =
		entry->inlined && parent ? some_id(tree_get(&e->dict->stacks, parent).frame)
					 : NO_ID;

	if (!is_numbered(e, entry) || entry->caller.plus_one != caller.plus_one)
		add_frame(e, entry, caller);
	return add_stack(e, (struct node){ parent, entry->id.number }, hash);
}

/* A frame on a header's line is never part of another stack, so its entry keeps its stack's id. */
static inline uint32_t leaf_stack(struct batch_emitter *e, struct cached_line *entry)
{
	if (!is_numbered(e, entry))
		set_number(e, entry, push_frame(e, 0, entry, batch_hash_stack(0, entry->hash)));
	return entry->id.number;
}

static inline uint32_t sample_stack(struct batch_emitter *e, const struct batch *batch,
				    const struct sample *s, const struct line_table *lines)
{
	if (s->depth == 0)
		return s->leaf ? leaf_stack(e, line_cache_entry(lines, s->leaf)) : 0;

	const struct stack_frame *frames = batch->frames.items + s->first;
	uint32_t *stacks = e->stacks.items + s->first;
	uint32_t left = s->depth, stack = 0;

	if (s->common && s->common_end > e->stacks_from) {
		left -= s->common;
		memcpy(stacks + left, e->stacks.items + s->common_end - s->common,
		       s->common * sizeof *stacks);
		stack = stacks[left];
	}
	while (left-- > 0)
		stacks[left] = stack = push_frame(
			e, stack, line_cache_entry(lines, frames[left].ref), frames[left].hash);
	return stack;
}

static inline size_t sample_room(const struct sample *s)
{
	return s->size + (s->depth + (size_t)1) * BYTES_PER_FRAME;
}

/* Asking the writer takes longer than most samples do, so it is asked for several at once. */
static inline int make_room(struct batch_emitter *e, size_t need, uint32_t next_frame,
			    struct error *err)
{
	if (need > e->room) {
		const uint64_t generation = e->dict->generation;

		e->room = need + ROOM_STEP;
		if (waits_make_room(&e->waits, e->room + index_bytes(&e->stack_index), err) < 0)
			return -1;
		if (e->dict->generation != generation) {
			e->stacks_from = next_frame;
			e->first_frames.count = 0;
			index_release(&e->stack_index);
		}
	}
	e->room -= need;
	return 0;
}

static inline int write_record(struct batch_emitter *e, const struct sample *s,
			       struct cached_line *context, uint32_t stack, struct error *err)
{
	if (!is_numbered(e, context))
		add_context(e, context);

	const struct record rec = { context->id.number, stack, s->time < FIRST_MADE_UP_TIME,
				    s->time, NULL };

	e->samples++;
	return perf_profile_write(e->job->out, rec, s->period, err);
}

static struct cached_line *next_copy(char **at)
{
	struct cached_line *entry = (struct cached_line *)(void *)*at;

	*at += line_cache_entry_size(entry);
	return entry;
}

/* Writes a group's samples on top of a user stack, which may be empty, and removes the group. */
static int write_group(struct batch_emitter *e, size_t index, uint32_t user_stack,
		       uint32_t user_hash, struct error *err)
{
	struct deferred_group *group = &e->deferred.items[index];

	for (char *at = group->samples.bytes, *end = at + group->samples.len; at < end;) {
		const struct sample *s = (const struct sample *)(void *)at;
		uint32_t stack = user_stack, hash = user_hash;

		at += sizeof *s;

		struct cached_line *context = next_copy(&at);

		for (uint32_t i = 1; i < s->depth; i++) {
			struct cached_line *frame = next_copy(&at);

			hash = batch_hash_stack(hash, frame->hash);
			stack = push_frame(e, stack, frame, hash);
		}
		if (write_record(e, s, context, stack, err) < 0)
			return -1;
	}
	e->deferred_bytes -= group->samples.len;
	buffer_release(&group->samples);
	memmove(group, group + 1, (--e->deferred.count - index) * sizeof *group);
	return 0;
}

/* A frame adds at most twice the size of its copy to the dictionary. */
static size_t group_room(const struct deferred_group *group)
{
	return 2 * group->samples.len;
}

static int give_up_oldest_group(struct batch_emitter *e, uint32_t next_frame, struct error *err)
{
	const uint64_t before = e->samples;

	if (make_room(e, group_room(e->deferred.items), next_frame, err) < 0 ||
	    write_group(e, 0, 0, 0, err) < 0)
		return -1;
	e->unmerged += e->samples - before;
	return 0;
}

/* The group's position, or the number of groups. */
static size_t find_group(const struct batch_emitter *e, uint64_t cookie)
{
	for (size_t i = e->deferred.count; i-- > 0;)
		if (e->deferred.items[i].cookie == cookie)
			return i;
	return e->deferred.count;
}

static void copy_entry(struct buffer *to, const struct cached_line *entry)
{
	buffer_add(to, (struct span){ (const char *)entry, line_cache_entry_size(entry) });
}

static int defer_sample(struct batch_emitter *e, const struct batch *batch, const struct sample *s,
			const struct line_table *lines, struct error *err)
{
	const struct stack_frame *frames = batch->frames.items + s->first;
	const uint64_t cookie =
		line_cache_frame(line_cache_entry(lines, frames[s->depth - 1].ref)).address;
	const size_t index = find_group(e, cookie);

	ARRAY_EXTEND(e->deferred, index + 1);

	struct buffer *copies = &e->deferred.items[index].samples;

	e->deferred.items[index].cookie = cookie;
	e->deferred_bytes -= copies->len;
	buffer_add(copies, (struct span){ (const char *)s, sizeof *s });
	copy_entry(copies, line_cache_entry(lines, s->context));
	for (uint32_t i = s->depth - 1; i-- > 0;)
		copy_entry(copies, line_cache_entry(lines, frames[i].ref));
	e->deferred_bytes += copies->len;
	while (e->deferred.count > MAX_DEFERRED_GROUPS || e->deferred_bytes > MAX_DEFERRED_BYTES)
		if (give_up_oldest_group(e, s->first, err) < 0)
			return -1;
	return 0;
}

/* A record that no sample waits for is still added, since the next stack may build on its ids. */
static int merge_deferred(struct batch_emitter *e, const struct batch *batch,
			  const struct sample *s, const struct line_table *lines, struct error *err)
{
	const size_t index = find_group(e, s->period);
	const bool awaited = index < e->deferred.count;
	const size_t room = sample_room(s) + (awaited ? group_room(&e->deferred.items[index]) : 0);

	if (make_room(e, room, s->first, err) < 0)
		return -1;

	const uint32_t stack = sample_stack(e, batch, s, lines);
	const uint32_t hash = s->depth ? batch->frames.items[s->first].hash : 0;

	return awaited ? write_group(e, index, stack, hash, err) : 0;
}

/* Thread 0 is the idle task, and a thread that has ended is printed as -1. */
static bool parse_thread(const struct cached_line *context, uint32_t *tid)
{
	uint64_t number;

	if (!number_parse_count(header_cache_context(context).thread, &number))
		return false;
	*tid = (uint32_t)number;
	return *tid != 0;
}

/* For a switch record, or a sample that was taken at a switch. */
static int emit_at_switch(struct batch_emitter *e, const struct sample *s,
			  struct cached_line *context, uint32_t stack, struct error *err)
{
	uint32_t tid;
	const bool has_thread = parse_thread(context, &tid);

	if (header_cache_mark(context) == MARK_SAMPLE_AT_SWITCH) {
		if (has_thread)
			waits_add_switch_stack(&e->waits, tid, stack);
		return write_record(e, s, context, stack, err);
	}
	if (!has_thread)
		return 0;
	waits_watch(&e->waits);
	if (s->period == SWITCH_IN)
		return waits_resume(&e->waits, tid, s->time, err);
	if (s->period == SWITCH_PREEMPTED) {
		waits_cancel(&e->waits, tid);
		return 0;
	}
	if (!is_numbered(e, context))
		add_context(e, context);
	waits_block(&e->waits, tid, context->id.number, s->time);
	return 0;
}

static inline int emit_sample(struct batch_emitter *e, const struct batch *batch,
			      const struct sample *s, const struct line_table *lines,
			      struct error *err)
{
	struct cached_line *context = line_cache_entry(lines, s->context);

	if (s->depth &&
	    line_cache_entry(lines, batch->frames.items[s->first + s->depth - 1].ref)->cookie)
		return defer_sample(e, batch, s, lines, err);
	if (header_cache_mark(context) == MARK_DEFERRED)
		return merge_deferred(e, batch, s, lines, err);
	if (make_room(e, sample_room(s), s->first, err) < 0)
		return -1;

	const uint32_t stack = sample_stack(e, batch, s, lines);

	if (header_cache_mark(context) != MARK_SAMPLE)
		return emit_at_switch(e, s, context, stack, err);
	return write_record(e, s, context, stack, err);
}

/* Without always_inline, gcc finds that the function has no effect and drops it. */
__attribute__((always_inline)) static inline void prefetch_sample(const struct batch_emitter *e,
								  const struct batch *batch,
								  const struct sample *s,
								  const struct line_table *lines)
{
	const struct index *ix = &e->stack_index;

	__builtin_prefetch(line_cache_entry(lines, s->leaf));
	for (uint32_t i = 0; i < s->depth - s->common && ix->size; i++) {
		const struct stack_frame frame = batch->frames.items[s->first + i];

		__builtin_prefetch(line_cache_entry(lines, frame.ref));
		__builtin_prefetch(&ix->slots[frame.hash & (ix->size - 1)]);
	}
}

int emit_batch(struct batch_emitter *e, const struct batch *batch, const struct line_table *lines,
	       struct error *err)
{
	e->lines += batch->lines;
	if (batch->failed) {
		*err = batch->err;
		if (batch->failed_on_line)
			error_locate(err, e->job->in->name, e->lines);
		return -1;
	}
	e->profile.skipped_lines += batch->skipped_lines;
	if (__builtin_add_overflow(e->profile.lost_samples, batch->lost_samples,
				   &e->profile.lost_samples))
		return error_at(err, e->job->in->name, 0, TOO_MANY_LOST);
	ARRAY_RESERVE(e->stacks, batch->frames.count);
	e->stacks_from = 0;
	for (size_t i = 0; i < batch->samples.count; i++) {
		if (i + LOOKAHEAD < batch->samples.count)
			prefetch_sample(e, batch, &batch->samples.items[i + LOOKAHEAD], lines);
		if (emit_sample(e, batch, &batch->samples.items[i], lines, err) < 0)
			return -1;
	}
	return 0;
}

int emit_begin(struct batch_emitter *e, struct parse_job *job, struct error *err)
{
	*e = (struct batch_emitter){ .job = job, .dict = &job->out->dict, .waits.out = job->out };
	return perf_profile_begin(job, &e->profile, err);
}

static void add_notes(struct batch_emitter *e)
{
	if (e->has_unweighted)
		profile_add_note(&e->profile, "The text gives no periods, so each sample weighs 1; "
					      "perf script -F +period prints them.");
	if (e->has_hostless)
		profile_add_note(&e->profile,
				 "perf script marked some functions as inlined and left out their "
				 "module; perf script --no-inline keeps it.");
	if (e->unmerged)
		profile_add_note(&e->profile,
				 "Samples whose deferred user frames were not found: %" PRIu64 ".",
				 e->unmerged);
}

int emit_end(struct batch_emitter *e, struct error *err)
{
	while (e->deferred.count)
		if (give_up_oldest_group(e, 0, err) < 0)
			return -1;
	if (e->samples == 0 && e->waits.written == 0)
		return error_at(err, e->job->in->name, 0, "no samples in this perf script text");
	add_notes(e);
	return parse_end_profile(e->job, err);
}

void emit_release(struct batch_emitter *e)
{
	for (size_t i = 0; i < e->deferred.count; i++)
		buffer_release(&e->deferred.items[i].samples);
	ARRAY_RELEASE(e->deferred);
	ARRAY_RELEASE(e->first_frames);
	ARRAY_RELEASE(e->stacks);
	index_release(&e->stack_index);
	waits_release(&e->waits);
	profile_release(&e->profile);
}
