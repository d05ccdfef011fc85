#include "analysis/table.h"

#define LOOKAHEAD ((size_t)8) /* rows */

void table_release(struct table *t)
{
	ARRAY_RELEASE(t->members);
	ARRAY_RELEASE(t->runs);
	ARRAY_RELEASE(t->rows);
	ARRAY_RELEASE(t->links);
	ARRAY_RELEASE(t->spoken);
	ARRAY_RELEASE(t->columns);
	ARRAY_RELEASE(t->totals);
	ARRAY_RELEASE(t->drift);
}

/* A thread may really have an empty comm. */
struct span table_row_name(const struct table *t, size_t row, enum key key)
{
	const uint32_t name = t->data->rows.items[t->rows.items[row].key].names[key];

	return name || key == KEY_COMM ? table_name(t, name) : SPAN(UNKNOWN_NAME);
}

struct span table_metric_name(const struct table *t, size_t run, size_t measure)
{
	const struct supply *supply = table_column(t, run, measure)->supply;

	return supply ? span_of(supply->metric.name) : t->data->plan->measures.items[measure];
}

const struct tally *table_tally(const struct table *t, size_t row, size_t member, size_t measure)
{
	if (row == TOTAL_ROW)
		return &t->totals.items[member * table_measures(t) + measure];

	const struct link *links = t->links.items + t->rows.items[row].first;
	const size_t count = t->rows.items[row].end - t->rows.items[row].first;
	const size_t absent = t->members.count - count;
	/* The link is at most as far from the member's own position as there are absent members. */
	size_t low = member > absent ? member - absent : 0, high = member < count ? member : count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (links[middle].member < member)
			low = middle + 1;
		else
			high = middle;
	}
	if (low == count || links[low].member != member)
		return NULL;
	return table_linked_tally(t, links[low], measure);
}

struct tally table_whole(const struct table *t, size_t member)
{
	const struct member *m = &t->members.items[member];

	return m->event < m->repeat->events.count ? m->repeat->events.items[m->event].whole
						  : (struct tally){ 0 };
}

/* In a complete repeat, what adds up and did not show up counts as nothing. */
struct reading table_read(const struct table *t, size_t row, size_t run, size_t measure,
			  bool scaled)
{
	const struct table_run *r = &t->runs.items[run];
	struct reading reading = { 0 };
	bool zero_is_a_value = false;
	double sum = 0;

	for (size_t member = r->first; member < r->end; member++) {
		const struct repeat *repeat = t->members.items[member].repeat;
		const struct supply *supply = &repeat->supplies[measure];
		const struct tally *tally = table_tally(t, row, member, measure);
		const double drift =
			scaled ? t->drift.items[member * table_measures(t) + measure] : 1;

		if (tally && tally->value.kind != AMOUNT_MISSING) {
			reading.value = tally->value;
			reading.present++;
			reading.support += tally->support;
			reading.sampling_variance += tally->variance / (drift * drift);
			sum += amount_as_real(tally->value) / drift;
			moments_add(&reading.moments, amount_as_real(tally->value) / drift);
		} else if (repeat->complete && supply_adds_up(supply)) {
			zero_is_a_value |= !supply->metric.real || supply_is_relative(supply);
			moments_add(&reading.moments, 0);
		}
	}

	const double n = (double)reading.moments.n;

	if (reading.present == 0)
		reading.value = zero_is_a_value ? amount_count(0) : (struct amount){ 0 };
	else if (n > 1 || scaled)
		reading.value = amount_real(isfinite(sum) ? sum / n : reading.moments.mean);
	if (n > 1)
		reading.sampling_variance /= n * n;
	return reading;
}

double table_share(const struct table *t, size_t row, size_t run, size_t measure,
		   const struct reading *reading)
{
	if (!table_is_spoken(t, row, measure) || reading->moments.n == 0)
		return NAN;
	return reading->moments.mean / table_column(t, run, measure)->total;
}

/* Sorting has scattered the rows' links, and the tallies behind those, so both are sent for early.
 */
bool table_add_rows(const struct table *t, size_t first, size_t end, size_t run, size_t measure,
		    struct amount *value, double *share)
{
	const size_t member = t->runs.items[run].first;

	for (size_t row = first; row < end; row++) {
		if (row + 2 * LOOKAHEAD < end) {
			const struct row *far = &t->rows.items[row + 2 * LOOKAHEAD];

			if (far->first + member < far->end)
				__builtin_prefetch(&t->links.items[far->first + member]);
			__builtin_prefetch(table_tally(t, row + LOOKAHEAD, member, measure));
		}

		const struct reading reading = table_read(t, row, run, measure, false);
		const double own = table_share(t, row, run, measure, &reading);

		if (!amount_add(value, reading.value))
			return false;
		*share += isnan(own) ? 0 : own;
	}
	return true;
}
