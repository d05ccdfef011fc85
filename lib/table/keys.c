#include "table/keys.h"

static void read_module(const struct key_input *in, struct row_key *row)
{
	row->names[KEY_MODULE] = in->leaf.module;
}

static void read_symbol(const struct key_input *in, struct row_key *row)
{
	row->names[KEY_SYMBOL] = in->leaf.symbol;
}

static void read_source(const struct key_input *in, struct row_key *row)
{
	row->names[KEY_SOURCE] = in->leaf.source;
}

static void read_rank(const struct key_input *in, struct row_key *row)
{
	row->names[KEY_RANK] = in->rank;
}

/* Folded frames at the end of the path only repeat their host, whose caller is the one wanted. */
static void read_caller(const struct key_input *in, struct row_key *row)
{
	const struct aggregate *agg = in->keys->agg;
	uint32_t path = in->path;

	while (aggregate_parent(agg, path) && aggregate_is_folded(agg, path))
		path = aggregate_parent(agg, path);

	const struct location caller = aggregate_leaf(agg, aggregate_parent(agg, path));

	row->names[KEY_CALLER] = caller.symbol;
	row->caller_module = in->keys->frame_keys & KEY_BIT(KEY_MODULE) ? caller.module : 0;
}

static void read_stack(const struct key_input *in, struct row_key *row)
{
	row->names[KEY_STACK] = row_keys_add_stack(in->keys, in->path);
}

static void read_time(const struct key_input *in, struct row_key *row)
{
	const uint64_t step = aggregate_step(in->keys->agg);
	struct buffer start = { 0 };

	if (!in->context->time)
		return;
	row->interval = (uint32_t)((in->context->time - 1) / step);
	row_keys_spell_time(&start, row->interval * step);
	row->names[KEY_TIME] = row_keys_add_name(in->keys, buffer_span(&start));
	buffer_release(&start);
}

static bool has_rank(const struct profile *profile, const struct profile_contents *contents)
{
	(void)contents;
	return *profile->rank || profile->keys & KEY_BIT(KEY_RANK);
}

static bool has_callers(const struct profile *profile, const struct profile_contents *contents)
{
	(void)profile;
	return contents->has_callers;
}

static bool has_stacks(const struct profile *profile, const struct profile_contents *contents)
{
	return contents->has_callers && profile->kind != PROFILE_FLAT;
}

static bool has_times(const struct profile *profile, const struct profile_contents *contents)
{
	(void)profile;
	return contents->has_times;
}

#define CONTEXT_FIELD(field) KEY_OF_CONTEXT, .context_field = offsetof(struct context, field)
#define RECORD_STACKS "record stacks with perf record -g or --call-graph dwarf"

const struct key_type key_types[ROW_KEY_COUNT] = {
	[KEY_BENCH] = { .scope = KEY_OF_TABLE },
	[KEY_EVENT] = { .scope = KEY_OF_TABLE },
	[KEY_MODULE] = { KEY_OF_PATH, read_module, .optional = true,
			 .how_to_record = "perf script prints modules with -F +dso, and a table "
					  "needs a column" },
	[KEY_SYMBOL] = { KEY_OF_PATH, read_symbol, .optional = true,
			 .how_to_record = "perf script prints symbols with -F +sym, and a table "
					  "needs a column" },
	[KEY_SOURCE] = { KEY_OF_PATH, read_source,
			 .how_to_record = "use parse-perf --lines or perf script -F +srcline, on "
					  "code with debug information" },
	[KEY_THREAD] = { CONTEXT_FIELD(thread), .optional = true,
			 .how_to_record = "perf script prints thread ids with -F +tid" },
	[KEY_COMM] = { CONTEXT_FIELD(comm), .optional = true,
		       .how_to_record = "perf script prints thread names with -F +comm" },
	[KEY_WINDOW] = { CONTEXT_FIELD(window),
			 .how_to_record = "windows are DynamoRIO's; for a perf recording, use "
					  "--by time" },
	[KEY_RANK] = { KEY_OF_CONTEXT, read_rank, .is_recorded = has_rank,
		       .how_to_record = "make each input a rank with join-runs --sum" },
	[KEY_PROCESS] = { CONTEXT_FIELD(process),
			  .how_to_record = "give parse-perf the perf.data file, or use perf script "
					   "-F +pid" },
	[KEY_CPU] = { CONTEXT_FIELD(cpu), .how_to_record = "record with perf record --sample-cpu" },
	[KEY_CALLER] = { KEY_OF_PATH, read_caller, .is_recorded = has_callers,
			 .how_to_record = RECORD_STACKS },
	[KEY_STACK] = { KEY_OF_PATH, read_stack, .is_recorded = has_stacks,
			.how_to_record = RECORD_STACKS },
	[KEY_TIME] = { KEY_OF_CONTEXT, read_time, .is_recorded = has_times,
		       .how_to_record = "times come with perf's samples; perf script prints them "
					"with -F +time" },
};

static bool is_context_field(enum key key)
{
	return key_types[key].scope == KEY_OF_CONTEXT && !key_types[key].read;
}

void key_read(enum key key, const struct key_input *in, struct row_key *row)
{
	if (is_context_field(key))
		memcpy(&row->names[key],
		       (const char *)&in->context->context + key_types[key].context_field,
		       sizeof row->names[key]);
	else
		key_types[key].read(in, row);
}

struct context keys_context_mask(key_set keys)
{
	const uint32_t kept = 1;
	struct context mask = { 0 };

	for (enum key key = 0; key < ROW_KEY_COUNT; key++)
		if (keys & KEY_BIT(key) && is_context_field(key))
			memcpy((char *)&mask + key_types[key].context_field, &kept, sizeof kept);
	return mask;
}

key_set keys_recorded(const struct aggregate *agg)
{
	key_set keys = 0;

	for (size_t i = 0; i < agg->profiles.count; i++) {
		keys |= agg->profiles.items[i].keys;
		for (enum key key = 0; key < ROW_KEY_COUNT; key++)
			if (key_types[key].is_recorded &&
			    key_types[key].is_recorded(&agg->profiles.items[i],
						       &agg->contents.items[i]))
				keys |= KEY_BIT(key);
	}
	return keys;
}

void key_list_add(struct key_list *list, enum key key)
{
	if (!(list->set & KEY_BIT(key)) && key_types[key].scope != KEY_OF_TABLE)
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
