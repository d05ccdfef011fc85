#include "cli/parser.h"
#include "readers/bench/bench.h"

struct bench_settings {
	struct bench_options bench;
};

enum {
	FLAG_RUN_KEY = FLAG_LONG_ONLY,
	FLAG_IGNORE,
	FLAG_HIGHER_IS_BETTER,
	FLAG_LOWER_IS_BETTER,
	FLAG_IGNORE_EXIT_STATUS,
};

static const struct flag flags[] = {
	PARSER_FLAGS,
	{ FLAG_RUN_KEY, "run-key", "KEY", "make a run of each value of this setting" },
	{ FLAG_IGNORE, "ignore", "KEY", "take results that differ in this setting as repeats" },
	{ FLAG_HIGHER_IS_BETTER, "higher-is-better", "METRIC", "a fall of this metric is worse" },
	{ FLAG_LOWER_IS_BETTER, "lower-is-better", "METRIC", "a rise of this metric is worse" },
	{ FLAG_IGNORE_EXIT_STATUS, "ignore-exit-status", NULL,
	  "keep the times of commands that failed under hyperfine" },
	{ 0 },
};

static int take_flag(void *own, const struct options *opts, struct error *err)
{
	struct bench_settings *settings = own;
	struct bench_options *bench = &settings->bench;

	if (opts->flag->argument && !*opts->value)
		return options_reject(opts, "a name", err);
	switch (opts->flag->id) {
	case FLAG_RUN_KEY:
		bench->run_key = opts->value;
		break;
	case FLAG_IGNORE:
		names_add(&bench->ignored_keys, span_of(opts->value));
		break;
	case FLAG_HIGHER_IS_BETTER:
		names_add(&bench->higher_is_better, span_of(opts->value));
		break;
	case FLAG_LOWER_IS_BETTER:
		names_add(&bench->lower_is_better, span_of(opts->value));
		break;
	default:
		bench->ignore_exit_status = true;
	}
	return 0;
}

static int parse(struct parse_job *job, void *own, struct error *err)
{
	const struct bench_settings *settings = own;

	return bench_parse(job, &settings->bench, err);
}

static const struct parser parser = {
	.program = { "parse-bench", "[FILE]...",
		     "Turn the results of a benchmark harness into a stream.", flags, true },
	.take_flag = take_flag,
	.parse = parse,
};

int main(int argc, char **argv)
{
	struct bench_settings settings = { 0 };
	const enum exit_status status = parser_main(&parser, &settings, argc, argv);

	names_release(&settings.bench.ignored_keys);
	names_release(&settings.bench.higher_is_better);
	names_release(&settings.bench.lower_is_better);
	return (int)status;
}
