/* Sorts the measurements into benchmarks, and writes each measurement as a profile. */
#include "readers/bench/results.h"
#include "statistics/statistics.h"
#include "stream/unit.h"

enum {
	/*
	 * Past this many measurements in an input, each benchmark is sent as a mean with its error.
	 * A verdict needs no more, and the programs that follow spend their time per profile.
	 */
	MAX_SINGLE_MEASUREMENTS = 2000,
	/* A report has a cell for each benchmark and each metric of any of them. */
	MAX_RESULT_METRICS = 256,
};

/* A measurement, with the benchmark and the run that it belongs to. */
struct filed_measurement {
	uint32_t bench; /* in result_writer.benches */
	uint32_t run;	/* in results.names, or 0 for the input's own run */
	const struct measurement *measurement;
};

/* The settings under which the measurements of one name were taken. */
struct name_settings {
	struct optional_id first;
	uint64_t varying; /* a bit for each key whose value is not always the same */
};

struct metric_mean {
	struct moments moments;
	struct stated_error stated;
	bool has_stated;
};

struct result_writer {
	struct results *results;
	uint32_t run_key; /* in results.keys, or 0 */
	struct names benches;
	ARRAY(struct filed_measurement) filed;
	/* The rest is about the benchmark that is being written. */
	struct profile profile;
	id_array metrics;		 /* those of the profile, as numbers in results.metrics */
	optional_id_array positions;	 /* in the profile, by the number of a metric's name */
	ARRAY(struct metric_mean) means; /* for each of the profile's metrics */
};

/* Of an earlier measurement's settings and a later one's. */
static uint64_t differing_keys(const struct results *r, uint32_t a, uint32_t b)
{
	uint64_t keys = 0;

	for (size_t k = 0; a != b && k < MAX_SETTINGS; k++)
		if (r->settings.items[a].values[k] != r->settings.items[b].values[k] &&
		    (r->settings.items[a].values[k] || !r->settings_carry_on))
			keys |= UINT64_C(1) << k;
	return keys;
}

/* By the number of each name. The caller frees it. */
static struct name_settings *find_varying_keys(const struct results *r)
{
	struct name_settings *by_name = xcalloc(names_limit(&r->names), sizeof *by_name);

	for (size_t i = 0; i < r->measurements.count; i++) {
		const struct measurement *m = &r->measurements.items[i];
		struct name_settings *seen = &by_name[m->name];

		if (!has_id(seen->first))
			seen->first = some_id(m->settings);
		seen->varying |= differing_keys(r, id_of(seen->first), m->settings);
	}
	return by_name;
}

/* A benchmark is named with just those settings that tell it from others of the same name. */
static void file_measurement(struct result_writer *w, const struct measurement *m, uint64_t varying)
{
	struct results *r = w->results;
	const uint32_t *values = r->settings.items[m->settings].values;

	r->scratch.len = 0;
	buffer_add(&r->scratch, names_get(&r->names, m->name));
	for (uint32_t key = 1; varying; key++, varying >>= 1)
		if (varying & 1 && key != w->run_key && values[key - 1])
			buffer_printf(&r->scratch, " %s=%s", names_get(&r->keys, key).ptr,
				      names_get(&r->names, values[key - 1]).ptr);

	const struct filed_measurement filed = {
		names_add(&w->benches, span_trim(buffer_span(&r->scratch))),
		w->run_key ? values[w->run_key - 1] : 0,
		m,
	};

	ARRAY_PUSH(w->filed, filed);
}

static int file_measurements(struct result_writer *w, struct error *err)
{
	const struct results *r = w->results;
	const char *run_key = r->options->run_key;

	if (SET_COUNT(r->metrics) > MAX_RESULT_METRICS)
		return results_error(r, err, "more metrics than the limit of %d",
				     MAX_RESULT_METRICS);
	if (run_key && !(w->run_key = names_find(&r->keys, span_of(run_key))))
		return results_error(r, err, "no benchmark has a setting '%s'", run_key);

	struct name_settings *by_name = find_varying_keys(r);

	for (size_t i = 0; i < r->measurements.count; i++) {
		const struct measurement *m = &r->measurements.items[i];

		if (!m->dropped)
			file_measurement(w, m, by_name[m->name].varying);
	}
	free(by_name);
	ARRAY_SORT_BY(w->filed, run);
	ARRAY_SORT_BY(w->filed, bench);
	if (w->filed.count && w->filed.items[0].bench == 0 && !run_key)
		return results_error(r, err, "a benchmark has no name");
	return w->filed.count ? 0 : results_error(r, err, "no benchmark has a result");
}

/* Empty for a measurement that has a result, which is its first value. */
static const char *failure_of(const struct results *r, const struct measurement *m)
{
	if (!m->failure && !(m->value_count && isfinite(r->values.items[m->first_value].value)))
		return "its result is not a number";
	return names_get(&r->names, m->failure).ptr;
}

