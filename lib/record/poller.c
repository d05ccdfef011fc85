#include "record/poller.h"

#include "alloc/alloc.h"
#include "base/number.h"
#include "record/clock.h"
#include "record/events.h"
#include "record/procfs.h"
#include "record/queue.h"

enum {
	SYSCALL_LINE_SIZE = 256,
};

void poller_note_switch(struct poller *poller, struct perf_record record,
			const struct perf_sample *who)
{
	struct last_switch *last = MAP_ADD(poller->threads, &who->tid);
	const bool is_out = record_misc(record) & PERF_RECORD_MISC_SWITCH_OUT;

	if (!is_out && who->time > last->resume_time)
		last->resume_time = who->time;
	if (who->time < last->time)
		return;
	last->pid = who->pid;
	last->time = who->time;
	last->has_blocked = is_out && !(record_misc(record) & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT);
}

void poller_note_stack(struct poller *poller, const struct perf_sample *sample)
{
	struct last_switch *last = MAP_ADD(poller->threads, &sample->tid);

	if (sample->time > last->sample_time)
		last->sample_time = sample->time;
}

static bool take_last_address(struct span *line, uint64_t *address)
{
	span_take_last(line, is_space);

	struct span word = span_take_last(line, is_word_byte);

	return span_skip(&word, "0x") && number_parse_hex(word, address);
}

/*
 * /proc/TID/syscall ends in the stack pointer and program counter, or says "running". The thread
 * may wake at any moment, so its stack counts only if that line is the same before and after.
 */
static void read_stack(uint32_t pid, uint32_t tid, uint64_t gap, struct buffer *queue)
{
	char before[SYSCALL_LINE_SIZE], after[SYSCALL_LINE_SIZE], bytes[MAX_STACK_COPY];
	const struct span line = procfs_read(tid, "syscall", 0, before, sizeof before);
	struct span rest = line;
	uint64_t sp, pc;

	if (!take_last_address(&rest, &pc) || !take_last_address(&rest, &sp))
		return;

	const struct span stack = procfs_read(tid, "mem", sp, bytes, sizeof bytes);
	const uint64_t time = clock_now();

	if (!stack.len || !span_equal(line, procfs_read(tid, "syscall", 0, after, sizeof after)))
		return;

	/* The frame pointer is unknown; see frame_pointer.h. */
	const size_t start = queue_begin_record(queue, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER);
	const uint64_t thread = (uint64_t)tid << 32 | pid, abi = PERF_SAMPLE_REGS_ABI_64;
	const uint64_t fields[] = { POLL_EVENT_ID, pc, thread, time, gap, abi, 0, sp, pc };

	for (size_t i = 0; i < COUNT_OF(fields); i++)
		queue_add_word(queue, fields[i]);
	queue_add_stack(queue, stack);
	queue_end_record(queue, start);
}

void poller_poll(struct poller *poller, struct buffer *queue)
{
	const uint64_t now = clock_now();

	for (uint32_t i = 0; i < poller->threads.values.count; i++) {
		const struct last_switch *last = &poller->threads.values.items[i];

		if (last->has_blocked && last->sample_time <= last->resume_time)
			read_stack(last->pid, poller->threads.keys.items[i],
				   now - poller->last_poll, queue);
	}
	poller->last_poll = now;
	poller_release(poller);
}

void poller_release(struct poller *poller)
{
	MAP_RELEASE(poller->threads);
}
