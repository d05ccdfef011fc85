/*
 * Google Benchmark's JSON, CSV and console reporters. All three list each repetition of a
 * benchmark, and then statistics of the repetitions under names such as BM_Sort_mean.
 */
#include "readers/bench/forms.h"
#include "stream/unit.h"

enum {
	/* Before version 1.5, a statistic had the iterations of a repetition, not their number. */
	MAX_CREDIBLE_REPETITIONS = 1000,
};

/* Fits of a benchmark's growth with its argument. They have no iterations. */
static bool is_complexity(struct span name, uint64_t iterations)
{
	return iterations == 0 && (span_ends(name, "_BigO") || span_ends(name, "_RMS"));
}

static void begin_row(struct results *r, struct span name, uint64_t iterations)
{
	results_begin(r, name);
	ARRAY_LAST(r->measurements).iterations = iterations;
}

static void add_times(struct results *r, double real, double cpu, struct span unit)
{
	results_add(r, results_time(r, unit), real);
	results_add(r, results_cpu_time(r, unit), cpu);
}

/* Only the library's own counters have a known direction. */
static void add_counter(struct results *r, struct span name, double value)
{
	uint32_t metric;

	if (span_is_nocase(name, "bytes_per_second"))
		metric = results_throughput(r, SPAN("B/s"));
	else if (span_is_nocase(name, "items_per_second"))
		metric = results_metric(r, SPAN("items-per-s"), SPAN(""), LOWER_IS_WORSE);
	else if (span_is(name, "allocs_per_iter"))
		metric = results_metric(r, SPAN("allocs"), SPAN(""), HIGHER_IS_WORSE);
	else if (span_is(name, "max_bytes_used"))
		metric = results_metric(r, SPAN("peak-memory"), SPAN("B"), HIGHER_IS_WORSE);
	else if (span_is(name, "time"))
		metric = results_metric(r, SPAN("time-counter"), SPAN(""), NEITHER_IS_WORSE);
	else
		metric = results_metric(r, name, SPAN(""), NEITHER_IS_WORSE);
	results_add(r, metric, value);
}

/* Whether a member of a JSON benchmark, or a column of CSV, is no counter. */
static bool is_standard_field(struct span name)
{
	static const char *const fields[] = {
		"name",
		"family_index",
		"per_family_instance_index",
		"repetitions",
		"repetition_index",
		"threads",
		"iterations",
		"real_time",
		"cpu_time",
		"time_unit",
		"error_occurred",
		"error_message",
		"label",
		"run_name",
		"aggregate_name",
		"",
	};

	for (size_t i = 0; i < COUNT_OF(fields); i++)
		if (span_is_nocase(name, fields[i]))
			return true;
	return false;
}

/* Old versions name no unit, and always use nanoseconds. */
static int find_time_unit(const struct results *r, struct span *unit, struct error *err)
{
	const struct unit found = unit_find(unit->len ? *unit : SPAN("ns"));

	if (found.dimension != DIMENSION_TIME)
		return results_error(r, err, "expected a unit of time, found '%s'",
				     error_excerpt(*unit).text);
	*unit = span_of(found.name);
	return 0;
}

static struct span name_of(const struct results *r, size_t row)
{
	return names_get(&r->names, r->measurements.items[row].name);
}

/* What follows "BASE_" in the row's name, or an empty span. */
static struct span statistic_of(const struct results *r, size_t row, struct span base)
{
	struct span rest = span_from(name_of(r, row), base.len);

	return span_equal(span_head(name_of(r, row), base.len), base) && span_skip(&rest, "_")
		       ? rest
		       : SPAN("");
}

/* A benchmark may have a name that ends in "_mean", but then no "_stddev" has its iterations. */
static struct optional_id find_deviation(const struct results *r, size_t mean, struct span base)
{
	const struct measurement *rows = r->measurements.items;

	for (size_t i = mean + 1; i <= mean + 2 && i < r->measurements.count; i++)
		if (span_is(statistic_of(r, i, base), "stddev") &&
		    (rows[i].iterations == rows[mean].iterations || rows[i].iterations == 0))
			return some_id(i);
	return NO_ID;
}

static void state_deviations(struct results *r, const struct measurement *mean,
			     const struct measurement *deviation)
{
	const uint64_t count =
		deviation->iterations <= MAX_CREDIBLE_REPETITIONS ? deviation->iterations : 0;

	for (uint32_t i = 0; i < mean->value_count && i < deviation->value_count; i++) {
		struct result_value *value = &r->values.items[mean->first_value + i];
		const struct result_value *spread = &r->values.items[deviation->first_value + i];

		if (value->metric == spread->metric)
			result_value_set_deviation(value, spread->value, count);
	}
}

