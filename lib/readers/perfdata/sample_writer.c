#include "readers/perfdata/sample_writer.h"

#include "alloc/alloc.h"

#include <inttypes.h>
#include <stdio.h>

enum {
	SAMPLE_ROOM = 64 << 10, /* in the dictionary; hardly any sample adds more */
};

static void forget(struct sample_writer *w)
{
	locations_forget(&w->locations);
	MAP_RELEASE(w->contexts);
	for (size_t i = 0; i < LAST_STACKS; i++)
		ARRAY_RELEASE(w->last_stacks[i]);
}

void sample_writer_release(struct sample_writer *w)
{
	forget(w);
	locations_release(&w->locations);
	MAP_RELEASE(w->counters);
	waits_release(&w->waits);
}

int sample_writer_finish(struct sample_writer *w, struct error *err)
{
	forget(w);
	return waits_finish(&w->waits, err);
}

static int make_room(struct sample_writer *w, struct error *err)
{
	const uint64_t generation = w->out->dict.generation;

	if (waits_make_room(&w->waits, SAMPLE_ROOM, err) < 0)
		return -1;
	if (w->out->dict.generation != generation)
		forget(w);
	return 0;
}

static uint32_t add_id(struct dict *dict, const char *prefix, uint32_t id)
{
	char text[sizeof ":-2147483648"];

	snprintf(text, sizeof text, "%s%" PRId32, prefix, (int32_t)id);
	return dict_add_string(dict, span_of(text));
}

/* perf calls a thread without a name by a colon and its id. */
static uint32_t add_context(struct sample_writer *w, const struct perf_event *event,
			    struct sample_origin key)
{
	struct dict *dict = &w->out->dict;
	const uint64_t fields = event->attr.sample_type;
	const struct span comm = names_get(&w->locations.machine->names, key.comm);
	struct context context = { .event = dict_add_string(dict, span_of(event->name)) };

	if (fields & PERF_SAMPLE_TID) {
		context.process = add_id(dict, "", key.pid);
		context.thread = add_id(dict, "", key.tid);
		context.comm = comm.len	      ? dict_add_string(dict, comm)
			       : key.tid == 0 ? dict_add_string(dict, SPAN("swapper"))
					      : add_id(dict, ":", key.tid);
	}
	if (key.cpu != UNKNOWN_ID)
		context.cpu = add_id(dict, "", key.cpu);
	if (event->attr.freq && !(fields & (PERF_SAMPLE_PERIOD | PERF_SAMPLE_READ)))
		context.flags = CONTEXT_UNWEIGHTED;
	return dict_add_context(dict, &context);
}

static uint32_t find_context(struct sample_writer *w, const struct perf_sample *sample,
			     const struct perf_event *event)
{
	const struct machine *machine = w->locations.machine;
	const struct sample_origin key = { (uint32_t)(event - machine->header->events.list.items),
					   sample->pid, sample->tid, sample->cpu,
					   machine_task(machine, sample->tid)->comm };
	struct optional_id *context = MAP_ADD(w->contexts, &key);

	if (!has_id(*context))
		*context = some_id(add_context(w, event, key));
	return id_of(*context);
}

static int write_record(struct sample_writer *w, const struct perf_sample *sample,
			const struct perf_event *event, uint32_t stack, struct error *err)
{
	const bool has_time = sample->event->attr.sample_type & PERF_SAMPLE_TIME &&
			      sample->time < FIRST_MADE_UP_TIME;
	const struct record record = { find_context(w, sample, event), stack, has_time,
				       sample->time, NULL };

	return perf_profile_write(w->out, record, sample->period, err);
}

/*
 * Each event of a group weighs what it has counted since it was last read.
 * Threads that inherit a counter count apart.
 */
static int write_counters(struct sample_writer *w, struct perf_sample *sample, uint32_t stack,
			  struct error *err)
{
	const struct event_list *events = &w->locations.machine->header->events;

	for (struct counter_reading reading; sample_next_counter(sample, &reading);) {
		const struct counter_key key = { reading.id,
						 sample->event->attr.inherit ? sample->tid : 0 };
		const struct perf_event *event = event_list_find(events, reading.id);
		uint64_t *last = MAP_ADD(w->counters, &key);

		sample->period = reading.value - (*last <= reading.value ? *last : 0);
		*last = reading.value;
		if (event && sample->period && write_record(w, sample, event, stack, err) < 0)
			return -1;
	}
	return 0;
}

static uint32_t push_location(struct sample_writer *w, uint32_t stack, uint32_t number)
{
	const struct resolved_location *location = &w->locations.list.items[number];

	stack = dict_add_stack(&w->out->dict, stack, location->frame);
	for (uint32_t i = 0; i < location->inlined_count; i++)
		stack = dict_add_stack(&w->out->dict, stack,
				       w->locations.inlined.items[location->first_inlined + i]);
	return stack;
}

