/*
 * What cargo bench prints. One run may have the lines of both libtest and criterion:
 *
 *	test sort::small ... bench:       1,234 ns/iter (+/- 56) = 810 MB/s
 *	decode/small            time:   [1.2010 µs 1.2100 µs 1.2220 µs]
 *	                        thrpt:  [799.15 MiB/s 807.08 MiB/s 813.12 MiB/s]
 */
#include "readers/bench/forms.h"
#include "stream/unit.h"

/* In standard deviations: criterion's 95% interval, and libtest's 5th to 95th percentile. */
#define CRITERION_WIDTH (2 * 1.959964)
#define LIBTEST_WIDTH (2 * 1.644854)

struct rust_reader {
	struct results *results;
	struct span previous; /* the last line that is not empty */
	struct span running;  /* the benchmark that has started, and has no result yet */
	bool has_failure;
	bool after_time; /* the previous line gave criterion's time */
};

/* Removes everything up to the bracket after the label. Changes, in percent, do not count. */
static bool skip_to_interval(struct span *line, const char *label, struct span *before)
{
	const size_t at = span_find_last(*line, label);
	struct span rest = span_trim(span_from(span_from(*line, at), strlen(label)));

	if (!span_skip(&rest, "[") || span_contains(rest, "%"))
		return false;
	*before = span_trim(span_head(*line, at));
	*line = rest;
	return true;
}

static bool is_criterion_mark(struct span line)
{
	struct span name;

	return skip_to_interval(&line, "time:", &name) ||
	       (span_starts(line, "Benchmarking ") && span_contains(line, ": Warming up for "));
}

static bool is_libtest_mark(struct span line)
{
	return span_contains(line, "bench: ") && span_contains(line, "/iter (+/- ");
}

/* Text that was copied from a terminal may still have the line of progress that was overwritten. */
static struct span without_progress(struct span name)
{
	struct span rest = name;

	return span_skip(&rest, "Benchmarking ") && span_contains(rest, ": Collecting ")
		       ? span_head(rest, span_find(rest, ": Collecting "))
		       : name;
}

/* Each of the three times has a unit of its own. A long name has a line to itself. */
static int read_criterion_time(struct rust_reader *c, struct span name, struct span rest,
			       struct error *err)
{
	struct results *r = c->results;
	struct span units[3];
	double times[3];

	for (size_t i = 0; i < COUNT_OF(times); i++)
		if (isnan(times[i] = text_take_time(&rest, &units[i])))
			return results_error(r, err, "expected three times with their units");

	const double width =
		times[2] * unit_find(units[2]).factor - times[0] * unit_find(units[0]).factor;

	results_begin(r, without_progress(name.len ? name : c->previous));
	results_add(r, results_time(r, units[1]), times[1]);
	results_state_error(r, width / unit_find(units[1]).factor / CRITERION_WIDTH, 0);
	c->running = SPAN("");
	return 0;
}

/* Removes a rate such as "807.08 MiB/s" or "1.5 Melem/s", and gives it in bytes or elements. */
static double take_rate(struct span *rest, struct span *unit)
{
	const double number = text_decimal(span_take_word(rest));
	struct span spelling = span_take_word(rest);
	struct span amount = span_split(&spelling, '/');

	if (span_chop(&amount, "elem")) {
		*unit = SPAN("elem/s");
		return number * (span_is(amount, "G")	? 1e9
				 : span_is(amount, "M") ? 1e6
				 : span_is(amount, "K") ? 1e3
							: 1);
	}
	*unit = SPAN("B/s");
	return span_ends(amount, "B") ? number * unit_find(amount).factor : NAN;
}

static void read_criterion_throughput(struct results *r, struct span rest)
{
	struct span unit;
	const double low = take_rate(&rest, &unit), rate = take_rate(&rest, &unit);
	const double high = take_rate(&rest, &unit);

	results_add(r, results_throughput(r, unit), rate);
	results_state_error(r, (high - low) / CRITERION_WIDTH, 0);
}

