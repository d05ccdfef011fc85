#include "readers/bench/results.h"

int results_set(struct results *r, struct span key, struct span value, struct error *err)
{
	if (key.len == 0 || names_find(&r->options->ignored_keys, key))
		return 0;

	const uint32_t number = names_add(&r->keys, key);

	if (number > MAX_SETTINGS)
		return results_error(r, err, "more settings such as '%s' than the limit of %d",
				     error_excerpt(key).text, MAX_SETTINGS);
	r->current.values[number - 1] = names_add(&r->names, value);
	r->current_id = NO_ID;
	return 0;
}

void results_clear_settings(struct results *r)
{
	r->current = (struct result_settings){ 0 };
	r->current_id = NO_ID;
}

/* In the option --metric, '/' and ',' separate names, so "probes/op" becomes "probes-per-op". */
static uint32_t add_metric_name(struct results *r, struct span name)
{
	struct buffer spelled = { 0 };

	if (!span_contains(name, "/") && !span_contains(name, ","))
		return names_add(&r->names, name);
	for (size_t i = 0; i < name.len; i++)
		buffer_add(&spelled, name.ptr[i] == '/'	  ? SPAN("-per-")
				     : name.ptr[i] == ',' ? SPAN("-")
							  : span_head(span_from(name, i), 1));

	const uint32_t number = names_add(&r->names, buffer_span(&spelled));

	buffer_release(&spelled);
	return number;
}

uint32_t results_metric(struct results *r, struct span name, struct span unit,
			enum direction direction)
{
	struct result_metric metric = { add_metric_name(r, name), names_add(&r->names, unit),
					direction };
	const struct span spelled = names_get(&r->names, metric.name);
	const struct names *higher = &r->options->higher_is_better;
	const struct names *lower = &r->options->lower_is_better;

	if (names_find(higher, name) || names_find(higher, spelled))
		metric.direction = LOWER_IS_WORSE;
	if (names_find(lower, name) || names_find(lower, spelled))
		metric.direction = HIGHER_IS_WORSE;
	return SET_ADD(r->metrics, &metric);
}

uint32_t results_time(struct results *r, struct span unit)
{
	return results_metric(r, SPAN("time"), unit, HIGHER_IS_WORSE);
}

uint32_t results_cpu_time(struct results *r, struct span unit)
{
	return results_metric(r, SPAN("cpu-time"), unit, HIGHER_IS_WORSE);
}

uint32_t results_throughput(struct results *r, struct span unit)
{
	return results_metric(r, SPAN("throughput"), unit, LOWER_IS_WORSE);
}

void results_begin(struct results *r, struct span name)
{
	if (!has_id(r->current_id))
		r->current_id = some_id(SET_ADD(r->settings, &r->current));

	const struct measurement measurement = {
		.name = names_add(&r->names, name),
		.settings = id_of(r->current_id),
		.first_value = (uint32_t)r->values.count,
	};

	ARRAY_PUSH(r->measurements, measurement);
}

void results_add(struct results *r, uint32_t metric, double value)
{
	ARRAY_PUSH(r->values, (struct result_value){ metric, value, NAN, 0 });
	ARRAY_LAST(r->measurements).value_count++;
}

void results_fail(struct results *r, struct span cause)
{
	ARRAY_LAST(r->measurements).failure =
		names_add(&r->names, cause.len ? cause : SPAN("the harness gave no cause"));
}

void results_state_error(struct results *r, double standard_error, uint64_t measurements)
{
	ARRAY_LAST(r->values).standard_error = fabs(standard_error);
	ARRAY_LAST(r->values).measurements = measurements;
}

void result_value_set_deviation(struct result_value *v, double deviation, uint64_t measurements)
{
	if (measurements == 1)
		return;
	v->standard_error = fabs(deviation) / sqrt(measurements ? (double)measurements : 1);
	v->measurements = measurements;
}

void results_state_deviation(struct results *r, double deviation, uint64_t measurements)
{
	result_value_set_deviation(&ARRAY_LAST(r->values), deviation, measurements);
}

void results_release(struct results *r)
{
	names_release(&r->names);
	names_release(&r->keys);
	SET_RELEASE(r->settings);
	SET_RELEASE(r->metrics);
	ARRAY_RELEASE(r->measurements);
	ARRAY_RELEASE(r->values);
	buffer_release(&r->scratch);
}
