/* hyperfine's JSON, CSV, Markdown and console output. Each command is a benchmark. */
#include "readers/bench/forms.h"
#include "stream/unit.h"

/* Commands that are compared with each other are the runs of one benchmark, without a name. */
static bool commands_are_runs(const struct results *r)
{
	return r->options->run_key && strcmp(r->options->run_key, "command") == 0;
}

static int begin_command(struct results *r, struct span command, struct error *err)
{
	if (results_set(r, SPAN("command"), command, err) < 0)
		return -1;
	results_begin(r, commands_are_runs(r) ? SPAN("") : command);
	return 0;
}

static int set_parameter(struct results *r, struct span key, struct span value, struct error *err)
{
	return commands_are_runs(r) ? 0 : results_set(r, key, value, err);
}

/* A command that a signal ended has the status null. */
static void check_exit_status(struct results *r, json_object *statuses, size_t from, size_t to)
{
	for (size_t i = from; i < to && i < json_length(statuses); i++) {
		const double status = json_number(json_item(statuses, i));

		if (status == 0 || r->options->ignore_exit_status)
			continue;
		r->scratch.len = 0;
		buffer_printf(&r->scratch, isnan(status) ? "ended by a signal" : "exit status %.0f",
			      status);
		results_fail(r, buffer_span(&r->scratch));
	}
}

static int read_json(struct results *r, json_object *result, struct error *err)
{
	const struct span command = json_text(json_member(result, "command"));
	json_object *times = json_member(result, "times");
	json_object *statuses = json_member(result, "exit_codes");
	const size_t count = json_length(times);

	for (struct json_members m = { .object = json_member(result, "parameters") };
	     json_next_member(&m);)
		if (set_parameter(r, m.name, json_text(m.value), err) < 0)
			return -1;
	if (!json_is_series(times)) {
		if (begin_command(r, command, err) < 0)
			return -1;
		results_add(r, results_time(r, SPAN("s")),
			    json_number(json_member(result, "mean")));
		results_state_deviation(r, json_number(json_member(result, "stddev")), count);
		check_exit_status(r, statuses, 0, json_length(statuses));
		return 0;
	}
	for (size_t i = 0; i < count; i++) {
		if (begin_command(r, command, err) < 0)
			return -1;
		results_add(r, results_time(r, SPAN("s")), json_number(json_item(times, i)));
		results_add(r, results_metric(r, SPAN("peak-memory"), SPAN("B"), HIGHER_IS_WORSE),
			    json_number(json_item(json_member(result, "memory_usage_byte"), i)));
		check_exit_status(r, statuses, i, i + 1);
	}
	return 0;
}

static int read_csv(struct results *r, const struct result_row *row, struct error *err)
{
	double mean, deviation, user, system;

	if (row_number(r, row, row_cell(row, "mean"), &mean, err) < 0 ||
	    row_number(r, row, row_cell(row, "stddev"), &deviation, err) < 0 ||
	    row_number(r, row, row_cell(row, "user"), &user, err) < 0 ||
	    row_number(r, row, row_cell(row, "system"), &system, err) < 0)
		return -1;
	for (size_t i = 0; i < row->count; i++) {
		struct span key = row->headings[i];

		if (span_skip(&key, "parameter_") && set_parameter(r, key, row->cells[i], err) < 0)
			return -1;
	}
	if (begin_command(r, row_cell(row, "command"), err) < 0)
		return -1;
	results_add(r, results_time(r, SPAN("s")), mean);
	if (deviation > 0) /* it is 0 for a single run */
		results_state_deviation(r, deviation, 0);
	results_add(r, results_cpu_time(r, SPAN("s")), user + system);
	return 0;
}

/* The column "Mean [ms]" has cells such as "2.5 ± 0.2". */
static int read_markdown(struct results *r, const struct result_row *row, struct error *err)
{
	struct span spelling = row_heading(row, "mean ["), cell = row_cell(row, "mean [");
	double mean, deviation;

	span_split(&spelling, '[');

	const struct unit unit = unit_find(span_split(&spelling, ']'));

	if (unit.dimension != DIMENSION_TIME)
		return results_error(r, err, "the heading of the mean has no unit of time");
	if (row_number(r, row, span_take_word(&cell), &mean, err) < 0)
		return -1;
	span_take_word(&cell);
	if (row_number(r, row, cell, &deviation, err) < 0 ||
	    begin_command(r, row_cell(row, "command"), err) < 0)
		return -1;
	results_add(r, results_time(r, span_of(unit.name)), mean);
	results_state_deviation(r, deviation, 0);
	return 0;
}

static bool is_mark(struct span line)
{
	line = span_trim(line);
	return span_starts(line, "Time (mean ") || span_starts(line, "Time (abs ");
}

/* "Benchmark 1: COMMAND", with a '#' before the number in old versions. */
static bool skip_title(struct span *line)
{
	if (!span_skip(line, "Benchmark "))
		return false;
	span_skip(line, "#");
	return span_take(line, is_digit).len && span_skip(line, ": ");
}

/* "Time (mean ± σ):  2.5 ms ±  0.2 ms  [User: ...]", then "Range (min … max): ...  10 runs". */
static int read_console_time(struct results *r, struct span line, struct span next,
			     struct error *err)
{
	struct span unit, deviation_unit;
	uint64_t runs;

	span_split(&line, ':');
	line = span_trim(line);

	const double mean = text_take_time(&line, &unit);

	if (isnan(mean))
		return results_error(r, err, "expected a time and its unit");
	results_add(r, results_time(r, unit), mean);
	if (!span_is(text_take_last_word(&next), "runs") ||
	    !number_parse_count(text_take_last_word(&next), &runs))
		runs = 0;
	span_take_word(&line);

	const double deviation = text_take_time(&line, &deviation_unit);

	if (span_equal(unit, deviation_unit))
		results_state_deviation(r, deviation, runs);
	return 0;
}

static int read_console(struct results *r, struct span text, struct error *err)
{
	for (struct span line; text_next_line(r, &text, &line);) {
		struct span following = text, rest = line = span_trim(line);

		if (skip_title(&rest) && begin_command(r, rest, err) < 0)
			return -1;
		if (r->measurements.count == 0)
			continue;
		if (is_mark(line) &&
		    read_console_time(r, line, span_split(&following, '\n'), err) < 0)
			return -1;
		if (span_skip(&line, "Error: "))
			results_fail(r, span_split(&line, '.'));
		else if (span_starts(line, "Warning: Ignoring non-zero exit code") &&
			 !r->options->ignore_exit_status)
			results_fail(r, SPAN("an exit status other than 0"));
	}
	return 0;
}

#define HARNESS "hyperfine"

const struct json_form hyperfine_json = { HARNESS, "results", "command", read_json, NULL };
const struct table_form hyperfine_csv = {
	HARNESS, { "command", "mean", "stddev", "system" }, read_csv, NULL
};
const struct table_form hyperfine_markdown = {
	HARNESS, { "command", "mean [", "", "" }, read_markdown, NULL
};
const struct text_form hyperfine_text = { HARNESS, is_mark, read_console };