static int add_metric(struct result_writer *w, uint32_t number, struct error *err)
{
	const struct results *r = w->results;
	const struct result_metric *found = &r->metrics.items[number];
	const struct metric metric = {
		.name = names_get(&r->names, found->name).ptr,
		.unit = names_get(&r->names, found->unit).ptr,
		.direction = found->direction,
		.real = true,
	};

	ARRAY_EXTEND(w->positions, (size_t)found->name + 1);
	if (has_id(w->positions.items[found->name]))
		return 0;
	w->positions.items[found->name] = some_id(w->metrics.count);
	ARRAY_PUSH(w->metrics, number);
	if (profile_add_metric(&w->profile, &metric, err) == 0)
		return 0;
	error_locate(err, r->job->in->name, 0);
	return -1;
}

/* Adds the measurement's metrics that have this name, or all of them for a name of 0. */
static int add_metrics_of(struct result_writer *w, const struct measurement *m, uint32_t name,
			  struct error *err)
{
	const struct results *r = w->results;

	for (uint32_t i = 0; i < m->value_count; i++) {
		const struct result_value *v = &r->values.items[m->first_value + i];

		if ((i == 0 || isfinite(v->value)) &&
		    (!name || r->metrics.items[v->metric].name == name) &&
		    add_metric(w, v->metric, err) < 0)
			return -1;
	}
	return 0;
}

/* All repeats get the same metrics, with the time first. A value that one lacks is unknown. */
static int choose_metrics(struct result_writer *w, size_t from, size_t to, struct error *err)
{
	struct results *r = w->results;
	const uint32_t names[] = { names_add(&r->names, SPAN("time")), 0 };

	while (w->metrics.count)
		w->positions.items[r->metrics.items[w->metrics.items[--w->metrics.count]].name] =
			NO_ID;
	for (size_t n = 0; n < COUNT_OF(names); n++)
		for (size_t i = from; i < to; i++)
			if (add_metrics_of(w, w->filed.items[i].measurement, names[n], err) < 0)
				return -1;
	if (w->metrics.count)
		return 0;
	/* A benchmark that failed borrows the input's first metric, since a profile needs one. */
	return add_metric(w, SET_COUNT(r->metrics) ? 0 : results_time(r, SPAN("ns")), err);
}

/* What converts a value from one unit to another; NAN if they are unlike. */
static double conversion(const struct results *r, uint32_t from, uint32_t to)
{
	if (from == to)
		return 1;

	const struct unit a = unit_find(names_get(&r->names, from));
	const struct unit b = unit_find(names_get(&r->names, to));

	return a.dimension && a.dimension == b.dimension ? a.factor / b.factor : NAN;
}

static int take_value(struct result_writer *w, const struct result_value *v, struct amount *values,
		      struct error *err)
{
	const struct results *r = w->results;
	const struct result_metric *own = &r->metrics.items[v->metric];
	const uint32_t at = id_of(w->positions.items[own->name]);
	const struct metric *metric = &w->profile.metrics.items[at];
	const double factor = conversion(r, own->unit, r->metrics.items[w->metrics.items[at]].unit);
	const struct stated_error error = { at, v->measurements, v->standard_error * factor };

	if (!isfinite(v->value * factor))
		return results_error(r, err, "cannot convert the %s of %s from '%s' to '%s'",
				     metric->name, w->profile.bench,
				     names_get(&r->names, own->unit).ptr, metric->unit);
	if (values[at].kind != AMOUNT_MISSING)
		return results_error(r, err, "a result of %s has two values for '%s'",
				     w->profile.bench, metric->name);
	values[at] = amount_real(v->value * factor);
	if (isfinite(error.standard_error))
		ARRAY_PUSH(w->profile.benchmark.errors, error);
	return 0;
}

static int take_values(struct result_writer *w, const struct measurement *m, struct amount *values,
		       struct error *err)
{
	const struct results *r = w->results;

	memset(values, 0, w->metrics.count * sizeof *values);
	w->profile.benchmark.errors.count = 0;
	w->profile.benchmark.failure = failure_of(r, m);
	for (uint32_t i = 0; i < m->value_count && !*w->profile.benchmark.failure; i++) {
		const struct result_value *v = &r->values.items[m->first_value + i];

		if (isfinite(v->value) && take_value(w, v, values, err) < 0)
			return -1;
	}
	return 0;
}

static void add_to_means(struct result_writer *w, const struct amount *values)
{
	const struct benchmark *benchmark = &w->profile.benchmark;

	for (size_t i = 0; i < w->metrics.count; i++)
		if (values[i].kind != AMOUNT_MISSING)
			moments_add(&w->means.items[i].moments, values[i].real);
	for (size_t i = 0; i < benchmark->errors.count; i++) {
		struct metric_mean *mean = &w->means.items[benchmark->errors.items[i].metric];

		mean->stated = benchmark->errors.items[i];
		mean->has_stated = true;
	}
}

