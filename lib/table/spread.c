#include "table/spread.h"

#include "alloc/alloc.h"
#include "table/adder.h"

/* Positions in the costs of a repeat. */
enum {
	WORK_COST,
	TOTAL_COST,
	FIRST_ROW_COST,
};

/* Adds up one part at a time, so that memory does not grow with rows times parts. */
struct spreader {
	struct spreads *spreads;
	struct table_set *set;
	struct row_adder adder;
	/* Of the current repeat. */
	pair_set parts; /* each a rank and a name */
	id_array slots; /* from row key to its slot in the repeat; may be stale */
};

static uint32_t part_of(struct spreader *s, struct entry_ref ref)
{
	const struct aggregate *agg = s->set->agg;
	const struct key_input in = { &s->set->keys,
				      &agg->contexts.items[entry_ref_context(agg, ref)],
				      .rank = s->set->profiles.items[ref.profile].rank };
	struct row_key key;

	key_read(s->spreads->key, &in, &key);
	return pair_set_add(&s->parts, in.rank, key.names[s->spreads->key]);
}

/* Part n has its work in group 2n, and its time in runtimes in the next. */
static void group_by_part(struct spreader *s, struct entry_refs refs)
{
	const struct aggregate *agg = s->set->agg;

	SET_RELEASE(s->parts);
	for (size_t i = 0; i < refs.count; i++) {
		const uint32_t path = entry_ref_path(agg, refs.items[i]);
		const bool waits =
			runtime_of_path(&s->adder.finder.runtimes, agg, path) != NO_RUNTIME;

		refs.items[i].group = 2 * part_of(s, refs.items[i]) + waits;
	}
	ARRAY_SORT_BY(refs, group);
}

static void add_cost(struct spreader *s, size_t position, size_t measure, struct id_pair part,
		     double cost)
{
	struct spread *sum = &ARRAY_LAST(s->spreads->repeats)
				      .costs[position * s->set->plan.measures.count + measure];

	if (isnan(cost))
		return;
	if (!sum->parts || cost > sum->max ||
	    (cost == sum->max && part.first == sum->slowest_rank && part.second < sum->slowest)) {
		sum->max = cost;
		sum->slowest_rank = part.first;
		sum->slowest = part.second;
	}
	sum->min = sum->parts++ && sum->min < cost ? sum->min : cost;
	sum->mean += cost;
}

/* Inclusive rows overlap, so their total is the repeat's own. */
static void add_totals(struct spreader *s, size_t position, struct id_pair part,
		       const struct repeat *own)
{
	const size_t measures = s->set->plan.measures.count;

	for (size_t m = 0; m < measures; m++) {
		double total = amount_as_real(own->wholes[m].value);

		for (size_t i = m; i < own->tallies.count && !own->wholes[m].value.kind;
		     i += measures)
			if (own->tallies.items[i].value.kind)
				total = (isnan(total) ? 0 : total) +
					amount_as_real(own->tallies.items[i].value);
		add_cost(s, position, m, part, total);
	}
}

static void add_rows(struct spreader *s, const struct repeat *whole, struct id_pair part,
		     const struct repeat *own)
{
	const size_t measures = s->set->plan.measures.count;

	for (size_t i = 0; i < own->keys.count; i++) {
		const uint32_t key = own->keys.items[i];
		const uint32_t slot = key < s->slots.count ? s->slots.items[key] : 0;

		if (slot >= whole->keys.count || whole->keys.items[slot] != key)
			continue;
		for (size_t m = 0; m < measures; m++)
			add_cost(s, FIRST_ROW_COST + slot, m, part,
				 amount_as_real(own->tallies.items[i * measures + m].value));
	}
}

/* Adds the entries of part `number` up in *own, as if they were a repeat, and takes its costs. */
static int add_part(struct spreader *s, const struct repeat *whole, uint32_t number,
		    struct entry_refs *rest, struct repeat *own, struct error *err)
{
	const struct id_pair part = s->parts.items[number];
	const struct entry_refs work = entry_refs_take(rest, 2 * number);
	const struct entry_refs waiting = entry_refs_take(rest, 2 * number + 1);

	if (span_is(table_set_name(s->set, part.second), UNATTRIBUTED_NAME))
		return 0;
	row_adder_begin(&s->adder, own);
	if (row_adder_add(&s->adder, work, err) < 0)
		return -1;
	add_totals(s, WORK_COST, part, own);
	if (row_adder_add(&s->adder, waiting, err) < 0)
		return -1;
	add_totals(s, TOTAL_COST, part, own);
	add_rows(s, whole, part, own);
	ARRAY_LAST(s->spreads->repeats).parts += own->keys.count > 0;
	return 0;
}

