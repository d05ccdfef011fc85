#include "cli/parser.h"
#include "readers/scaler/scaler.h"

static const struct flag flags[] = { PARSER_FLAGS, { 0 } };

static int parse(struct parse_job *job, void *settings, struct error *err)
{
	(void)settings;
	return scaler_parse(job, err);
}

int main(int argc, char **argv)
{
	static const struct parser parser = {
		.program = { "parse-scaler", "DIRECTORY...",
			     "Turn the calls that Scaler counted into a stream.", flags, true },
		.locate = scaler_locate,
		.parse = parse,
	};

	return (int)parser_main(&parser, NULL, argc, argv);
}
