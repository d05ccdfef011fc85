#include "table/query.h"

#include "table/source.h"

void query_fold_time(struct query *query)
{
	const struct key_list keys = query->keys;

	if (!(keys.set & KEY_BIT(KEY_TIME)) || keys.count == 1)
		return;
	query->timeline = true;
	query->keys = (struct key_list){ .set = keys.set & TABLE_KEYS };
	for (size_t i = 0; i < keys.count; i++)
		if (keys.columns[i] != KEY_TIME)
			key_list_add(&query->keys, keys.columns[i]);
}

enum key query_parts(const struct query *query)
{
	const key_set parts = KEY_BIT(KEY_THREAD) | KEY_BIT(KEY_RANK) | KEY_BIT(KEY_PROCESS);
	const key_set others = ~(parts | KEY_BIT(KEY_COMM) | TABLE_KEYS);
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

static struct derived_request request(const struct query *query,
				      const struct derived_metric *metric)
{
	const bool asked = metric && names_metric(query, metric->stored->name);
	const bool may_be_default = !query->metrics && query->defaults == METRICS_COMPARABLE;
	/* A page shows no relative metric over time, since its totals mean nothing. */
	const bool timeless = metric && metric->relative && !query->timeline &&
			      !(query->keys.set & KEY_BIT(KEY_TIME));

	if (asked || (metric && metric->stands_in && may_be_default))
		return (struct derived_request){ metric, asked, timeless };
	return (struct derived_request){ 0 };
}

struct detail query_detail(const struct query *query)
{
	const key_set keys = query->keys.set | query->across | query->extra_keys;
	struct detail detail = {
		.kept = keys_context_mask(keys),
		.addresses = query->addresses,
		.times = keys & KEY_BIT(KEY_TIME) || query->timeline,
		.step = query->step,
		.whole_stacks = query->whole_stacks || query->tree ||
				query_parts(query) != KEY_BENCH || keys & PATH_KEYS ||
				names_metric(query, MEASURE_INCLUSIVE),
		.callers = query->needs_calls,
	};

	for (size_t i = 0; i < MAX_DERIVED_METRICS; i++)
		detail.derived[i] = request(query, derived_metrics[i]);
	return detail;
}

int query_check(const struct query *query, const struct aggregate *agg, struct error *err)
{
	const key_set recorded = keys_recorded(agg);
	const key_set named = query->keys.set | (query->timeline ? KEY_BIT(KEY_TIME) : 0);
	const key_set needed = query->across | (query->tree ? KEY_BIT(KEY_STACK) : 0);
	const bool tells_rows_apart = query->keys.set & (recorded | KEY_BIT(KEY_EVENT));

	for (enum key key = 0; key < ROW_KEY_COUNT && SET_COUNT(agg->contexts); key++) {
		const struct key_type *type = &key_types[key];
		const bool excused =
			type->scope == KEY_OF_TABLE || (type->optional && tells_rows_apart);

		if (KEY_BIT(key) & ~recorded & (excused ? needed : needed | named))
			return error_set(err, "no run has the key '%s': %s", key_name(key),
					 type->how_to_record);
	}
	return 0;
}
