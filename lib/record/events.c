#include "record/events.h"

#include "record/clock.h"

/* Masks of <asm/perf_regs.h>. Other machines get the stacks that frame pointers give. */
#if defined(__x86_64__)
#define ALL_REGISTERS 0xff01ffULL /* ax to ip, and r8 to r15 */
#define FP_SP_AND_PC (7ULL << 6)
#elif defined(__aarch64__)
#define ALL_REGISTERS ((1ULL << 33) - 1)
#define FP_SP_AND_PC (1ULL << 29 | 3ULL << 31)
#else
#define ALL_REGISTERS 0
#define FP_SP_AND_PC 0
#endif

#define COMMON_FIELDS (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME)
#define STACK_FIELDS (PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER)

/* It is opened on the launcher, and comes alive in each command as that calls exec. */
static struct perf_event_attr inherited_event(const struct event_settings *settings)
{
	const bool unwinds = ALL_REGISTERS != 0;

	return (struct perf_event_attr){
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(struct perf_event_attr),
		.sample_type = COMMON_FIELDS | PERF_SAMPLE_CALLCHAIN | (unwinds ? STACK_FIELDS : 0),
		.disabled = true,
		.inherit = true,
		.enable_on_exec = true,
		.exclude_kernel = !settings->in_kernel,
		.exclude_hv = true,
		.exclude_callchain_kernel = !settings->in_kernel, /* newer kernels insist */
		.exclude_callchain_user = unwinds,
		.sample_id_all = true,
		.use_clockid = true,
		.clockid = RECORD_CLOCK,
		.sample_regs_user = ALL_REGISTERS,
		.sample_stack_user = unwinds ? settings->stack_copy : 0,
	};
}

struct perf_event_attr recorded_attributes(enum recorded_kind kind,
					   const struct event_settings *settings)
{
	struct perf_event_attr attr = inherited_event(settings);

	if (kind == RECORDED_CPU) {
		attr.config = PERF_COUNT_SW_CPU_CLOCK;
		attr.sample_period = settings->period;
		attr.mmap = attr.mmap2 = attr.comm = attr.comm_exec = attr.task = true;
		attr.context_switch = true;
		attr.build_id = settings->build_ids;
	} else if (kind == RECORDED_SWITCH) {
		attr.config = PERF_COUNT_SW_CONTEXT_SWITCHES;
		attr.sample_period = 1;
		/* A wait ends at the same frame whether the kernel or the poller gave its stack. */
		attr.exclude_callchain_kernel = true;
	} else {
		attr.sample_type = COMMON_FIELDS | PERF_SAMPLE_PERIOD | STACK_FIELDS;
		attr.sample_regs_user = FP_SP_AND_PC;
	}
	return attr;
}

void recorded_describe(struct event_list *events, enum recorded_kind kind,
		       const struct event_settings *settings, struct span ids)
{
	static const enum event_role roles[RECORDED_KINDS] = { EVENT_PLAIN, EVENT_SWITCH_STACK,
							       EVENT_POLLED_STACK };
	const struct perf_event_attr attr = recorded_attributes(kind, settings);

	event_list_add(events, (struct span){ (const char *)&attr, sizeof attr }, ids);
	if (kind == RECORDED_CPU)
		event_rename(&ARRAY_LAST(events->list),
			     span_of(settings->in_kernel ? "cpu-clock" : "cpu-clock:u"));
	ARRAY_LAST(events->list).role = roles[kind];
}
