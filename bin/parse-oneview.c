#include "cli/parser.h"
#include "readers/oneview/oneview.h"

struct oneview_settings {
	struct parser parser;
	bool loops;
};

static const struct flag flags[] = {
	PARSER_FLAGS,
	{ FLAG_LONG_ONLY, "loops", NULL, "read the loops of a report, not its functions" },
	{ 0 },
};

static int locate_functions(const char *operand, struct buffer *path, struct error *err)
{
	return oneview_locate(operand, false, path, err);
}

static int locate_loops(const char *operand, struct buffer *path, struct error *err)
{
	return oneview_locate(operand, true, path, err);
}

static int take_flag(void *own, const struct options *opts, struct error *err)
{
	struct oneview_settings *settings = own;

	(void)opts;
	(void)err;
	settings->loops = true;
	settings->parser.locate = locate_loops;
	return 0;
}

static int parse(struct parse_job *job, void *own, struct error *err)
{
	const struct oneview_settings *settings = own;

	return oneview_parse(job, settings->loops, err);
}

int main(int argc, char **argv)
{
	struct oneview_settings
		settings = { .parser = {
				     .program = { "parse-oneview", "[FILE|DIRECTORY]...",
						  "Turn the functions or loops of a MAQAO ONE View "
						  "report into a stream.",
						  flags, true },
				     .take_flag = take_flag,
				     .locate = locate_functions,
				     .parse = parse,
			     } };

	return (int)parser_main(&settings.parser, &settings, argc, argv);
}
