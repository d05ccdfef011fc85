#include "readers/table/heading.h"

#include "stream/unit.h"

#include <ctype.h>
#include <stdio.h>
#include <strings.h>

#define NOT_LISTED SIZE_MAX

static size_t word_position(const char *list, struct span word)
{
	const int first = word.len ? tolower((unsigned char)word.ptr[0]) : '\0';

	for (const char *at = list; first && (at = strchr(at, first)); at++)
		if ((at == list || at[-1] == ' ') && strncasecmp(at, word.ptr, word.len) == 0 &&
		    strcspn(at, " ") == word.len)
			return (size_t)(at - list);
	return NOT_LISTED;
}

bool word_in(const char *list, struct span word)
{
	return word_position(list, word) != NOT_LISTED;
}

bool heading_has(const struct heading *h, const char *list)
{
	for (struct span rest = span_of(h->name); rest.len;)
		if (word_in(list, span_split(&rest, '-')))
			return true;
	return false;
}

static bool is_one_of(const struct heading *h, const char *list)
{
	return word_in(list, span_of(h->name));
}

bool heading_set_unit(struct heading *h, struct span unit)
{
	if (span_skip(&unit, "(") || span_skip(&unit, "["))
		unit = span_head(unit, unit.len - 1);
	unit = span_trim(unit);

	const struct unit known = unit_find(unit);

	if (known.dimension)
		unit = span_of(known.name);
	else if (unit.len >= sizeof h->unit ||
		 !(span_ends(unit, "/s") || word_in("% cycles j w hz mhz ghz", unit)))
		return false;
	snprintf(h->unit, sizeof h->unit, "%.*s", (int)unit.len, unit.ptr);
	heading_classify(h);
	return true;
}

static bool is_not_opening(char c)
{
	return c != '(' && c != '[' && c != ',';
}

/* Gives the rest of the cell. Brackets that hold no unit, as in "Time (self)", stay in it. */
static struct span take_bracketed_unit(struct heading *h, struct span cell)
{
	const size_t wide = span_find_last(cell, "\xef\xbc\x88"); /* a full-width parenthesis */
	struct span name = cell;

	if (span_chop(&name, "\xef\xbc\x89") &&
	    heading_set_unit(h, span_from(span_from(name, wide), 3)))
		return span_head(cell, wide);
	if (!span_chop(&name, ")"))
		span_chop(&name, "]");

	const struct span unit = span_take_last(&name, is_not_opening);

	return name.len > 1 && heading_set_unit(h, unit) ? name : cell;
}

/* A unit among the words, as in time-ms or self-ms-per-call, but not in ops-per-s or time-min. */
static void take_unit_word(struct heading *h)
{
	struct span rest = span_of(h->name);

	while (rest.len && !span_starts(rest, "per-")) {
		const struct span word = span_split(&rest, '-');
		char *const at = h->name + (word.ptr - h->name);
		const bool last = rest.len == 0 || span_is(rest, "per-call");

		if (!last || word_in("min h b", word) || !unit_find(word).dimension)
			continue;
		heading_set_unit(h, word);
		if (at > h->name && !word_in("byte bytes", word))
			memmove(at - 1, span_end(word), strlen(span_end(word)) + 1);
		return;
	}
}

struct heading heading_parse(struct span cell)
{
	struct heading h = { .name = "" };

	spelling_hyphenate(h.name, take_bracketed_unit(&h, cell));
	if (!*h.unit && (span_contains(cell, "%") || heading_has(&h, "percent percentage pct")))
		h.unit[0] = '%';
	if (!*h.unit)
		take_unit_word(&h);
	if (!*h.name && *h.unit)
		snprintf(h.name, sizeof h.name, "%s", *h.unit == '%' ? "percent" : h.unit);

	heading_classify(&h);
	return h;
}

/* The first of each is the name that --key uses. */
static const char *const role_headings[ROLE_NONE] = {
	[ROLE_BENCH] = "bench benchmark benchmark-name workload program application app testcase "
		       "test-case test",
	[ROLE_RUN] = "run run-name run-id tool profiler compiler revision commit version build "
		     "config configuration variant",
	[ROLE_REPEAT] = "repeat repetition rep trial iteration",
	[ROLE_EVENT] = "event event-name metric metric-name counter variable",
	[ROLE_MODULE] = "module modules module-name modulename library libraries library-name "
			"libraryname lib lib-name libname dso shared-object shared-library object "
			"binary image executable library-path",
	[ROLE_SYMBOL] = "symbol symbols symbol-name symbolname function functions function-name "
			"functionname func func-name funcname fn sym source-function "
			"function-per-call-stack function-stack source-function-stack method "
			"routine procedure subroutine api kernel-name name kernel region range "
			"operation syscall call filename-lineno-function "
			"command-per-shared-object-per-symbol",
	[ROLE_SOURCE] = "source source-file sourcefile source-location location srcline file "
			"file-name filename",
	[ROLE_THREAD] = "thread thread-id threadid tid thread-name pid-command",
	[ROLE_COMM] = "comm command process process-name",
	[ROLE_WINDOW] = "window phase interval",
	[ROLE_PROCESS] = "pid process-id",
	[ROLE_SIGNATURE] = "signature function-full source-function-full",
	[ROLE_PART] = "address addr start-address offset site callsite call-site caller parent "
		      "callpath call-path stack call-stack nid rank mpi-rank core-id cpu-id",
	[ROLE_LINE] = "line source-line line-number lineno",
};

enum role role_find(struct span name)
{
	for (enum role role = 0; role < ROLE_NONE; role++)
		if (word_position(role_headings[role], name) == 0)
			return role;
	return ROLE_NONE;
}

