/* pytest-benchmark's JSON, CSV and console table. Each test is a benchmark. */
#include "readers/bench/forms.h"
#include "stream/unit.h"

static void add_mean(struct results *r, struct span name, struct span unit, double mean,
		     double deviation, double rounds)
{
	results_begin(r, name);
	results_add(r, results_time(r, unit), mean);
	results_state_deviation(r, deviation, whole_count(rounds));
}

/* --benchmark-json has the time of each round; --benchmark-save has only their statistics. */
static int read_json(struct results *r, json_object *test, struct error *err)
{
	json_object *stats = json_member(test, "stats"), *rounds = json_member(stats, "data");
	const struct span full_name = json_text(json_member(test, "fullname"));
	const struct span name = full_name.len ? full_name : json_text(json_member(test, "name"));

	(void)err;
	if (!json_is_series(rounds)) {
		add_mean(r, name, SPAN("s"), json_number(json_member(stats, "mean")),
			 json_number(json_member(stats, "stddev")),
			 json_number(json_member(stats, "rounds")));
		return 0;
	}
	for (size_t i = 0; i < json_length(rounds); i++) {
		results_begin(r, name);
		results_add(r, results_time(r, SPAN("s")), json_number(json_item(rounds, i)));
	}
	return 0;
}

/* Of several saved runs, the rows are sorted by time, and do not say which run they are from. */
static int read_csv(struct results *r, const struct result_row *row, struct error *err)
{
	const struct span name = row_cell(row, "name");
	double mean, deviation, rounds;

	if (names_find(&r->names, name))
		return results_error(r, err,
				     "'%s' is listed twice, from runs that the file does not name; "
				     "use the JSON of each run",
				     error_excerpt(name).text);
	if (row_number(r, row, row_cell(row, "mean"), &mean, err) < 0 ||
	    row_number(r, row, row_cell(row, "stddev"), &deviation, err) < 0 ||
	    row_number(r, row, row_cell(row, "rounds"), &rounds, err) < 0)
		return -1;
	add_mean(r, name, SPAN("s"), mean, deviation, rounds);
	return 0;
}

static bool is_mark(struct span line)
{
	return span_starts(span_trim(line), "Name (time in ");
}

/* Removes the last cell, and what follows it in brackets: a ratio, or the unit of "OPS". */
static struct span take_last_cell(struct span *line)
{
	const struct span word = text_take_last_word(line);

	return span_starts(word, "(") ? text_take_last_word(line) : word;
}

/* With --benchmark-compare, a name ends in " (NOW)", or in that of a saved run: " (0001_a)". */
static struct span take_source(struct span *name)
{
	const size_t at = span_find_last(*name, " (");
	struct span source = span_from(*name, at);

	if (!span_skip(&source, " (") || !span_chop(&source, ")"))
		return SPAN("");
	*name = span_head(*name, at);
	return source;
}

/* A name may hold spaces, so the cells are taken from the right. */
static int read_console_row(struct results *r, struct span headings, struct span unit,
			    struct span line, struct error *err)
{
	double mean = NAN, deviation = NAN, rounds = NAN;

	while (headings.len) {
		const struct span heading = take_last_cell(&headings);
		const double value = text_grouped(take_last_cell(&line));

		if (span_is(heading, "Mean"))
			mean = value;
		else if (span_is(heading, "StdDev"))
			deviation = value;
		else if (span_starts(heading, "Rounds"))
			rounds = value;
	}
	if (isnan(mean) || line.len == 0)
		return results_error(r, err, "expected a test's name and a number under 'Mean'");
	if (results_set(r, SPAN("source"), take_source(&line), err) < 0)
		return -1;
	add_mean(r, line, unit, mean, deviation, rounds);
	return 0;
}

/* Each group of tests has a header, a rule, its rows and another rule. */
static int read_console(struct results *r, struct span text, struct error *err)
{
	struct span headings = SPAN(""), unit = SPAN("");
	unsigned rules = 0;

	for (struct span line; text_next_line(r, &text, &line);) {
		line = span_trim(line);
		if (span_skip(&line, "Name (time in ")) {
			unit = span_of(unit_find(span_split(&line, ')')).name);
			headings = span_trim(line);
			rules = 0;
		} else if (span_starts(line, "---")) {
			rules++;
		} else if (unit.len && rules == 1 && line.len &&
			   read_console_row(r, headings, unit, line, err) < 0) {
			return -1;
		}
	}
	return 0;
}

#define HARNESS "pytest-benchmark"

const struct json_form pytest_json = { HARNESS, "benchmarks", "stats", read_json, NULL };
const struct table_form pytest_csv = {
	HARNESS, { "name", "mean", "iqr", "rounds" }, read_csv, NULL
};
const struct text_form pytest_text = { HARNESS, is_mark, read_console };