/* After the standard ones, a statistic of the user's own may have any name. */
static bool is_further_statistic(struct results *r, size_t row, size_t mean, struct span base)
{
	const struct span statistic = statistic_of(r, row, base);

	r->scratch.len = 0;
	buffer_printf(&r->scratch, "%s_mean", name_of(r, row).ptr);
	return statistic.len && !span_ends(statistic, "_mean") &&
	       r->measurements.items[row].iterations == r->measurements.items[mean].iterations &&
	       !names_find(&r->names, buffer_span(&r->scratch));
}

/* Drops the statistics. Where the repetitions are not listed, their mean stands for them. */
static void resolve_statistics(struct results *r)
{
	struct measurement *rows = r->measurements.items;
	const uint32_t limit = names_limit(&r->names);
	bool *listed = xcalloc(limit, sizeof *listed);

	for (size_t i = 0; i < r->measurements.count; i++) {
		struct span base = name_of(r, i);
		const size_t mean = i;
		const struct optional_id deviation =
			span_chop(&base, "_mean") ? find_deviation(r, mean, base) : NO_ID;

		if (!has_id(deviation)) {
			listed[rows[i].name] |= !rows[i].failure;
			continue;
		}
		state_deviations(r, &rows[mean], &rows[id_of(deviation)]);
		while (i < id_of(deviation) || (i + 1 < r->measurements.count &&
						is_further_statistic(r, i + 1, mean, base)))
			rows[++i].dropped = true;
		rows[mean].name = names_add(&r->names, base);
		if (rows[mean].name < limit && listed[rows[mean].name]) {
			rows[mean].dropped = true;
			listed[rows[mean].name] = false;
		}
	}
	free(listed);
}

static int read_json(struct results *r, json_object *row, struct error *err)
{
	const struct span name = json_text(json_member(row, "name"));
	const uint64_t iterations = whole_count(json_number(json_member(row, "iterations")));
	struct span unit = json_text(json_member(row, "time_unit"));

	if (is_complexity(name, iterations) || json_object_get_boolean(json_member(row, "skipped")))
		return 0;
	if (json_object_get_boolean(json_member(row, "error_occurred"))) {
		results_begin(r, name);
		results_fail(r, json_text(json_member(row, "error_message")));
		return 0;
	}
	if (!json_member(row, "real_time"))
		return results_error(r, err, "'%s' has no \"real_time\"", error_excerpt(name).text);
	if (find_time_unit(r, &unit, err) < 0)
		return -1;
	begin_row(r, name, iterations);
	add_times(r, json_number(json_member(row, "real_time")),
		  json_number(json_member(row, "cpu_time")), unit);
	for (struct json_members m = { .object = row }; json_next_member(&m);)
		if (!is_standard_field(m.name) && !isnan(json_number(m.value)))
			add_counter(r, m.name, json_number(m.value));
	return 0;
}

/* A row with a message but no error is a benchmark that was skipped on purpose. */
static int read_csv(struct results *r, const struct result_row *row, struct error *err)
{
	const struct span name = row_cell(row, "name"), message = row_cell(row, "error_message");
	struct span unit = row_cell(row, "time_unit");
	double iterations, real, cpu;

	if (span_starts(name, "Load Average: ")) /* in the preamble of a further execution */
		return 0;
	if (span_is_nocase(row_cell(row, "error_occurred"), "true")) {
		results_begin(r, name);
		results_fail(r, message);
		return 0;
	}
	if (row_number(r, row, row_cell(row, "iterations"), &iterations, err) < 0)
		return -1;
	if (is_complexity(name, whole_count(iterations)) || message.len)
		return 0;
	if (unit.len == 0 && row_heading(row, "time_unit").len && !span_ends(name, "_cv"))
		return results_error(r, err, "'%s' has no time_unit", error_excerpt(name).text);
	if (row_number(r, row, row_cell(row, "real_time"), &real, err) < 0 ||
	    row_number(r, row, row_cell(row, "cpu_time"), &cpu, err) < 0 ||
	    find_time_unit(r, &unit, err) < 0)
		return -1;
	begin_row(r, name, whole_count(iterations));
	add_times(r, real, cpu, unit);
	for (size_t i = 0; i < row->count; i++)
		if (!is_standard_field(row->headings[i]))
			add_counter(r, row->headings[i], text_decimal(row->cells[i]));
	return 0;
}

/* Removes the four standard headings. Those of counters may follow. */
static bool skip_headings(struct span *line)
{
	*line = span_trim(*line);
	if (!span_is(span_take_word(line), "Benchmark") ||
	    !span_starts(span_take_word(line), "Time") || !span_starts(span_take_word(line), "CPU"))
		return false;
	return span_is(span_take_word(line), "Iterations");
}

static bool is_mark(struct span line)
{
	return skip_headings(&line);
}

