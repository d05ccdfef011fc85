#include "cli/parser.h"
#include "readers/pprof/pprof.h"

static const struct flag flags[] = { PARSER_FLAGS, { 0 } };

static int parse(struct parse_job *job, void *settings, struct error *err)
{
	(void)settings;
	return pprof_parse(job, err);
}

int main(int argc, char **argv)
{
	static const struct parser parser = {
		.program = { "parse-pprof", "[FILE]...", "Turn pprof profiles into a stream.",
			     flags, true },
		.parse = parse,
	};

	return (int)parser_main(&parser, NULL, argc, argv);
}
