#include "table/plan.h"

#include "alloc/alloc.h"
#include "stream/runs.h"

static struct metric_source any_source(const struct profile *profile, struct span name)
{
	return measure_source(profile, SPAN(""), 0, (struct measure){ .name = name });
}

static bool has_metric(const struct profile *profile, struct span name)
{
	return any_source(profile, name).derivation != NOT_MEASURED;
}

/* A run has what any of its profiles has. */
static bool every_run_has(const profile_array *profiles,
			  bool (*has)(const struct profile *, struct span name), struct span name)
{
	struct names all = { 0 }, having = { 0 };

	for (size_t i = 0; i < profiles->count; i++) {
		const struct profile *profile = &profiles->items[i];

		names_add(&all, span_of(profile->run));
		if (has(profile, name))
			names_add(&having, span_of(profile->run));
	}

	const bool every = names_limit(&all) == names_limit(&having);

	names_release(&all);
	names_release(&having);
	return every;
}

static int reject_metric(struct span name, const profile_array *profiles, struct error *err)
{
	struct names known = { 0 };
	struct buffer list = { 0 };
	struct span metric;

	for (size_t i = 0; i < profiles->count; i++)
		for (size_t n = 0; (metric = profile_nth_metric(&profiles->items[i], n)).len; n++)
			names_add(&known, metric);
	for (uint32_t id = 1; id < names_limit(&known); id++)
		buffer_printf(&list, "%s%s", id > 1 ? ", " : "", names_get(&known, id).ptr);
	error_format(err, "no run has the metric '%s'; there are: %s", error_excerpt(name).text,
		     buffer_string(&list));
	names_release(&known);
	buffer_release(&list);
	return -1;
}

static void add_measure(measure_array *list, struct span name)
{
	for (size_t i = 0; i < list->count; i++)
		if (span_equal(list->items[i].name, name))
			return;
	ARRAY_PUSH(*list, (struct measure){ .name = name });
}

static int add_named_measures(measure_array *list, const char *names, const profile_array *profiles,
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
		add_measure(list, name);
	} while (rest.len);
	return 0;
}

static void add_stored_measures(measure_array *list, const profile_array *profiles)
{
	for (size_t i = 0; i < profiles->count; i++)
		for (size_t n = 0; n < profiles->items[i].metrics.count; n++)
			add_measure(list, profile_nth_metric(&profiles->items[i], n));
}

/* Whether the main metrics are one and the same, or are all times. */
static bool main_metrics_agree(const profile_array *profiles)
{
	bool same = true, times = true;

	for (size_t i = 0; i < profiles->count; i++) {
		const struct metric *metric = profile_main_metric(&profiles->items[i]);

		same &= strcmp(metric->name, profile_main_metric(profiles->items)->name) == 0;
		times &= metric_preference(metric) == PREFER_TIME;
	}
	return same || times;
}

/*
 * The most preferred metric that every run has, or nothing. Samples that were taken at different
 * rates do not compare, so their count does not stand in for a run's weights.
 */
static struct span common_metric(const profile_array *profiles)
{
	struct span name, best = SPAN("");
	enum preference least = PREFER_OTHER;