/* A counter as the console abbreviates it: "1.5k", "20.3Gi/s", "4.2ns". NAN for other text. */
static double abbreviated_number(struct span text, double thousand)
{
	static const char large[] = "kMGTPEZY", small[] = "munpfazy";
	const char *prefix;
	double factor = 1, number;

	if (!span_chop(&text, "/s"))
		span_chop(&text, "s");
	if (span_chop(&text, "i"))
		thousand = 1024;
	if (span_chop(&text, "K")) {
		factor = thousand;
	} else if (text.len && (prefix = strchr(large, span_end(text)[-1]))) {
		factor = pow(thousand, (double)(prefix - large + 1));
		text.len--;
	} else if (text.len && (prefix = strchr(small, span_end(text)[-1]))) {
		factor = pow(thousand, (double)(small - prefix - 1));
		text.len--;
	}
	return number_parse_real(text, &number) ? number * factor : NAN;
}

/*
 * Counters are NAME=VALUE, or stand under headings of their own. Versions before 1.5 write
 * "1.5GB/s" and "2M items/s", in powers of 1,024. A label may follow.
 */
static void read_counters(struct results *r, struct span rest, struct span headings)
{
	if (span_is(headings, "UserCounters..."))
		headings = SPAN("");
	while (rest.len) {
		struct span value = span_take_word(&rest), name = span_take_word(&headings);
		double thousand = 1000;

		if (name.len == 0 && span_contains(value, "=")) {
			name = span_split(&value, '=');
		} else if (name.len == 0 && span_chop(&value, "B/s")) {
			name = SPAN("bytes_per_second");
		} else if (name.len == 0 && span_starts(rest, "items/s")) {
			span_take_word(&rest);
			name = SPAN("items_per_second");
			thousand = 1024;
		}
		if (span_is(name, "bytes_per_second"))
			thousand = 1024;

		const double number = abbreviated_number(value, thousand);

		if (name.len == 0 ||
		    (isnan(number) && !text_is_not_finite(span_split(&value, '/'))))
			return;
		add_counter(r, name, number);
	}
}

/* Removes a time, or the percentage that the row of a coefficient of variation has instead. */
static bool take_time(struct span *rest, bool in_nanoseconds, double *time, struct span *unit)
{
	struct span percent = *rest;

	if (in_nanoseconds) {
		*unit = SPAN("ns");
		return number_parse_real(span_take_word(rest), time);
	}

	span_take_word(&percent);
	if (span_is(span_take_word(&percent), "%")) {
		*rest = percent;
		*time = NAN;
		*unit = SPAN("ns");
		return true;
	}
	*time = text_take_time(rest, unit);
	return !isnan(*time);
}

/* A name may hold spaces, so it ends where two times and a count follow. */
static bool read_console_row(struct results *r, struct span line, struct span headings,
			     bool in_nanoseconds)
{
	for (struct span start = line; span_take_word(&start).len && start.len;) {
		struct span rest = start, unit, cpu_unit;
		double real, cpu;
		uint64_t iterations;

		if (!take_time(&rest, in_nanoseconds, &real, &unit) ||
		    !take_time(&rest, in_nanoseconds, &cpu, &cpu_unit) ||
		    !span_equal(unit, cpu_unit) ||
		    !number_parse_count(span_take_word(&rest), &iterations))
			continue;
		begin_row(r, span_trim(span_between(line.ptr, start.ptr)), iterations);
		add_times(r, real, cpu, unit);
		read_counters(r, rest, headings);
		return true;
	}
	return false;
}

static bool read_console_error(struct results *r, struct span line)
{
	const size_t at = span_find(line, "ERROR OCCURRED: '");
	struct span message = span_from(line, at);

	if (!span_skip(&message, "ERROR OCCURRED: '"))
		return false;
	span_chop(&message, "'");
	results_begin(r, span_trim(span_head(line, at)));
	results_fail(r, message);
	return true;
}

static bool is_damaged_row(struct span line)
{
	return !span_contains(line, "_BigO ") &&
	       (span_contains(line, " ns ") || span_contains(line, " us ") ||
		span_contains(line, " ms "));
}

static int read_console(struct results *r, struct span text, struct error *err)
{
	struct span headings = SPAN("");
	bool in_nanoseconds = false; /* old versions have the unit in the heading */

	(void)err;
	for (struct span line; text_next_line(r, &text, &line);) {
		struct span rest = line;

		if (skip_headings(&rest)) {
			headings = rest;
			in_nanoseconds = span_contains(line, "Time(ns)");
		} else if (!read_console_error(r, line) &&
			   !read_console_row(r, span_trim(line), headings, in_nanoseconds)) {
			r->skipped_lines += is_damaged_row(line);
		}
	}
	resolve_statistics(r);
	return 0;
}

#define HARNESS "google-benchmark"

const struct json_form google_json = { HARNESS, "benchmarks", "name", read_json,
				       resolve_statistics };
const struct table_form google_csv = {
	HARNESS, { "name", "iterations", "real_time", "cpu_time" }, read_csv, resolve_statistics
};
const struct text_form google_text = { HARNESS, is_mark, read_console };
