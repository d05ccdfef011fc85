#include "record/sampler.h"

#include "alloc/alloc.h"
#include "record/clock.h"
#include "record/procfs.h"
#include "record/queue.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
	MAX_RING_SIZE = 4 << 20,
	FREE_RING_SIZE = 512 << 10, /* what any user may lock for each CPU, by default */
	MAX_TOTAL_SIZE = 32 << 20,  /* of rings that are larger than FREE_RING_SIZE */
	SAMPLES_PER_RING = 64,
	MIN_STACK_COPY = 8 << 10,
	/* Once this ring is full, switches are not sampled until it is read, which bounds the cost.
	 */
	SWITCH_RING_SIZE = 256 << 10,
	SHELL_START_UP = 2 * NS_PER_MILLISECOND, /* of CPU time; after that it runs the command */
	OPEN_TO_USERS = 2, /* the highest perf_event_paranoid at which users may sample */
};

static void close_rings(struct event_rings *opened)
{
	for (size_t i = 0; i < opened->rings.count; i++)
		ring_unmap(&opened->rings.items[i]);
	ARRAY_RELEASE(opened->rings);
	buffer_release(&opened->ids);
}

/* A CPU that is offline is passed over. */
static enum opening open_on_cpu(struct event_rings *opened, struct perf_event_attr attr, pid_t pid,
				int cpu, size_t ring_size)
{
	const int fd = (int)syscall(SYS_perf_event_open, &attr, pid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
	struct ring ring;
	uint64_t id = 0;

	if (fd < 0)
		return errno == ENODEV ? OPENED : EVENT_REFUSED;

	const bool is_mapped =
		ioctl(fd, PERF_EVENT_IOC_ID, &id) == 0 && ring_map(&ring, fd, ring_size);

	close(fd);
	if (!is_mapped)
		return RING_REFUSED;
	ARRAY_PUSH(opened->rings, ring);
	queue_add_word(&opened->ids, id);
	return OPENED;
}

static int cpu_count(void)
{
	return (int)sysconf(_SC_NPROCESSORS_CONF);
}

/* Opens an event on all of the target's CPUs, or on none. */
static enum opening open_event(struct sampler *s, enum recorded_kind kind,
			       const struct sampling_target *target, size_t ring_size)
{
	const struct perf_event_attr attr = recorded_attributes(kind, &s->settings);
	const bool is_pinned = target->cpu != ANY_CPU;
	const int end = is_pinned ? target->cpu + 1 : cpu_count();
	enum opening result = OPENED;

	for (int cpu = is_pinned ? target->cpu : 0; cpu < end && result == OPENED; cpu++)
		result = open_on_cpu(&s->opened[kind], attr, target->launcher, cpu, ring_size);
	if (result == OPENED && s->opened[kind].rings.count == 0)
		return EVENT_REFUSED;
	if (result != OPENED)
		close_rings(&s->opened[kind]);
	return result;
}

size_t sampler_largest_ring_size(void)
{
	size_t size = MAX_RING_SIZE;

	while (size > FREE_RING_SIZE && size * (size_t)cpu_count() > MAX_TOTAL_SIZE)
		size /= 2;
	return size;
}

/* Each sample takes the room of a whole copy of the stack, however little of that it fills. */
static uint32_t stack_copy_for(size_t ring_size)
{
	const size_t share = ring_size / SAMPLES_PER_RING;

	return share > MAX_STACK_COPY	? MAX_STACK_COPY
	       : share < MIN_STACK_COPY ? MIN_STACK_COPY
					: (uint32_t)share;
}

/* Asks for everything, and then for less and less. */
static enum opening open_cpu_event(struct sampler *s, const struct sampling_target *target)
{
	struct event_settings *settings = &s->settings;

	*settings = (struct event_settings){ target->period, stack_copy_for(target->ring_size),
					     true, true };
	for (;;) {
		const enum opening result = open_event(s, RECORDED_CPU, target, target->ring_size);

		if (result == EVENT_REFUSED && errno == EINVAL && settings->build_ids)
			settings->build_ids = false;
		else if (result == EVENT_REFUSED && settings->in_kernel)
			settings->in_kernel = false;
		else
			return result;
	}
}

/*
 * When a process gives way to a child that has inherited all its events, Linux swaps their two sets
 * of events instead of switching them. One event that is not inherited prevents that.
 */
static void keep_events_on_launcher(struct sampler *s, pid_t launcher)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE,
					.size = sizeof attr,
					.config = PERF_COUNT_SW_DUMMY,
					.disabled = true,
					.exclude_kernel = true,
					.exclude_hv = true };

	s->anchor =
		(int)syscall(SYS_perf_event_open, &attr, launcher, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

static void explain_refusal(enum opening result, struct error *err)
{
	const int cause = errno;
	uint64_t level;

	if (result == RING_REFUSED)
		error_format(err, "no memory may be locked for samples; raise 'ulimit -l'");
	else if (cause == EACCES && procfs_read_setting("perf_event_paranoid", &level) &&
		 level > OPEN_TO_USERS)
		error_format(err,
			     "kernel.perf_event_paranoid is %" PRIu64 ", which forbids sampling; "
			     "'sysctl kernel.perf_event_paranoid=2' would allow it",
			     level);
	else if (cause == EACCES || cause == EPERM)
		error_format(
			err,
			"sampling is forbidden here (perf_event_open: %s); in a container, "
			"'--cap-add PERFMON' or a seccomp profile with that call would allow it",
			strerror(cause));
	else
		error_format(
			err,
			"this kernel or sandbox cannot sample (perf_event_open: %s); that takes "
			"Linux 4.17 or later with CONFIG_PERF_EVENTS",
			strerror(cause));
}

/* Near its limit the kernel skips samples, and the time that they stand for would be missing. */
uint64_t sampler_period(uint64_t frequency)
{
	uint64_t limit;

	if (procfs_read_setting("perf_event_max_sample_rate", &limit) && frequency > limit / 2 + 1)
		frequency = limit / 2 + 1;
	return frequency ? NS_PER_SECOND / frequency : 0;
}

enum opening sampler_open(struct sampler *s, const struct sampling_target *target,
			  struct error *err)
{
	const enum opening result = open_cpu_event(s, target);

	if (result != OPENED) {
		explain_refusal(result, err);
		return result;
	}
	keep_events_on_launcher(s, target->launcher);
	/* Should this fail, the poller finds the stacks. */
	if (s->settings.in_kernel)
		open_event(s, RECORDED_SWITCH, target, SWITCH_RING_SIZE);
	queue_add_word(&s->opened[RECORDED_POLL].ids, POLL_EVENT_ID);
	sampler_describe(s, &s->events);
	return OPENED;
}

void sampler_close(struct sampler *s)
{
	if (sampler_is_open(s) && s->anchor >= 0)
		close(s->anchor);
	for (enum recorded_kind kind = 0; kind < RECORDED_KINDS; kind++)
		close_rings(&s->opened[kind]);
	event_list_release(&s->events);
	poller_release(&s->poller);
	buffer_release(&s->scratch);
	*s = (struct sampler){ 0 };
}

void sampler_describe(const struct sampler *s, struct event_list *events)
{
	for (enum recorded_kind kind = 0; kind < RECORDED_KINDS; kind++)
		recorded_describe(events, kind, &s->settings, buffer_span(&s->opened[kind].ids));
}

static void add_whole(struct buffer *queue, struct perf_record record)
{
	buffer_add(queue, (struct span){ record.bytes, record_size(record) });
}

/* The stack is the last field, and mostly fills a small part of its room. */
static void add_sample(struct buffer *queue, struct perf_record record,
		       const struct perf_sample *sample)
{
	if (sample->stack.len == 0) {
		add_whole(queue, record);
		return;
	}

	const size_t start = queue->len;

	buffer_add(queue, span_between(record.bytes, sample->stack.ptr - WORD_SIZE));
	queue_add_stack(queue, sample->stack);
	queue_end_record(queue, start);
}

void sampler_ignore_shell(struct sampler *s, pid_t shell)
{
	s->shell.pid = (uint32_t)shell;
	s->shell.execs = 0;
	s->shell.sampled_time = 0;
}

static bool is_shell(const struct sampler *s, uint32_t tid)
{
	return tid == s->shell.pid && s->shell.execs <= 1;
}

static void take_sample(struct sampler *s, enum recorded_kind kind, struct perf_record record,
			struct buffer *queue)
{
	struct perf_sample sample;

	if (!sample_decode(&sample, &s->events.list.items[kind], record))
		return;
	if (is_shell(s, sample.tid)) {
		if (kind == RECORDED_SWITCH)
			return;
		s->shell.sampled_time += sample.period;
		if (s->shell.sampled_time <= SHELL_START_UP)
			return;
	}
	if (kind == RECORDED_SWITCH)
		poller_note_stack(&s->poller, &sample);
	add_sample(queue, record, &sample);
}

static void take_other(struct sampler *s, struct perf_record record, struct buffer *queue)
{
	struct perf_sample who;

	if (!sample_decode_trailer(&who, &s->events.list.items[RECORDED_CPU], record))
		return;
	if (record_type(record) == PERF_RECORD_COMM && who.tid == s->shell.pid)
		s->shell.execs += (record_misc(record) & PERF_RECORD_MISC_COMM_EXEC) != 0;
	if (record_type(record) == PERF_RECORD_SWITCH) {
		if (is_shell(s, who.tid))
			return;
		poller_note_switch(&s->poller, record, &who);
	}
	add_whole(queue, record);
}

/* That samples of switches were lost is no news, so their ring gives nothing but samples. */
static void take_record(struct sampler *s, enum recorded_kind kind, struct perf_record record,
			struct buffer *queue)
{
	if (record_type(record) == PERF_RECORD_SAMPLE)
		take_sample(s, kind, record, queue);
	else if (kind == RECORDED_CPU)
		take_other(s, record, queue);
}

static bool is_measurement(struct perf_record record)
{
	const uint32_t type = record_type(record);

	return type == PERF_RECORD_SAMPLE || type == PERF_RECORD_SWITCH || type == PERF_RECORD_LOST;
}

static void read_rings(struct sampler *s, bool keeps_measurements, struct buffer *queue)
{
	const size_t before = queue->len;
	struct perf_record record;

	for (enum recorded_kind kind = 0; kind < RECORDED_KINDS; kind++) {
		for (size_t i = 0; i < s->opened[kind].rings.count; i++) {
			struct ring *ring = &s->opened[kind].rings.items[i];

			for (ring_begin(ring); ring_next(ring, &s->scratch, &record);)
				if (keeps_measurements || !is_measurement(record))
					take_record(s, kind, record, queue);
		}
	}
	poller_poll(&s->poller, queue);
	if (queue->len > before)
		queue_end_record(queue, queue_begin_record(queue, RECORD_FINISHED_ROUND, 0));
}

void sampler_collect(struct sampler *s, struct buffer *queue)
{
	read_rings(s, true, queue);
}

void sampler_skip(struct sampler *s, struct buffer *queue)
{
	read_rings(s, false, queue);
}
