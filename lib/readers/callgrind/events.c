#include "readers/callgrind/events.h"

#include "base/buffer.h"

static const struct {
	const char *event, *metric;
} known[] = {
	{ "Ir", "instructions" },
	{ "Dr", "data-reads" },
	{ "Dw", "data-writes" },
	{ "I1mr", "l1-instruction-misses" },
	{ "D1mr", "l1-read-misses" },
	{ "D1mw", "l1-write-misses" },
	{ "ILmr", "ll-instruction-misses" },
	{ "DLmr", "ll-read-misses" },
	{ "DLmw", "ll-write-misses" },
	{ "ILdmr", "ll-instruction-write-backs" },
	{ "DLdmr", "ll-read-write-backs" },
	{ "DLdmw", "ll-write-write-backs" },
	{ "AcCost1", "l1-access-cost" },
	{ "SpLoss1", "l1-spatial-loss" },
	{ "AcCost2", "ll-access-cost" },
	{ "SpLoss2", "ll-spatial-loss" },
	{ "Bc", "conditional-branches" },
	{ "Bcm", "conditional-branch-misses" },
	{ "Bi", "indirect-branches" },
	{ "Bim", "indirect-branch-misses" },
	{ "Ge", "bus-events" },
	{ "sysCount", "system-calls" },
	{ "sysTime", "system-time" },
	{ "sysCpuTime", "system-cpu-time" },
};

static bool is_punctuation(char c)
{
	return !is_letter(c) && !is_digit(c) && (unsigned char)c < 0x80;
}

/* "Time_(10ns)" is time-10ns. */
static void spell(struct buffer *name, struct span event)
{
	for (size_t i = 0; i < COUNT_OF(known); i++)
		if (span_is(event, known[i].event)) {
			buffer_add_string(name, known[i].metric);
			return;
		}
	span_take_last(&event, is_punctuation);
	while (event.len) {
		if (span_take(&event, is_punctuation).len && name->len)
			buffer_add_byte(name, '-');
		buffer_add_byte(name, (char)(*event.ptr | (is_letter(*event.ptr) ? 'a' - 'A' : 0)));
		event = span_from(event, 1);
	}
}

int callgrind_add_event(struct profile *profile, struct span event, const char *time_unit,
			struct error *err)
{
	const bool timed = span_is(event, "sysTime") || span_is(event, "sysCpuTime");
	struct metric metric = { .unit = timed ? time_unit : "" };
	struct buffer name = { 0 };
	int status;

	spell(&name, event);
	metric.name = buffer_string(&name);
	if (name.failed)
		status = error_memory(err);
	else if (name.len == 0)
		status = error_set(err, "expected the name of an event, found '%s'",
				   error_excerpt(event).text);
	else
		status = profile_add_metric(profile, &metric, err);
	buffer_release(&name);
	return status;
}
