/* Sets a table's runs against each other: its matched rows, totals, shares and differences. */
#include "alloc/alloc.h"
#include "table/build.h"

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

static void match_rows(struct table *t)
{
	id_array partial_runs = { 0 };

	ARRAY_EXTEND(t->shared, t->rows.count * table_measures(t));
	for (uint32_t run = 0; run < t->runs.count; run++)
		if (!t->runs.items[run].complete && measures_anything(t, run))
			ARRAY_PUSH(partial_runs, run);
	for (size_t row = 0; row < t->rows.count; row++)
		match_row(t, row, &partial_runs);
	ARRAY_RELEASE(partial_runs);
}

static int add_to_totals(struct table *t, size_t row, size_t measure, struct error *err)
{
	for (uint32_t i = t->rows.items[row].first; i < t->rows.items[row].end; i++) {
		const struct link link = t->links.items[i];
		const struct repeat *repeat = &t->repeats.items[link.repeat];
		const struct metric_source *source = &repeat->sources[measure];

		if (source->derivation != DERIVED_INCLUSIVE &&
		    !tally_add(&t->totals.items[link.repeat * table_measures(t) + measure],
			       table_linked_tally(t, link, measure), source->metric.combine))
			return error_set(err, "the total of '%s' in run '%s' overflows",
					 source->metric.name, table_name(t, repeat->run_name).ptr);
	}
	return 0;
}

/* Inclusive rows overlap, so their total is the profile's own. */
static int add_up(struct table *t, size_t measure, struct error *err)
{
	for (size_t row = 0; row < t->rows.count; row++)
		if (table_is_shared(t, row, measure) && add_to_totals(t, row, measure, err) < 0)
			return -1;
	for (size_t i = 0; i < t->repeats.count; i++) {
		const struct repeat *repeat = &t->repeats.items[i];
		const struct metric_source *source = &repeat->sources[measure];
		struct tally *total = &t->totals.items[i * table_measures(t) + measure];

		if (source->derivation == DERIVED_INCLUSIVE)
			*total = repeat->wholes[measure];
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
			 const struct tally_stats *base)
{
	struct column *column = table_column(t, run, measure);
	const double base_total = table_column(t, 0, measure)->total;
	const struct tally_stats own = run ? table_read(t, row, run, measure) : *base;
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
		const struct tally_stats base = table_read(t, row, 0, measure);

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
	match_rows(t);
	ARRAY_EXTEND(t->totals, t->repeats.count * table_measures(t));
	for (size_t m = 0; m < table_measures(t); m++) {
		if (add_up(t, m, err) < 0)
			return -1;
		compare_runs(t, m);
	}
	return 0;
}
