#include "cli/program.h"
#include "filter/filter.h"

#include <inttypes.h>

/* The id of a flag with a pattern is KEEP or DROP plus its subject. */
enum {
	KEEP = FLAG_LONG_ONLY,
	DROP = KEEP + SUBJECT_COUNT,
	FLAG_TIME = DROP + SUBJECT_COUNT,
	FLAG_NOT_TIME,
	FLAG_CHARGE_KERNEL,
};

static const struct flag flags[] = {
	{ 'r', "run", "REGEX", "keep the runs that match" },
	{ 'B', "bench", "REGEX", "keep the benchmarks that match" },
	{ KEEP + KEY_RANK, "rank", "REGEX", "keep the ranks of a sum that match" },
	{ KEEP + KEY_EVENT, "event", "REGEX", "keep the events that match" },
	{ KEEP + KEY_THREAD, "thread", "REGEX", "keep the thread ids that match" },
	{ KEEP + KEY_PROCESS, "process", "REGEX", "keep the process ids that match" },
	{ KEEP + KEY_CPU, "cpu", "REGEX", "keep the CPU numbers that match" },
	{ KEEP + KEY_COMM, "comm", "REGEX", "keep the thread names that match" },
	{ KEEP + KEY_WINDOW, "window", "REGEX", "keep the trace windows that match" },
	{ KEEP + KEY_MODULE, "module", "REGEX", "keep records whose leaf's module matches" },
	{ KEEP + KEY_SYMBOL, "symbol", "REGEX", "keep records whose leaf's symbol matches" },
	{ KEEP + SUBJECT_STACK_SYMBOL, "stack", "REGEX",
	  "keep stacks with such a symbol anywhere" },
	{ KEEP + SUBJECT_STACK_MODULE, "stack-module", "REGEX",
	  "keep stacks with such a module anywhere" },
	{ FLAG_TIME, "time", "FROM:TO", "keep these seconds after the first sample" },
	{ DROP + SUBJECT_RUN, "not-run", "REGEX", "drop what --run would keep" },
	{ DROP + KEY_BENCH, "not-bench", "REGEX", "drop what --bench would keep" },
	{ DROP + KEY_RANK, "not-rank", "REGEX", "drop what --rank would keep" },
	{ DROP + KEY_EVENT, "not-event", "REGEX", "drop what --event would keep" },
	{ DROP + KEY_THREAD, "not-thread", "REGEX", "drop what --thread would keep" },
	{ DROP + KEY_PROCESS, "not-process", "REGEX", "drop what --process would keep" },
	{ DROP + KEY_CPU, "not-cpu", "REGEX", "drop what --cpu would keep" },
	{ DROP + KEY_COMM, "not-comm", "REGEX", "drop what --comm would keep" },
	{ DROP + KEY_WINDOW, "not-window", "REGEX", "drop what --window would keep" },
	{ DROP + KEY_MODULE, "not-module", "REGEX", "drop what --module would keep" },
	{ DROP + KEY_SYMBOL, "not-symbol", "REGEX", "drop what --symbol would keep" },
	{ DROP + SUBJECT_STACK_SYMBOL, "not-stack", "REGEX", "drop what --stack would keep" },
	{ DROP + SUBJECT_STACK_MODULE, "not-stack-module", "REGEX",
	  "drop what --stack-module would keep" },
	{ FLAG_NOT_TIME, "not-time", "FROM:TO", "drop what --time would keep" },
	{ DROP + SUBJECT_UNCHARGED_SYMBOL, "charge", "REGEX",
	  "charge matching symbols to their callers" },
	{ DROP + SUBJECT_UNCHARGED_MODULE, "charge-module", "REGEX",
	  "charge matching modules to their callers" },
	{ FLAG_CHARGE_KERNEL, "charge-kernel", NULL, "charge the kernel to its callers" },
	{ 0 },
};

static const struct program program = { "filter-runs", "[FILE]...", "Keep part of a stream.", flags,
					true };

static int take_flag(struct selection *s, int flag, const char *value, struct error *err)
{
	if (flag == FLAG_CHARGE_KERNEL) {
		s->charge_kernel = true;
		return 0;
	}
	if (flag == FLAG_TIME || flag == FLAG_NOT_TIME)
		return selection_add_range(s, flag == FLAG_NOT_TIME, value, err);
	if (flag < KEEP)
		flag = KEEP + (flag == 'r' ? SUBJECT_RUN : KEY_BENCH);
	return selection_add_pattern(s, (unsigned)(flag - KEEP) % SUBJECT_COUNT, flag >= DROP,
				     value, err);
}

static int read_flags(struct invocation *inv, struct selection *s)
{
	const struct options *opts = &inv->options;
	struct error cause;
	int flag;

	while ((flag = program_next_flag(inv)) > FLAG_END)
		if (take_flag(s, flag, opts->value, &cause) < 0)
			return error_set(&inv->err, "--%s '%s': %s", opts->flag->name,
					 error_excerpt(span_of(opts->value)).text, cause.text);
	return flag;
}

static int filter_operands(struct invocation *inv, struct filter *filter)
{
	const struct options *opts = &inv->options;

	for (size_t i = 0; i < (opts->operand_count ? opts->operand_count : 1); i++) {
		struct input in;

		if (input_open(&in, opts->operand_count ? opts->operands[i] : "-", &inv->err) < 0)
			return -1;

		const int status = filter_input(filter, &in, &inv->err);

		input_close(&in);
		if (status < 0)
			return -1;
	}
	if (filter->kept == 0)
		program_say(inv, "kept nothing of %" PRIu64 " record%s", filter->seen,
			    filter->seen == 1 ? "" : "s");
	if (filter->uncharged)
		program_say(inv, "left %" PRIu64 " record%s uncharged, for lack of a caller",
			    filter->uncharged, filter->uncharged == 1 ? "" : "s");
	return writer_finish(filter->out, &inv->err);
}

static int run(struct invocation *inv, const struct selection *selection)
{
	struct writer out;
	struct filter filter = { .selection = selection, .out = &out };
	const int status = program_open_stream(inv, &out) < 0 ? -1 : filter_operands(inv, &filter);

	filter_release(&filter);
	writer_release(&out);
	return status;
}

int main(int argc, char **argv)
{
	struct invocation inv;
	struct selection selection = { 0 };

	program_start(&inv, &program, argc, argv);
	program_return_freed_memory();

	const enum exit_status status = read_flags(&inv, &selection) < 0
						? program_misused(&inv)
						: program_end(&inv, run(&inv, &selection));

	selection_release(&selection);
	return (int)status;
}
