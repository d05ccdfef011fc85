#include "aggregate/benchmark_stacks.h"

#include "aggregate/harness.h"
#include "alloc/alloc.h"

static bool is_identifier_byte(char c)
{
	return is_letter(c) || is_digit(c) || c == '_' || c & 0x80;
}

static struct span identifier_at(struct span text)
{
	return span_take(&text, is_identifier_byte);
}

/* "shop.Cart.price/size=10" runs in the generated class Cart_price_jmhTest. */
static uint32_t add_jmh_class(struct names *functions, struct span name)
{
	name = span_split(&name, '/');
	name = span_split(&name, ' ');

	const struct span method = span_take_last(&name, is_identifier_byte);

	span_chop(&name, ".");

	const struct span class = span_take_last(&name, is_identifier_byte);

	return names_format(functions, "%.*s_%.*s_jmhTest", (int)class.len, class.ptr,
			    (int)method.len, method.ptr);
}

/* "Pool/Take/8" is either the function Pool, or the method Take of a fixture Pool. */
static struct benchmark_functions add_google_functions(struct names *functions, struct span name)
{
	const struct span first = identifier_at(span_split(&name, '/'));
	const struct span second = identifier_at(name);

	return (struct benchmark_functions){ {
		names_add(functions, first),
		names_format(functions, "%.*s_%.*s_Benchmark", (int)first.len, first.ptr,
			     (int)second.len, second.ptr),
	} };
}

struct benchmark_functions benchmark_stacks_expect(struct benchmark_stacks *stacks,
						   const struct profile *result)
{
	struct benchmark_functions found = { 0 };
	struct span name = span_of(result->bench);

	if (strcmp(result->tool, "google-benchmark") == 0)
		return add_google_functions(&stacks->functions, name);
	if (strcmp(result->tool, "jmh") == 0) {
		found.names[0] = add_jmh_class(&stacks->functions, name);
	} else if (strcmp(result->tool, "go") == 0) {
		name = span_from(name, span_find(name, "Benchmark"));
		found.names[0] = names_add(&stacks->functions, identifier_at(name));
	} else if (strcmp(result->tool, "libtest") == 0) {
		name = span_split(&name, ' ');
		found.names[0] =
			names_add(&stacks->functions, span_take_last(&name, is_identifier_byte));
	}
	return found;
}

/*
 * The first part of a qualified name that is a benchmark's function. Closures count as their
 * function, as in "pack.BenchmarkPack.func1". Parameters and template arguments do not count.
 */
static uint32_t function_in(const struct benchmark_stacks *stacks, struct span symbol)
{
	if (span_starts(symbol, "benchmark::") || span_starts(symbol, "test::"))
		return 0;
	while (symbol.len) {
		const uint32_t function =
			names_find(&stacks->functions, span_take(&symbol, is_identifier_byte));

		span_skip(&symbol, "(anonymous namespace)");
		if (function || span_starts(symbol, "(") || span_starts(symbol, "<"))
			return function;
		symbol = span_from(symbol, 1);
	}
	return 0;
}

static struct stack_owner owner_of_frame(const struct benchmark_stacks *stacks,
					 const struct names *names, struct location location)
{
	const struct harness_frame frame = harness_frame_at(names, location);

	return (struct stack_owner){ frame.calls_benchmark ? IN_TIMED_LOOP
				     : frame.harness	   ? IN_HARNESS
							   : OUTSIDE_HARNESS,
				     function_in(stacks, names_get(names, location.symbol)) };
}

/* A function above the timed loop, such as main, only shares its name with a benchmark. */
static struct stack_owner extend_owner(struct stack_owner caller, struct stack_owner frame)
{
	if (frame.state == IN_TIMED_LOOP && caller.state != IN_TIMED_LOOP)
		return frame;
	return (struct stack_owner){ caller.state > frame.state ? caller.state : frame.state,
				     caller.function ? caller.function : frame.function };
}

void benchmark_stacks_find(struct benchmark_stacks *stacks, const struct aggregate *agg)
{
	struct stack_owner *frames = xcalloc(SET_COUNT(agg->locations), sizeof *frames);

	for (uint32_t i = 0; i < SET_COUNT(agg->locations); i++)
		frames[i] = owner_of_frame(stacks, &agg->names, agg->locations.items[i]);
	ARRAY_EXTEND(stacks->owners, tree_limit(&agg->paths));
	for (uint32_t path = 1; path < stacks->owners.count; path++) {
		const struct node node = tree_get(&agg->paths, path);

		stacks->owners.items[path] =
			extend_owner(stacks->owners.items[node.parent], frames[node.frame]);
	}
	free(frames);
}

void benchmark_stacks_release(struct benchmark_stacks *stacks)
{
	names_release(&stacks->functions);
	ARRAY_RELEASE(stacks->owners);
}
