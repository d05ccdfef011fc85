/*
 * The Go benchmark data format (go.dev/design/14313-benchmark-format):
 *
 *	pkg: example.org/ring
 *	Unit widgets/op better=higher assume=exact
 *	BenchmarkPush-8   9000000   131.0 ns/op   3 widgets/op
 *
 * and the lines with which go test reports a failure.
 */
#include "readers/bench/forms.h"
#include "stream/unit.h"

/* What is known of a unit as it is written, such as "B/op". */
struct go_unit {
	struct optional_id metric;
	bool exact; /* its values have no noise */
};

struct go_reader {
	struct results *results;
	struct names spellings;
	ARRAY(struct go_unit) units; /* by the number of the spelling */
	struct span pending;	     /* the name of the benchmark that has started to run */
	struct span last_failure;    /* the name in this package's last "--- FAIL" line */
	struct span previous;	     /* line */
	bool panicked;
};

static bool is_lower(char c)
{
	return c >= 'a' && c <= 'z';
}

static bool is_name(struct span word)
{
	return span_skip(&word, "Benchmark") && !(word.len && is_lower(word.ptr[0]));
}

/* Most values are whole, and those are read several times faster. */
static bool parse_value(struct span text, double *value)
{
	uint64_t count;

	*value = number_parse_count(text, &count) ? (double)count : NAN;
	return !isnan(*value) || number_parse_real(text, value) || text_is_not_finite(text);
}

/* An iteration count, and then at least a value and its unit. */
static bool has_figures(struct span rest)
{
	uint64_t iterations;
	double value;

	return number_parse_count(span_take_word(&rest), &iterations) &&
	       parse_value(span_take_word(&rest), &value) && rest.len && !is_digit(rest.ptr[0]);
}

/* Google Benchmark's names may start with "Benchmark" too, but a time follows them, not a count. */
static bool is_mark(struct span line)
{
	line = span_trim(line);
	return span_starts(line, "goos: ") || span_starts(line, "--- FAIL: Benchmark") ||
	       (is_name(span_take_word(&line)) && has_figures(line));
}

/* In "p99-ns", "ns/elem" and "peak-bytes", the word before any '/' is a unit of time or size. */
static struct unit unit_of(struct span spelling)
{
	struct span numerator = span_split(&spelling, '/');

	return unit_find(span_from(numerator, span_find_last(numerator, "-") + 1));
}

static uint32_t make_metric(struct results *r, struct span spelling, struct span better)
{
	const bool is_rate = span_ends(spelling, "/s") || span_ends(spelling, "/sec");
	const struct unit unit = is_rate ? unit_find(SPAN("")) : unit_of(spelling);
	enum direction direction = unit.dimension ? HIGHER_IS_WORSE : NEITHER_IS_WORSE;

	if (span_is(spelling, "ns/op") || span_is(spelling, "sec/op"))
		return results_time(r, span_of(unit.name));
	if (span_is(spelling, "MB/s"))
		return results_throughput(r, spelling);
	if (span_is(spelling, "B/op"))
		return results_metric(r, SPAN("allocated"), SPAN("B"), HIGHER_IS_WORSE);
	if (span_is(spelling, "allocs/op"))
		return results_metric(r, SPAN("allocs"), SPAN(""), HIGHER_IS_WORSE);
	if (span_is(better, "lower"))
		direction = HIGHER_IS_WORSE;
	else if (is_rate || span_is(better, "higher"))
		direction = LOWER_IS_WORSE;
	return results_metric(r, spelling, span_of(unit.name), direction);
}

static struct go_unit *find_unit(struct go_reader *g, struct span spelling)
{
	const uint32_t number = names_add(&g->spellings, spelling);

	ARRAY_EXTEND(g->units, (size_t)number + 1);

	struct go_unit *unit = &g->units.items[number];

	if (!has_id(unit->metric))
		unit->metric = some_id(make_metric(g->results, spelling, SPAN("")));
	return unit;
}

/* A "Unit" line holds for the whole file, wherever it stands. */
static void read_unit_lines(struct go_reader *g, struct span text)
{
	while (text.len) {
		struct span line = span_split(&text, '\n');

		if (!span_is(span_take_word(&line), "Unit"))
			continue;

		const struct span spelling = span_take_word(&line);
		struct go_unit *unit = find_unit(g, spelling);

		while (line.len) {
			struct span property = span_take_word(&line);

			unit->exact |= span_is(property, "assume=exact");
			if (span_skip(&property, "better="))
				unit->metric = some_id(make_metric(g->results, spelling, property));
		}
	}
}

static int read_result(struct go_reader *g, struct span name, struct span rest, struct error *err)
{
	struct results *r = g->results;

	g->pending = SPAN("");
	results_begin(r, name);
	span_take_word(&rest);
	while (rest.len) {
		const struct span figure = span_take_word(&rest), spelling = span_take_word(&rest);
		double value;

		if (!parse_value(figure, &value) || spelling.len == 0)
			return results_error(r, err, "expected a value and its unit, found '%s'",
					     error_excerpt(figure).text);

		const struct go_unit *unit = find_unit(g, spelling);

		results_add(r, id_of(unit->metric), value);
		if (unit->exact)
			results_state_error(r, 0, 0);
	}
	return 0;
}

/* "key: value", where the key starts in lower case and has no spaces or capitals. */
static int read_configuration(struct results *r, struct span line, struct error *err)
{
	struct span key = span_take_word(&line);

	if (!span_chop(&key, ":") || key.len == 0 || !is_lower(key.ptr[0]))
		return 0;
	for (size_t i = 0; i < key.len; i++)
		if (key.ptr[i] == ':' || (is_letter(key.ptr[i]) && !is_lower(key.ptr[i])))
			return 0;
	return results_set(r, key, line, err);
}

