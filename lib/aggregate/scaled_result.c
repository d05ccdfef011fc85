/* Reads the CPU time of a profile's stacks, and divides a benchmark result's time in proportion. */
#include "aggregate/per_operation.h"
#include "alloc/alloc.h"
#include "stream/event.h"
#include "stream/unit.h"

/* What an event's samples are in proportion to. A profile may have both, for the same work. */
enum time_event {
	NOT_TIME,
	CLOCK_EVENT,
	CYCLES_EVENT,
};

/* Without an event, the metric tells: pprof's "delay" is waiting, and a heap is no time at all. */
static enum time_event time_event_of(const struct metric *metric, struct span event)
{
	const struct span name = span_of(metric->name);

	if (span_is(event_usual_name(event_parse(event).name), "cycles"))
		return CYCLES_EVENT;
	if (event_is_cpu_clock(event))
		return CLOCK_EVENT;
	if (event.len || span_is(name, "delay"))
		return NOT_TIME;
	return unit_find(span_of(metric->unit)).dimension == DIMENSION_TIME ||
			       span_is(name, METRIC_SAMPLES) || span_is(name, METRIC_PERIOD) ||
			       span_is(name, "weight")
		       ? CLOCK_EVENT
		       : NOT_TIME;
}

static struct weighted_path weigh_entry(const struct tallies *tallies, uint32_t entry)
{
	const double weight = amount_as_real(tallies_get(tallies, entry, 0).value);
	const double samples =
		tallies->samples < 0
			? NAN
			: amount_as_real(
				  tallies_get(tallies, entry, (size_t)tallies->samples).value);

	return (struct weighted_path){ tallies->entries.items[entry].second,
				       isnan(weight) ? samples : weight, samples };
}

struct profile_part scaled_result_read_part(const struct aggregate *agg, uint32_t profile)
{
	const struct profile *source = &agg->profiles.items[profile];
	const struct tallies *tallies = aggregate_stored(agg, profile);
	const uint32_t view = profile_choose_view(source, FRAME_KEYS);
	struct profile_part part = { .profile = profile };
	enum time_event chosen = NOT_TIME;

	if (!(source->keys & FRAME_KEYS) || *source->rank ||
	    source->metrics.items[0].combine != COMBINE_SUM)
		return part;
	for (uint32_t i = 0; i < SET_COUNT(tallies->entries); i++) {
		const struct context *context =
			&agg->contexts.items[tallies->entries.items[i].first].context;
		const enum time_event event = time_event_of(source->metrics.items,
							    names_get(&agg->names, context->event));
		const struct weighted_path weighted = weigh_entry(tallies, i);

		chosen = chosen ? chosen : event;
		if (event && event == chosen && context->view == view && weighted.weight > 0) {
			ARRAY_PUSH(part.paths, weighted);
			part.weight += weighted.weight;
		}
	}
	return part;
}

static bool is_throughput(const struct metric *metric)
{
	return strcmp(metric->unit, "ops/s") == 0;
}

bool scaled_result_has_time(const struct aggregate *agg, uint32_t result)
{
	const struct tallies *tallies = aggregate_stored(agg, result);
	const struct metric *metric = agg->profiles.items[result].metrics.items;

	return SET_COUNT(tallies->entries) == 1 && metric->real &&
	       amount_as_real(tallies_get(tallies, 0, 0).value) > 0 &&
	       (is_throughput(metric) ||
		unit_find(span_of(metric->unit)).dimension == DIMENSION_TIME);
}

/* Functions have no share in a throughput, so it becomes its inverse, which is returned. */
static double invert_throughput(struct profile *result, double throughput)
{
	const double time = 1e9 / throughput;

	result->metrics.items[0] = (struct metric){ "time", "ns", .real = true };
	for (size_t i = 0; i < result->benchmark.errors.count; i++)
		if (result->benchmark.errors.items[i].metric == 0)
			result->benchmark.errors.items[i].standard_error *= time / throughput;
	return time;
}

static void add_entry(struct tallies *tallies, struct id_pair key, const struct amount *values)
{
	const uint32_t entry = SET_APPEND(tallies->entries, &key);

	for (size_t i = 0; i < tallies->width; i++)
		ARRAY_PUSH(tallies->values, (struct packed_tally){ .variance = NAN });
	tallies_add(tallies, entry, values);
}

/* Takes the time out of a result and returns it. The other metrics keep their frameless entry. */
static double take_time(struct profile *result, struct tallies *tallies)
{
	static const struct metric samples = { METRIC_SAMPLES, "", .real = true };
	const struct id_pair key = tallies->entries.items[0];
	const size_t own_metrics = tallies->width;
	struct amount values[MAX_METRICS] = { 0 };
	struct error ignored;
	double time = amount_as_real(tallies_get(tallies, 0, 0).value);

	for (size_t i = 1; i < own_metrics; i++)
		values[i] = tallies_get(tallies, 0, i).value;
	if (is_throughput(result->metrics.items))
		time = invert_throughput(result, time);
	result->metrics.items[0].estimated = true;

	/* This fails only if the harness has a counter of that name. */
	const bool counts_samples = profile_add_metric(result, &samples, &ignored) == 0;

	tallies_release(tallies);
	*tallies = (struct tallies){ result->metrics.items, result->metrics.count,
				     .samples = counts_samples ? (int)own_metrics : -1 };
	if (own_metrics > 1)
		add_entry(tallies, key, values);
	return time;
}

static void take_description(struct aggregate *agg, uint32_t result, uint32_t profile)
{
	struct profile *to = &agg->profiles.items[result];
	const struct profile *from = &agg->profiles.items[profile];

	to->kind = PROFILE_STACKS;
	to->complete = true;
	to->keys |= from->keys & (FRAME_KEYS | KEY_BIT(KEY_CALLER) | KEY_BIT(KEY_STACK));
	agg->contents.items[result].has_callers |= agg->contents.items[profile].has_callers;
}

/* Each part serves `uses` results, which must not each claim all of its samples. */
static void scale_result(struct aggregate *agg, uint32_t result, const struct profile_part *parts,
			 size_t count, double uses)
{
	struct tallies *tallies = &agg->contents.items[result].tallies[STORED_TALLIES];
	const uint32_t context = tallies->entries.items[0].first;
	const double time = take_time(&agg->profiles.items[result], tallies);
	struct amount values[MAX_METRICS] = { 0 };
	double weight = 0;

	for (size_t i = 0; i < count; i++)
		weight += parts[i].weight;
	for (const struct profile_part *part = parts; part < parts + count; part++) {
		take_description(agg, result, part->profile);
		for (size_t i = 0; i < part->paths.count; i++) {
			const struct weighted_path *p = &part->paths.items[i];

			values[0] = amount_real(time * (p->weight / weight));
			if (tallies->samples >= 0)
				values[tallies->samples] = isnan(p->samples)
								   ? (struct amount){ 0 }
								   : amount_real(p->samples / uses);
			add_entry(tallies, (struct id_pair){ context, p->path }, values);
		}
	}
}

/* Results and profiles pair up in order. Whichever are more share one of the others. */
void scaled_results_make(struct aggregate *agg, const id_array *results, const profile_parts *parts)
{
	const double uses = fmax(1, (double)results->count / (double)parts->count);

	for (size_t i = 0; i < results->count; i++) {
		const size_t first = i * parts->count / results->count;
		const size_t end = (i + 1) * parts->count / results->count;

		scale_result(agg, results->items[i], &parts->items[first],
			     end > first ? end - first : 1, uses);
	}
}
