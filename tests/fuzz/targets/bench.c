#include "readers/bench/bench.h"
#include "../harness.h"

static int parse(struct parse_job *job, struct error *err)
{
	const struct bench_options choices[] = {
		{ .run_key = "pkg" },
		{ .run_key = "command", .ignore_exit_status = true },
	};
	const size_t choice = fuzz_choose(job->in->size, 'o', 4 * COUNT_OF(choices));

	return bench_parse(
		job, choice < COUNT_OF(choices) ? &choices[choice] : &(struct bench_options){ 0 },
		err);
}

void fuzz_target(struct span data)
{
	fuzz_run(parse, data, NULL);
}
