/* Chooses what a report measures, and finds where each profile has that. */
#include "stream/event.h"
#include "table/plan.h"

static const struct {
	const char *name;
	enum derivation derivation;
	enum sums_kind sums;
	enum profile_kind needs;
} derived[] = {
	{ MEASURE_INCLUSIVE, DERIVED_INCLUSIVE, SUMS_STORED, PROFILE_STACKS },
	{ "stack-changes", DERIVED_STACK_CHANGES, SUMS_STACK_CHANGES, PROFILE_SAMPLES },
	{ METRIC_CALLS, DERIVED_CALLS, SUMS_CALLS, PROFILE_SAMPLES },
};

/* The order in which metrics are preferred as the default. */
enum preference {
	PREFER_TIME,
	PREFER_COST,
	PREFER_SAMPLES,
	PREFER_CALLS,
	PREFER_PERCENTAGE,
	PREFER_OTHER,
};

static enum preference preference_of(const struct metric *metric)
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

	if (preference_of(metrics) != PREFER_PERCENTAGE)
		return 0;
	for (uint32_t i = 1; i < profile->metrics.count; i++)
		if (preference_of(&metrics[i]) < preference_of(&metrics[best]))
			best = i;
	return best;
}

static struct metric_source stored_source(const struct profile *profile, struct span event,
					  uint32_t flags, uint32_t index)
{
	struct metric_source source = { STORED, SUMS_STORED, index,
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

static struct metric_source named_source(const struct profile *profile, struct span event,
					 uint32_t flags, struct span name)
{
	const int index = profile_find_metric(profile, name);
	struct metric_source source = no_source();

	if (!name.len)
		return main_source(profile, event, flags);
	if (index >= 0)
		return stored_source(profile, event, flags, (uint32_t)index);
	if (span_is(name, MEASURE_INCLUSIVE))
		return inclusive_of(main_source(profile, event, flags), profile);
	for (size_t i = 0; i < COUNT_OF(derived); i++) {
		if (profile->kind < derived[i].needs || !span_is(name, derived[i].name))
			continue;
		source.derivation = derived[i].derivation;
		source.sums = derived[i].sums;
		source.metric.name = derived[i].name;
		source.metric.estimated = true;
		source.metric.real = source_is_relative(&source);
		source.metric.combine = source_is_relative(&source) ? COMBINE_CALLS : COMBINE_SUM;
	}
	return source;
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

static struct metric_source any_source(const struct profile *profile, struct span name)
{
	return measure_source(profile, SPAN(""), 0, (struct measure){ .name = name });
}

static bool has_metric(const struct profile *profile, struct span name)
{
	return any_source(profile, name).derivation != NOT_MEASURED;
}

bool every_run_has(const profile_array *profiles,
		   bool (*has)(const struct profile *, struct span name), struct span name,
		   bool *failed)
{
	struct names all = { 0 }, having = { 0 };

	for (size_t i = 0; i < profiles->count; i++) {
		const struct profile *profile = &profiles->items[i];

		names_add(&all, span_of(profile->run));
		if (has(profile, name))
			names_add(&having, span_of(profile->run));
	}

	const bool every = names_limit(&all) == names_limit(&having);

	*failed |= all.failed || having.failed;
	names_release(&all);
	names_release(&having);
	return every;
}

/* The name of a profile's nth metric, stored or derived; empty past the last. */
static struct span nth_metric(const struct profile *profile, size_t n)
{
	if (n < profile->metrics.count)
		return span_of(profile->metrics.items[n].name);
	n -= profile->metrics.count;
	if (n < COUNT_OF(derived) && profile->kind >= derived[n].needs)
		return span_of(derived[n].name);
	return SPAN("");
}

static int reject_metric(struct span name, const profile_array *profiles, struct error *err)
{
	struct names known = { 0 };
	struct buffer list = { 0 };
	struct span metric;

	for (size_t i = 0; i < profiles->count; i++)
		for (size_t n = 0; (metric = nth_metric(&profiles->items[i], n)).len; n++)
			names_add(&known, metric);
	for (uint32_t id = 1; id < names_limit(&known); id++)
		buffer_printf(&list, "%s%s", id > 1 ? ", " : "", names_get(&known, id).ptr);
	error_format(err, "no run has the metric '%s'; there are: %s", error_excerpt(name).text,
		     buffer_string(&list));
	names_release(&known);
	buffer_release(&list);
	return -1;
}

static int add_measure(measure_array *list, struct span name, struct error *err)
{
	for (size_t i = 0; i < list->count; i++)
		if (span_equal(list->items[i].name, name))
			return 0;
	return ARRAY_TRY_PUSH(*list, (struct measure){ .name = name }) ? 0 : error_memory(err);
}

static int measures_parse(measure_array *list, const char *names, const profile_array *profiles,
			  struct error *err)
{
	struct span rest = span_of(names);

	do {
		const struct span name = span_trim(span_split(&rest, ','));
		bool known = false;

		for (size_t i = 0; i < profiles->count && name.len && !known; i++)
			known = has_metric(&profiles->items[i], name);
		if (!known)
			return reject_metric(name, profiles, err);
		if (add_measure(list, name, err) < 0)
			return -1;
	} while (rest.len);
	return 0;
}

static int measures_add_stored(measure_array *list, const profile_array *profiles,
			       struct error *err)
{
	for (size_t i = 0; i < profiles->count; i++)
		for (size_t n = 0; n < profiles->items[i].metrics.count; n++)
			if (add_measure(list, nth_metric(&profiles->items[i], n), err) < 0)
				return -1;
	return 0;
}

static const struct metric *main_of(const struct profile *profile)
{
	return &profile->metrics.items[main_metric(profile)];
}

/* Whether the main metrics are one and the same, or are all times. */
static bool main_metrics_agree(const profile_array *profiles)
{
	bool same = true, times = true;

	for (size_t i = 0; i < profiles->count; i++) {
		const struct metric *metric = main_of(&profiles->items[i]);

		same &= strcmp(metric->name, main_of(profiles->items)->name) == 0;
		times &= preference_of(metric) == PREFER_TIME;
	}
	return same || times;
}

/*
 * The most preferred metric that every run has, or nothing. Samples that were taken at different
 * rates do not compare, so their count does not stand in for a run's weights.
 */
static struct span common_metric(const profile_array *profiles, bool *failed)
{
	struct span name, best = SPAN("");
	enum preference least = PREFER_OTHER;

	for (size_t n = 0; (name = nth_metric(profiles->items, n)).len; n++) {
		const struct metric_source source = any_source(profiles->items, name);
		const enum preference preference = preference_of(&source.metric);
		bool stored = false;

		for (size_t i = 0; i < profiles->count; i++)
			stored |= profile_find_metric(&profiles->items[i], name) >= 0;
		if (stored && preference != PREFER_SAMPLES && (!best.len || preference < least) &&
		    every_run_has(profiles, has_metric, name, failed)) {
			best = name;
			least = preference;
		}
	}
	return best;
}

/* Of a flat profile's metrics, only counted calls know their callers. */
static struct span metric_with_callers(const profile_array *profiles)
{
	for (const struct profile *p = profiles->items; p < profiles->items + profiles->count; p++)
		for (size_t n = 0; n < p->metrics.count && p->kind == PROFILE_FLAT; n++)
			if (p->metrics.items[n].combine == COMBINE_CALLS)
				return nth_metric(p, n);
	return SPAN("");
}

static int measures_add_default(measure_array *list, const profile_array *profiles, bool by_caller,
				struct error *err)
{
	struct span name = by_caller ? metric_with_callers(profiles) : SPAN("");
	bool failed = false;

	if (!name.len && !main_metrics_agree(profiles))
		name = common_metric(profiles, &failed);
	return failed ? error_memory(err) : add_measure(list, name, err);
}

/* Counters have no code to be broken down by, and are shown all together instead. */
static bool holds_only_counters(const profile_array *profiles)
{
	for (size_t i = 0; i < profiles->count; i++)
		if (profiles->items[i].keys & FRAME_KEYS || profiles->items[i].kind != PROFILE_FLAT)
			return false;
	return true;
}

/* Beside times, most counters are too noisy for a gate; context switches, for example. */
static bool has_times(const profile_array *profiles)
{
	for (size_t i = 0; i < profiles->items[0].metrics.count; i++)
		if (unit_find(span_of(profiles->items[0].metrics.items[i].unit)).dimension ==
		    DIMENSION_TIME)
			return true;
	return false;
}

/* A tree shows one metric twice: with each node's callees, and without. */
static int measure_tree(measure_array *measures, struct error *err)
{
	struct measure self = measures->items[0];

	if (measures->count > 1)
		return error_set(err, "--tree shows one metric");
	if (span_is(self.name, MEASURE_INCLUSIVE))
		self.name = SPAN("");
	measures->items[0] = (struct measure){ self.name, true };
	return ARRAY_TRY_PUSH(*measures, self) ? 0 : error_memory(err);
}

static int choose_measures(struct plan *plan, const struct query *query,
			   const profile_array *profiles, struct error *err)
{
	if (query->metrics)
		return measures_parse(&plan->measures, query->metrics, profiles, err);
	if (query->defaults == METRICS_MAIN)
		return add_measure(&plan->measures, SPAN(""), err);
	if (query->defaults == METRICS_STORED ||
	    (plan->keys.count == 0 && holds_only_counters(profiles) &&
	     !(query->gating && has_times(profiles))))
		return measures_add_stored(&plan->measures, profiles, err);
	return measures_add_default(&plan->measures, profiles, plan_has(plan, KEY_CALLER), err);
}

int plan_choose_measures(struct plan *plan, const struct query *query,
			 const profile_array *profiles, struct error *err)
{
	if (choose_measures(plan, query, profiles, err) < 0)
		return -1;
	return query->tree ? measure_tree(&plan->measures, err) : 0;
}
