#include "readers/callgrind/events.h"

#include "readers/spelling.h"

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

int callgrind_add_event(struct profile *profile, struct span event, const char *time_unit,
			struct error *err)
{
	const bool timed = span_is(event, "sysTime") || span_is(event, "sysCpuTime");
	char name[SPELLING_SIZE];
	struct metric metric = { .name = name, .unit = timed ? time_unit : "" };

	spelling_hyphenate(name, event);
	for (size_t i = 0; i < COUNT_OF(known); i++)
		if (span_is(event, known[i].event))
			metric.name = known[i].metric;
	if (!*metric.name)
		return error_set(err, "expected the name of an event, found '%s'",
				 error_excerpt(event).text);
	return profile_add_metric(profile, &metric, err);
}
