#include "table/finder.h"

#include "alloc/alloc.h"

/* Sets those of the plan's keys that have this scope, and adds the result to the set. */
static uint32_t read_keys(struct table_set *set, enum key_scope scope, const struct key_input *in,
			  struct row_key row)
{
	const struct key_list *keys = &set->plan.keys;

	for (size_t i = 0; i < keys->count; i++)
		if (key_types[keys->columns[i]].scope == scope)
			key_read(keys->columns[i], in, &row);
	return SET_ADD(set->keys.all, &row);
}

uint32_t key_finder_context(struct key_finder *f, const struct context_key *context, uint32_t rank)
{
	const struct key_input in = { &f->set->keys, context, .rank = rank };

	return read_keys(f->set, KEY_OF_CONTEXT, &in, (struct row_key){ 0 });
}

uint32_t key_finder_add(struct key_finder *f, uint32_t context_key, uint32_t path, size_t slot)
{
	struct table_set *set = f->set;
	const enum runtime runtime = set->plan.groups_runtimes
					     ? runtime_of_path(&f->runtimes, set->agg, path)
					     : NO_RUNTIME;
	struct key_input in = { &set->keys, .path = path, .leaf = aggregate_leaf(set->agg, path) };

	if (runtime)
		in.leaf.module = in.leaf.symbol = in.leaf.source =
			row_keys_add_name(&set->keys, runtime_name(runtime));

	const uint32_t key = read_keys(set, KEY_OF_PATH, &in, set->keys.all.items[context_key]);

	ARRAY_EXTEND(f->recent, slot + 1);
	f->recent.items[slot] = (struct recent_key){ some_id(context_key), key };
	return key;
}

uint32_t key_of_code(struct table_set *set, uint32_t key)
{
	if (!(set->plan.keys.set & PATH_KEYS))
		return key;

	struct row_key code = set->keys.all.items[key];

	if (code.names[KEY_STACK])
		code.names[KEY_SYMBOL] = row_keys_leaf(&set->keys, code.names[KEY_STACK]).symbol;
	code.names[KEY_CALLER] = code.names[KEY_STACK] = code.caller_module = 0;
	return SET_ADD(set->keys.all, &code);
}

void key_finder_release(struct key_finder *f)
{
	ARRAY_RELEASE(f->recent);
	ARRAY_RELEASE(f->runtimes);
	row_keys_drop_caches(&f->set->keys);
}
