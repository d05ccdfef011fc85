#include "readers/table/meaning.h"

/* The first of each is the name that --key uses. */
static const char *const role_headings[ROLE_COUNT] = {
	[ROLE_BENCH] = "bench benchmark benchmark-name workload program application app testcase "
		       "test-case test",
	[ROLE_RUN] = "run run-name run-id tool profiler compiler revision commit version build "
		     "config configuration variant",
	[ROLE_REPEAT] = "repeat repetition rep trial iteration",
	[ROLE_EVENT] = "event event-name metric counter",
	[ROLE_MODULE] = "module modules module-name modulename library libraries library-name "
			"libraryname lib lib-name libname dso shared-object shared-library object "
			"binary image executable library-path",
	[ROLE_SYMBOL] = "symbol symbols symbol-name symbolname function functions function-name "
			"functionname func func-name funcname fn sym source-function "
			"function-per-call-stack method routine procedure subroutine api "
			"kernel-name name",
	[ROLE_SOURCE] = "source source-file sourcefile source-location location srcline file "
			"file-name filename",
	[ROLE_THREAD] = "thread thread-id threadid tid thread-name",
	[ROLE_COMM] = "comm command process process-name",
	[ROLE_WINDOW] = "window phase interval",
	[ROLE_SIGNATURE] = "signature function-full source-function-full",
	[ROLE_LINE] = "line source-line line-number lineno",
};

enum role table_meaning_role_named(struct span name)
{
	enum role role = 0;

	for (; role < ROLE_COUNT; role++) {
		struct span list = span_of(role_headings[role]);

		if (span_equal(span_split(&list, ' '), name))
			break;
	}
	return role;
}

enum role table_meaning_role(const struct heading *h, size_t *rank)
{
	for (enum role role = 0; role < ROLE_COUNT && !*h->unit; role++) {
		struct span list = span_of(role_headings[role]);

		for (*rank = 0; list.len; ++*rank)
			if (span_is(span_split(&list, ' '), h->name))
				return role;
	}
	return ROLE_COUNT;
}

bool table_meaning_is_label(const struct heading *h)
{
	return !*h->name ||
	       table_words_hold("no nr rank index idx row position pid ppid offset date year",
				span_of(h->name)) ||
	       table_words_hold_part(
		       "id address addr timestamp unnamed note notes comment comments "
		       "remark remarks description",
		       h->name);
}

bool table_meaning_is_count(const struct heading *h)
{
	return !*h->unit && table_meaning_metric(h).combine == COMBINE_SUM &&
	       table_words_hold_part(
		       "calls call count counts invocations samples sample period cycles "
		       "instructions loads stores misses hits bytes size",
		       h->name);
}

bool table_meaning_is_cost(const struct heading *h)
{
	return table_words_hold_part("time seconds calls sample samples period cycles instructions "
				     "overhead coverage self",
				     h->name);
}

bool table_meaning_is_variation(const struct heading *h)
{
	return span_ends(span_of(h->name), "-variation-average");
}

bool table_meaning_is_measure(const struct heading *h)
{
	return *h->unit || table_meaning_is_count(h) ||
	       table_words_hold("time cpu-time self-time total-time seconds", span_of(h->name)) ||
	       table_meaning_is_variation(h);
}

const char *table_meaning_metric_name(const struct heading *h)
{
	const struct span name = span_of(h->name);

	if (table_words_hold(
		    "count counts call-count callcount invocations invocation-count ncalls "
		    "num-calls number-of-calls",
		    name))
		return "calls";
	return table_words_hold("sample sample-count num-samples", name) ? METRIC_SAMPLES : h->name;
}

#define BETTER_HIGH_RATES                                                                          \
	"ipc flops mflops gflops gflop throughput bandwidth speedup efficiency utilization usage " \
	"retiring score"

static enum combine combine_of(const struct heading *h)
{
	const bool share =
		table_words_hold("percent percentage pct share overhead coverage self time "
				 "self-time cpu-time cpu of-total calls samples cycles",
				 span_of(h->name)) ||
		table_words_hold_part("percent share", h->name);

	if (table_words_hold_part(
		    "average avg mean median variation deviation stddev stdev std variance "
		    "unique inclusive incl cumulative cum children",
		    h->name))
		return COMBINE_NONE;
	if (table_words_hold_part("max maximum peak", h->name))
		return COMBINE_MAX;
	if (table_words_hold_part("latency rate ratio per percall cpi min minimum p50 p90 p95 p99 "
				  "frequency threads diff change " BETTER_HIGH_RATES,
				  h->name) ||
	    strchr(h->unit, '/'))
		return COMBINE_NONE;
	/* Percentages add up only if each is a share of the whole, not of its own row. */
	return strcmp(h->unit, "%") == 0 && !share ? COMBINE_NONE : COMBINE_SUM;
}

static bool lower_is_worse(const struct heading *h)
{
	const struct span name = span_of(h->name);

	if (table_words_hold_part("variation deviation miss misses faults errors memory", h->name))
		return table_words_hold_part("bandwidth throughput", h->name);
	return table_words_hold_part(BETTER_HIGH_RATES " vect sve vectorized vectorization",
				     h->name) ||
	       span_contains(name, "hit-rat") || span_ends(name, "-per-s") ||
	       span_ends(name, "-per-sec") || span_ends(name, "-per-second") ||
	       span_ends(span_of(h->unit), "/s");
}

struct metric table_meaning_metric(const struct heading *h)
{
	return (struct metric){
		.name = h->name,
		.unit = table_meaning_is_variation(h) ? "%" : h->unit,
		.combine = combine_of(h),
		.direction = lower_is_worse(h) ? LOWER_IS_WORSE : HIGHER_IS_WORSE,
		.estimated = strcmp(h->name, METRIC_SAMPLES) == 0,
	};
}
