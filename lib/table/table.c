#include "table/table.h"

#include "alloc/alloc.h"

/* The span of the samples that one of the aggregate's profiles adds to a repeat. */
static struct time_span span_in_profile(const struct table_set *set, uint32_t profile,
					const struct repeat *repeat)
{
	const struct profile_contents *contents = &set->agg->contents.items[profile];
	const uint32_t first_event = set->profiles.items[profile].first_event;
	struct time_span span = { 0 };

	for (size_t i = 0; i < contents->spans.count; i++)
		if (set->event_repeats.items[first_event + i] == repeat->number)
			time_span_join(&span, contents->spans.items[i]);
	return span;
}

struct time_span table_span(const struct table *t, size_t repeat)
{
	const struct repeat *r = &t->repeats.items[repeat];
	struct time_span longest = { 0 };

	for (size_t i = 0; i < r->profile_count; i++) {
		const struct time_span span =
			span_in_profile(t->set, t->set->order.items[r->first_profile + i], r);

		if (span.known && span.last - span.first >= longest.last - longest.first)
			longest = span;
	}
	return longest;
}

struct span table_row_module(const struct table *t, size_t row)
{
	const struct span module = table_row_name(t, row, KEY_MODULE);
	const uint32_t first = t->links.items[t->rows.items[row].first].repeat;

	if (t->repeats.items[first].run == 0 || !table_row_key(t, row)->names[KEY_SYMBOL])
		return module;
	return span_of(profile_recorded_path(table_profile(t, first, 0), module.ptr));
}

struct span table_key_short_name(const struct table *t, uint32_t key)
{
	const struct row_keys *keys = &t->set->keys;
	const struct key_list *shown = &t->plan->keys;
	const uint32_t *names = keys->all.items[key].names;

	if (names[KEY_SOURCE] || names[KEY_SYMBOL])
		return row_keys_key_name(keys, key, names[KEY_SOURCE] ? KEY_SOURCE : KEY_SYMBOL);
	if (names[KEY_MODULE])
		return span_basename(row_keys_key_name(keys, key, KEY_MODULE));
	return shown->count ? row_keys_key_name(keys, key, shown->columns[shown->count - 1])
			    : SPAN("");
}

void table_index_rows(const struct table *t, optional_id_array *row_of)
{
	ARRAY_EXTEND(*row_of, SET_COUNT(t->set->keys.all));
	for (size_t row = 0; row < t->rows.count; row++)
		row_of->items[t->rows.items[row].key] = some_id(row);
}

struct optional_id table_find_run(const struct table *t, uint32_t name)
{
	for (size_t run = 0; run < t->runs.count; run++)
		if (t->runs.items[run].name == name)
			return some_id(run);
	return NO_ID;
}

struct span table_metric_name(const struct table *t, size_t run, size_t measure)
{
	const struct metric_source *source = table_column(t, run, measure)->source;
	const struct measure *wanted = &t->plan->measures.items[measure];

	return source		   ? span_of(source->metric.name)
	       : wanted->inclusive ? SPAN(MEASURE_INCLUSIVE)
				   : wanted->name;
}

/* A run without records has no event, and goes by the first run that has one. */
struct span table_metric_label(const struct table *t, size_t run, size_t measure)
{
	const struct span name = table_metric_name(t, run, measure);

	for (size_t other = 0; other < t->runs.count && table_column(t, run, measure)->empty;
	     other++)
		run = table_column(t, other, measure)->empty ? run : other;

	const struct metric_source *source = table_column(t, run, measure)->source;
	const struct span event = table_name(t, t->runs.items[run].spelling);

	if (!span_is(name, METRIC_PERIOD) || !source || source->unit.dimension != DIMENSION_TIME)
		return name;
	return event_is_off_cpu(event)	   ? SPAN("waiting time")
	       : event_is_cpu_clock(event) ? SPAN("CPU time")
					   : name;
}

/* A row's first link to this repeat or a later one. With few gaps there is little to search. */
static const struct link *find_link(const struct table *t, const struct row *row, size_t repeat)
{
	const struct link *links = t->links.items + row->first;
	const size_t count = row->end - row->first, gaps = t->repeats.count - count;
	size_t low = repeat > gaps ? repeat - gaps : 0, high = repeat < count ? repeat : count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (links[middle].repeat < repeat)
			low = middle + 1;
		else
			high = middle;
	}
	return links + low;
}

struct link_range table_links(const struct table *t, size_t row, size_t first, size_t end)
{
	const struct link *last = t->links.items + table_row(t, row)->end;
	struct link_range range = { find_link(t, table_row(t, row), t->runs.items[first].first),
				    NULL };

	for (range.end = range.first;
	     range.end < last && range.end->repeat < t->runs.items[end - 1].end;)
		range.end++;
	return range;
}

