#include "analysis/plan.h"

static const struct {
	const char *name;
	enum derivation derivation;
	enum profile_kind needs;
} derived[] = {
	{ "inclusive", DERIVED_INCLUSIVE, PROFILE_STACKS },
	{ "stack-changes", DERIVED_STACK_CHANGES, PROFILE_SAMPLES },
	{ "calls", DERIVED_CALLS, PROFILE_SAMPLES },
};

static struct supply supply_named(const struct profile *profile, struct span name)
{
	const int index = name.len ? profile_find_metric(profile, name) : 0;
	struct supply supply = { NOT_MEASURED, 0, { .name = "", .unit = "" } };

	if (index >= 0)
		return (struct supply){ STORED, (uint32_t)index, profile->metrics.items[index] };
	for (size_t i = 0; i < COUNT_OF(derived); i++) {
		if (profile->kind < derived[i].needs || !span_is(name, derived[i].name))
			continue;
		supply.derivation = derived[i].derivation;
		supply.metric.estimated = true;
		supply.metric.real = supply.derivation == DERIVED_CALLS;
		if (supply.derivation == DERIVED_INCLUSIVE)
			supply.metric = profile->metrics.items[0];
		supply.metric.name = derived[i].name;
	}
	return supply;
}

struct supply plan_supply(const struct profile *profile, struct span measure)
{
	struct supply supply;

	do
		supply = supply_named(profile, span_split(&measure, '/'));
	while (supply.derivation == NOT_MEASURED && measure.len);
	return supply;
}

static void add_key(struct plan *plan, enum key key)
{
	if (!(plan->keys & KEY_BIT(key)) && key != KEY_BENCH && key != KEY_EVENT)
		plan->columns[plan->column_count++] = key;
	plan->keys |= KEY_BIT(key);
}

static int parse_keys(struct plan *plan, const char *list, const struct catalog *cat,
		      struct error *err)
{
	struct span rest = span_of(list);
	bool ranked = false;

	for (size_t i = 0; i < cat->entries.count; i++)
		ranked |= *cat->entries.items[i].profile.rank != '\0';
	do {
		const struct span name = span_trim(span_split(&rest, ','));
		enum key key;

		if (span_is(name, "total"))
			continue;
		if (!key_parse(name, &key))
			return error_set(
				err,
				"unknown key '%s'; the keys are bench, event, module, symbol, "
				"source, thread, comm, window, rank and total",
				error_excerpt(name).text);
		/* Two ranks may use one thread id for different threads. */
		if (key == KEY_THREAD && ranked)
			add_key(plan, KEY_RANK);
		add_key(plan, key);
	} while (rest.len);
	return 0;
}

/* A question about a profile. */
struct trait {
	bool (*test)(const struct profile *profile, struct span name);
	struct span name;
};

/* Keys in different views cannot be had together, so only the finest view counts. */
static bool has_key(const struct profile *profile, struct span name)
{
	enum key key;

	return key_parse(name, &key) && profile->keys & KEY_BIT(key) &&
	       (profile->view_count == 0 ||
		profile->views[profile_choose_view(profile, FRAME_KEYS)] & KEY_BIT(key));
}

static bool has_metric(const struct profile *profile, struct span name)
{
	return plan_supply(profile, name).derivation != NOT_MEASURED;
}

static bool some_profile_has(const struct catalog *cat, struct trait trait)
{
	for (size_t i = 0; i < cat->entries.count; i++)
		if (trait.test(&cat->entries.items[i].profile, trait.name))
			return true;
	return false;
}

/* A run has what any of its profiles has. Sets *failed if memory runs out. */
static bool every_run_has(const struct catalog *cat, struct trait trait, bool *failed)
{
	struct names all = { 0 }, having = { 0 };

	for (size_t i = 0; i < cat->entries.count; i++) {
		const struct profile *profile = &cat->entries.items[i].profile;

		names_add(&all, span_of(profile->run));
		if (trait.test(profile, trait.name))
			names_add(&having, span_of(profile->run));
	}

	const bool every = names_limit(&all) == names_limit(&having);

	*failed |= all.failed || having.failed;
	names_release(&all);
	names_release(&having);
	return every;
}