static void fail(struct go_reader *g, struct span name, struct span cause)
{
	results_begin(g->results, name);
	results_fail(g->results, cause);
	g->last_failure = name;
	g->pending = SPAN("");
}

static bool is_log(struct span line)
{
	return span_starts(line, "    ") || span_starts(line, "\t");
}

/* The benchmark's log follows or, with -v, precedes. A parent fails too, right after its child. */
static void read_failure(struct go_reader *g, struct span line, struct span following)
{
	const struct span name = span_take_word(&line), next = span_split(&following, '\n');
	const struct span log = is_log(next) ? next : g->previous;
	const bool is_parent = span_equal(span_head(g->last_failure, name.len), name) &&
			       span_starts(span_from(g->last_failure, name.len), "/");

	if (is_name(name) && !is_parent)
		fail(g, name, is_log(log) ? span_trim(log) : SPAN("FAIL"));
}

/* A package that does not build, or that panics outside a benchmark, is itself what failed. */
static void read_package_failure(struct go_reader *g, struct span rest)
{
	const struct span package = span_take_word(&rest);

	if (g->pending.len)
		fail(g, g->pending, SPAN("the program ended while it ran"));
	else if (g->last_failure.len == 0)
		fail(g, package, span_starts(rest, "[") ? rest : SPAN("the package failed"));
	g->last_failure = SPAN("");
	g->panicked = false;
}

/* Any line but a result. `rest` is the line less a benchmark's name at its start. */
static int read_report(struct go_reader *g, struct span rest, struct span following,
		       struct error *err)
{
	if (span_skip(&rest, "--- FAIL: ")) {
		read_failure(g, rest, following);
	} else if (span_skip(&rest, "FAIL\t") || span_skip(&rest, "FAIL ")) {
		read_package_failure(g, span_trim(rest));
	} else if (span_starts(rest, "panic: ") || span_starts(rest, "fatal error: ")) {
		if (g->pending.len)
			fail(g, g->pending, rest);
		g->panicked = true;
	} else if (span_is(rest, "PASS") || span_starts(rest, "--- SKIP")) {
		g->pending = SPAN("");
	} else if (!g->panicked && g->pending.len == 0) {
		return read_configuration(g->results, rest, err);
	}
	return 0;
}

/* A terminal turns go test's tabs into spaces. */
static bool has_column_gap(struct span line)
{
	return span_contains(line, "\t") || span_contains(line, "  ");
}

/*
 * go test prints a name and a tab, runs the benchmark, and prints the figures. If the benchmark
 * prints something itself, the figures therefore start a later line.
 */
static int read_line(struct go_reader *g, struct span line, struct span following,
		     struct error *err)
{
	struct span rest = span_trim(line);
	const struct span first = span_take_word(&rest);

	if (!is_name(first)) {
		if (g->pending.len && has_column_gap(line) && has_figures(span_trim(line)))
			return read_result(g, g->pending, span_trim(line), err);
		if (span_is(first, "goos:"))
			g->pending = SPAN("");
		return read_report(g, line, following, err);
	}
	if (has_figures(rest))
		return read_result(g, first, rest, err);
	g->results->skipped_lines += rest.len && is_digit(rest.ptr[0]);
	if (rest.len && !has_column_gap(line))
		return 0;
	g->pending = first;
	return read_report(g, rest, following, err);
}

/* The "-8" that go test adds to a name for GOMAXPROCS, or an empty span. */
static struct span processors_of(struct span name)
{
	struct span rest = name;

	if (span_take_last(&rest, is_digit).len && span_chop(&rest, "-"))
		return span_from(name, rest.len);
	return SPAN("");
}

/* A benchmark that fails in its first iteration is reported without the "-8" of the others. */
static void complete_failed_names(struct results *r)
{
	struct optional_id sample = NO_ID;
	struct span suffix = SPAN("");

	for (size_t i = 0; i < r->measurements.count; i++) {
		const struct measurement *m = &r->measurements.items[i];
		const struct span own = processors_of(names_get(&r->names, m->name));

		if (m->failure)
			continue;
		if (has_id(sample) && !span_equal(own, suffix))
			return;
		sample = some_id(i);
		suffix = own;
	}
	for (size_t i = 0; i < r->measurements.count && suffix.len; i++) {
		struct measurement *m = &r->measurements.items[i];
		const struct span name = names_get(&r->names, m->name);

		if (m->failure && is_name(name) && !span_equal(processors_of(name), suffix))
			m->name = names_format(&r->names, "%s%s", name.ptr, suffix.ptr);
	}
}

static int read_text(struct results *r, struct span text, struct error *err)
{
	struct go_reader g = {
		.results = r, .pending = SPAN(""), .last_failure = SPAN(""), .previous = SPAN("")
	};
	int status = 0;

	r->settings_carry_on = true;
	read_unit_lines(&g, text);
	for (struct span line; status == 0 && text_next_line(r, &text, &line);) {
		status = read_line(&g, line, text, err);
		g.previous = line;
	}
	if (g.pending.len)
		fail(&g, g.pending, SPAN("the output ends before its result"));
	complete_failed_names(r);
	names_release(&g.spellings);
	ARRAY_RELEASE(g.units);
	return status;
}

const struct text_form go_text = { "go", is_mark, read_text };