	for (size_t n = 0; (name = profile_nth_metric(profiles->items, n)).len; n++) {
		const struct metric_source source = any_source(profiles->items, name);
		const enum preference preference = metric_preference(&source.metric);
		bool stored = false;

		for (size_t i = 0; i < profiles->count; i++)
			stored |= profile_find_metric(&profiles->items[i], name) >= 0;
		if (stored && preference != PREFER_SAMPLES && (!best.len || preference < least) &&
		    every_run_has(profiles, has_metric, name)) {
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
				return profile_nth_metric(p, n);
	return SPAN("");
}

static struct span comparable_metric(const profile_array *profiles, bool by_caller)
{
	const struct span name = by_caller ? metric_with_callers(profiles) : SPAN("");

	return name.len || main_metrics_agree(profiles) ? name : common_metric(profiles);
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
	ARRAY_PUSH(*measures, self);
	return 0;
}

static bool has_results(const profile_array *profiles)
{
	for (size_t i = 0; i < profiles->count; i++)
		if (profiles->items[i].benchmark.is_result)
			return true;
	return false;
}

/* Each benchmark of a harness has a main metric of its own, which no common one stands in for. */
static enum default_metrics settle_defaults(const struct plan *plan, const struct query *query,
					    const profile_array *profiles)
{
	const bool only_counters = plan->keys.count == 0 && holds_only_counters(profiles);

	if (query->defaults != METRICS_COMPARABLE)
		return query->defaults;
	if (has_results(profiles) && (query->gating || !only_counters))
		return METRICS_MAIN;
	if (only_counters && !(query->gating && has_times(profiles)))
		return METRICS_STORED;
	return METRICS_COMPARABLE;
}

static void add_default_measures(struct plan *plan, const struct query *query,
				 const profile_array *profiles)
{
	const enum default_metrics defaults = settle_defaults(plan, query, profiles);

	if (defaults == METRICS_STORED)
		add_stored_measures(&plan->measures, profiles);
	else if (defaults == METRICS_MAIN)
		add_measure(&plan->measures, SPAN(""));
	else
		add_measure(&plan->measures,
			    comparable_metric(profiles, plan_has(plan, KEY_CALLER)));
}

static int choose_measures(struct plan *plan, const struct query *query,
			   const profile_array *profiles, struct error *err)
{
	if (!query->metrics)
		add_default_measures(plan, query, profiles);
	else if (add_named_measures(&plan->measures, query->metrics, profiles, err) < 0)
		return -1;
	return query->tree ? measure_tree(&plan->measures, err) : 0;
}

void plan_add_key(struct plan *plan, const struct aggregate *agg, enum key key)
{
	if ((key == KEY_THREAD || key == KEY_PROCESS) && keys_recorded(agg) & KEY_BIT(KEY_RANK))
		key_list_add(&plan->keys, KEY_RANK);
	key_list_add(&plan->keys, key);
}

/* Keys in different views cannot be had together, so only the finest view counts. */
static bool has_key(const struct profile *profile, struct span name)
{
	enum key key;

	return key_parse(name, &key) && profile->keys & KEY_BIT(key) &&
	       (profile->view_count == 0 ||
		profile->views[profile_choose_view(profile, FRAME_KEYS)] & KEY_BIT(key));
}

static void choose_keys(struct plan *plan, const struct query *query, const struct aggregate *agg)
{
	plan->keys.set = query->keys.set & TABLE_KEYS;
	for (size_t i = 0; i < query->keys.count; i++)
		plan_add_key(plan, agg, query->keys.columns[i]);
	if (query->tree)
		key_list_add(&plan->keys, KEY_STACK);
	if (query->has_keys || query->tree)
		return;
	for (enum key key = KEY_MODULE; key <= KEY_SYMBOL; key++)
		if (every_run_has(&agg->profiles, has_key, span_of(key_name(key))))
			key_list_add(&plan->keys, key);
}

static int choose_baseline(struct plan *plan, const char *run, const profile_array *profiles,
			   struct error *err)
{
	plan->baseline = run ? run : runs_baseline(profiles);
	for (size_t i = 0; i < profiles->count; i++)
		if (strcmp(profiles->items[i].run, plan->baseline) == 0)
			return 0;
	return error_set(err, "no run is named '%s'; the first is '%s'", run, profiles->items->run);
}

int plan_make(struct plan *plan, const struct query *query, const struct aggregate *agg,
	      struct error *err)
{
	*plan = (struct plan){ .frame_keys = query->frame_keys,
			       .addresses = query->addresses,
			       .groups_runtimes = query->across != 0,
			       .needs_calls = query->needs_calls };
	if (agg->profiles.count == 0)
		return error_set(err, "the stream holds no profiles");
	if (choose_baseline(plan, query->baseline, &agg->profiles, err) < 0)
		return -1;
	choose_keys(plan, query, agg);
	return choose_measures(plan, query, &agg->profiles, err);
}

void plan_release(struct plan *plan)
{
	ARRAY_RELEASE(plan->measures);
}
