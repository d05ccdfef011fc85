/* Makes tables: decides which repeats meet in which, and lists their rows and columns. */
#include "base/sort.h"
#include "stream/event.h"
#include "table/table.h"

/* row_of gives, for each of the dataset's rows, the table's plus one. */
static bool visit_entries(struct table *t, uint32_t *row_of, bool counting)
{
	for (uint32_t member = 0; member < t->members.count; member++) {
		const id_array *keys = &t->members.items[member].series->rows;

		for (uint32_t entry = 0; entry < keys->count; entry++) {
			const uint32_t key = keys->items[entry];

			if (!row_of[key]) {
				const struct row row = { key, .number = (uint32_t)t->rows.count };

				if (!ARRAY_TRY_PUSH(t->rows, row))
					return false;
				row_of[key] = (uint32_t)t->rows.count;
			}

			const uint32_t link = t->rows.items[row_of[key] - 1].end++;

			if (!counting)
				t->links.items[link] = (struct link){ member, entry };
		}
	}
	return true;
}

static bool link_rows(struct table *t, id_array *row_of)
{
	uint32_t links = 0;

	if (!ARRAY_TRY_EXTEND(*row_of, SET_COUNT(t->data->rows.keys)) ||
	    !visit_entries(t, row_of->items, true))
		return false;
	for (size_t i = 0; i < t->rows.count; i++) {
		struct row *row = &t->rows.items[i];

		row->first = links;
		links += row->end;
		row->end = row->first;
	}
	t->total = (struct row){ .number = UINT32_MAX, links, links + (uint32_t)t->members.count };
	if (!ARRAY_TRY_EXTEND(t->links, t->total.end) || !visit_entries(t, row_of->items, false))
		return false;
	for (uint32_t member = 0; member < t->members.count; member++)
		t->links.items[links + member] = (struct link){ member, TOTAL_ENTRY };
	for (size_t i = 0; i < t->rows.count; i++)
		row_of->items[t->rows.items[i].key] = 0;
	return true;
}

/* Folded stacks do not say what they count, and get one of these names by their numbers' size. */
static bool is_plain_count(const struct metric_source *source)
{
	return !source->has_event && (strcmp(source->metric.name, METRIC_SAMPLES) == 0 ||
				      strcmp(source->metric.name, "weight") == 0);
}

/* Times and sizes have been converted to one unit, and their names may differ. */
static bool measure_alike(const struct metric_source *a, const struct metric_source *b)
{
	return (a->unit.dimension || (is_plain_count(a) && is_plain_count(b)) ||
		strcmp(a->metric.name, b->metric.name) == 0) &&
	       strcmp(a->metric.unit, b->metric.unit) == 0 && a->unweighted == b->unweighted &&
	       source_is_relative(a) == source_is_relative(b);
}

static bool events_alike(const struct table *t, size_t run, const struct metric_source *source)
{
	const struct table_run *base = t->runs.items, *own = base + run;

	return !base->event || !own->event || base->event == own->event ||
	       (source->unit.dimension == DIMENSION_TIME &&
		event_same_modes(table_name(t, base->spelling), table_name(t, own->spelling)));
}

/* A run without records has no event and so no unit. It compares with any of its metric. */
static bool is_comparable(const struct table *t, size_t run, size_t measure)
{
	const struct column *own = table_column(t, run, measure),
			    *base = table_column(t, 0, measure);

	if (!own->source || !base->source || source_is_relative(own->source) ||
	    source_is_relative(base->source))
		return false;
	if (own->empty || base->empty)
		return strcmp(own->source->metric.name, base->source->metric.name) == 0;
	return measure_alike(own->source, base->source) && events_alike(t, run, own->source);
}

static int describe_column(struct table *t, size_t run, size_t measure, struct error *err)
{
	struct column *column = table_column(t, run, measure);

	column->empty = true;
	for (size_t i = t->runs.items[run].first; i < t->runs.items[run].end; i++) {
		const struct series *series = t->members.items[i].series;
		const struct metric_source *source = &series->sources[measure];
		const bool empty = !series->spelling && !series->rows.count;

		if (source->derivation == NOT_MEASURED)
			continue;
		if (!column->empty && !empty && !measure_alike(column->source, source))
			return error_set(err,
					 "the repeats of run '%s' measure '%s' in different ways",
					 table_run_name(t, run), source->metric.name);
		column->source = column->empty ? source : column->source;
		column->empty &= empty;
		column->repeats++;
		column->complete_repeats += series->complete && source_adds_up(source);
		if (series->call_method > column->call_method)
			column->call_method = series->call_method;
	}
	column->comparable = is_comparable(t, run, measure);
	return 0;
}

