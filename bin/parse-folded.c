#include "cli/parser.h"
#include "readers/folded/folded.h"

static const struct flag flags[] = { PARSER_FLAGS, { 0 } };

static int parse(struct parse_job *job, const struct parser_settings *settings, struct error *err)
{
	(void)settings;
	return folded_parse(job, err);
}

int main(int argc, char **argv)
{
	static const struct parser parser = {
		.program = { "parse-folded", "[FILE]...", "Turn folded stacks into a stream.",
			     flags, true },
		.has_ceiling = true,
		.parse = parse,
	};

	return (int)parser_main(&parser, NULL, argc, argv);
}
