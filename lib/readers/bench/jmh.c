/*
 * JMH's JSON, CSV and text. A benchmark has a primary score, and secondary ones from profilers,
 * thread groups and percentiles. The tables list those after it, as "NAME:LABEL".
 */
#include "readers/bench/forms.h"
#include "statistics/statistics.h"
#include "stream/unit.h"

/* JMH's error is half of a two-sided Student's interval at this level. */
#define ERROR_ALPHA 0.001
#define MIDDLE_DOT "\xc2\xb7"

enum {
	MAX_STUDENT_COUNT = 1000,
};

struct score {
	struct span label; /* empty for the primary score */
	struct span unit;
	double value, error; /* NAN if not given */
	uint64_t count;	     /* of the measurements, or 0 if not given */
};

struct score_metric {
	uint32_t number;
	double factor; /* from the score's unit to the metric's */
};

/* Before version 1.37, labels were "·gc.count" and "sort·p0.99". */
static struct span plain_label(struct span label)
{
	const size_t dot = span_find_last(label, MIDDLE_DOT);

	return dot == SPAN_NOT_FOUND ? label : span_from(label, dot + strlen(MIDDLE_DOT));
}

/*
 * What one operation takes is a cost, and operations in a time are a gain. Any other figure, such
 * as the allocation rate, may rise because the code got better or because it got worse.
 */
static struct score_metric metric_of(struct results *r, const struct score *score)
{
	struct span per = score->unit;
	const struct span what = span_split(&per, '/'), label = plain_label(score->label);
	const struct unit unit = unit_find(what), period = unit_find(per);
	const bool per_operation = span_is(per, "op");

	if (span_is(what, "ops") && period.dimension == DIMENSION_TIME)
		return (struct score_metric){ label.len ? results_metric(r, label, SPAN("ops/s"),
									 LOWER_IS_WORSE)
							: results_throughput(r, SPAN("ops/s")),
					      1e9 / period.factor };
	if (label.len == 0 && unit.dimension == DIMENSION_TIME && (per_operation || !per.len))
		return (struct score_metric){ results_time(r, span_of(unit.name)), 1 };
	return (struct score_metric){ results_metric(
					      r, label.len ? label : SPAN("score"),
					      per_operation ? span_of(unit.name) : score->unit,
					      per_operation ? HIGHER_IS_WORSE : NEITHER_IS_WORSE),
				      1 };
}

/* With many measurements, or an unknown number, the normal distribution stands in. */
static double standard_error(const struct score *score)
{
	const bool few = score->count > 1 && score->count <= MAX_STUDENT_COUNT;

	return score->error / student_critical(ERROR_ALPHA, few ? score->count - 1 : 0);
}

static void add_score(struct results *r, const struct score *score)
{
	const struct score_metric metric = metric_of(r, score);

	results_add(r, metric.number, score->value * metric.factor);
	if (isfinite(score->error))
		results_state_error(r, standard_error(score) * metric.factor, score->count);
}

/* The benchmark's name is put together in r->scratch: "Sort.quick/size=100". */
static void start_name(struct results *r, struct span method)
{
	r->scratch.len = 0;
	buffer_add(&r->scratch, method);
}

static void add_parameter(struct results *r, struct span key, struct span value)
{
	buffer_printf(&r->scratch, "/%.*s=%.*s", (int)key.len, key.ptr, (int)value.len, value.ptr);
}

/* Adds a row of either table, whose benchmark's name is in r->scratch. */
static void add_row(struct results *r, const struct score *score)
{
	const uint32_t name = names_find(&r->names, buffer_span(&r->scratch));

	if (score->label.len == 0) {
		results_begin(r, buffer_span(&r->scratch));
		if (!(score->value > 0))
			results_fail(r, SPAN("its score is too small for the table; run JMH with a "
					     "smaller -tu, or with -rf json"));
	} else if (r->measurements.count == 0 || ARRAY_LAST(r->measurements).name != name) {
		r->skipped_lines++;
		return;
	}
	add_score(r, score);
}

typedef ARRAY(double) series;

/* The score of each iteration of each fork. The mode "sample" has histograms instead. */
static void list_iterations(json_object *metric, series *iterations)
{
	json_object *forks = json_member(metric, "rawData");

	for (size_t f = 0; f < json_length(forks); f++)
		for (size_t i = 0; i < json_length(json_item(forks, f)); i++)
			ARRAY_PUSH(*iterations, json_number(json_item(json_item(forks, f), i)));
}

/* A score, and the values that JMH lists for it. */
struct listed_score {
	struct score score;
	struct score_metric metric;
	series iterations;
};

typedef ARRAY(struct listed_score) listed_scores;

static void list_score(struct results *r, json_object *metric, struct span label,
		       listed_scores *all)
{
	struct listed_score listed = {
		.score = { label, json_text(json_member(metric, "scoreUnit")),
			   json_number(json_member(metric, "score")),
			   json_number(json_member(metric, "scoreError")), 0 },
	};

	list_iterations(metric, &listed.iterations);
	listed.score.count = listed.iterations.count;
	listed.metric = metric_of(r, &listed.score);
	ARRAY_PUSH(*all, listed);
}