int table_fill(struct table *t, id_array *scratch, struct error *err)
{
	const size_t measures = table_measures(t);

	if (!link_rows(t, scratch) || !ARRAY_TRY_EXTEND(t->columns, t->runs.count * measures))
		return error_memory(err);
	for (size_t i = 0; i < t->columns.count; i++)
		if (describe_column(t, i / measures, i % measures, err) < 0)
			return -1;
	return 0;
}

void tables_release(table_array *tables)
{
	for (size_t i = 0; i < tables->count; i++) {
		struct table *t = &tables->items[i];

		ARRAY_RELEASE(t->members);
		ARRAY_RELEASE(t->runs);
		ARRAY_RELEASE(t->columns);
		ARRAY_RELEASE(t->rows);
		ARRAY_RELEASE(t->links);
		ARRAY_RELEASE(t->shared);
		ARRAY_RELEASE(t->totals);
		ARRAY_RELEASE(t->drift);
	}
	ARRAY_RELEASE(*tables);
}

enum grouping {
	BY_BENCH,
	BY_EVENT,
	BY_RUN,
	GROUPINGS,
};

/* A series. Its names are numbered as they first appear, or 0 where it pairs with any. */
struct candidate {
	uint32_t numbers[GROUPINGS];
	uint32_t series;
};

typedef ARRAY(struct candidate) candidate_array;

/* An unnamed event pairs with any, unless its repeat has others. */
static bool list_candidates(candidate_array *list, const struct dataset *data)
{
	const struct series *first = data->series.items, *end = first + data->series.count;
	pair_set names = { 0 };
	bool fine = true;

	for (const struct series *s = first; s < end && fine; s++) {
		const bool alone = (s == first || s[-1].repeat != s->repeat) &&
				   (s + 1 == end || s[1].repeat != s->repeat);
		const struct candidate c = {
			{ s->bench ? pair_set_add(&names, BY_BENCH, s->bench) + 1 : 0,
			  s->event || !alone ? pair_set_add(&names, BY_EVENT, s->event) + 1 : 0,
			  pair_set_add(&names, BY_RUN, s->run) },
			(uint32_t)(s - first)
		};

		fine = !SET_FAILED(names) && ARRAY_TRY_PUSH(*list, c);
	}
	SET_RELEASE(names);
	return fine;
}

/* Whether no run of a group, which is in order of run, has more than one event. */
static bool events_pair_up(const candidate_array *group)
{
	uint32_t event = 0;

	for (size_t i = 0; i < group->count; i++) {
		if (i > 0 && group->items[i].numbers[BY_RUN] != group->items[i - 1].numbers[BY_RUN])
			event = 0;
		if (event && group->items[i].numbers[BY_EVENT] &&
		    event != group->items[i].numbers[BY_EVENT])
			return false;
		event = event ? event : group->items[i].numbers[BY_EVENT];
	}
	return true;
}

static bool add_member(struct table *t, const struct series *series)
{
	const uint32_t member = (uint32_t)t->members.count;

	if ((!t->runs.count || ARRAY_LAST(t->runs).name != series->run) &&
	    !ARRAY_TRY_PUSH(t->runs, (struct table_run){ series->run, .first = member,
							 .end = member, .complete = true }))
		return false;

	struct table_run *run = &ARRAY_LAST(t->runs);

	run->end++;
	run->complete &= series->complete;
	if (series->event && !run->event) {
		run->event = series->event;
		run->spelling = series->spelling;
	}
	return ARRAY_TRY_PUSH(t->members, (struct member){ series, (uint32_t)t->runs.count - 1 });
}

/* The group is in order of run. `t` has the table's dataset and benchmark. */
static bool add_table(table_array *tables, struct table t, const candidate_array *group,
		      enum grouping by)
{
	if (!ARRAY_TRY_PUSH(*tables, t))
		return false;
	for (size_t i = 0; i < group->count; i++) {
		const struct series *series = &t.data->series.items[group->items[i].series];

		if (by == BY_EVENT && !ARRAY_LAST(*tables).event)
			ARRAY_LAST(*tables).event = series->spelling;
		if (!add_member(&ARRAY_LAST(*tables), series))
			return false;
	}
	return true;
}

