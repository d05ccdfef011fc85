#include "table/table.h"

#include "alloc/alloc.h"

static bool has_event(const struct series *series, uint32_t profile, uint32_t spelling)
{
	const struct id_pair event = { profile, spelling };

	return SET_FIND(series->events, &event) != SET_NOT_FOUND;
}

struct time_span table_span(const struct table *t, size_t member)
{
	const struct series *series = t->members.items[member].series;
	struct time_span longest = { 0 };

	for (size_t i = 0; i < series->profiles.count; i++) {
		const uint32_t profile = series->profiles.items[i];
		const struct profile_sums *sums = &table_aggregate(t)->sums.items[profile];
		struct time_span span = { 0 };

		for (size_t e = 0; e < sums->spans.count; e++)
			if (sums->spans.items[e].known &&
			    has_event(series, profile, sums->events.items[e].first)) {
				time_span_add(&span, sums->spans.items[e].first);
				time_span_add(&span, sums->spans.items[e].last);
			}
		if (span.known && span.last - span.first >= longest.last - longest.first)
			longest = span;
	}
	return longest;
}

static void add_path_costs(const struct table *t, const struct series *series, uint32_t number,
			   size_t measure, path_cost_array *costs)
{
	const struct aggregate *agg = table_aggregate(t);
	const struct profile *profile = &agg->profiles.items[number];
	const key_set keys = t->data->plan->keys.set;
	const uint32_t view =
		profile_choose_view(profile, keys | (keys & KEY_BIT(KEY_STACK) ? FRAME_KEYS : 0));
	const struct metric_source source = measure_source(
		profile, table_name(t, series->spelling),
		SET_COUNT(agg->sums.items[number].events) && !series->sources[measure].unweighted &&
				strcmp(series->sources[measure].metric.name, METRIC_SAMPLES) != 0
			? 0
			: CONTEXT_UNWEIGHTED,
		t->data->plan->measures.items[measure]);
	const struct sums *sums = &agg->sums.items[number].sums[source.sums];
	const double factor = source.unit.dimension
				      ? source.unit.factor / series->sources[measure].unit.factor
				      : 1;

	for (uint32_t i = 0; i < SET_COUNT(sums->entries) && source.derivation; i++) {
		const struct id_pair entry = sums->entries.items[i];
		const struct context_key *context = &agg->contexts.items[entry.first];
		struct tally tally = sums_get(sums, i, source.index);

		if (context->view != view || !has_event(series, number, context->event) ||
		    !tally.value.kind)
			continue;
		if (factor != 1) {
			tally.value = amount_real(amount_as_real(tally.value) * factor);
			tally.variance *= factor * factor;
		}
		ARRAY_PUSH(*costs, (struct path_cost){ entry.first, entry.second, tally });
	}
}

void table_path_costs(const struct table *t, size_t member, size_t measure, path_cost_array *costs)
{
	const struct series *series = t->members.items[member].series;

	costs->count = 0;
	for (size_t i = 0; i < series->profiles.count; i++)
		add_path_costs(t, series, series->profiles.items[i], measure, costs);
}

bool table_index_rows(const struct table *t, id_array *row_of)
{
	if (!ARRAY_TRY_EXTEND(*row_of, SET_COUNT(t->data->rows.keys)))
		return false;
	for (uint32_t row = 0; row < t->rows.count; row++)
		row_of->items[t->rows.items[row].key] = row + 1;
	return true;
}

struct span table_row_name(const struct table *t, size_t row, enum key key)
{
	return row_map_key_name(&t->data->rows, t->rows.items[row].key, key);
}

struct span table_metric_name(const struct table *t, size_t run, size_t measure)
{
	const struct metric_source *source = table_column(t, run, measure)->source;
	const struct measure *wanted = &t->data->plan->measures.items[measure];

	return source		   ? span_of(source->metric.name)
	       : wanted->inclusive ? SPAN(MEASURE_INCLUSIVE)
				   : wanted->name;
}

/* A row's first link to this member or a later one. With few gaps there is little to search. */
static const struct link *find_link(const struct table *t, const struct row *row, size_t member)
{
	const struct link *links = t->links.items + row->first;
	const size_t count = row->end - row->first, gaps = t->members.count - count;
	size_t low = member > gaps ? member - gaps : 0, high = member < count ? member : count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (links[middle].member < member)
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
	     range.end < last && range.end->member < t->runs.items[end - 1].end;)
		range.end++;
	return range;
}

size_t table_next_run(const struct table *t, size_t row, size_t run)
{
	const struct row *r = table_row(t, row);

	if (t->links.items[r->first].member < t->runs.items[0].end)
		return run + 1;

	const struct link *next = find_link(t, r, t->runs.items[run].end);

	return next < t->links.items + r->end ? t->members.items[next->member].run : t->runs.count;
}

struct tally table_tally(const struct table *t, size_t row, size_t member, size_t measure)
{
	const struct link *link = find_link(t, table_row(t, row), member);

