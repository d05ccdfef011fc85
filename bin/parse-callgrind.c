#include "cli/parser.h"
#include "readers/callgrind/callgrind.h"

struct callgrind_settings {
	struct process_list *processes;
};

static const struct flag flags[] = { PARSER_FLAGS, { 0 } };

static int parse(struct parse_job *job, void *own, struct error *err)
{
	const struct callgrind_settings *settings = own;

	return callgrind_parse(settings->processes, job, err);
}

static int finish(struct parse_job *job, void *own, struct error *err)
{
	const struct callgrind_settings *settings = own;

	return callgrind_finish(settings->processes, job, err);
}

int main(int argc, char **argv)
{
	static const struct parser parser = {
		.program = { "parse-callgrind", "[FILE]...",
			     "Turn callgrind or cachegrind files into a stream.", flags, true },
		.parse = parse,
		.finish = finish,
	};
	struct process_list processes = { 0 };
	const enum exit_status status =
		parser_main(&parser, &(struct callgrind_settings){ &processes }, argc, argv);

	callgrind_release(&processes);
	return (int)status;
}