static int spread_repeat(struct spreader *s, const struct repeat *whole, struct entry_refs refs,
			 struct error *err)
{
	const size_t costs = (FIRST_ROW_COST + whole->keys.count) * s->set->plan.measures.count;
	int status = 0;

	ARRAY_PUSH(s->spreads->repeats,
		   (struct repeat_spreads){ .costs = xcalloc(costs, sizeof(struct spread)) });
	ARRAY_EXTEND(s->slots, SET_COUNT(s->set->keys.all));
	for (uint32_t slot = 0; slot < whole->keys.count; slot++)
		s->slots.items[whole->keys.items[slot]] = slot;
	group_by_part(s, refs);
	for (uint32_t part = 0; part < SET_COUNT(s->parts) && status == 0; part++) {
		struct repeat own = { .run_name = whole->run_name, .spelling = whole->spelling };

		status = add_part(s, whole, part, &refs, &own, err);
		repeat_release(&own);
	}

	struct repeat_spreads *out = &ARRAY_LAST(s->spreads->repeats);

	/* A rank is known even if it has no records, and a thread only by its records. */
	if (s->spreads->key == KEY_RANK)
		out->parts = whole->profile_count;
	if (out->parts > s->spreads->most_parts)
		s->spreads->most_parts = out->parts;
	return status;
}

int spreads_build(struct spreads *spreads, struct table_set *set, enum key key, struct error *err)
{
	struct spreader s = { spreads, set, .adder.finder.set = set };
	struct plan with_parts = set->plan;
	int status = 0;

	*spreads = (struct spreads){ .key = key };
	plan_add_key(&with_parts, set->agg, key);

	struct entry_lister lister = { set, .keys = with_parts.keys.set };

	for (size_t i = 0; i < set->repeats.count && status == 0; i++)
		status = spread_repeat(&s, &set->repeats.items[i],
				       entry_lister_get(&lister, &set->repeats.items[i]), err);
	entry_lister_release(&lister);
	row_adder_release(&s.adder);
	SET_RELEASE(s.parts);
	ARRAY_RELEASE(s.slots);
	return status;
}

void spreads_release(struct spreads *s)
{
	for (size_t i = 0; i < s->repeats.count; i++)
		free(s->repeats.items[i].costs);
	ARRAY_RELEASE(s->repeats);
}

/* Adds one repeat's figures to the sums. *record is the largest cost so far. */
static void add_repeat(struct spread *sum, const struct spread *own, size_t parts, double *record)
{
	if (own->max > *record) {
		*record = own->max;
		sum->slowest_rank = own->slowest_rank;
		sum->slowest = own->slowest;
	}
	sum->min += own->parts < parts ? fmin(own->min, 0) : own->min;
	sum->max += own->parts < parts ? fmax(own->max, 0) : own->max;
	sum->mean += own->mean / (double)parts;
	sum->parts = parts > sum->parts ? parts : sum->parts;
}

struct spread spreads_get(const struct spreads *s, const struct table *t, size_t row, size_t run,
			  size_t measure)
{
	const struct column *column = table_column(t, run, measure);
	const struct link_range links =
		table_links(t, row == WORK_ROW ? TOTAL_ROW : row, run, run + 1);
	struct spread sum = { 0 };
	double record = 0, present = 0;

	if (!s->repeats.count || !column->source || !source_adds_up(column->source) ||
	    (row >= WORK_ROW && column->source->derivation == DERIVED_INCLUSIVE &&
	     t->plan->keys.set & FRAME_KEYS))
		return sum;
	for (const struct link *link = links.first; link < links.end; link++) {
		const struct repeat_spreads *repeat =
			&s->repeats.items[t->repeats.items[link->repeat].number];
		const size_t position = row == WORK_ROW	   ? WORK_COST
					: row == TOTAL_ROW ? TOTAL_COST
							   : FIRST_ROW_COST + link->slot;
		const struct spread *own = &repeat->costs[position * table_measures(t) + measure];

		if (own->parts)
			add_repeat(&sum, own, repeat->parts, &record);
		present += own->parts > 0;
	}

	const double repeats = fmax(1, fmax(present, column->complete_repeats));

	sum.min /= repeats;
	sum.mean /= repeats;
	sum.max /= repeats;
	return sum;
}