	if (link == t->links.items + table_row(t, row)->end || link->member != member)
		return (struct tally){ 0 };
	return *table_linked_tally(t, *link, measure);
}

static void add_repeat(struct reading *reading, const struct tally *tally, double drift)
{
	const double value = amount_as_real(tally->value) / drift;

	reading->present++;
	reading->support += tally->support;
	reading->sampling_variance += tally->variance / (drift * drift);
	moments_add(&reading->moments, value);
	if (!amount_add(&reading->value, drift == 1 ? tally->value : amount_real(value)))
		reading->value = amount_real(NAN);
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
struct reading table_read(const struct table *t, size_t row, size_t run, size_t measure,
			  bool scaled)
{
	const struct column *column = table_column(t, run, measure);
	const struct link_range links = table_links(t, row, run, run + 1);
	struct reading reading = { 0 };
	size_t zeros = column->complete_repeats;

	for (const struct link *link = links.first; link < links.end; link++) {
		const struct series *series = t->members.items[link->member].series;
		const struct tally *tally = table_linked_tally(t, *link, measure);

		if (tally->value.kind == AMOUNT_MISSING)
			continue;
		zeros -= series->complete && source_adds_up(&series->sources[measure]);
		add_repeat(&reading, tally,
			   scaled ? t->drift.items[link->member * table_measures(t) + measure] : 1);
	}
	moments_add_zeros(&reading.moments, zeros);
	if (reading.present) {
		reading.value = mean_of(reading.value, &reading.moments);
		reading.sampling_variance /= (double)(reading.moments.n * reading.moments.n);
	} else if (zeros && (!column->source->metric.real || column->source->metric.estimated)) {
		reading.value = amount_count(0);
	}
	return reading;
}

double table_share(const struct table *t, size_t row, size_t run, size_t measure,
		   const struct reading *reading)
{
	if (!table_is_shared(t, row, measure) || reading->moments.n == 0)
		return NAN;
	return reading->moments.mean / table_column(t, run, measure)->total;
}

bool table_reaches(const struct table *t, size_t row, size_t run, size_t measure, double share)
{
	const struct reading reading = table_read(t, row, run, measure, false);

	if (!source_adds_up(table_column(t, run, measure)->source))
		return reading.moments.n > 0;
	return table_share(t, row, run, measure, &reading) >= share;
}

static void add_to_sum(struct row_sum *sum, const struct table *t, size_t row, size_t run,
		       size_t measure)
{
	const struct reading reading = table_read(t, row, run, measure, false);
	const double share = table_share(t, row, run, measure, &reading);

	sum->overflowed |= !amount_add(&sum->value, reading.value);
	sum->share += isnan(share) ? 0 : share;
}

/* The first row is read in every run, so that one which has none of the rows gets its 0. */
struct row_sum *table_add_rows(const struct table *t, size_t first, size_t end)
{
	struct row_sum *sums = calloc(t->columns.count, sizeof *sums);

	for (size_t row = first; row < end && sums; row++)
		for (size_t run = 0; run < t->runs.count;
		     run = row == first ? run + 1 : table_next_run(t, row, run))
			for (size_t m = 0; m < table_measures(t); m++)
				add_to_sum(&sums[run * table_measures(t) + m], t, row, run, m);
	return sums;
}

static bool measures_anything(const struct table *t, size_t run)
{
	for (size_t m = 0; m < table_measures(t); m++)
		if (table_column(t, run, m)->source)
			return true;
	return false;
}

static bool has_value(const struct table *t, struct link_range links, size_t measure)
{
	for (const struct link *link = links.first; link < links.end; link++)
		if (table_linked_tally(t, *link, measure)->value.kind != AMOUNT_MISSING)
			return true;
	return false;
}

static void match_row(struct table *t, size_t row, const id_array *partial_runs)
{
	bool *shared = &t->shared.items[row * table_measures(t)], matched = true;

	for (size_t m = 0; m < table_measures(t); m++)
		shared[m] = has_value(t, table_links(t, row, 0, t->runs.count), m);
	for (size_t i = 0; i < partial_runs->count && matched; i++) {
		const uint32_t run = partial_runs->items[i];
		const struct link_range links = table_links(t, row, run, run + 1);

		matched = links.first < links.end;
		for (size_t m = 0; m < table_measures(t); m++)
			shared[m] &= matched &&
				     (!table_column(t, run, m)->source || has_value(t, links, m));
	}
	t->rows.items[row].matched = matched;
	t->matched += matched;
}

static bool match_rows(struct table *t)
{
	id_array partial_runs = { 0 };
	bool fine = ARRAY_TRY_EXTEND(t->shared, t->rows.count * table_measures(t));

	for (uint32_t run = 0; run < t->runs.count && fine; run++)
		if (!t->runs.items[run].complete && measures_anything(t, run))
			fine = ARRAY_TRY_PUSH(partial_runs, run);
	for (size_t row = 0; row < t->rows.count && fine; row++)
		match_row(t, row, &partial_runs);
	ARRAY_RELEASE(partial_runs);
	return fine;
}

static int add_to_totals(struct table *t, size_t row, size_t measure, struct error *err)
{
	for (uint32_t i = t->rows.items[row].first; i < t->rows.items[row].end; i++) {
		const struct link link = t->links.items[i];
		const struct series *series = t->members.items[link.member].series;
		const struct metric_source *source = &series->sources[measure];

		if (source->derivation != DERIVED_INCLUSIVE &&
		    !tally_add(&t->totals.items[link.member * table_measures(t) + measure],
			       table_linked_tally(t, link, measure), source->metric.combine))
			return error_set(err, "the total of '%s' in run '%s' overflows",
					 source->metric.name, table_name(t, series->run).ptr);
	}
	return 0;
}

/* Inclusive rows overlap, so their total is the profile's own. */
static int add_up(struct table *t, size_t measure, struct error *err)
{
	for (size_t row = 0; row < t->rows.count; row++)
		if (table_is_shared(t, row, measure) && add_to_totals(t, row, measure, err) < 0)
			return -1;
	for (size_t member = 0; member < t->members.count; member++) {
		const struct series *series = t->members.items[member].series;
		const struct metric_source *source = &series->sources[measure];
		struct tally *total = &t->totals.items[member * table_measures(t) + measure];

		if (source->derivation == DERIVED_INCLUSIVE)
			*total = series->wholes[measure];
		else if (source->metric.combine == COMBINE_NONE && t->rows.count > 1)
			total->value = (struct amount){ 0 };
	}
	return 0;
}

/* Where repeats of a partial run list different rows, the rows' means are what must add up. */
static double share_total(const struct table *t, size_t run, size_t measure)
{
	const struct table_run *r = &t->runs.items[run];
	const struct metric_source *source = table_column(t, run, measure)->source;
	double total = 0;

	if (!source || !source_adds_up(source))
		return NAN;
	if (r->complete || r->end - r->first == 1)
		total = table_mean(t, TOTAL_ROW, run, measure);
	else
		for (size_t row = 0; row < t->rows.count; row++)
			if (table_is_shared(t, row, measure))
				total += table_mean(t, row, run, measure);
	return total > 0 ? total : NAN;
}

/* A row's difference is of values where they compare, as a part of the baseline's total. */
static void compare_cell(struct table *t, size_t row, size_t run, size_t measure,
			 const struct reading *base)
{
	struct column *column = table_column(t, run, measure);
	const double base_total = table_column(t, 0, measure)->total;
	const struct reading own = run ? table_read(t, row, run, measure, false) : *base;
	const double gap = fabs(table_share(t, row, run, measure, &own) -
				table_share(t, row, 0, measure, base));
	const double change =
		fabs(own.moments.mean - base->moments.mean) / (isnan(base_total) ? 1 : base_total);
	struct row *r = &t->rows.items[row];

	if (table_is_shared(t, row, measure)) {
		column->agreement.mean += gap;
		column->agreement.max = fmax(column->agreement.max, gap);
	}
	if (measure > 0)
		return;
	r->size = fmax(r->size, own.moments.mean / (isnan(column->total) ? 1 : column->total));
	if (r->matched)
		r->difference = fmax(r->difference, column->comparable ? change : gap);
}

static void compare_runs(struct table *t, size_t measure)
{
	size_t shared = 0;

	for (size_t run = 0; run < t->runs.count; run++)
		table_column(t, run, measure)->total = share_total(t, run, measure);
	for (size_t row = 0; row < t->rows.count; row++) {
		const struct reading base = table_read(t, row, 0, measure, false);

		for (size_t run = 0; run < t->runs.count; run = table_next_run(t, row, run))
			compare_cell(t, row, run, measure, &base);
		shared += table_is_shared(t, row, measure);
	}
	for (size_t run = 0; run < t->runs.count; run++) {
		struct column *column = table_column(t, run, measure);
		const double sum = column->agreement.mean;

		if (run == 0 || shared == 0 ||
		    isnan(sum + column->total + table_column(t, 0, measure)->total))
			column->agreement = (struct agreement){ NAN, NAN, NAN };
		else
			column->agreement = (struct agreement){
				sum / (double)shared, column->agreement.max,
				column->source->derivation == DERIVED_INCLUSIVE ? NAN : sum / 2
			};
	}
}

int table_compare(struct table *t, struct error *err)
{
	if (!match_rows(t) || !ARRAY_TRY_EXTEND(t->totals, t->members.count * table_measures(t)))
		return error_memory(err);
	for (size_t m = 0; m < table_measures(t); m++) {
		if (add_up(t, m, err) < 0)
			return -1;
		compare_runs(t, m);
	}
	return 0;
}