static bool is_too_deep(const struct sample_writer *w)
{
	size_t depth = w->chain.depth;

	for (size_t i = 0; i < w->chain.depth && w->locations.inlined.count; i++)
		depth += w->locations.list.items[w->chain.locations[i]].inlined_count;
	return depth > MAX_STACK_DEPTH;
}

static int add_stack(struct sample_writer *w, uint32_t tid, uint32_t *stack, struct error *err)
{
	stack_path *path = &w->last_stacks[tid % LAST_STACKS];
	const uint32_t depth = w->chain.depth, *locations = w->chain.locations;
	uint32_t level = 0;

	if (is_too_deep(w))
		return error_set(err, STACK_TOO_DEEP);
	ARRAY_RESERVE(*path, depth);
	while (level < depth && level < path->count &&
	       path->items[level].location == locations[depth - 1 - level])
		level++;
	for (*stack = level ? path->items[level - 1].stack : 0; level < depth; level++) {
		*stack = push_location(w, *stack, locations[depth - 1 - level]);
		path->items[level] = (struct stack_step){ locations[depth - 1 - level], *stack };
	}
	path->count = depth;
	return 0;
}

/* A stack that has one of these functions can have lost only start-up code. */
static bool reaches_start(const struct dict *dict, uint32_t stack)
{
	for (; stack; stack = tree_get(&dict->stacks, stack).parent) {
		const struct frame *frame = dict_frame(dict, tree_get(&dict->stacks, stack).frame);
		const struct span name = dict_string(dict, frame->symbol);

		if (span_is(name, "main") || span_is(name, "start_thread") ||
		    span_starts(name, "__libc_start_"))
			return true;
	}
	return false;
}

int sample_writer_write(struct sample_writer *w, struct perf_record record, struct error *err)
{
	const struct perf_event *event =
		event_list_of_record(&w->locations.machine->header->events, record);
	struct perf_sample sample;
	uint64_t registers[3];
	uint32_t stack;

	if (!event) {
		w->strays++;
		return 0;
	}
	if (!sample_decode(&sample, event, record))
		return error_set(err, "a sample is too short for its fields");
	if (make_room(w, err) < 0)
		return -1;
	if (event->role == EVENT_POLLED_STACK && sample.registers.len == sizeof registers) {
		memcpy(registers, sample.registers.ptr, sizeof registers);
		registers[0] = w->find_frame_pointer(&sample, &w->locations);
		sample.registers.ptr = (const char *)registers;
	}
	if (callchain_resolve(&w->chain, &sample, &w->locations, err) < 0 ||
	    add_stack(w, sample.tid, &stack, err) < 0)
		return -1;
	if (event->role == EVENT_POLLED_STACK)
		waits_add_polled_stack(&w->waits, sample.tid, stack, sample.period);
	if (event->role == EVENT_AT_SWITCH || event->role == EVENT_SWITCH_STACK)
		waits_add_switch_stack(&w->waits, sample.tid, stack);
	if (event->role == EVENT_POLLED_STACK || event->role == EVENT_SWITCH_STACK)
		return 0;
	w->samples++;
	if (w->chain.depth)
		locations_count(&w->locations, w->chain.locations[0]);
	if (w->chain.end != CALLCHAIN_WHOLE && !reaches_start(&w->out->dict, stack))
		w->ends[w->chain.end]++;
	if (event->attr.sample_type & PERF_SAMPLE_READ)
		return write_counters(w, &sample, stack, err);
	return write_record(w, &sample, event, stack, err);
}

/* Thread 0 is the idle task, and a thread that has ended has no id. */
int sample_writer_switch(struct sample_writer *w, struct perf_record record, struct error *err)
{
	const struct perf_event *event =
		event_list_of_record(&w->locations.machine->header->events, record);
	struct perf_sample who;

	if (!event || !sample_decode_trailer(&who, event, record) || who.tid == 0 ||
	    who.tid == UNKNOWN_ID)
		return 0;
	waits_watch(&w->waits);
	if (!(record_misc(record) & PERF_RECORD_MISC_SWITCH_OUT))
		return waits_resume(&w->waits, who.tid, who.time, err);
	if (make_room(w, err) < 0)
		return -1;
	if (record_misc(record) & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT)
		waits_cancel(&w->waits, who.tid);
	else
		waits_block(&w->waits, who.tid, find_context(w, &who, event), who.time);
	return 0;
}

void sample_writer_fork(struct sample_writer *w, struct perf_record record)
{
	struct cursor c = record_body(record);

	take_u64(&c); /* the process and its parent */
	waits_cancel(&w->waits, take_u32(&c));
}