/* criterion can write libtest's lines, and may then count cycles or the like. */
static uint32_t metric_per_iteration(struct results *r, struct span spelling)
{
	const struct unit unit = unit_find(spelling);

	return unit.dimension == DIMENSION_TIME
		       ? results_time(r, span_of(unit.name))
		       : results_metric(r, spelling, span_of(unit.name), HIGHER_IS_WORSE);
}

/*
 * The time is a median, and the figure after it the range of the samples less their outer 5%.
 * libtest goes on until its medians agree, so the samples' own deviation serves as the error.
 */
static int read_libtest_time(struct rust_reader *c, struct span line, struct error *err)
{
	struct results *r = c->results;
	struct span rest =
		span_trim(span_from(line, span_find(line, "bench: ") + strlen("bench:")));
	const double cost = text_grouped(span_take_word(&rest));
	struct span spelling = span_take_word(&rest);

	if (isnan(cost) || !span_chop(&spelling, "/iter") || !span_skip(&rest, "(+/- ") ||
	    c->running.len == 0)
		return results_error(r, err, "expected 'test NAME ... bench: TIME ns/iter'");
	results_begin(r, c->running);
	results_add(r, metric_per_iteration(r, spelling), cost);
	results_state_error(r, text_grouped(span_split(&rest, ')')) / LIBTEST_WIDTH, 0);
	if (span_skip(&rest, " = ") && span_chop(&rest, " MB/s"))
		results_add(r, results_throughput(r, SPAN("MB/s")), text_grouped(rest));
	c->running = SPAN("");
	return 0;
}

static void fail_running(struct rust_reader *c, struct span cause)
{
	if (c->running.len == 0)
		return;
	results_begin(c->results, c->running);
	results_fail(c->results, cause);
	c->has_failure = true;
	c->running = SPAN("");
}

/* "Running benches/sort.rs (target/release/deps/sort-0123456789abcdef)" gives "sort". */
static struct span target_of(struct span line)
{
	const struct span binary = span_basename(line);

	return span_head(binary, span_find_last(binary, "-"));
}

/* "test NAME ... " and "Benchmarking NAME: Warming up" come before the result. */
static void note_progress(struct rust_reader *c, struct span line)
{
	if (span_skip(&line, "Benchmarking ") && span_contains(line, ": Warming up for ")) {
		c->running = span_head(line, span_find_last(line, ": Warming up for "));
	} else if (span_skip(&line, "test ") && span_contains(line, " ...")) {
		c->running = span_trim(span_head(line, span_find(line, " ...")));
		if (span_ends(line, " FAILED"))
			fail_running(c, SPAN("FAILED"));
		else if (span_contains(line, "... ignored") || span_ends(line, "... ok"))
			c->running = SPAN("");
	} else if (span_starts(line, "thread '") && span_contains(line, " panicked at ")) {
		fail_running(c, span_from(line, span_find(line, "panicked at ")));
	} else if (span_starts(line, "error: bench failed") && !c->has_failure) {
		c->running = c->running.len ? c->running : SPAN("cargo bench");
		fail_running(c, SPAN("a benchmark program failed"));
	}
}

static int read_line(struct rust_reader *c, struct span line, struct error *err)
{
	const bool after_time = c->after_time;
	struct span before;

	note_progress(c, line);
	c->after_time = skip_to_interval(&line, "time:", &before);
	if (c->after_time)
		return read_criterion_time(c, before, line, err);
	if (is_libtest_mark(line))
		return read_libtest_time(c, line, err);
	if (span_starts(line, "Running ") && span_contains(line, "deps/"))
		return results_set(c->results, SPAN("target"), target_of(line), err);
	if (after_time && skip_to_interval(&line, "thrpt:", &before))
		read_criterion_throughput(c->results, line);
	return 0;
}

static int read_text(struct results *r, struct span text, struct error *err)
{
	struct rust_reader c = { .results = r, .previous = SPAN(""), .running = SPAN("") };

	for (struct span line; text_next_line(r, &text, &line);) {
		line = span_trim(line);
		if (line.len == 0)
			continue;
		if (read_line(&c, line, err) < 0)
			return -1;
		c.previous = line;
	}
	return 0;
}

const struct text_form criterion_text = { "criterion", is_criterion_mark, read_text };
const struct text_form libtest_text = { "libtest", is_libtest_mark, read_text };
