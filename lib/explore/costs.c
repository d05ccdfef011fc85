#include "explore/costs.h"

#include "alloc/alloc.h"

static struct split start_split(const struct table *t, size_t kinds)
{
	struct split split = { .kinds = kinds };

	ARRAY_EXTEND(split.coverage, t->runs.count);
	return split;
}

/* Drops the costs of a run that has put them all into an unknown part. */
static void finish_split(struct split *split, const struct table *t)
{
	size_t kept = 0;

	for (size_t run = 0; run < t->runs.count; run++) {
		const struct column *column = table_column(t, run, 0);
		struct run_coverage *coverage = &split->coverage.items[run];

		coverage->recorded = column->source && (coverage->recorded || column->empty);
		/* Samples show few of the calls, so one that they lack may well have been made. */
		coverage->complete = coverage->recorded && column->complete_repeats > 0 &&
				     !source_is_relative(column->source);
	}
	for (size_t i = 0; i < split->costs.count; i++)
		if (split->coverage.items[split->costs.items[i].run].recorded)
			split->costs.items[kept++] = split->costs.items[i];
	split->costs.count = kept;
	ARRAY_SORT_BY(split->costs, function);
}

/* A thread lives in one repeat, and so is not averaged with zeros for the others. */
static double mean_of(const struct table *t, const struct tally_stats *reading)
{
	const key_set transient = KEY_BIT(KEY_THREAD) | KEY_BIT(KEY_PROCESS);

	if (reading->moments.n == 0)
		return NAN;
	if (t->plan->keys.set & transient && reading->present)
		return reading->moments.mean * (double)reading->moments.n /
		       (double)reading->present;
	return reading->moments.mean;
}

/* Adds a cost for each run that has the row. */
static void add_row(struct split *split, const struct table *t, size_t row, struct cost cost,
		    bool part_is_known)
{
	for (size_t run = 0; run < t->runs.count; run = table_next_run(t, row, run)) {
		bool present = false;

		for (size_t kind = 0; kind < split->kinds; kind++) {
			const struct tally_stats reading = table_read(t, row, run, kind);

			cost.values[kind] = mean_of(t, &reading);
			present |= reading.present > 0;
		}
		if (!present)
			continue;
		cost.run = (uint32_t)run;
		ARRAY_PUSH(split->costs, cost);
		split->coverage.items[run].recorded |= part_is_known;
	}
}

static uint32_t add_part(struct labels *labels, const struct table *t, size_t row,
			 const struct key_list *part_keys)
{
	const struct row_key *key = table_row_key(t, row);

	if (!(part_keys->set & KEY_BIT(KEY_CALLER)))
		return labels_add_row(labels, t, row, part_keys);
	return labels_add_function(labels, t,
				   (struct location){ .module = key->caller_module,
						      .symbol = key->names[KEY_CALLER] });
}

struct split split_of_table(struct labels *labels, const struct table *t, enum key part_key,
			    size_t kinds)
{
	const struct key_list *keys = &t->plan->keys;
	struct split split = start_split(t, kinds);
	struct key_list function_keys = { 0 };

	for (const enum key *key = keys->columns; key < keys->columns + keys->count; key++)
		key_list_add(labels->function_keys.set & KEY_BIT(*key) ? &function_keys
								       : &split.part_keys,
			     *key);
	for (size_t row = 0; row < t->rows.count; row++)
		add_row(&split, t, row,
			(struct cost){ .function = labels_add_row(labels, t, row, &function_keys),
				       .part = add_part(labels, t, row, &split.part_keys) },
			part_key == KEY_BENCH || table_row_key(t, row)->names[part_key]);
	finish_split(&split, t);
	return split;
}

struct call_key {
	uint32_t callee, caller, run;
};

struct call_adder {
	struct split split;
	SET(struct call_key) calls; /* numbered as split.costs */
	id_array functions;	    /* of one stack, from its leaf, and then NO_LABEL */
	id_array last_walks;	    /* for each label, the last walk along a stack that met it */
	uint32_t walk;
};

/* Adds a stack's weight to the call of the function at this position by the one after it. */
static void charge_call(struct call_adder *a, size_t position, enum cost_kind kind,
			struct stack_weight weight)
{
	const struct call_key key = { a->functions.items[position],
				      a->functions.items[position + 1], weight.run };
	const uint32_t call = SET_ADD(a->calls, &key);

	if (call == a->split.costs.count)
		ARRAY_PUSH(a->split.costs, (struct cost){ key.callee, key.caller, key.run, { 0 } });
	a->split.costs.items[call].values[kind] += weight.value;
	a->split.coverage.items[key.run].recorded |= key.caller != NO_LABEL;
}

/* Whether the present walk meets the function at this position for the first time. */
static bool meets_first(struct call_adder *a, size_t position)
{
	uint32_t *last = &a->last_walks.items[a->functions.items[position]];
	const bool first = *last != a->walk;

	*last = a->walk;
	return first;
}

static void charge_stack(struct call_adder *a, struct stack_weight weight)
{
	const size_t depth = a->functions.count - 1;

	charge_call(a, 0, COST_OWN, weight);
	a->walk++;
	for (size_t i = depth; i-- > 0;)
		if (meets_first(a, i))
			charge_call(a, i, COST_INCLUSIVE, weight);
	a->walk++;
	for (size_t i = 0; i < depth; i++)
		if (meets_first(a, i) && i > 0)
			charge_call(a, i - 1, COST_THROUGH, weight);
}

struct split split_of_stacks(const struct weighted_stacks *stacks)
{
	struct call_adder a = { .split = start_split(stacks->t, COST_KIND_COUNT) };

	key_list_add(&a.split.part_keys, KEY_CALLER);
	ARRAY_EXTEND(a.last_walks, stacks->label_limit);
	for (size_t i = 0; i < stacks->weights.count; i++) {
		const struct stack_weight weight = stacks->weights.items[i];

		if (i == 0 || stacks->weights.items[i - 1].row != weight.row) {
			stacks_list_functions(stacks, weight.row, &a.functions);
			ARRAY_PUSH(a.functions, NO_LABEL);
		}
		charge_stack(&a, weight);
	}
	finish_split(&a.split, stacks->t);
	SET_RELEASE(a.calls);
	ARRAY_RELEASE(a.functions);
	ARRAY_RELEASE(a.last_walks);
	return a.split;
}

void splits_release(split_array *splits)
{
	for (size_t i = 0; i < splits->count; i++) {
		ARRAY_RELEASE(splits->items[i].coverage);
		ARRAY_RELEASE(splits->items[i].costs);
	}
	ARRAY_RELEASE(*splits);
}