static int choose_keys(struct plan *plan, const struct catalog *cat, struct error *err)
{
	bool failed = false;

	for (enum key key = KEY_MODULE; key <= KEY_SYMBOL; key++)
		if (every_run_has(cat, (struct trait){ has_key, span_of(key_name(key)) }, &failed))
			add_key(plan, key);
	return failed ? error_memory(err) : 0;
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

static int reject_metric(struct span name, const struct catalog *cat, struct error *err)
{
	struct names known = { 0 };
	struct buffer list = { 0 };
	struct span metric;

	for (size_t i = 0; i < cat->entries.count; i++)
		for (size_t n = 0; (metric = nth_metric(&cat->entries.items[i].profile, n)).len;
		     n++)
			names_add(&known, metric);
	for (uint32_t id = 1; id < names_limit(&known); id++)
		buffer_printf(&list, "%s%s", id > 1 ? ", " : "", names_get(&known, id).ptr);
	error_format(err, "no run has the metric '%s'; there are: %s", error_excerpt(name).text,
		     buffer_string(&list));
	names_release(&known);
	buffer_release(&list);
	return -1;
}

static int add_measure(struct plan *plan, struct span name, struct error *err)
{
	for (size_t i = 0; i < plan->measures.count; i++)
		if (span_equal(plan->measures.items[i], name))
			return 0;
	return ARRAY_PUSH(plan->measures, name) ? 0 : error_memory(err);
}

static int parse_metrics(struct plan *plan, const char *list, const struct catalog *cat,
			 struct error *err)
{
	struct span rest = span_of(list);

	do {
		const struct span name = span_trim(span_split(&rest, ','));

		if (name.len == 0 || !some_profile_has(cat, (struct trait){ has_metric, name }))
			return reject_metric(name, cat, err);
		if (add_measure(plan, name, err) < 0)
			return -1;
	} while (rest.len);
	return 0;
}

static int choose_all_metrics(struct plan *plan, const struct catalog *cat, struct error *err)
{
	for (size_t i = 0; i < cat->entries.count; i++) {
		const struct profile *profile = &cat->entries.items[i].profile;

		for (size_t n = 0; n < profile->metrics.count; n++)
			if (add_measure(plan, nth_metric(profile, n), err) < 0)
				return -1;
	}
	return 0;
}

static bool has_absolute_metric(const struct profile *profile, struct span name)
{
	const struct supply supply = plan_supply(profile, name);

	return supply_adds_up(&supply) && strcmp(supply.metric.unit, "%") != 0;
}

/* The first metric that passes in every run; empty if none does. */
static struct span common_metric(const struct catalog *cat, struct trait wanted, bool *failed)
{
	for (size_t n = 0; (wanted.name = nth_metric(&cat->entries.items[0].profile, n)).len; n++)
		if (every_run_has(cat, wanted, failed))
			break;
	return wanted.name;
}

static int choose_metric(struct plan *plan, const struct catalog *cat, bool absolute,
			 struct error *err)
{
	bool failed = false;
	struct span name = common_metric(cat, (struct trait){ .test = has_metric }, &failed);

	if (absolute &&
	    strcmp(plan_supply(&cat->entries.items[0].profile, name).metric.unit, "%") == 0) {
		const struct span other =
			common_metric(cat, (struct trait){ .test = has_absolute_metric }, &failed);

		name = other.len ? other : name;
	}
	return failed ? error_memory(err) : add_measure(plan, name, err);
}

/* Counters have no code to be broken down by, and are shown all together instead. */
static bool holds_only_counters(const struct catalog *cat)
{
	for (size_t i = 0; i < cat->entries.count; i++)
		if (cat->entries.items[i].profile.keys & FRAME_KEYS ||
		    cat->entries.items[i].profile.kind != PROFILE_FLAT)
			return false;
	return true;
}

int plan_make(struct plan *plan, const struct query *query, const struct catalog *cat,
	      struct error *err)
{
	*plan = (struct plan){ 0 };
	if (cat->entries.count == 0)
		return error_set(err, "the stream holds no profiles");
	if ((query->keys ? parse_keys(plan, query->keys, cat, err) : choose_keys(plan, cat, err)) <
	    0)
		return -1;
	if (query->metrics)
		return parse_metrics(plan, query->metrics, cat, err);
	if (query->all_metrics || (plan->column_count == 0 && holds_only_counters(cat)))
		return choose_all_metrics(plan, cat, err);
	return choose_metric(plan, cat, query->absolute, err);
}

void plan_release(struct plan *plan)
{
	ARRAY_RELEASE(plan->measures);
}

bool plan_equal(const struct plan *a, const struct plan *b)
{
	bool equal = a->keys == b->keys && a->measures.count == b->measures.count;

	for (size_t i = 0; equal && i < a->measures.count; i++)
		equal = span_equal(a->measures.items[i], b->measures.items[i]);
	return equal;
}
