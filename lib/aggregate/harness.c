#include "aggregate/harness.h"

#include "base/array.h"

/* The first rule that fits a symbol or a module's path applies. */
static const struct {
	const char *start, *part; /* the name starts with the one, and contains the other */
	struct harness_frame frame;
} rules[] = {
	{ "testing.(*B).", "", { "go test", true } },
	{ "testing.(*PB).", "", { "go test", true } },
	{ "benchmark::internal::", "BenchmarkInstance::Run", { "Google Benchmark", true } },
	{ "benchmark::internal::", "RunInThread", { "Google Benchmark", true } },
	{ "benchmark::internal::", "BenchmarkRunner::Do", { "Google Benchmark", true } },
	{ "benchmark::Fixture::Run", "", { "Google Benchmark", true } },
	{ "/", "/libbenchmark.so", { "Google Benchmark", true } },
	{ "benchmark::State::", "", { "Google Benchmark", true } },
	{ "benchmark::RunSpecifiedBenchmarks", "", { "Google Benchmark", false } },
	{ "", "(benchmark::State&)", { "Google Benchmark", true } },
	{ "criterion::Bencher", "", { "criterion", true } },
	{ "criterion::bencher::", "", { "criterion", true } },
	{ "criterion::routine::", "", { "criterion", true } },
	{ "<criterion::routine::", "", { "criterion", true } },
	{ "<criterion::bencher::", "", { "criterion", true } },
	{ "criterion::", "", { "criterion", false } },
	{ "<criterion::", "", { "criterion", false } },
	{ "test::bench::", "", { "libtest", true } },
	{ "<test::bench::", "", { "libtest", true } },
	{ "", "_jmhTest", { "JMH", true } },
};

/* Every name of a profile comes here, and its first byte rules out nearly all rules. */
struct harness_frame harness_frame_of(struct span name)
{
	for (size_t i = 0; i < COUNT_OF(rules) && name.len; i++)
		if ((!*rules[i].start || *rules[i].start == *name.ptr) &&
		    span_starts(name, rules[i].start) &&
		    (!*rules[i].part || span_contains(name, rules[i].part)))
			return rules[i].frame;
	return (struct harness_frame){ 0 };
}

struct harness_frame harness_frame_at(const struct names *names, struct location location)
{
	return harness_frame_of(
		names_get(names, location.symbol ? location.symbol : location.module));
}
