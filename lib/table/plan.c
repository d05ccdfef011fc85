#include "table/plan.h"

void key_list_add(struct key_list *list, enum key key)
{
	if (!(list->set & KEY_BIT(key)) && key != KEY_BENCH && key != KEY_EVENT)
		list->columns[list->count++] = key;
	list->set |= KEY_BIT(key);
}

int key_list_parse(struct key_list *list, const char *names, struct error *err)
{
	struct span rest = span_of(names);

	do {
		const struct span name = span_trim(span_split(&rest, ','));
		enum key key = 0;

		while (key < ROW_KEY_COUNT && !span_is(name, key_name(key)))
			key++;
		if (key < ROW_KEY_COUNT)
			key_list_add(list, key);
		else if (!span_is(name, "total"))
			return error_set(err,
					 "unknown key '%s'; the keys are " KEY_NAMES " and total",
					 error_excerpt(name).text);
	} while (rest.len);
	return 0;
}

void query_fold_time(struct query *query)
{
	const struct key_list keys = query->keys;

	if (!(keys.set & KEY_BIT(KEY_TIME)) || keys.count == 1)
		return;
	query->timeline = true;
	query->keys =
		(struct key_list){ .set = keys.set & (KEY_BIT(KEY_BENCH) | KEY_BIT(KEY_EVENT)) };
	for (size_t i = 0; i < keys.count; i++)
		if (keys.columns[i] != KEY_TIME)
			key_list_add(&query->keys, keys.columns[i]);
}

enum key query_parts(const struct query *query)
{
	const key_set parts = KEY_BIT(KEY_THREAD) | KEY_BIT(KEY_RANK) | KEY_BIT(KEY_PROCESS);
	const key_set others =
		~(parts | KEY_BIT(KEY_COMM) | KEY_BIT(KEY_BENCH) | KEY_BIT(KEY_EVENT));
	const key_set keys = query->across ? query->across : query->keys.set;

	if (!(keys & parts) || keys & others)
		return KEY_BENCH;
	return keys & KEY_BIT(KEY_THREAD)    ? KEY_THREAD
	       : keys & KEY_BIT(KEY_PROCESS) ? KEY_PROCESS
					     : KEY_RANK;
}

static bool names_metric(const struct query *query, const char *name)
{
	for (struct span rest = span_of(query->metrics ? query->metrics : ""); rest.len;)
		for (struct span one = span_trim(span_split(&rest, ',')); one.len;)
			if (span_is(span_split(&one, '/'), name))
				return true;
	return false;
}

struct detail query_detail(const struct query *query)
{
	const key_set keys =
		query->keys.set | query->across | (query->timeline ? KEY_BIT(KEY_TIME) : 0);

	return (struct detail){
		.keys = keys,
		.step = query->step,
		.whole_stacks = query->tree || query_parts(query) != KEY_BENCH ||
				keys & PATH_KEYS || names_metric(query, MEASURE_INCLUSIVE),
		.callers = query->needs_calls,
		.stack_changes = names_metric(query, "stack-changes"),
		.calls = names_metric(query, METRIC_CALLS)   ? CALLS_WANTED
			 : query->metrics || query->defaults ? CALLS_NOT_WANTED
							     : CALLS_PERHAPS_WANTED,
	};
}

static key_set recorded_keys(const struct aggregate *agg)
{
	key_set keys = 0;

	for (size_t i = 0; i < agg->profiles.count; i++) {
		const struct profile *profile = &agg->profiles.items[i];
		const struct profile_sums *sums = &agg->sums.items[i];

		keys |= profile->keys | (*profile->rank ? KEY_BIT(KEY_RANK) : 0) |
			(sums->has_times ? KEY_BIT(KEY_TIME) : 0) |
			(sums->has_callers ? KEY_BIT(KEY_CALLER) : 0);
		if (sums->has_callers && profile->kind != PROFILE_FLAT)
			keys |= KEY_BIT(KEY_STACK);
	}
	return keys;
}