size_t table_next_run(const struct table *t, size_t row, size_t run)
{
	const struct row *r = table_row(t, row);

	if (t->links.items[r->first].repeat < t->runs.items[0].end)
		return run + 1;

	const struct link *next = find_link(t, r, t->runs.items[run].end);

	return next < t->links.items + r->end ? t->repeats.items[next->repeat].run : t->runs.count;
}

struct tally table_tally(const struct table *t, size_t row, size_t repeat, size_t measure)
{
	const struct link *link = find_link(t, table_row(t, row), repeat);

	if (link == t->links.items + table_row(t, row)->end || link->repeat != repeat)
		return (struct tally){ 0 };
	return *table_linked_tally(t, *link, measure);
}

static void add_repeat(struct tally_stats *stats, const struct tally *tally)
{
	stats->present++;
	stats->support += tally->support;
	stats->sampling_variance += tally->variance;
	moments_add(&stats->moments, amount_as_real(tally->value));
	if (!amount_add(&stats->value, tally->value))
		stats->value = amount_real(NAN);
}

/* Counts stay exact where their mean is whole. */
static struct amount mean_of(struct amount sum, const struct moments *m)
{
	if (m->n == 1)
		return sum;
	if (sum.kind == AMOUNT_COUNT && sum.count % m->n == 0)
		return amount_count(sum.count / m->n);
	return amount_real(isfinite(amount_as_real(sum)) ? amount_as_real(sum) / (double)m->n
							 : m->mean);
}

/* In a complete repeat, what adds up and did not show up counts as nothing. */
struct tally_stats table_read(const struct table *t, size_t row, size_t run, size_t measure)
{
	const struct column *column = table_column(t, run, measure);
	const struct link_range links = table_links(t, row, run, run + 1);
	struct tally_stats stats = { 0 };
	size_t zeros = column->complete_repeats;

	for (const struct link *link = links.first; link < links.end; link++) {
		const struct repeat *repeat = &t->repeats.items[link->repeat];
		const struct tally *tally = table_linked_tally(t, *link, measure);

		if (tally->value.kind == AMOUNT_MISSING)
			continue;
		zeros -= repeat->complete && source_adds_up(&repeat->sources[measure]);
		add_repeat(&stats, tally);
	}
	moments_add_zeros(&stats.moments, zeros);
	if (stats.present) {
		stats.value = mean_of(stats.value, &stats.moments);
		stats.sampling_variance /= (double)(stats.moments.n * stats.moments.n);
	} else if (zeros && (!column->source->metric.real || column->source->metric.estimated)) {
		stats.value = amount_count(0);
	}
	return stats;
}

/* A row that a complete run lacks counts as 0, as it does in shares, though its value is missing.
 */
static double value_or_zero(const struct tally_stats *stats)
{
	return stats->value.kind || !stats->moments.n ? amount_as_real(stats->value) : 0;
}

double column_change(const struct column *column, const struct tally_stats *base,
		     const struct tally_stats *own)
{
	const double before = value_or_zero(base), now = value_or_zero(own);

	if (!column->comparable || (!base->value.kind && !own->value.kind))
		return NAN;
	return now == before ? 0 : (now - before) / fabs(before);
}

double table_share(const struct table *t, size_t row, size_t run, size_t measure,
		   const struct tally_stats *stats)
{
	if (!table_is_shared(t, row, measure) || stats->moments.n == 0)
		return NAN;
	return stats->moments.mean / table_column(t, run, measure)->total;
}

bool table_reaches(const struct table *t, size_t row, size_t run, size_t measure, double share)
{
	const struct tally_stats stats = table_read(t, row, run, measure);

	if (!source_adds_up(table_column(t, run, measure)->source))
		return stats.moments.n > 0;
	return table_share(t, row, run, measure, &stats) >= share;
}

static void add_to_sum(struct row_sum *sum, const struct table *t, size_t row, size_t run,
		       size_t measure)
{
	const struct tally_stats stats = table_read(t, row, run, measure);
	const double share = table_share(t, row, run, measure, &stats);

	sum->overflowed |= !amount_add(&sum->value, stats.value);
	sum->share += isnan(share) ? 0 : share;
}

/* The first row is read in every run, so that one which has none of the rows gets its 0. */
struct row_sum *table_add_rows(const struct table *t, size_t first, size_t end)
{
	struct row_sum *sums = xcalloc(t->columns.count, sizeof *sums);

	for (size_t row = first; row < end; row++)
		for (size_t run = 0; run < t->runs.count;
		     run = row == first ? run + 1 : table_next_run(t, row, run))
			for (size_t m = 0; m < table_measures(t); m++)
				add_to_sum(&sums[run * table_measures(t) + m], t, row, run, m);
	return sums;
}
