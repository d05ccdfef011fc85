#include "cli/parser.h"
#include "readers/callgrind/callgrind.h"

static const struct flag flags[] = { PARSER_FLAGS, { 0 } };

static int parse(struct parse_job *job, const struct parser_settings *settings, struct error *err)
{
	(void)settings;
	return callgrind_parse(job, err);
}

int main(int argc, char **argv)
{
	static const struct parser parser = {
		.program = { "parse-callgrind", "[FILE]...",
			     "Turn a callgrind or cachegrind file into a stream.", flags, true },
		.parse = parse,
	};

	return (int)parser_main(&parser, NULL, argc, argv);
}