/*
 * Each iteration of the primary score is a measurement. A score that is not listed for each of
 * those, as when a profiler reports once a fork, goes with the first measurement.
 */
static void add_scores(struct results *r, const listed_scores *all)
{
	const size_t count = all->items[0].iterations.count;
	const bool is_series = count > 0;

	for (size_t i = 0; i < (is_series ? count : 1); i++) {
		results_begin(r, buffer_span(&r->scratch));
		for (const struct listed_score *s = all->items; s < all->items + all->count; s++)
			if (is_series && s->iterations.count == count)
				results_add(r, s->metric.number,
					    s->iterations.items[i] * s->metric.factor);
			else if (i == 0)
				add_score(r, &s->score);
	}
}

static void read_scores(struct results *r, json_object *benchmark)
{
	struct json_members m = { .object = json_member(benchmark, "secondaryMetrics") };
	listed_scores all = { 0 };

	list_score(r, json_member(benchmark, "primaryMetric"), SPAN(""), &all);
	while (json_next_member(&m))
		list_score(r, m.value, m.name, &all);
	add_scores(r, &all);
	for (size_t s = 0; s < all.count; s++)
		ARRAY_RELEASE(all.items[s].iterations);
	ARRAY_RELEASE(all);
}

static int set_mode_and_threads(struct results *r, struct span mode, struct span threads,
				struct error *err)
{
	return results_set(r, SPAN("mode"), mode, err) < 0
		       ? -1
		       : results_set(r, SPAN("threads"), threads, err);
}

static int read_json(struct results *r, json_object *benchmark, struct error *err)
{
	const char *threads = json_object_get_string(json_member(benchmark, "threads"));

	if (set_mode_and_threads(r, json_text(json_member(benchmark, "mode")),
				 span_of(threads ? threads : ""), err) < 0)
		return -1;
	start_name(r, json_text(json_member(benchmark, "benchmark")));
	for (struct json_members m = { .object = json_member(benchmark, "params") };
	     json_next_member(&m);)
		add_parameter(r, m.name, span_of(m.value ? json_object_get_string(m.value) : ""));
	read_scores(r, benchmark);
	return 0;
}

static int read_csv(struct results *r, const struct result_row *row, struct error *err)
{
	struct score score = { .label = row_cell(row, "benchmark"), .unit = row_cell(row, "unit") };
	double count;

	if (row_number(r, row, row_cell(row, "score"), &score.value, err) < 0 ||
	    row_number(r, row, row_cell(row, "score error"), &score.error, err) < 0 ||
	    row_number(r, row, row_cell(row, "samples"), &count, err) < 0 ||
	    set_mode_and_threads(r, row_cell(row, "mode"), row_cell(row, "threads"), err) < 0)
		return -1;
	if (score.unit.len == 0)
		return results_error(r, err, "'%s' has no unit", error_excerpt(score.label).text);
	score.count = whole_count(count);
	start_name(r, span_split(&score.label, ':'));
	for (size_t i = 0; i < row->count; i++)
		if (span_is_nocase(span_head(row->headings[i], strlen("param:")), "param:") &&
		    row->cells[i].len)
			add_parameter(r, span_trim(span_from(row->headings[i], strlen("param:"))),
				      row->cells[i]);
	add_row(r, &score);
	return 0;
}

static bool is_header(struct span line)
{
	line = span_trim(line);
	return span_is(span_take_word(&line), "Benchmark") && span_contains(line, "Mode ") &&
	       span_is(text_take_last_word(&line), "Units");
}

/* sbt puts a level of logging before each line. */
static struct span without_log_level(struct span line)
{
	span_skip(&line, "[info] ");
	return line;
}

static bool is_mark(struct span line)
{
	line = without_log_level(line);
	return span_starts(line, "# JMH version: ") || span_starts(line, "# JMH 1.") ||
	       is_header(line);
}

static bool is_mode(struct span word)
{
	return span_is(word, "thrpt") || span_is(word, "avgt") || span_is(word, "sample") ||
	       span_is(word, "ss");
}

static size_t count_words(struct span text)
{
	size_t count = 0;

	for (text = span_trim(text); text.len; count++)
		span_take_word(&text);
	return count;
}

/* Removes the first characters of a text in UTF-8. */
static struct span take_characters(struct span *text, size_t count)
{
	size_t size = 0;

	while (size < text->len && ((text->ptr[size] & 0xc0) == 0x80 || count-- > 0))
		size++;

	const struct span taken = span_head(*text, size);

	*text = span_from(*text, size);
	return taken;
}

/*
 * `left` is the row up to its mode. Values with spaces, and empty values, can only be told apart by
 * their columns, which end where their headings do.
 */
