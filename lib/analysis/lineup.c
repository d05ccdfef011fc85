#include "analysis/lineup.h"

enum {
	LOOKAHEAD = 4, /* rows */
};

/* row_of gives, for each of the dataset's rows, the table's plus one. */
static bool visit_entries(struct table *t, uint32_t *row_of, bool counting)
{
	for (uint32_t member = 0; member < t->members.count; member++) {
		const struct member *m = &t->members.items[member];

		for (uint32_t entry = 0; entry < SET_COUNT(m->repeat->entries); entry++) {
			const struct id_pair e = m->repeat->entries.items[entry];

			if (e.first != m->event)
				continue;
			if (!row_of[e.second]) {
				if (!ARRAY_PUSH(t->rows, (struct row){ .key = e.second }))
					return false;
				row_of[e.second] = (uint32_t)t->rows.count;
			}

			const uint32_t link = t->rows.items[row_of[e.second] - 1].end++;

			if (!counting)
				t->links.items[link] = (struct link){ member, entry };
		}
	}
	return true;
}

static bool link_rows(struct table *t, id_array *row_of)
{
	uint32_t links = 0;

	if (!ARRAY_EXTEND(*row_of, SET_COUNT(t->data->rows)) ||
	    !visit_entries(t, row_of->items, true))
		return false;
	for (size_t i = 0; i < t->rows.count; i++) {
		struct row *row = &t->rows.items[i];

		row->first = links;
		links += row->end;
		row->end = row->first;
	}
	if (!ARRAY_EXTEND(t->links, links) || !visit_entries(t, row_of->items, false))
		return false;
	for (size_t i = 0; i < t->rows.count; i++)
		row_of->items[t->rows.items[i].key] = 0;
	return true;
}

static bool measure_alike(const struct supply *a, const struct supply *b)
{
	return strcmp(a->metric.name, b->metric.name) == 0 &&
	       strcmp(a->metric.unit, b->metric.unit) == 0 &&
	       supply_is_relative(a) == supply_is_relative(b);
}

static int describe_column(struct table *t, size_t run, size_t measure, struct error *err)
{
	struct column *column = table_column(t, run, measure);
	const struct column *baseline = table_column(t, 0, measure);

	for (size_t i = t->runs.items[run].first; i < t->runs.items[run].end; i++) {
		const struct repeat *repeat = t->members.items[i].repeat;
		const struct supply *supply = &repeat->supplies[measure];

		if (supply->derivation == NOT_MEASURED)
			continue;
		if (column->supply && !measure_alike(column->supply, supply))
			return error_set(
				err, "the repeats of run '%s' measure '%s' in different ways",
				table_name(t, t->runs.items[run].name).ptr, supply->metric.name);
		column->supply = supply;
		if (repeat->call_method > column->call_method)
			column->call_method = repeat->call_method;
	}
	column->comparable = column->supply && baseline->supply &&
			     measure_alike(column->supply, baseline->supply) &&
			     !supply_is_relative(column->supply);
	return 0;
}

static bool measures_anything(const struct table *t, size_t run)
{
	for (size_t m = 0; m < table_measures(t); m++)
		if (table_column(t, run, m)->supply)
			return true;
	return false;
}

static bool is_matched(const struct table *t, size_t row)
{
	for (size_t run = 0; run < t->runs.count; run++) {
		const struct table_run *r = &t->runs.items[run];
		bool listed = r->complete;

		for (size_t member = r->first; member < r->end && !listed; member++)
			listed = table_tally(t, row, member, 0) != NULL;
		if (!listed && measures_anything(t, run))
			return false;
	}
	return true;
}

static bool has_value(const struct table *t, size_t row, size_t first, size_t end, size_t measure)
{
	for (size_t member = first; member < end; member++) {
		const struct tally *tally = table_tally(t, row, member, measure);

		if (tally && tally->value.kind != AMOUNT_MISSING)
			return true;
	}
	return false;
}

