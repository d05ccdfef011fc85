#include "readers/waits.h"

#include "alloc/alloc.h"
#include "readers/perf_profile.h"
#include "stream/event.h"

enum {
	/* A longer wait without a stack did not fall between two polls: its stack was unreadable.
	 */
	MAX_UNSEEN_WAIT = 20 * 1000 * 1000, /* ns */
	MAX_CARRIED_BYTES = DICTIONARY_CEILING / 4,
};

bool waits_is_measured_event(struct span spelling)
{
	return span_is(event_parse(spelling).name, "offcpu-time");
}

struct span waits_event_name(struct span spelling)
{
	return waits_is_measured_event(spelling) ? SPAN(EVENT_OFF_CPU) : spelling;
}

bool waits_is_switch_event(struct span spelling)
{
	const struct event event = event_parse(spelling);
	const struct span name = event_usual_name(event.pmu.len ? event.pmu : event.name);

	return span_is(name, "context-switches") || span_is(name, "sched:sched_switch");
}

void waits_watch(struct waits *waits)
{
	if (!waits->is_watching)
		perf_profile_declare(waits->out, SPAN(EVENT_OFF_CPU));
	waits->is_watching = true;
}

void waits_add_switch_stack(struct waits *waits, uint32_t tid, uint32_t stack)
{
	struct waiter *waiter = MAP_ADD(waits->threads, &tid);

	waiter->stack = stack;
	waiter->poll_gap = 0;
}

void waits_add_polled_stack(struct waits *waits, uint32_t tid, uint32_t stack, uint64_t gap)
{
	struct waiter *waiter = MAP_FIND(waits->threads, &tid);

	if (waiter && waiter->is_blocked && !waiter->stack) {
		waiter->stack = stack;
		waiter->poll_gap = gap;
	}
}

void waits_block(struct waits *waits, uint32_t tid, uint32_t context, uint64_t time)
{
	struct dict *dict = &waits->out->dict;
	struct context names = *dict_context(dict, context);
	struct waiter *waiter = MAP_ADD(waits->threads, &tid);

	names.event = dict_add_string(dict, SPAN(EVENT_OFF_CPU));
	names.flags = 0;
	waiter->context = dict_add_context(dict, &names);
	waiter->is_blocked = true;
	waiter->since = time;
}

static void end_wait(struct waiter *waiter)
{
	waiter->is_blocked = false;
	waiter->stack = 0;
	waiter->poll_gap = 0;
}

void waits_cancel(struct waits *waits, uint32_t tid)
{
	struct waiter *waiter = MAP_FIND(waits->threads, &tid);

	if (waiter)
		end_wait(waiter);
}

static int write_wait(struct waits *waits, uint32_t context, uint32_t stack, uint64_t length,
		      struct error *err)
{
	const struct record record = { context, stack, true, waits->last_time, NULL };

	waits->written++;
	return perf_profile_write(waits->out, record, length, err);
}

int waits_resume(struct waits *waits, uint32_t tid, uint64_t time, struct error *err)
{
	struct waiter *waiter = MAP_FIND(waits->threads, &tid);

	if (!waiter)
		return 0;

	const uint32_t stack = waiter->stack;
	uint64_t length = waiter->is_blocked && time > waiter->since ? time - waiter->since : 0;

	if (waits->is_polled && !stack && length <= MAX_UNSEEN_WAIT) {
		waiter->unseen += length;
		length = 0;
	} else if (length < waiter->poll_gap) {
		length += waiter->unseen;
		waiter->unseen = 0;
		waiter->brief_stack = stack;
	}
	end_wait(waiter);
	waits->last_time = time;
	return length ? write_wait(waits, waiter->context, stack, length, err) : 0;
}

static void copy_names(struct dict *to, const struct dict *from, uint32_t *const *names,
		       size_t count)
{
	for (size_t i = 0; i < count; i++)
		*names[i] = dict_add_string(to, dict_string(from, *names[i]));
}

static uint32_t copy_context(struct dict *to, const struct dict *from, uint32_t id)
{
	struct context context = *dict_context(from, id);
	uint32_t *const names[] = CONTEXT_NAMES(context);

	copy_names(to, from, names, COUNT_OF(names));
	return dict_add_context(to, &context);
}

static uint32_t copy_stack(struct dict *to, const struct dict *from, uint32_t stack)
{
	id_array frames = { 0 };
	uint32_t copy = 0;

	must(tree_frames(&from->stacks, stack, &frames));
	while (frames.count) {
		struct frame frame = *dict_frame(from, frames.items[--frames.count]);
		uint32_t *const names[] = FRAME_NAMES(frame);

		copy_names(to, from, names, COUNT_OF(names));
		copy = dict_add_stack(to, copy, dict_add_frame(to, &frame));
	}
	ARRAY_RELEASE(frames);
	return copy;
}

/* Waits past the limit are dropped, or they would fill the fresh dictionary at once. */
static void move_waits(struct waits *waits, struct dict *to, const struct dict *from, size_t limit)
{
	for (size_t i = 0; i < waits->threads.values.count; i++) {
		struct waiter *waiter = &waits->threads.values.items[i];

		if (dict_bytes(to) > limit)
			*waiter = (struct waiter){ 0 };
		if (waiter->is_blocked || waiter->unseen)
			waiter->context = copy_context(to, from, waiter->context);
		waiter->stack = copy_stack(to, from, waiter->stack);
		waiter->brief_stack = copy_stack(to, from, waiter->brief_stack);
	}
}

int waits_make_room(struct waits *waits, size_t bytes, struct error *err)
{
	struct writer *out = waits->out;
	struct dict carried = { 0 };

	if (dict_bytes(&out->dict) + bytes <= out->ceiling)
		return 0;
	move_waits(waits, &carried, &out->dict, MAX_CARRIED_BYTES);

	const int status = writer_reset(out, err);

	move_waits(waits, &out->dict, &carried, SIZE_MAX);
	dict_release(&carried);
	return status;
}

int waits_finish(struct waits *waits, struct error *err)
{
	for (size_t i = 0; i < waits->threads.values.count; i++) {
		const struct waiter *waiter = &waits->threads.values.items[i];

		if (waiter->unseen && write_wait(waits, waiter->context, waiter->brief_stack,
						 waiter->unseen, err) < 0)
			return -1;
	}
	waits_release(waits);
	return 0;
}

void waits_release(struct waits *waits)
{
	MAP_RELEASE(waits->threads);
	waits->is_watching = false;
}
