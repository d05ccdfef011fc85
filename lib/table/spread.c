#include "table/spread.h"

#include "base/sort.h"

enum {
	WORK_SLOT,
	TOTAL_SLOT,
	FIRST_ENTRY_SLOT,
};

/* Adds up one part at a time, so that memory does not grow with rows times parts. */
struct spreader {
	struct spreads *spreads;
	const struct dataset *data;
	struct series_builder builder;
	/* Of the current series. */
	pair_set parts;	  /* each a rank and a name */
	id_array entries; /* for each row, its entry; any number if it has none */
};

static uint32_t part_of(struct spreader *s, const struct context_key *context, uint32_t rank)
{
	const enum key key = s->spreads->key;

	return pair_set_add(&s->parts, rank,
			    key == KEY_RANK	? rank
			    : key == KEY_THREAD ? context->thread
						: context->process);
}

/* Part n has its work in group 2n, and its time in runtimes in the next. */
static bool group_by_part(struct spreader *s, struct entry_refs refs)
{
	struct aggregate *agg = s->builder.rows->agg;
	uint32_t rank = 0;

	SET_RELEASE(s->parts);
	for (size_t i = 0; i < refs.count; i++) {
		struct entry_ref *p = &refs.items[i];
		const struct id_pair entry = entry_ref_get(agg, *p);

		if (i == 0 || p->profile != p[-1].profile)
			rank = names_add(&agg->names,
					 span_of(agg->profiles.items[p->profile].rank));
		p->group = 2 * part_of(s, &agg->contexts.items[entry.first], rank) +
			   (row_map_runtime(s->builder.rows, entry.second) != NO_RUNTIME);
	}
	return !SET_FAILED(s->parts) && ARRAY_TRY_SORT_BY(refs, group);
}

static void add_cost(struct spreader *s, size_t slot, size_t measure, struct id_pair part,
		     double cost)
{
	struct spread *sum = &ARRAY_LAST(s->spreads->series)
				      .costs[slot * s->data->plan->measures.count + measure];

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

/* Inclusive rows overlap, so their total is the series' own. */
static void add_totals(struct spreader *s, size_t slot, struct id_pair part,
		       const struct series *own)
{
	const size_t measures = s->data->plan->measures.count;

	for (size_t m = 0; m < measures; m++) {
		double total = amount_as_real(own->wholes[m].value);

		for (size_t i = m; i < own->tallies.count && !own->wholes[m].value.kind;
		     i += measures)
			if (own->tallies.items[i].value.kind)
				total = (isnan(total) ? 0 : total) +
					amount_as_real(own->tallies.items[i].value);
		add_cost(s, slot, m, part, total);
	}
}

static void add_rows(struct spreader *s, const struct series *whole, struct id_pair part,
		     const struct series *own)
{
	const size_t measures = s->data->plan->measures.count;

	for (size_t i = 0; i < own->rows.count; i++) {
		const uint32_t row = own->rows.items[i];
		const uint32_t entry = row < s->entries.count ? s->entries.items[row] : 0;

		if (entry >= whole->rows.count || whole->rows.items[entry] != row)
			continue;
		for (size_t m = 0; m < measures; m++)
			add_cost(s, FIRST_ENTRY_SLOT + entry, m, part,
				 amount_as_real(own->tallies.items[i * measures + m].value));
	}
}

static int add_part(struct spreader *s, const struct series *whole, uint32_t number,
		    struct entry_refs *rest, struct series *own)
{
	const struct id_pair part = s->parts.items[number];
	const struct entry_refs work = entry_refs_take(rest, 2 * number);
	const struct entry_refs waiting = entry_refs_take(rest, 2 * number + 1);

	if (span_is(names_get(s->data->names, part.second), UNATTRIBUTED_NAME))
		return 0;
	if (series_begin(&s->builder, own) < 0 || series_add(&s->builder, work) < 0)
		return -1;
	add_totals(s, WORK_SLOT, part, own);
	if (series_add(&s->builder, waiting) < 0)
		return -1;
	add_totals(s, TOTAL_SLOT, part, own);
	add_rows(s, whole, part, own);
	ARRAY_LAST(s->spreads->series).parts += own->rows.count > 0;
	return 0;
}

static int add_series(void *spreader, struct series_input *input)
{
	struct spreader *s = spreader;
	const size_t number = s->spreads->series.count;
	const struct series *whole = &s->data->series.items[number];
	int status = 0;

	if (!group_by_part(s, input->refs) || !ARRAY_TRY_EXTEND(s->spreads->series, number + 1) ||
	    !ARRAY_TRY_EXTEND(s->entries, SET_COUNT(s->data->rows.keys)))
		return error_memory(s->builder.err);

	struct series_spreads *out = &s->spreads->series.items[number];

	out->costs = calloc((FIRST_ENTRY_SLOT + whole->rows.count) * s->data->plan->measures.count,
			    sizeof *out->costs);
	if (!out->costs)
		return error_memory(s->builder.err);
	for (uint32_t entry = 0; entry < whole->rows.count; entry++)
		s->entries.items[whole->rows.items[entry]] = entry;
	for (uint32_t part = 0; part < SET_COUNT(s->parts) && status == 0; part++) {
		struct series own = input->series;

		status = add_part(s, whole, part, &input->refs, &own);
		series_release(&own);
	}
	/* A rank is known even if it has no records, and a thread only by them. */
	if (s->spreads->key == KEY_RANK)
		out->parts = whole->ranks;
	if (out->parts > s->spreads->most_parts)
		s->spreads->most_parts = out->parts;
	return status;
}

int spreads_build(struct spreads *spreads, struct dataset *data, enum key key, struct error *err)
{
	struct spreader s = { spreads, data, .builder = { &data->rows, .err = err } };
	struct plan plan = *data->plan;

	*spreads = (struct spreads){ .key = key };
	plan_add_key(&plan, data->rows.agg, key);

	const int status = series_visit(data->rows.agg, plan.keys.set, add_series, &s, err);

	series_builder_release(&s.builder);
	SET_RELEASE(s.parts);
	ARRAY_RELEASE(s.entries);
	return status;
}

void spreads_release(struct spreads *s)
{
	for (size_t i = 0; i < s->series.count; i++)
		free(s->series.items[i].costs);
	ARRAY_RELEASE(s->series);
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

	if (!s->series.count || !column->source || !source_adds_up(column->source) ||
	    (row >= WORK_ROW && column->source->derivation == DERIVED_INCLUSIVE &&
	     t->data->plan->keys.set & FRAME_KEYS))
		return sum;
	for (const struct link *link = links.first; link < links.end; link++) {
		const struct series_spreads *series =
			&s->series.items[t->members.items[link->member].series -
					 t->data->series.items];
		const size_t slot = row == WORK_ROW    ? WORK_SLOT
				    : row == TOTAL_ROW ? TOTAL_SLOT
						       : FIRST_ENTRY_SLOT + link->entry;
		const struct spread *own = &series->costs[slot * table_measures(t) + measure];

		if (own->parts)
			add_repeat(&sum, own, series->parts, &record);
		present += own->parts > 0;
	}

	const double repeats = fmax(1, fmax(present, column->complete_repeats));

	sum.min /= repeats;
	sum.mean /= repeats;
	sum.max /= repeats;
	return sum;
}
