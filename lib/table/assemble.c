/* The last step of the builder: gives a table its runs, its rows with their links, and its columns.
 */
#include "alloc/alloc.h"
#include "stream/event.h"
#include "table/build.h"

struct table table_begin(const struct table_set *set)
{
	return (struct table){ .set = set, .plan = &set->plan };
}

void table_add_repeat(struct table *t, const struct repeat *repeat, uint32_t run_name)
{
	const uint32_t position = (uint32_t)t->repeats.count;

	if (!t->runs.count || ARRAY_LAST(t->runs).name != run_name)
		ARRAY_PUSH(t->runs,
			   (struct table_run){ run_name, .first = position, .complete = true });

	struct table_run *run = &ARRAY_LAST(t->runs);

	run->end = position + 1;
	run->complete &= repeat->complete;
	if (repeat->event && !run->event) {
		run->event = repeat->event;
		run->spelling = repeat->spelling;
	}
	ARRAY_PUSH(t->repeats, *repeat);
	ARRAY_LAST(t->repeats).run = (uint32_t)t->runs.count - 1;
}

/* Lists the rows, each with the number of its links in `end`. */
static void list_rows(struct table *t, struct optional_id *row_of)
{
	for (size_t repeat = 0; repeat < t->repeats.count; repeat++) {
		const id_array *keys = &t->repeats.items[repeat].keys;

		for (size_t slot = 0; slot < keys->count; slot++) {
			const uint32_t key = keys->items[slot];

			if (!has_id(row_of[key])) {
				row_of[key] = some_id(t->rows.count);
				ARRAY_PUSH(t->rows,
					   (struct row){ key, .number = id_of(row_of[key]) });
			}
			t->rows.items[id_of(row_of[key])].end++;
		}
	}
}

static void link_rows(struct table *t, const struct optional_id *row_of)
{
	uint32_t links = 0;

	for (size_t i = 0; i < t->rows.count; i++) {
		struct row *row = &t->rows.items[i];

		row->first = links;
		links += row->end;
		row->end = row->first;
	}
	t->total = (struct row){ .number = UINT32_MAX, .first = links, .end = links };
	ARRAY_EXTEND(t->links, links + t->repeats.count);
	for (uint32_t repeat = 0; repeat < t->repeats.count; repeat++) {
		const id_array *keys = &t->repeats.items[repeat].keys;

		for (uint32_t slot = 0; slot < keys->count; slot++) {
			struct row *row = &t->rows.items[id_of(row_of[keys->items[slot]])];

			t->links.items[row->end++] = (struct link){ repeat, slot };
		}
		t->links.items[t->total.end++] = (struct link){ repeat, TOTAL_SLOT };
	}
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
		const struct repeat *repeat = &t->repeats.items[i];
		const struct metric_source *source = &repeat->sources[measure];
		const bool empty = !repeat->spelling && !repeat->keys.count;

		if (source->derivation == NOT_MEASURED)
			continue;
		if (!column->empty && !empty && !measure_alike(column->source, source))
			return error_set(err,
					 "the repeats of run '%s' measure '%s' in different ways",
					 table_run_name(t, run), source->metric.name);
		column->source = column->empty ? source : column->source;
		column->empty &= empty;
		column->repeats++;
		column->complete_repeats += repeat->complete && source_adds_up(source);
		if (source->method > column->method)
			column->method = source->method;
	}
	column->comparable = is_comparable(t, run, measure);
	return 0;
}

/* `scratch` leads from keys to rows, and is left with none. */
int table_end(struct table *t, optional_id_array *scratch, struct error *err)
{
	const size_t measures = table_measures(t);

	ARRAY_EXTEND(*scratch, SET_COUNT(t->set->keys.all));
	list_rows(t, scratch->items);
	link_rows(t, scratch->items);
	for (size_t i = 0; i < t->rows.count; i++)
		scratch->items[t->rows.items[i].key] = NO_ID;
	ARRAY_EXTEND(t->columns, t->runs.count * measures);
	for (size_t i = 0; i < t->columns.count; i++)
		if (describe_column(t, i / measures, i % measures, err) < 0)
			return -1;
	return 0;
}

void table_discard(struct table *t)
{
	ARRAY_RELEASE(t->repeats);
	ARRAY_RELEASE(t->runs);
	ARRAY_RELEASE(t->columns);
	ARRAY_RELEASE(t->rows);
	ARRAY_RELEASE(t->links);
	ARRAY_RELEASE(t->shared);
	ARRAY_RELEASE(t->totals);
}