struct excerpt role_name(enum role role)
{
	struct span list = span_of(role_headings[role]);

	return error_excerpt(span_split(&list, ' '));
}

bool units_convert(struct span a, struct span b)
{
	return span_equal(a, b) ||
	       (unit_find(a).dimension && unit_find(a).dimension == unit_find(b).dimension);
}

bool is_rate_unit(struct span unit)
{
	span_split(&unit, '/');
	return unit_find(unit).dimension == DIMENSION_TIME;
}

#define CALLEES "children callees descendants subtree"
#define BETTER_HIGH_RATES                                                                          \
	"ipc flops mflops gflops gflop throughput bandwidth speedup efficiency utilization "       \
	"retiring score fps qps tps rps iops"

static enum combine combine_of(const struct heading *h)
{
	if (h->inclusive || heading_has(h, "average avg avrg mean median med variation cov iqr "
					   "deviation stddev stdev std variance unique"))
		return COMBINE_NONE;
	if (heading_has(h, "max maximum peak"))
		return COMBINE_MAX;
	if (heading_has(h,
			"latency rate ratio relative per percall cpi min minimum p50 p90 p95 p99 "
			"frequency threads diff change " BETTER_HIGH_RATES) ||
	    strchr(h->unit, '/'))
		return COMBINE_NONE;
	/* Percentages add up only if each is a share of the whole, not of its own row. */
	return !h->percent || h->self || heading_has(h, "percent percentage share") ||
			       is_one_of(h, "pct overhead coverage time cpu-time of-cpu-time cpu "
					    "of-total calls time-pct samples cycles")
		       ? COMBINE_SUM
		       : COMBINE_NONE;
}

static enum priority priority_of(const struct heading *h)
{
	if (h->percent)
		return PRIORITY_PERCENT;
	if (is_one_of(h, "mean average avg score"))
		return PRIORITY_RESULT;
	if (h->time)
		return h->self ? PRIORITY_SELF_TIME : PRIORITY_TIME;
	if (*h->unit || h->self || is_one_of(h, "total") ||
	    heading_has(h, "sample samples period cycles clockticks instructions overhead coverage "
			   "cost miss misses faults bytes memory allocations allocs energy loads "
			   "stores"))
		return PRIORITY_COST;
	return h->calls || heading_has(h, "calls") ? PRIORITY_CALLS : PRIORITY_UNKNOWN;
}

/* More of these is worse, whatever else a heading says: "Heap utilization", "Allocations/s". */
#define COSTS                                                                                      \
	"variation deviation miss misses faults error errors failures retries timeouts stalls "    \
	"switches loss dropped overhead imbalance memory mem heap stack rss gc alloc allocs "      \
	"allocated allocation allocations"

static bool lower_is_worse(const struct heading *h)
{
	const struct span name = span_of(h->name), unit = span_of(h->unit);

	if (heading_has(h, COSTS) || unit_find(unit).dimension == DIMENSION_SIZE)
		return heading_has(h, "bandwidth throughput efficiency") &&
		       !heading_has(h, "variation deviation loss");
	/* "Usage" is a cost, but for VTune's shares of what the processor could do. */
	return !span_ends(unit, "/op") && !h->time &&
	       (heading_has(h, BETTER_HIGH_RATES " vect sve vectorized vectorization") ||
		span_is(name, "microarchitecture-usage") || span_contains(name, "capacity-usage") ||
		span_contains(name, "hit-rat") || span_is(name, "frame-rate") ||
		span_ends(name, "-per-s") || span_ends(name, "-per-sec") ||
		span_ends(name, "-per-second") || is_rate_unit(unit));
}

void heading_classify(struct heading *h)
{
	for (h->role = *h->unit ? ROLE_NONE : 0; h->role < ROLE_NONE; h->role++)
		if ((h->rank = word_position(role_headings[h->role], span_of(h->name))) !=
		    NOT_LISTED)
			break;
	h->label = !*h->name || is_one_of(h, "no nr index idx row position ppid date year") ||
		   heading_has(h, "id address addr timestamp unnamed note notes comment comments "
				  "remark remarks description unit units");
	h->percent = strcmp(h->unit, "%") == 0;
	h->time =
		*h->unit ? unit_find(span_of(h->unit)).dimension == DIMENSION_TIME
			 : heading_has(h, "time runtime walltime duration elapsed tottime cumtime");
	h->self = heading_has(h, "self exclusive excl exc own net flat tottime") ||
		  (heading_has(h, "without excluding") && heading_has(h, CALLEES));
	h->inclusive =
		!h->self && heading_has(h, "inclusive incl inc cumulative cum cumtime " CALLEES);
	h->variation = span_ends(span_of(h->name), "-variation-average");
	h->calls = is_one_of(h, "calls count counts call call-count callcount invocations ncalls "
				"invocation-count num-calls number-of-calls of-calls instances "
				"visits");
	h->samples = is_one_of(h, "samples sample sample-count num-samples");
	h->combine = combine_of(h);
	h->count = (!*h->unit || strcmp(h->unit, "B") == 0) && h->combine == COMBINE_SUM &&
		   (h->calls ||
		    heading_has(h, "calls call count cnt counts invocations samples sample "
				   "period cycles instructions loads stores misses "
				   "hits bytes size"));
	h->measure = *h->unit || h->count || h->variation ||
		     is_one_of(h, "time cpu-time self-time total-time");
	h->priority = priority_of(h);
	h->direction = lower_is_worse(h) ? LOWER_IS_WORSE : HIGHER_IS_WORSE;
}
