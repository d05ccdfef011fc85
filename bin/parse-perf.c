#include "cli/parser.h"
#include "readers/perf/perf.h"

struct parser_settings {
	struct perf_options perf;
};

static const struct flag flags[] = {
	PARSER_FLAGS,
	{ 'j', "threads", "N", "use up to N threads (default: the usable CPUs)" },
	{ 0 },
};

static int take_flag(struct parser_settings *settings, const struct options *opts,
		     struct error *err)
{
	uint64_t threads;

	if (options_count(opts, &threads, err) < 0 || threads == 0)
		return options_reject(opts, "a number of 1 or more", err);
	settings->perf.threads = threads;
	return 0;
}

static int parse(struct parse_job *job, const struct parser_settings *settings, struct error *err)
{
	return perf_parse(job, &settings->perf, err);
}

static const struct parser parser = {
	.program = { "parse-perf", "[FILE]...", "Turn perf script text into a stream.", flags,
		     true },
	.has_ceiling = true,
	.take_flag = take_flag,
	.parse = parse,
};

int main(int argc, char **argv)
{
	struct parser_settings settings = { 0 };

	return (int)parser_main(&parser, &settings, argc, argv);
}