/* Lists in order of run those from *next on that share a number, and all that have number 0. */
static bool take_group(candidate_array *group, const candidate_array *list, enum grouping by,
		       size_t *next)
{
	const struct candidate *all = list->items;
	bool fine = true;
	size_t i = 0;

	for (group->count = 0; i < list->count && !all[i].numbers[by] && fine; i++)
		fine = ARRAY_TRY_PUSH(*group, all[i]);
	i = i > *next ? i : *next;
	for (*next = i; *next < list->count && all[*next].numbers[by] == all[i].numbers[by] && fine;
	     ++*next)
		fine = ARRAY_TRY_PUSH(*group, all[*next]);
	return fine && ARRAY_TRY_SORT_BY(*group, series) &&
	       ARRAY_TRY_SORT_BY(*group, numbers[BY_RUN]);
}

static bool add_bench(table_array *tables, const struct dataset *data, candidate_array *list)
{
	struct table t = { .data = data };
	candidate_array group = { 0 };

	for (size_t i = 0; i < list->count && !t.bench; i++)
		t.bench = data->series.items[list->items[i].series].bench;
	if (events_pair_up(list))
		return add_table(tables, t, list, BY_BENCH);

	bool fine = ARRAY_TRY_SORT_BY(*list, numbers[BY_EVENT]);

	for (size_t next = 0; next < list->count && fine;)
		fine = take_group(&group, list, BY_EVENT, &next) &&
		       add_table(tables, t, &group, BY_EVENT);
	ARRAY_RELEASE(group);
	return fine;
}

int tables_make(table_array *tables, const struct dataset *data, struct error *err)
{
	candidate_array list = { 0 }, group = { 0 };
	id_array scratch = { 0 };
	bool fine = list_candidates(&list, data) && ARRAY_TRY_SORT_BY(list, numbers[BY_BENCH]);

	for (size_t next = 0; next < list.count && fine;)
		fine = take_group(&group, &list, BY_BENCH, &next) &&
		       add_bench(tables, data, &group);

	int status = fine ? 0 : error_memory(err);

	for (size_t i = 0; i < tables->count && status == 0; i++)
		status = table_fill(&tables->items[i], &scratch, err);
	ARRAY_RELEASE(list);
	ARRAY_RELEASE(group);
	ARRAY_RELEASE(scratch);
	return status;
}

static uint32_t find_parent(const struct dataset *whole, struct row_key key)
{
	for (enum key k = 0; k < ROW_KEY_COUNT; k++)
		if (!plan_has(whole->plan, k))
			key.names[k] = 0;
	if (!plan_has(whole->plan, KEY_TIME))
		key.interval = 0;
	if (!plan_has(whole->plan, KEY_CALLER))
		key.caller_module = 0;
	return SET_FIND(whole->rows.keys, &key);
}

static int by_parent(const void *left, const void *right)
{
	return COMPARE(((const struct row *)left)->parent, ((const struct row *)right)->parent);
}

int breakdown_make(struct breakdown *b, struct aggregate *agg, struct plan plan, struct error *err)
{
	*b = (struct breakdown){ .plan = plan };
	return dataset_build(&b->data, agg, &b->plan, err) < 0
		       ? -1
		       : tables_make(&b->tables, &b->data, err);
}

/* Both datasets go through the aggregate in one order, and so number their stacks alike. */
int breakdown_build(struct breakdown *b, const struct dataset *whole, enum key key,
		    struct error *err)
{
	struct plan plan = *whole->plan;

	plan.needs_calls = false;
	plan_add_key(&plan, whole->rows.agg, key);
	if (breakdown_make(b, whole->rows.agg, plan, err) < 0)
		return -1;
	for (struct table *t = b->tables.items; t < b->tables.items + b->tables.count; t++) {
		for (size_t row = 0; row < t->rows.count; row++)
			t->rows.items[row].parent = find_parent(whole, *table_row_key(t, row));
		if (!ARRAY_TRY_SORT_BY(t->rows, parent))
			return error_memory(err);
	}
	return 0;
}

void breakdown_release(struct breakdown *b)
{
	tables_release(&b->tables);
	dataset_release(&b->data);
}

struct parts breakdown_parts(const struct table *t, const struct table *whole, size_t row)
{
	if (row == TOTAL_ROW)
		return (struct parts){ 0, t->rows.count };

	const struct row own = { .parent = whole->rows.items[row].key },
			 next = { .parent = own.parent + 1 };

	return (struct parts){ ARRAY_LOWER_BOUND(t->rows, &own, by_parent),
			       ARRAY_LOWER_BOUND(t->rows, &next, by_parent) };
}
