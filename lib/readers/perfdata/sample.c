#include "readers/perfdata/sample.h"

/* Older headers lack these. */
enum {
	FORMAT_LOST = 1 << 4,
	BRANCH_HW_INDEX = 1 << 17,
	BRANCH_COUNTERS = 1 << 19,
};

static inline uint64_t take_if(struct cursor *c, uint64_t present, uint64_t otherwise)
{
	return present ? take_u64(c) : otherwise;
}

static void skip_times(struct cursor *c, uint64_t format)
{
	take_if(c, format & PERF_FORMAT_TOTAL_TIME_ENABLED, 0);
	take_if(c, format & PERF_FORMAT_TOTAL_TIME_RUNNING, 0);
}

static struct counter_reading take_counter(struct cursor *c, uint64_t format)
{
	struct counter_reading reading = { .value = take_u64(c) };

	if (!(format & PERF_FORMAT_GROUP))
		skip_times(c, format);
	reading.id = take_if(c, format & PERF_FORMAT_ID, 0);
	take_if(c, format & FORMAT_LOST, 0);
	return reading;
}

static struct cursor take_counters(struct cursor *c, uint64_t format)
{
	uint64_t count = take_if(c, format & PERF_FORMAT_GROUP, 1);

	if (format & PERF_FORMAT_GROUP)
		skip_times(c, format);

	const char *start = c->at;

	while (count-- > 0 && !c->bad)
		take_counter(c, format);
	return wire_cursor(span_between(start, c->at));
}

bool sample_next_counter(struct perf_sample *sample, struct counter_reading *reading)
{
	if (!wire_more(&sample->counters))
		return false;
	*reading = take_counter(&sample->counters, sample->event->attr.read_format);
	return true;
}

static struct span take_branches(struct cursor *c, uint64_t type)
{
	const uint64_t count = take_u64(c);

	take_if(c, type & BRANCH_HW_INDEX, 0);

	const struct span branches = take_array(c, count, BRANCH_SIZE);

	if (type & BRANCH_COUNTERS)
		take_array(c, count, WORD_SIZE);
	return branches;
}

/* The room for the stack is followed by how much of it was filled. */
static struct span take_stack(struct cursor *c)
{
	const struct span room = wire_get_bytes(c, take_u64(c));

	return span_head(room, take_if(c, room.len, 0));
}

/* Since perf 6.16, a wait's thread, length and stack are in the raw data of its sample. */
static void take_wait(struct perf_sample *sample, struct span raw, struct cursor *record)
{
	struct cursor c = wire_cursor(raw);

	sample->pid = take_u32(&c);
	sample->tid = take_u32(&c);
	sample->period = take_u64(&c);
	sample->callchain = take_array(&c, take_u64(&c), WORD_SIZE);
	if (c.bad)
		wire_fail(record);
}

static void take_lists(struct perf_sample *sample, struct cursor *c)
{
	const struct perf_event_attr *attr = &sample->event->attr;
	const uint64_t type = attr->sample_type;

	sample->counters = wire_cursor(SPAN(""));
	sample->callchain = sample->branches = sample->registers = sample->stack = SPAN("");
	if (type & PERF_SAMPLE_READ)
		sample->counters = take_counters(c, attr->read_format);
	if (type & PERF_SAMPLE_CALLCHAIN)
		sample->callchain = take_array(c, take_u64(c), WORD_SIZE);
	if (type & PERF_SAMPLE_RAW) {
		const struct span raw = wire_get_bytes(c, take_u32(c));

		if (sample->event->role == EVENT_MEASURED_WAIT)
			take_wait(sample, raw, c);
	}
	if (type & PERF_SAMPLE_BRANCH_STACK)
		sample->branches = take_branches(c, attr->branch_sample_type);
	sample->register_abi = take_if(c, type & PERF_SAMPLE_REGS_USER, PERF_SAMPLE_REGS_ABI_NONE);
	if (sample->register_abi != PERF_SAMPLE_REGS_ABI_NONE)
		sample->registers = take_array(
			c, (uint64_t)__builtin_popcountll(attr->sample_regs_user), WORD_SIZE);
	if (type & PERF_SAMPLE_STACK_USER)
		sample->stack = take_stack(c);
}

/* Nothing that follows the stack is used, so fields that later kernels add there do no harm. */
bool sample_decode(struct perf_sample *sample, const struct perf_event *event,
		   struct perf_record record)
{
	const struct perf_event_attr *attr = &event->attr;
	const uint64_t type = attr->sample_type;
	struct cursor c = record_body(record);

	sample->event = event;
	sample->cpumode = record_cpumode(record);
	take_if(&c, type & PERF_SAMPLE_IDENTIFIER, 0);
	sample->ip = take_if(&c, type & PERF_SAMPLE_IP, 0);
	sample->pid = type & PERF_SAMPLE_TID ? take_u32(&c) : UNKNOWN_ID;
	sample->tid = type & PERF_SAMPLE_TID ? take_u32(&c) : UNKNOWN_ID;
	sample->time = take_if(&c, type & PERF_SAMPLE_TIME, 0);
	take_if(&c, type & PERF_SAMPLE_ADDR, 0);
	take_if(&c, type & PERF_SAMPLE_ID, 0);
	take_if(&c, type & PERF_SAMPLE_STREAM_ID, 0);
	sample->cpu = (uint32_t)take_if(&c, type & PERF_SAMPLE_CPU, UNKNOWN_ID);
	sample->period =
		take_if(&c, type & PERF_SAMPLE_PERIOD, attr->freq ? 1 : attr->sample_period);
	take_lists(sample, &c);
	return !c.bad;
}

bool sample_decode_trailer(struct perf_sample *sample, const struct perf_event *event,
			   struct perf_record record)
{
	const uint64_t needed = PERF_SAMPLE_TID | PERF_SAMPLE_TIME;
	const uint64_t type =
		event->attr.sample_type & (needed | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID |
					   PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER);
	const size_t size = (size_t)__builtin_popcountll(type) * WORD_SIZE;
	struct cursor c = record_body(record);

	if (!event->attr.sample_id_all || (type & needed) != needed ||
	    (size_t)(c.end - c.at) < size)
		return false;
	c.at = c.end - size;
	*sample = (struct perf_sample){ .event = event };
	sample->pid = take_u32(&c);
	sample->tid = take_u32(&c);
	sample->time = take_u64(&c);
	take_if(&c, type & PERF_SAMPLE_ID, 0);
	take_if(&c, type & PERF_SAMPLE_STREAM_ID, 0);
	sample->cpu = (uint32_t)take_if(&c, type & PERF_SAMPLE_CPU, UNKNOWN_ID);
	return true;
}