static void read_name(struct results *r, struct span header, struct span left, struct score *score)
{
	struct span headings = span_trim(span_head(header, span_find_last(header, "Mode ")));
	const bool by_words = count_words(headings) == count_words(left);
	struct span values = span_trim(left);

	score->label = span_take(&values, is_word_byte);
	span_take_word(&headings);

	size_t column = (size_t)(values.ptr - left.ptr);

	start_name(r, span_split(&score->label, ':'));
	while (headings.len) {
		struct span key = span_take_word(&headings);
		const size_t end = (size_t)(span_end(key) - header.ptr);

		if (by_words)
			span_take(&values, is_space);

		const struct span value =
			by_words ? span_take_word(&values)
				 : span_trim(take_characters(&values,
							     end > column ? end - column : 0));

		column = end;
		if (span_skip(&key, "(") && span_chop(&key, ")") && !span_is(value, "N/A"))
			add_parameter(r, key, value);
	}
}

/*
 * "[COUNT] SCORE [± ERROR]". The sign may be in any encoding, or be "?". In place of a score below
 * 0.0005 there is "≈ 10⁻⁴" or "≈ 0". JMH follows the locale's decimal mark, and groups no digits.
 */
static bool read_figures(struct span rest, struct score *score)
{
	struct span after = rest;

	if (number_parse_count(span_take_word(&after), &score->count) && after.len &&
	    (is_digit(after.ptr[0]) || count_words(after) != 2 || !span_contains(after, ".")))
		rest = after;
	else
		score->count = 0;

	const struct span first = span_take_word(&rest);

	score->value = text_decimal(first);
	score->error = NAN;
	if (isnan(score->value) && !text_is_not_finite(first)) {
		score->value = span_is(rest, "0") ? 0 : NAN;
		return first.len && !is_digit(first.ptr[0]) &&
		       (span_is(rest, "0") || span_starts(rest, "10"));
	}
	if (rest.len == 0)
		return true;
	while (rest.len && !is_digit(rest.ptr[0]) && !text_is_not_finite(rest))
		rest = span_from(rest, 1);
	score->error = text_decimal(rest);
	return !isnan(score->error) || text_is_not_finite(rest);
}

static int read_text_row(struct results *r, struct span header, struct span line, struct error *err)
{
	struct span left = line, mode;
	struct score score = { .unit = text_take_last_word(&left) };
	const char *figures_end = span_end(left);

	do
		mode = text_take_last_word(&left);
	while (left.len && !is_mode(mode));
	if (left.len == 0 || mode.len == 0)
		return 0;

	const bool understood =
		read_figures(span_trim(span_between(span_end(mode), figures_end)), &score);

	read_name(r, header, left, &score);
	if (!understood && score.label.len) {
		r->skipped_lines++;
		return 0;
	}
	if (!understood || is_digit(score.unit.ptr[0]))
		return results_error(
			r, err, "expected a score, its error and a unit, found '%s'",
			error_excerpt(span_trim(span_between(span_end(mode), span_end(line))))
				.text);
	if (results_set(r, SPAN("mode"), mode, err) < 0)
		return -1;
	add_row(r, &score);
	return 0;
}

/* The log names a benchmark with its package, which the table leaves out if all share it. */
static void fail_running(struct results *r, struct span method, struct span parameters,
			 struct span following)
{
	const struct span class = span_head(method, span_find_last(method, "."));
	struct span exception = SPAN("");

	start_name(r, span_from(method, span_find_last(class, ".") + 1));
	span_chop(&parameters, ")");
	while (parameters.len) {
		struct span value = span_split(&parameters, ',');
		const struct span key = span_trim(span_split(&value, '='));

		add_parameter(r, key, span_trim(value));
	}
	results_begin(r, buffer_span(&r->scratch));
	while (following.len && (exception.len == 0 || span_is(exception, "[info]")))
		exception = without_log_level(span_split(&following, '\n'));
	results_fail(r, exception);
}

/* The table ends the log, which may come with it. A benchmark that threw is only in the log. */
static int read_text(struct results *r, struct span text, struct error *err)
{
	struct span header = SPAN(""), method = SPAN(""), parameters = SPAN("");

	for (struct span line; text_next_line(r, &text, &line);) {
		line = without_log_level(line);
		if (is_header(line)) {
			header = line;
		} else if (span_skip(&line, "# Benchmark: ")) {
			method = line;
			header = parameters = SPAN("");
		} else if (span_skip(&line, "# Parameters: (")) {
			parameters = line;
		} else if (span_ends(line, "<failure>") && method.len) {
			fail_running(r, method, parameters, text);
		} else if (header.len && !span_starts(line, "#") &&
			   read_text_row(r, header, line, err) < 0) {
			return -1;
		}
	}
	return header.len ? 0 : results_error(r, err, "the log ends before JMH's table of results");
}

const struct json_form jmh_json = { "jmh", NULL, "primaryMetric", read_json, NULL };
const struct table_form jmh_csv = {
	"jmh", { "benchmark", "mode", "score", "unit" }, read_csv, NULL
};
const struct text_form jmh_text = { "jmh", is_mark, read_text };
