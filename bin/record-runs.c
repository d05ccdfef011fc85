#include "alloc/alloc.h"
#include "base/number.h"
#include "cli/recording.h"
#include "record/commands.h"

#include <unistd.h>

enum {
	FLAG_TIME = FLAG_LONG_ONLY,
	FLAG_PRECISION,
	FLAG_REPEATS,
	FLAG_TOGETHER,
	FLAG_NO_LINES,
};

enum {
	DEFAULT_BUDGET = 30,
	DEFAULT_FREQUENCY = 999,
	MAX_FREQUENCY = 20000,
};

static const struct flag flags[] = {
	{ 'B', "bench", "NAME", "label the profiles with what was run" },
	{ 'r', "run", "NAME", "name the run of the next command" },
	{ FLAG_TIME, "time", "SECONDS", "record for this long at most (default: 30)" },
	{ FLAG_PRECISION, "precision", "PERCENT",
	  "stop once the ratios are this exact (default: 1)" },
	{ FLAG_REPEATS, "repeats", "N", "record exactly N rounds" },
	{ 'w', "warmup", "N", "first run each command N times, unrecorded" },
	{ 'p', "prepare", "COMMAND", "run COMMAND before each execution, unrecorded" },
	{ FLAG_TOGETHER, "together", NULL, "run each round's commands at once, on one CPU" },
	{ 'F', "frequency", "HZ", "samples a second (default: 999); 0 for totals only" },
	{ FLAG_NO_LINES, "no-lines", NULL, "leave out source lines and inlined frames" },
	{ 0 },
};

static const struct program program = {
	.name = "record-runs",
	.operands = "COMMAND...",
	.purpose = "Run commands by turns, and write their times, samples and waits as a stream.",
	.flags = flags,
	.writes_stream = true,
};

struct record_settings {
	struct record_options record;
	struct command_line line;
	uint64_t warmups;
};

static int take_number(struct record_settings *settings, const struct options *opts,
		       struct error *err)
{
	struct stopping_rule *rule = &settings->record.stopping;
	const struct span value = span_of(opts->value);

	switch (opts->flag->id) {
	case FLAG_TIME:
		if (!number_parse_real(value, &rule->budget) || rule->budget <= 0)
			return options_reject(opts, "a number of seconds above 0", err);
		return 0;
	case FLAG_PRECISION:
		return options_percent(opts, &rule->precision, err);
	case FLAG_REPEATS:
		if (!number_parse_count(value, &rule->repeats) || rule->repeats == 0)
			return options_reject(opts, "a number of 1 or more", err);
		return 0;
	case 'F':
		if (!number_parse_count(value, &settings->record.frequency) ||
		    settings->record.frequency > MAX_FREQUENCY)
			return options_reject(opts, "a number from 0 to 20000", err);
		return 0;
	default:
		return options_count(opts, &settings->warmups, err);
	}
}

static int take_flag(struct record_settings *settings, const struct options *opts,
		     struct error *err)
{
	switch (opts->flag->id) {
	case 'B':
		settings->record.bench = opts->value;
		return 0;
	case 'r':
		command_line_add_name(&settings->line, opts->value, (size_t)optind);
		return *opts->value ? 0 : options_reject(opts, "a name", err);
	case 'p':
		ARRAY_PUSH(settings->line.prepares, opts->value);
		return 0;
	case FLAG_TOGETHER:
		settings->record.together = true;
		return 0;
	case FLAG_NO_LINES:
		settings->record.lines = false;
		return 0;
	default:
		return take_number(settings, opts, err);
	}
}

static int read_arguments(struct invocation *inv, struct record_settings *settings)
{
	int flag;

	while ((flag = program_next_flag(inv)) > FLAG_END)
		if (take_flag(settings, &inv->options, &inv->err) < 0)
			return -1;
	if (flag == FLAG_FAILED)
		return -1;
	return command_line_resolve(&settings->line, &inv->options, &settings->record.commands,
				    &inv->err);
}

int main(int argc, char **argv)
{
	struct record_settings settings = {
		.record = { .bench = "",
			    .stopping = { .budget = DEFAULT_BUDGET, .precision = 0.01 },
			    .frequency = DEFAULT_FREQUENCY,
			    .lines = true },
	};
	struct invocation inv;

	program_start(&inv, &program, argc, argv);
	command_line_init(&settings.line, argc, argv);

	const enum exit_status end =
		read_arguments(&inv, &settings) < 0
			? program_misused(&inv)
			: recording_main(&inv, &settings.record, settings.warmups);

	ARRAY_RELEASE(settings.record.commands);
	command_line_release(&settings.line);
	return (int)end;
}
