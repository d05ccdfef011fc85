#include "table/source.h"

#include "stream/event.h"

/* These are defined in calls/. No other code names them. */
extern const struct derived_metric stack_changes, estimated_calls;
const struct derived_metric *const derived_metrics[MAX_DERIVED_METRICS] = { &stack_changes,
									    &estimated_calls };

enum preference metric_preference(const struct metric *metric)
{
	const struct span name = span_of(metric->name);

	if (strcmp(metric->unit, "%") == 0)
		return PREFER_PERCENTAGE;
	if (metric->combine == COMBINE_CALLS || span_ends(name, METRIC_CALLS) ||
	    span_is(name, "instances"))
		return PREFER_CALLS;
	if (metric->combine != COMBINE_SUM)
		return PREFER_OTHER;
	if (unit_find(span_of(metric->unit)).dimension == DIMENSION_TIME || span_ends(name, "time"))
		return PREFER_TIME;
	return span_is(name, METRIC_SAMPLES) ? PREFER_SAMPLES : PREFER_COST;
}

/* A reader puts its main metric first. A percentage is avoided: it hides a change of the whole. */
static uint32_t main_metric(const struct profile *profile)
{
	const struct metric *metrics = profile->metrics.items;
	uint32_t best = 0;

	if (metric_preference(metrics) != PREFER_PERCENTAGE)
		return 0;
	for (uint32_t i = 1; i < profile->metrics.count; i++)
		if (metric_preference(&metrics[i]) < metric_preference(&metrics[best]))
			best = i;
	return best;
}

const struct metric *profile_main_metric(const struct profile *profile)
{
	return &profile->metrics.items[main_metric(profile)];
}

static struct metric_source stored_source(const struct profile *profile, struct span event,
					  uint32_t flags, uint32_t index)
{
	struct metric_source source = { STORED, STORED_TALLIES, index,
					.metric = profile->metrics.items[index],
					.has_event = event.len > 0 };

	if (strcmp(source.metric.name, METRIC_PERIOD) == 0 && !*source.metric.unit) {
		source.unweighted = flags & CONTEXT_UNWEIGHTED;
		source.metric.unit = !source.unweighted && event_is_clock(event) ? "ns" : "";
	}
	source.unit = unit_find(span_of(source.metric.unit));
	return source;
}

static struct metric_source main_source(const struct profile *profile, struct span event,
					uint32_t flags)
{
	const struct metric_source source =
		stored_source(profile, event, flags, main_metric(profile));
	const int samples = profile_find_metric(profile, SPAN(METRIC_SAMPLES));

	return source.unweighted && samples >= 0
		       ? stored_source(profile, event, flags, (uint32_t)samples)
		       : source;
}

static struct metric_source no_source(void)
{
	return (struct metric_source){ .metric = { .name = "", .unit = "" },
				       .unit = unit_find(SPAN("")) };
}

static struct metric_source inclusive_of(struct metric_source source, const struct profile *profile)
{
	if (source.derivation != STORED || source.metric.combine != COMBINE_SUM ||
	    profile->kind == PROFILE_FLAT)
		return no_source();
	source.derivation = DERIVED_INCLUSIVE;
	source.metric.name = MEASURE_INCLUSIVE;
	return source;
}

static struct metric_source derived_source(const struct profile *profile, struct span name)
{
	for (uint32_t i = 0; i < MAX_DERIVED_METRICS && profile->kind == PROFILE_SAMPLES; i++) {
		const struct derived_metric *derived = derived_metrics[i];

		if (derived && span_is(name, derived->stored->name))
			return (struct metric_source){
				DERIVED_FROM_SAMPLES, FIRST_DERIVED_TALLIES + i, .derived = derived,
				.metric = *derived->stored,
				.unit = unit_find(span_of(derived->stored->unit))
			};
	}
	return no_source();
}

static struct metric_source named_source(const struct profile *profile, struct span event,
					 uint32_t flags, struct span name)
{
	const int index = profile_find_metric(profile, name);

	if (!name.len)
		return main_source(profile, event, flags);
	if (index >= 0)
		return stored_source(profile, event, flags, (uint32_t)index);
	if (span_is(name, MEASURE_INCLUSIVE))
		return inclusive_of(main_source(profile, event, flags), profile);
	return derived_source(profile, name);
}

struct metric_source measure_source(const struct profile *profile, struct span event,
				    uint32_t flags, struct measure measure)
{
	struct metric_source source;

	do
		source = named_source(profile, event, flags, span_split(&measure.name, '/'));
	while (source.derivation == NOT_MEASURED && measure.name.len);
	return measure.inclusive ? inclusive_of(source, profile) : source;
}

struct span profile_nth_metric(const struct profile *profile, size_t n)
{
	const size_t stored = profile->metrics.count;

	if (n < stored)
		return span_of(profile->metrics.items[n].name);
	if (n == stored)
		return profile->kind == PROFILE_FLAT ? SPAN("") : SPAN(MEASURE_INCLUSIVE);
	n -= stored + 1;
	if (profile->kind != PROFILE_SAMPLES || n >= MAX_DERIVED_METRICS || !derived_metrics[n])
		return SPAN("");
	return span_of(derived_metrics[n]->stored->name);
}
