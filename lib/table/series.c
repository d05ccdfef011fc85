#include "table/series.h"

#include "base/sort.h"

static uint32_t rank_of(const struct series_builder *b, uint32_t profile)
{
	return names_add(&b->rows->agg->names, span_of(b->rows->agg->profiles.items[profile].rank));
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

static int find_sources(struct series_builder *b, uint32_t number, uint32_t flags)
{
	const struct aggregate *agg = b->rows->agg;
	const struct profile *profile = &agg->profiles.items[number];
	const enum call_method method = agg->sums.items[number].call_method;
	struct series *series = b->series;

	for (size_t m = 0; m < b->measures.count; m++) {
		struct metric_source *source = &b->measures.items[m].source;

		*source = measure_source(profile, names_get(&agg->names, series->spelling), flags,
					 b->rows->plan->measures.items[m]);
		convert(&b->measures.items[m]);
		b->inclusive |= source->derivation == DERIVED_INCLUSIVE;
		if (!series->sources[m].derivation)
			series->sources[m] = *source;
		if (source_is_relative(source) && method == CALLS_NOT_ESTIMATED)
			return error_set(b->err,
					 "run '%s' is too large to estimate its calls unasked; add "
					 "--metric calls, or put the run that counts them first",
					 profile->run);
		if (source->derivation && !are_alike(source, &series->sources[m]))
			return error_set(b->err,
					 "the parts of run '%s' measure '%s' in different ways",
					 profile->run, series->sources[m].metric.name);
		if (source_is_relative(source) && method > series->call_method)
			series->call_method = method;
	}
	return 0;
}

static bool add_entry(struct series_builder *b, uint32_t row)
{
	struct series *series = b->series;

	if (!ARRAY_TRY_EXTEND(b->known, (size_t)row + 1) ||
	    !ARRAY_TRY_EXTEND(series->tallies, (series->rows.count + 1) * b->measures.count) ||
	    !ARRAY_TRY_PUSH(series->rows, row))
		return false;
	b->known.items[row] =
		(struct known_row){ b->series_count, (uint32_t)series->rows.count - 1, 0 };
	return true;
}

/* Gives a row an entry if it has none. False when memory runs out. */
static inline bool enter_row(struct series_builder *b, uint32_t row)
{
	return (row < b->known.count && b->known.items[row].series == b->series_count) ||
	       add_entry(b, row);
}

static struct tally *tally_of(const struct series_builder *b, uint32_t row, size_t measure)
{
	return &b->series->tallies.items[b->known.items[row].entry * b->measures.count + measure];
}

static int fail_overflow(const struct series_builder *b, size_t measure)
{
	return error_set(b->err, "the sum of '%s' in run '%s' overflows",
			 b->measures.items[measure].source.metric.name,
			 names_get(&b->rows->agg->names, b->series->run).ptr);
}

static uint32_t code_of(struct series_builder *b, uint32_t path)
{
	return row_map_code(b->rows, row_map_path(b->rows, b->context_row, path));
}

/* Notes a path's last call, or with `all` each that no earlier path of the group had. */
static void note_calls(struct series_builder *b, uint32_t path, bool all)
{
	uint32_t callee = code_of(b, path), parent;

	while ((parent = aggregate_parent(b->rows->agg, path)) &&
	       !(all && b->paths.items[path].noted == b->groups)) {
		const uint32_t caller = code_of(b, parent);

		if (caller != callee)
			pair_set_add(&b->calls, caller, callee);
		if (!all)
			break;
		b->paths.items[path].noted = b->groups;
		path = parent;
		callee = caller;
	}
}

/* Charges the row of a path, or for an inclusive measure that of each frame, but no row twice. */
static int charge(struct series_builder *b, uint32_t path, size_t measure,
		  const struct tally *tally)
{
	const struct metric_source *source = &b->measures.items[measure].source;
	const bool all = source->derivation == DERIVED_INCLUSIVE;
	const enum combine combine = source->metric.combine;
	const uint64_t number = ++b->charges;

	if (!tally->value.kind && tally->support == 0)
		return 0;
	if (b->notes_calls)
		note_calls(b, path, all);

	bool fits = !all || tally_add(&b->series->wholes[measure], tally, combine);

	do {
		const uint32_t row = row_map_path(b->rows, b->context_row, path);

		if (!enter_row(b, row))
			return error_memory(b->err);
		if (b->known.items[row].charge != number)
			fits &= tally_add(tally_of(b, row, measure), tally, combine);
		b->known.items[row].charge = number;
	} while (all && (path = aggregate_parent(b->rows->agg, path)));
	return fits ? 0 : fail_overflow(b, measure);
}

/* Many contexts may have one path, so they are summed before it is walked. */
static int postpone(struct series_builder *b, uint32_t path, size_t measure,
		    const struct tally *tally)
{
	if (!ARRAY_TRY_EXTEND(b->paths, tree_limit(&b->rows->agg->paths)))
		return error_memory(b->err);

	uint32_t *at = &b->paths.items[path].pending;

	if (*at >= b->pending.count || b->pending.items[*at] != path) {
		*at = (uint32_t)b->pending.count;
		if (!ARRAY_TRY_PUSH(b->pending, path) ||
		    !ARRAY_TRY_EXTEND(b->pending_sums, b->pending.count * b->measures.count))
			return error_memory(b->err);
	}
	return tally_add(&b->pending_sums.items[*at * b->measures.count + measure], tally,
			 b->measures.items[measure].source.metric.combine)
		       ? 0
		       : fail_overflow(b, measure);
}

static int end_group(struct series_builder *b)
{
	const struct tally *sum = b->pending_sums.items;

	b->groups++;
	for (size_t i = 0; i < b->pending.count; i++)
		for (size_t m = 0; m < b->measures.count; m++)
			if (charge(b, b->pending.items[i], m, sum++) < 0)
				return -1;
	b->pending.count = b->pending_sums.count = 0;
	return 0;
}

/* A call counts if it comes from outside the row or, where rows are not code, the function. */
static bool enters_row(struct series_builder *b, uint32_t path)
{
	const struct aggregate *agg = b->rows->agg;
	const uint32_t parent = aggregate_parent(agg, path);
	const struct location caller = aggregate_leaf(agg, parent),
			      callee = aggregate_leaf(agg, path);

	if (!parent || plan_has(b->rows->plan, KEY_CALLER))
		return true;
	if (!(b->rows->plan->keys.set & FRAME_KEYS))
		return caller.module != callee.module || caller.symbol != callee.symbol;

	const uint32_t code = code_of(b, parent);

	return code != code_of(b, path);
}

static int add_measure(struct series_builder *b, struct entry_ref p, size_t measure)
{
	const struct aggregate *agg = b->rows->agg;
	const struct metric_source *source = &b->measures.items[measure].source;
	const uint32_t path = entry_ref_get(agg, p).second;
	const double factor = b->measures.items[measure].factor;
	struct tally tally =
		sums_get(&agg->sums.items[p.profile].sums[p.kind], p.entry, source->index);

	if ((source->derivation == DERIVED_STACK_CHANGES && aggregate_is_folded(agg, path)) ||
	    (source->metric.combine == COMBINE_CALLS && !enters_row(b, path)))
		return 0;
	if (factor != 1 && tally.value.kind) {
		tally.value = amount_real(amount_as_real(tally.value) * factor);
		tally.variance *= factor * factor;
	}
	return b->inclusive ? postpone(b, path, measure, &tally) : charge(b, path, measure, &tally);
}

static int add_ref(struct series_builder *b, struct entry_ref p)
{
	const struct aggregate *agg = b->rows->agg;
	const struct sums *sums = &agg->sums.items[p.profile].sums[p.kind];

	if (p.kind == SUMS_STORED && sums->samples >= 0)
		b->series->samples += sums_get(sums, p.entry, (size_t)sums->samples).support;
	/* A partial profile speaks for the rows that it lists, even those without a value. */
	if (!agg->profiles.items[p.profile].complete &&
	    !enter_row(b, row_map_path(b->rows, b->context_row, entry_ref_get(agg, p).second)))
		return error_memory(b->err);
	for (size_t m = 0; m < b->measures.count; m++)
		if (b->measures.items[m].source.derivation &&
		    b->measures.items[m].source.sums == p.kind && add_measure(b, p, m) < 0)
			return -1;
	return 0;
}

/*
 * A row map is fastest while the context's row stays the same. Rows by stack are not regrouped:
 * stacks are numbered as they come, and a breakdown must number them as its whole does.
 */
static bool group_by_context(struct series_builder *b, struct entry_refs refs)
{
	const struct aggregate *agg = b->rows->agg;

	for (size_t i = 0; i < refs.count; i++) {
		struct entry_ref *p = &refs.items[i];
		const uint32_t context = entry_ref_get(agg, *p).first;
		struct id_pair *known = &b->contexts.items[context];

		if (known->first != p->profile + 1)
			*known = (struct id_pair){ p->profile + 1,
						   row_map_context(b->rows,
								   &agg->contexts.items[context],
								   rank_of(b, p->profile)) };
		p->group = known->second;
	}
	return plan_has(b->rows->plan, KEY_STACK) || ARRAY_TRY_SORT_BY(refs, group);
}

int series_add(struct series_builder *b, struct entry_refs refs)
{
	const struct aggregate *agg = b->rows->agg;
	struct id_pair known = { UINT32_MAX, 0 }; /* the profile and flags of b->measures */

	if (!group_by_context(b, refs))
		return error_memory(b->err);
	for (size_t i = 0; i < refs.count; i++) {
		const struct entry_ref p = refs.items[i];
		const uint32_t flags = agg->contexts.items[entry_ref_get(agg, p).first].flags;
		const bool same_sources = p.profile == known.first && flags == known.second;

		if (((!same_sources || p.group != b->context_row) && end_group(b) < 0) ||
		    (!same_sources && find_sources(b, p.profile, flags) < 0))
			return -1;
		known = (struct id_pair){ p.profile, flags };
		b->context_row = p.group;
		if (add_ref(b, p) < 0)
			return -1;
	}
	if (end_group(b) < 0)
		return -1;
	return row_map_failed(b->rows) || SET_FAILED(b->calls) ? error_memory(b->err) : 0;
}

static bool add_zero_row(struct series_builder *b, uint64_t time, uint32_t rank)
{
	const uint32_t row = row_map_context(b->rows, &(struct context_key){ .time = time }, rank);

	if (row_map_failed(b->rows) || !enter_row(b, row))
		return false;
	for (size_t m = 0; m < b->measures.count; m++)
		if (!tally_of(b, row, m)->value.kind && source_adds_up(&b->series->sources[m]))
			tally_of(b, row, m)->value = amount_count(0);
	return true;
}

/* In a list of ranks or of intervals, one in which nothing happened still has its row. */
int series_add_idle(struct series_builder *b, const struct series_input *input)
{
	const struct plan *plan = b->rows->plan;
	uint32_t last_interval = 0;
	bool fine = true;

	if (!input->refs.count && find_sources(b, input->series.repeat, 0) < 0)
		return -1;
	if (plan->keys.count != 1 || !b->series->complete)
		return 0;
	for (size_t i = 0; i < input->profiles.count && plan_has(plan, KEY_RANK) && fine; i++)
		fine = add_zero_row(b, 0, rank_of(b, input->profiles.items[i]));
	for (size_t i = 0; i < b->series->rows.count; i++) {
		const uint32_t interval = b->rows->keys.items[b->series->rows.items[i]].interval;

		last_interval = interval > last_interval ? interval : last_interval;
	}
	for (uint32_t i = 0; i < last_interval && fine; i++)
		fine = add_zero_row(b, i * aggregate_step(b->rows->agg) + 1, 0);
	return fine ? 0 : error_memory(b->err);
}

int series_begin(struct series_builder *b, struct series *series)
{
	const struct aggregate *agg = b->rows->agg;
	const size_t measures = b->rows->plan->measures.count;

	b->series = series;
	b->series_count++;
	series->sources = calloc(measures, sizeof *series->sources);
	series->wholes = calloc(measures, sizeof *series->wholes);
	if (!series->sources || !series->wholes || !ARRAY_TRY_EXTEND(b->measures, measures) ||
	    !ARRAY_TRY_EXTEND(b->contexts, SET_COUNT(agg->contexts)))
		return error_memory(b->err);
	return 0;
}

void series_builder_release(struct series_builder *b)
{
	row_map_close(b->rows);
	SET_RELEASE(b->calls);
	ARRAY_RELEASE(b->measures);
	ARRAY_RELEASE(b->known);
	ARRAY_RELEASE(b->contexts);
	ARRAY_RELEASE(b->pending);
	ARRAY_RELEASE(b->pending_sums);
	ARRAY_RELEASE(b->paths);
}

void series_release(struct series *series)
{
	ARRAY_RELEASE(series->profiles);
	SET_RELEASE(series->events);
	free(series->sources);
	free(series->wholes);
	ARRAY_RELEASE(series->rows);
	ARRAY_RELEASE(series->tallies);
}