/* Some run has a value, and no partial run that has the measure lacks one. */
static bool is_spoken(const struct table *t, size_t row, size_t measure)
{
	for (size_t run = 0; run < t->runs.count; run++) {
		const struct table_run *r = &t->runs.items[run];

		if (!r->complete && table_column(t, run, measure)->supply &&
		    !has_value(t, row, r->first, r->end, measure))
			return false;
	}
	return t->rows.items[row].matched && has_value(t, row, 0, t->members.count, measure);
}

static void mark_spoken(struct table *t)
{
	for (size_t row = 0; row < t->rows.count; row++)
		for (size_t m = 0; m < table_measures(t); m++)
			t->spoken.items[row * table_measures(t) + m] = is_spoken(t, row, m);
}

/* A row's tallies lie far apart, one in each repeat. */
static void prefetch_row(const struct table *t, size_t row, size_t measure)
{
	if (row >= t->rows.count)
		return;
	for (uint32_t i = t->rows.items[row].first; i < t->rows.items[row].end; i++)
		__builtin_prefetch(table_linked_tally(t, t->links.items[i], measure));
}

static int add_to_totals(struct table *t, size_t row, size_t measure, struct error *err)
{
	for (uint32_t i = t->rows.items[row].first; i < t->rows.items[row].end; i++) {
		const struct link link = t->links.items[i];
		const struct repeat *repeat = t->members.items[link.member].repeat;
		const struct supply *supply = &repeat->supplies[measure];

		if (supply->derivation != DERIVED_INCLUSIVE &&
		    !tally_add(&t->totals.items[link.member * table_measures(t) + measure],
			       table_linked_tally(t, link, measure), supply->metric.combine))
			return error_set(err, "the total of '%s' in run '%s' overflows",
					 supply->metric.name, table_name(t, repeat->run).ptr);
	}
	return 0;
}

/* Inclusive rows overlap, so their total is the profile's own. */
static int add_up(struct table *t, size_t measure, struct error *err)
{
	for (size_t row = 0; row < t->rows.count; row++) {
		prefetch_row(t, row + LOOKAHEAD, measure);
		if (table_is_spoken(t, row, measure) && add_to_totals(t, row, measure, err) < 0)
			return -1;
	}
	for (size_t member = 0; member < t->members.count; member++) {
		const struct supply *supply = &t->members.items[member].repeat->supplies[measure];
		struct tally *total = &t->totals.items[member * table_measures(t) + measure];

		if (supply->derivation == DERIVED_INCLUSIVE)
			*total = table_whole(t, member);
		else if (supply->metric.combine == COMBINE_NONE && t->rows.count > 1)
			total->value = (struct amount){ 0 };
	}
	return 0;
}

/* Where repeats of a partial run list different rows, the rows' means are what must add up. */
static double share_total(const struct table *t, size_t run, size_t measure)
{
	const struct table_run *r = &t->runs.items[run];
	const struct supply *supply = table_column(t, run, measure)->supply;
	double total = 0;

	if (!supply || !supply_adds_up(supply))
		return NAN;
	if (r->complete || r->end - r->first == 1)
		total = table_read(t, TOTAL_ROW, run, measure, false).moments.mean;
	else
		for (size_t row = 0; row < t->rows.count; row++)
			if (table_is_spoken(t, row, measure))
				total += table_read(t, row, run, measure, false).moments.mean;
	return total > 0 ? total : NAN;
}

/* A row's difference is of values where they compare, as a part of the baseline's total. */
static void compare_row(struct table *t, size_t row, size_t measure)
{
	const struct reading base = table_read(t, row, 0, measure, false);
	const double base_share = table_share(t, row, 0, measure, &base);
	const double base_total = table_column(t, 0, measure)->total;
	struct row *r = &t->rows.items[row];

	for (size_t run = 0; run < t->runs.count; run++) {
		struct column *column = table_column(t, run, measure);
		const struct reading own = run ? table_read(t, row, run, measure, false) : base;
		const double gap = fabs(table_share(t, row, run, measure, &own) - base_share);
		const double moved = fabs(own.moments.mean - base.moments.mean) /
				     (isnan(base_total) ? 1 : base_total);

		if (table_is_spoken(t, row, measure)) {
			column->agreement.mean += gap;
			column->agreement.max = fmax(column->agreement.max, gap);
		}
		if (measure > 0)
			continue;
		r->size = fmax(r->size,
			       own.moments.mean / (isnan(column->total) ? 1 : column->total));
		if (r->matched)
			r->difference = fmax(r->difference, column->comparable ? moved : gap);
	}
}

