#include "cli/parser.h"
#include "readers/oneview/oneview.h"

static const struct flag flags[] = {
	PARSER_FLAGS,
	{ 0 },
};

static int parse(struct parse_job *job, const struct parser_settings *settings, struct error *err)
{
	(void)settings;
	return oneview_parse(job, err);
}

static const struct parser parser = {
	.program = { "parse-oneview", "[FILE|DIRECTORY]...",
		     "Turn the functions of a MAQAO ONE View report into a stream.", flags, true },
	.locate = oneview_locate,
	.parse = parse,
};

int main(int argc, char **argv)
{
	return (int)parser_main(&parser, NULL, argc, argv);
}