static const char *how_to_record(enum key key)
{
	static const char *const advice[ROW_KEY_COUNT] = {
		[KEY_MODULE] =
			"perf script prints modules with -F +dso, and a table needs a column",
		[KEY_SYMBOL] =
			"perf script prints symbols with -F +sym, and a table needs a column",
		[KEY_SOURCE] =
			"build with -g, and use parse-perf --lines or perf script -F +srcline",
		[KEY_THREAD] = "perf script prints thread ids with -F +tid",
		[KEY_COMM] = "perf script prints thread names with -F +comm",
		[KEY_WINDOW] = "windows are DynamoRIO's; for a perf recording, use --by time",
		[KEY_RANK] = "make each input a rank with join-runs --sum",
		[KEY_PROCESS] = "give parse-perf the perf.data file, or use perf script -F +pid",
		[KEY_CPU] = "record with perf record --sample-cpu",
		[KEY_CALLER] = "record stacks with perf record -g or --call-graph dwarf",
		[KEY_STACK] = "record stacks with perf record -g or --call-graph dwarf",
		[KEY_TIME] =
			"times come with perf's samples; perf script prints them with -F +time",
	};

	return advice[key];
}

/* Any tool may leave these unknown, which is no fault while another key tells the rows apart. */
#define OPTIONAL_KEYS                                                                              \
	(KEY_BIT(KEY_MODULE) | KEY_BIT(KEY_SYMBOL) | KEY_BIT(KEY_THREAD) | KEY_BIT(KEY_COMM))

int query_check(const struct query *query, const struct aggregate *agg, struct error *err)
{
	const key_set recorded = recorded_keys(agg);
	const key_set named = (query->keys.set | (query->timeline ? KEY_BIT(KEY_TIME) : 0)) &
			      ~(KEY_BIT(KEY_BENCH) | KEY_BIT(KEY_EVENT));
	const key_set needed =
		(query->keys.set & (recorded | KEY_BIT(KEY_EVENT)) ? named & ~OPTIONAL_KEYS
								   : named) |
		query->across | (query->tree ? KEY_BIT(KEY_STACK) : 0);

	if (SET_COUNT(agg->contexts) == 0 || !(needed & ~recorded))
		return 0;

	const enum key key = (enum key)__builtin_ctz(needed & ~recorded);

	return error_set(err, "no run has the key '%s': %s", key_name(key), how_to_record(key));
}

/* Two ranks may use one id for different threads or processes. */
void plan_add_key(struct plan *plan, const struct aggregate *agg, enum key key)
{
	if ((key == KEY_THREAD || key == KEY_PROCESS) && recorded_keys(agg) & KEY_BIT(KEY_RANK))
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

static int choose_keys(struct plan *plan, const struct query *query, const struct aggregate *agg,
		       struct error *err)
{
	bool failed = false;

	plan->keys.set = query->keys.set & (KEY_BIT(KEY_BENCH) | KEY_BIT(KEY_EVENT));
	for (size_t i = 0; i < query->keys.count; i++)
		plan_add_key(plan, agg, query->keys.columns[i]);
	if (query->tree)
		key_list_add(&plan->keys, KEY_STACK);
	for (enum key key = KEY_MODULE; key <= KEY_SYMBOL && !query->has_keys && !query->tree;
	     key++)
		if (every_run_has(&agg->profiles, has_key, span_of(key_name(key)), &failed))
			key_list_add(&plan->keys, key);
	return failed ? error_memory(err) : 0;
}

int plan_make(struct plan *plan, const struct query *query, const struct aggregate *agg,
	      struct error *err)
{
	*plan = (struct plan){ .frame_keys = query->frame_keys,
			       .groups_runtimes = query->across != 0 };
	if (agg->profiles.count == 0)
		return error_set(err, "the stream holds no profiles");
	return choose_keys(plan, query, agg, err) < 0
		       ? -1
		       : plan_choose_measures(plan, query, &agg->profiles, err);
}

void plan_release(struct plan *plan)
{
	ARRAY_RELEASE(plan->measures);
}
