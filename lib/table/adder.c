#include "table/adder.h"

#include "alloc/alloc.h"

static const struct aggregate *aggregate_of(const struct row_adder *a)
{
	return a->finder.set->agg;
}

static const struct plan *plan_of(const struct row_adder *a)
{
	return &a->finder.set->plan;
}

/* Baselines come first, so times and sizes are converted to the baseline's unit. */
static void convert(struct conversion *c)
{
	struct metric_source *first = &c->first[c->source.unit.dimension];

	c->factor = 1;
	if (!c->source.unit.dimension)
		return;
	if (!first->derivation)
		*first = c->source;
	c->factor = c->source.unit.factor / first->unit.factor;
	c->source.unit = first->unit;
	c->source.metric.unit = first->metric.unit;
}

static bool are_alike(const struct metric_source *a, const struct metric_source *b)
{
	return a->derivation == b->derivation && a->unweighted == b->unweighted &&
	       strcmp(a->metric.name, b->metric.name) == 0 &&
	       strcmp(a->metric.unit, b->metric.unit) == 0;
}

/* Takes one profile's source of a measure into the source of its repeat. */
static int merge_source(struct metric_source *merged, const struct metric_source *source,
			const struct aggregate *agg, uint32_t profile, struct error *err)
{
	const char *run = agg->profiles.items[profile].run, *name = source->metric.name;
	struct derived_result result = { .done = true };

	if (source->derived)
		result = agg->contents.items[profile]
				 .derived[source->tallies - FIRST_DERIVED_TALLIES];
	if (!merged->derivation)
		*merged = *source;
	if (!result.done && source->derived->stands_in)
		return error_set(err,
				 "run '%s' is too large to estimate its %s unasked; add --metric "
				 "%s, or put the run that counts them first",
				 run, name, name);
	if (source->derivation && !are_alike(source, merged))
		return error_set(err, "the parts of run '%s' measure '%s' in different ways", run,
				 merged->metric.name);
	merged->method = result.method > merged->method ? result.method : merged->method;
	return 0;
}

/* Finds where the profile's contexts with these flags have each measure. */
static int find_sources(struct row_adder *a, uint32_t profile, uint32_t flags, struct error *err)
{
	const struct aggregate *agg = aggregate_of(a);
	const struct span event = table_set_name(a->finder.set, a->repeat->spelling);

	for (size_t m = 0; m < a->measures.count; m++) {
		struct conversion *c = &a->measures.items[m];

		c->source = measure_source(&agg->profiles.items[profile], event, flags,
					   plan_of(a)->measures.items[m]);
		convert(c);
		a->inclusive |= c->source.derivation == DERIVED_INCLUSIVE;
		if (merge_source(&a->repeat->sources[m], &c->source, agg, profile, err) < 0)
			return -1;
	}
	return 0;
}

static void add_slot(struct row_adder *a, uint32_t key)
{
	struct repeat *repeat = a->repeat;

	ARRAY_EXTEND(a->slots, (size_t)key + 1);
	a->slots.items[key] = (struct key_slot){ a->repeats, (uint32_t)repeat->keys.count, 0 };
	ARRAY_PUSH(repeat->keys, key);
	ARRAY_EXTEND(repeat->tallies, repeat->keys.count * a->measures.count);
}

/* A row's tally for each measure. The repeat gets the row if it lacks it. */
static inline struct tally *tallies_of(struct row_adder *a, uint32_t key)
{
	if (key >= a->slots.count || a->slots.items[key].repeat != a->repeats)
		add_slot(a, key);
	return &a->repeat->tallies.items[a->slots.items[key].slot * a->measures.count];
}

static uint32_t key_of_path(struct row_adder *a, uint32_t path)
{
	return key_finder_path(&a->finder, a->context_key, path);
}

static int fail_overflow(const struct row_adder *a, size_t measure, struct error *err)
{
	return error_set(err, "the sum of '%s' in run '%s' overflows",
			 a->measures.items[measure].source.metric.name,
			 table_set_name(a->finder.set, a->repeat->run_name).ptr);
}

/*
 * Adds a tally to the row of a path or, for an inclusive measure, to the row of each of its frames,
 * but to no row twice. False on overflow.
 */