static void compare_runs(struct table *t, size_t measure)
{
	size_t spoken = 0;

	for (size_t run = 0; run < t->runs.count; run++)
		table_column(t, run, measure)->total = share_total(t, run, measure);
	for (size_t row = 0; row < t->rows.count; row++) {
		prefetch_row(t, row + LOOKAHEAD, measure);
		compare_row(t, row, measure);
		spoken += table_is_spoken(t, row, measure);
	}
	for (size_t run = 0; run < t->runs.count; run++) {
		struct column *column = table_column(t, run, measure);
		const double sum = column->agreement.mean;

		if (run == 0 || spoken == 0 || isnan(sum))
			column->agreement = (struct agreement){ NAN, NAN, NAN };
		else
			column->agreement = (struct agreement){
				sum / (double)spoken, column->agreement.max,
				column->supply->derivation == DERIVED_INCLUSIVE ? NAN : sum / 2
			};
	}
}

static int compare_rows(const void *left, const void *right, void *table)
{
	const struct row *a = left, *b = right;
	const struct table *t = table;
	const struct row_key *keys = t->data->rows.items;

	if (a->difference != b->difference)
		return a->difference > b->difference ? -1 : 1;
	if (a->size != b->size)
		return a->size > b->size ? -1 : 1;
	for (enum key key = 0; key < KEY_COUNT; key++)
		if (keys[a->key].names[key] != keys[b->key].names[key])
			return span_compare(table_name(t, keys[a->key].names[key]),
					    table_name(t, keys[b->key].names[key]));
	return 0;
}

static void swap_rows(struct row *a, struct row *b)
{
	const struct row held = *a;

	*a = *b;
	*b = held;
}

/* Brings the first `wanted` rows to the front, in order. Those that might be among them are
 * gathered behind these, and sorted in with them whenever they are as many. */
static void sort_rows(struct table *t, struct row *rows, size_t count, size_t wanted)
{
	size_t gathered = wanted && wanted < count / 2 ? wanted : count;

	qsort_r(rows, gathered, sizeof *rows, compare_rows, t);
	for (size_t i = gathered; i < count; i++) {
		if (compare_rows(&rows[i], &rows[wanted - 1], t) < 0)
			swap_rows(&rows[i], &rows[gathered++]);
		if (gathered == 2 * wanted || i + 1 == count) {
			qsort_r(rows, gathered, sizeof *rows, compare_rows, t);
			gathered = wanted;
		}
	}
}

static void order_rows(struct table *t, size_t wanted)
{
	struct row *rows = t->rows.items;

	for (size_t i = 0, matched = 0; i < t->rows.count; i++)
		if (rows[i].matched)
			swap_rows(&rows[i], &rows[matched++]);
	sort_rows(t, rows, t->matched, wanted);
	sort_rows(t, rows + t->matched, t->rows.count - t->matched, wanted);
}

int lineup_fill(struct table *t, size_t ordered_rows, id_array *scratch, struct error *err)
{
	const size_t measures = table_measures(t);

	if (!link_rows(t, scratch) || !ARRAY_EXTEND(t->spoken, t->rows.count * measures) ||
	    !ARRAY_EXTEND(t->columns, t->runs.count * measures) ||
	    !ARRAY_EXTEND(t->totals, t->members.count * measures))
		return error_memory(err);
	for (size_t i = 0; i < t->columns.count; i++)
		if (describe_column(t, i / measures, i % measures, err) < 0)
			return -1;
	for (size_t row = 0; row < t->rows.count; row++) {
		t->rows.items[row].matched = is_matched(t, row);
		t->matched += t->rows.items[row].matched;
	}
	mark_spoken(t);
	for (size_t m = 0; m < measures; m++) {
		if (add_up(t, m, err) < 0)
			return -1;
		compare_runs(t, m);
	}
	if (t->rows.count)
		order_rows(t, ordered_rows);
	mark_spoken(t);
	return 0;
}