/* A value that only one of the measurements has keeps the error that was stated for it. */
static void take_mean(struct result_writer *w, uint32_t metric, struct amount *value)
{
	const struct metric_mean *mean = &w->means.items[metric];
	const size_t n = mean->moments.n;
	const struct stated_error error = { metric, n,
					    moments_deviation(&mean->moments) / sqrt((double)n) };

	*value = n && isfinite(mean->moments.mean) ? amount_real(mean->moments.mean)
						   : (struct amount){ 0 };
	if (n > 1 ? isfinite(error.standard_error) : mean->has_stated)
		ARRAY_PUSH(w->profile.benchmark.errors, n > 1 ? error : mean->stated);
}

/* As take_values, for the mean of several measurements. If any of them failed, so has the mean. */
static int take_means(struct result_writer *w, size_t from, size_t to, struct amount *values,
		      struct error *err)
{
	w->means.count = 0;
	ARRAY_EXTEND(w->means, w->metrics.count);
	for (size_t i = from; i < to; i++) {
		if (take_values(w, w->filed.items[i].measurement, values, err) < 0)
			return -1;
		if (*w->profile.benchmark.failure)
			return 0;
		add_to_means(w, values);
	}
	w->profile.benchmark.errors.count = 0;
	for (uint32_t i = 0; i < w->metrics.count; i++)
		take_mean(w, i, &values[i]);
	return 0;
}

/* A whole number without a unit, such as a count of allocations, is shown without decimals. */
static void find_counts(struct profile *profile, struct amount *values)
{
	for (size_t i = 0; i < profile->metrics.count; i++) {
		struct metric *metric = &profile->metrics.items[i];
		const double value = amount_as_real(values[i]);

		metric->real =
			*metric->unit || !(value >= 0 && value < 0x1p53 && value == floor(value));
		if (!metric->real)
			values[i] = amount_count((uint64_t)value);
	}
}

/* Writes one profile for the measurements from `from` up to `to`. */
static int write_profile(struct result_writer *w, size_t from, size_t to, struct error *err)
{
	struct parse_job *job = w->results->job;
	struct amount values[MAX_METRICS];
	struct record rec = { .values = values };

	if (take_means(w, from, to, values, err) < 0)
		return -1;
	find_counts(&w->profile, values);
	if (writer_begin_profile(job->out, &w->profile, err) < 0)
		return -1;
	rec.context = dict_add_context(&job->out->dict, &(struct context){ 0 });
	if (writer_record(job->out, &rec, err) < 0 || parse_end_profile(job, err) < 0)
		return -1;
	w->profile.skipped_lines = 0;
	w->profile.benchmark.opens_input = false;
	return 0;
}

/* The user's label stands in for the name of a lone benchmark, and before those of several. */
static void label_profile(struct result_writer *w, uint32_t bench)
{
	struct results *r = w->results;
	const struct span name = names_get(&w->benches, bench);

	profile_release(&w->profile);
	parse_profile_init(&w->profile, r->job, r->harness, SPAN(""), name);
	if (r->job->bench && w->filed.items[0].bench != ARRAY_LAST(w->filed).bench) {
		r->scratch.len = 0;
		buffer_printf(&r->scratch, "%s/%s", r->job->bench, name.ptr);
		w->profile.bench = profile_keep(&w->profile, buffer_span(&r->scratch));
	}
	w->profile.kind = PROFILE_FLAT;
	w->profile.benchmark.is_result = true;
	if (r->is_table && span_is_nocase(name, "total"))
		profile_add_note(
			&w->profile,
			"'%s' is read as a benchmark; if a spreadsheet added that row, delete it",
			name.ptr);
}

static int write_benchmark(struct result_writer *w, size_t from, size_t to, struct error *err)
{
	label_profile(w, w->filed.items[from].bench);

	const char *own_run = w->profile.run;

	w->profile.skipped_lines = from == 0 ? w->results->skipped_lines : 0;
	w->profile.benchmark.opens_input = from == 0;
	w->profile.named |= w->run_key != 0;
	if (choose_metrics(w, from, to, err) < 0)
		return -1;
	for (size_t end = from; from < to; from = end) {
		const uint32_t run = w->filed.items[end++].run;

		while (w->filed.count > MAX_SINGLE_MEASUREMENTS && end < to &&
		       w->filed.items[end].run == run)
			end++;
		w->profile.run = run ? names_get(&w->results->names, run).ptr : own_run;
		if (write_profile(w, from, end, err) < 0)
			return -1;
	}
	return 0;
}

int results_write(struct results *r, struct error *err)
{
	struct result_writer w = { .results = r };
	int status;

	r->line = 0;
	status = file_measurements(&w, err);
	for (size_t from = 0, to = 0; status == 0 && from < w.filed.count; from = to) {
		while (to < w.filed.count && w.filed.items[to].bench == w.filed.items[from].bench)
			to++;
		status = write_benchmark(&w, from, to, err);
	}
	names_release(&w.benches);
	ARRAY_RELEASE(w.filed);
	profile_release(&w.profile);
	ARRAY_RELEASE(w.metrics);
	ARRAY_RELEASE(w.positions);
	ARRAY_RELEASE(w.means);
	return status;
}