static bool charge(struct row_adder *a, uint32_t path, size_t measure, const struct tally *tally)
{
	const struct metric_source *source = &a->measures.items[measure].source;
	const bool inclusive = source->derivation == DERIVED_INCLUSIVE;
	const enum combine combine = source->metric.combine;
	const uint64_t number = ++a->charges;

	if (!tally->value.kind && tally->support == 0)
		return true;
	if (a->calls && inclusive)
		call_noter_add_all(a->calls, &a->finder, a->context_key, path, a->batches);
	else if (a->calls)
		call_noter_add_last(a->calls, &a->finder, a->context_key, path);

	bool fits = !inclusive || tally_add(&a->repeat->wholes[measure], tally, combine);

	do {
		const uint32_t key = key_of_path(a, path);
		struct tally *tallies = tallies_of(a, key);

		if (a->slots.items[key].charge != number)
			fits &= tally_add(&tallies[measure], tally, combine);
		a->slots.items[key].charge = number;
	} while (inclusive && (path = aggregate_parent(aggregate_of(a), path)));
	return fits;
}

/* False on overflow. */
static bool add_to_batch(struct row_adder *a, uint32_t path, size_t measure,
			 const struct tally *tally)
{
	ARRAY_EXTEND(a->batch_positions, tree_limit(&aggregate_of(a)->paths));

	uint32_t *position = &a->batch_positions.items[path];

	if (*position >= a->batch_paths.count || a->batch_paths.items[*position] != path) {
		*position = (uint32_t)a->batch_paths.count;
		ARRAY_PUSH(a->batch_paths, path);
		ARRAY_EXTEND(a->batch_tallies, a->batch_paths.count * a->measures.count);
	}
	return tally_add(&a->batch_tallies.items[*position * a->measures.count + measure], tally,
			 a->measures.items[measure].source.metric.combine);
}

static int end_batch(struct row_adder *a, struct error *err)
{
	const struct tally *tally = a->batch_tallies.items;

	a->batches++;
	for (size_t i = 0; i < a->batch_paths.count; i++)
		for (size_t m = 0; m < a->measures.count; m++)
			if (!charge(a, a->batch_paths.items[i], m, tally++))
				return fail_overflow(a, m, err);
	a->batch_paths.count = a->batch_tallies.count = 0;
	return 0;
}

/* A call counts if it comes from outside the row or, where rows are not code, the function. */
static bool call_enters_row(struct row_adder *a, uint32_t path)
{
	const uint32_t parent = aggregate_parent(aggregate_of(a), path);
	const struct location caller = aggregate_leaf(aggregate_of(a), parent),
			      callee = aggregate_leaf(aggregate_of(a), path);

	if (!parent || plan_has(plan_of(a), KEY_CALLER))
		return true;
	if (!(plan_of(a)->keys.set & FRAME_KEYS))
		return caller.module != callee.module || caller.symbol != callee.symbol;

	const uint32_t calling_code = key_of_code(a->finder.set, key_of_path(a, parent));

	return calling_code != key_of_code(a->finder.set, key_of_path(a, path));
}

static bool counts_path(struct row_adder *a, const struct metric_source *source, uint32_t path)
{
	if (source->derived && source->derived->skips_inlined &&
	    aggregate_is_folded(aggregate_of(a), path))
		return false;
	return source->metric.combine != COMBINE_CALLS || call_enters_row(a, path);
}

static int add_entry(struct row_adder *a, struct entry_ref ref, struct error *err)
{
	const struct aggregate *agg = aggregate_of(a);
	const struct tallies *tallies = entry_ref_tallies(agg, ref);
	const uint32_t path = entry_ref_path(agg, ref);

	if (ref.tallies == STORED_TALLIES && tallies->samples >= 0)
		a->repeat->samples +=
			tallies_get(tallies, ref.entry, (size_t)tallies->samples).support;
	/* A partial profile speaks for the rows that it lists, even those without a value. */
	if (!agg->profiles.items[ref.profile].complete)
		tallies_of(a, key_of_path(a, path));
	for (size_t m = 0; m < a->measures.count; m++) {
		const struct conversion *c = &a->measures.items[m];

		if (!c->source.derivation || c->source.tallies != ref.tallies ||
		    !counts_path(a, &c->source, path))
			continue;

		struct tally tally = tallies_get(tallies, ref.entry, c->source.index);

		tally_scale(&tally, c->factor);
		if (a->inclusive ? !add_to_batch(a, path, m, &tally) : !charge(a, path, m, &tally))
			return fail_overflow(a, m, err);
	}
	return 0;
}

