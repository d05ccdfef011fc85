#include "table/build.h"

#include "alloc/alloc.h"
#include "table/adder.h"
#include "table/callers.h"
#include "table/grouping.h"

enum {
	MAX_INTERVALS = 1000000,
};

static int add_up_repeat(struct row_adder *adder, struct entry_lister *lister,
			 struct repeat *repeat, struct error *err)
{
	const struct entry_refs entries = entry_lister_get(lister, repeat);

	row_adder_begin(adder, repeat);
	if (row_adder_add(adder, entries, err) < 0)
		return -1;
	return row_adder_end(adder, entries.count == 0, err);
}

/* Gives every repeat its rows and their tallies. */
static int add_up_repeats(struct table_set *set, struct error *err)
{
	struct entry_lister lister = { set, .keys = set->plan.keys.set };
	struct call_noter calls = { .set = set };
	struct row_adder adder = { .finder.set = set,
				   .calls = set->plan.needs_calls ? &calls : NULL };
	int status = 0;

	for (size_t i = 0; i < set->repeats.count && status == 0; i++) {
		call_noter_begin_run(&calls, set->repeats.items[i].run_name);
		status = add_up_repeat(&adder, &lister, &set->repeats.items[i], err);
	}
	if (status == 0 && set->plan.needs_calls)
		call_noter_finish(&calls);
	call_noter_release(&calls);
	row_adder_release(&adder);
	entry_lister_release(&lister);
	return status;
}

static int make_tables(struct table_set *set, struct error *err)
{
	table_groups groups = { 0 };
	optional_id_array scratch = { 0 };
	int status = 0;

	table_groups_find(&groups, set);
	for (size_t i = 0; i < groups.count && status == 0; i++) {
		const struct table_group *group = &groups.items[i];
		struct table t = table_begin(set);

		t.bench = group->bench;
		t.event = group->event;
		for (size_t n = 0; n < group->repeats.count; n++) {
			const struct repeat *repeat = &set->repeats.items[group->repeats.items[n]];

			table_add_repeat(&t, repeat, repeat->run_name);
		}
		status = table_end(&t, &scratch, err);
		ARRAY_PUSH(set->tables, t);
	}
	table_groups_release(&groups);
	ARRAY_RELEASE(scratch);
	return status;
}

int table_set_build(struct table_set *set, const struct aggregate *agg, const struct plan *plan,
		    struct error *err)
{
	*set = (struct table_set){ agg, *plan,
				   .keys = { agg, .frame_keys = plan->frame_keys,
					     .addresses = plan->addresses } };
	set->plan.measures = (measure_array){ 0 };
	for (size_t m = 0; m < plan->measures.count; m++)
		ARRAY_PUSH(set->plan.measures, plan->measures.items[m]);
	if (plan_has(plan, KEY_TIME) && agg->duration / aggregate_step(agg) > MAX_INTERVALS)
		return error_set(err,
				 "more intervals than the limit of 1,000,000; lengthen --step");
	set->baseline = row_keys_add_name(&set->keys, span_of(plan->baseline));
	repeats_list(set);
	return add_up_repeats(set, err) < 0 ? -1 : make_tables(set, err);
}

void table_set_release(struct table_set *set)
{
	for (size_t i = 0; i < set->tables.count; i++)
		table_discard(&set->tables.items[i]);
	for (size_t i = 0; i < set->repeats.count; i++)
		repeat_release(&set->repeats.items[i]);
	ARRAY_RELEASE(set->tables);
	ARRAY_RELEASE(set->repeats);
	ARRAY_RELEASE(set->order);
	ARRAY_RELEASE(set->profiles);
	ARRAY_RELEASE(set->event_repeats);
	ARRAY_RELEASE(set->calls);
	ARRAY_RELEASE(set->codes);
	row_keys_release(&set->keys);
	plan_release(&set->plan);
}

/*
 * The key in `whole` of the row that a row of `set` is part of. Both sets go through the aggregate
 * in the same order, and so number their stacks alike. Only names of their own may differ.
 */
static uint32_t find_parent(const struct table_set *set, const struct table_set *whole,
			    struct row_key key)
{
	for (enum key k = 0; k < ROW_KEY_COUNT; k++)
		if (!plan_has(&whole->plan, k))
			key.names[k] = 0;
		else if (k != KEY_STACK && key.names[k] >= names_limit(&set->agg->names))
			key.names[k] =
				row_keys_find_name(&whole->keys, table_set_name(set, key.names[k]));
	if (!plan_has(&whole->plan, KEY_TIME))
		key.interval = 0;
	if (!plan_has(&whole->plan, KEY_CALLER))
		key.caller_module = 0;
	return SET_FIND(whole->keys.all, &key);
}

int table_set_refine(struct table_set *set, const struct table_set *whole, enum key key,
		     struct error *err)
{
	struct plan plan = whole->plan;

	plan.needs_calls = false;
	plan_add_key(&plan, whole->agg, key);
	if (table_set_build(set, whole->agg, &plan, err) < 0)
		return -1;
	for (size_t i = 0; i < set->tables.count; i++) {
		struct table *t = &set->tables.items[i];

		for (size_t row = 0; row < t->rows.count; row++)
			t->rows.items[row].parent = find_parent(set, whole, *table_row_key(t, row));
		ARRAY_SORT_BY(t->rows, parent);
	}
	return 0;
}

static int by_parent(const void *left, const void *right)
{
	return COMPARE(((const struct row *)left)->parent, ((const struct row *)right)->parent);
}

struct row_range table_parts(const struct table *t, const struct table *whole, size_t row)
{
	if (row == TOTAL_ROW)
		return (struct row_range){ 0, t->rows.count };

	const struct row own = { .parent = whole->rows.items[row].key },
			 next = { .parent = own.parent + 1 };

	return (struct row_range){ ARRAY_LOWER_BOUND(t->rows, &own, by_parent),
				   ARRAY_LOWER_BOUND(t->rows, &next, by_parent) };
}