/*
 * Sets each entry's group to its context's key, and sorts by that: the finder is fastest while that
 * key stays the same. Rows by stack are not sorted, since stacks are numbered as they come, and
 * table_set_refine relies on their getting the same numbers whatever the other keys are.
 */
static void group_by_context(struct row_adder *a, struct entry_refs refs)
{
	const struct table_set *set = a->finder.set;

	for (size_t i = 0; i < refs.count; i++) {
		struct entry_ref *ref = &refs.items[i];
		const uint32_t context = entry_ref_context(set->agg, *ref);
		struct context_row *known = &a->contexts.items[context];

		if (!is_id(known->profile, ref->profile))
			*known = (struct context_row){
				some_id(ref->profile),
				key_finder_context(&a->finder, &set->agg->contexts.items[context],
						   set->profiles.items[ref->profile].rank)
			};
		ref->group = known->key;
	}
	if (!plan_has(&set->plan, KEY_STACK))
		ARRAY_SORT_BY(refs, group);
}

int row_adder_add(struct row_adder *a, struct entry_refs refs, struct error *err)
{
	const struct aggregate *agg = aggregate_of(a);
	struct id_pair known = { UINT32_MAX, 0 }; /* the profile and flags of the sources */

	group_by_context(a, refs);
	for (size_t i = 0; i < refs.count; i++) {
		const struct entry_ref ref = refs.items[i];
		const uint32_t flags =
			agg->contexts.items[entry_ref_context(agg, ref)].context.flags;
		const bool same_sources = ref.profile == known.first && flags == known.second;

		if ((!same_sources || ref.group != a->context_key) && end_batch(a, err) < 0)
			return -1;
		if (!same_sources && find_sources(a, ref.profile, flags, err) < 0)
			return -1;
		known = (struct id_pair){ ref.profile, flags };
		a->context_key = ref.group;
		if (add_entry(a, ref, err) < 0)
			return -1;
	}
	return end_batch(a, err);
}

static void add_zero_row(struct row_adder *a, uint64_t time, uint32_t rank)
{
	struct tally *tallies = tallies_of(
		a, key_finder_context(&a->finder, &(struct context_key){ .time = time }, rank));

	for (size_t m = 0; m < a->measures.count; m++)
		if (!tallies[m].value.kind && source_adds_up(&a->repeat->sources[m]))
			tallies[m].value = amount_count(0);
}

/* In a list of ranks or of intervals, one in which nothing happened still has its row. */
static void add_idle_rows(struct row_adder *a)
{
	const struct table_set *set = a->finder.set;
	const struct repeat *repeat = a->repeat;
	const uint32_t *profiles = &set->order.items[repeat->first_profile];
	uint32_t last_interval = 0;

	for (size_t i = 0; i < repeat->profile_count && plan_has(&set->plan, KEY_RANK); i++)
		add_zero_row(a, 0, set->profiles.items[profiles[i]].rank);
	for (size_t i = 0; i < repeat->keys.count; i++) {
		const uint32_t interval = set->keys.all.items[repeat->keys.items[i]].interval;

		last_interval = interval > last_interval ? interval : last_interval;
	}
	for (uint32_t i = 0; i < last_interval; i++)
		add_zero_row(a, i * aggregate_step(set->agg) + 1, 0);
}

int row_adder_end(struct row_adder *a, bool is_empty, struct error *err)
{
	if (is_empty &&
	    find_sources(a, a->finder.set->order.items[a->repeat->first_profile], 0, err) < 0)
		return -1;
	if (plan_of(a)->keys.count == 1 && a->repeat->complete)
		add_idle_rows(a);
	return 0;
}

void row_adder_begin(struct row_adder *a, struct repeat *repeat)
{
	const size_t measures = plan_of(a)->measures.count;

	a->repeat = repeat;
	a->repeats++;
	repeat->sources = xcalloc(measures, sizeof *repeat->sources);
	repeat->wholes = xcalloc(measures, sizeof *repeat->wholes);
	ARRAY_EXTEND(a->measures, measures);
	ARRAY_EXTEND(a->contexts, SET_COUNT(aggregate_of(a)->contexts));
}

void row_adder_release(struct row_adder *a)
{
	key_finder_release(&a->finder);
	ARRAY_RELEASE(a->measures);
	ARRAY_RELEASE(a->slots);
	ARRAY_RELEASE(a->contexts);
	ARRAY_RELEASE(a->batch_paths);
	ARRAY_RELEASE(a->batch_tallies);
	ARRAY_RELEASE(a->batch_positions);
}
