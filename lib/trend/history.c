#include "trend/history.h"

#include "alloc/alloc.h"

enum {
	LEAST_REPEATS = 4,    /* over all runs */
	LIFETIME_MARGIN = 32, /* runs */
};

static bool is_relative(const struct table *t, size_t run, size_t measure)
{
	const struct metric_source *source = table_column(t, run, measure)->source;

	return source && source_is_relative(source);
}

bool history_uses_run(const struct table *t, size_t run, size_t measure)
{
	const struct column *column = table_column(t, run, measure);

	return !column->empty &&
	       (column->comparable || (is_relative(t, 0, measure) && is_relative(t, run, measure)));
}

bool history_is_long_enough(const struct table *t, size_t measure)
{
	size_t runs = 0, repeats = 0;

	for (size_t run = 0; run < t->runs.count; run++) {
		if (!history_uses_run(t, run, measure))
			continue;
		runs++;
		repeats += table_column(t, run, measure)->repeats;
	}
	return runs > 1 && repeats >= LEAST_REPEATS;
}

/* Where there are no shares, every row is hot. */
static void weigh_row(struct history *h, uint32_t row, bool adds_up, double min_share)
{
	const struct table *t = h->t;
	const struct link_range links = table_links(t, row, 0, t->runs.count);
	struct history_row *r = &h->rows.items[row];

	r->next_name = r->last_name = h->leaders.items[row] = row;
	for (const struct link *link = links.first; link < links.end; link++) {
		const double value =
			amount_as_real(table_linked_tally(t, *link, h->measure)->value);
		const double total = table_value(t, TOTAL_ROW, link->repeat, h->measure);
		const double share = adds_up && total > 0 ? value / total : 1;

		if (isnan(value))
			continue;
		r->hot |= share >= min_share;
		r->share += share / (double)t->repeats.count;
	}
	if (adds_up && links.first < links.end &&
	    t->repeats.items[links.first->repeat].run == t->repeats.items[links.end[-1].repeat].run)
		h->lone_share += r->share;
}

void history_init(struct history *h, const struct table *t, size_t measure, double min_share)
{
	const struct metric_source *source = table_column(t, 0, measure)->source;

	*h = (struct history){ t, .measure = measure };
	ARRAY_EXTEND(h->rows, t->rows.count);
	ARRAY_EXTEND(h->leaders, t->rows.count);
	ARRAY_EXTEND(h->values, t->repeats.count);
	ARRAY_EXTEND(h->scratch, t->repeats.count);
	ARRAY_RESERVE(h->points, t->runs.count);
	for (size_t repeat = 0; repeat < t->repeats.count; repeat++)
		ARRAY_PUSH(h->drift, 1);
	for (uint32_t row = 0; row < t->rows.count; row++)
		weigh_row(h, row, source && source_adds_up(source), min_share);
}

void history_release(struct history *h)
{
	detector_close(h->detector);
	ARRAY_RELEASE(h->rows);
	ARRAY_RELEASE(h->leaders);
	ARRAY_RELEASE(h->drift);
	ARRAY_RELEASE(h->shifts);
	ARRAY_RELEASE(h->values);
	ARRAY_RELEASE(h->points);
	ARRAY_RELEASE(h->changes);
	ARRAY_RELEASE(h->scratch);
}

static void add_row(struct history *h, size_t row)
{
	const struct link_range links = table_links(h->t, row, 0, h->t->runs.count);

	for (const struct link *link = links.first; link < links.end; link++) {
		const struct tally *tally = table_linked_tally(h->t, *link, h->measure);
		struct history_value *own = &h->values.items[link->repeat];

		if (tally->value.kind == AMOUNT_MISSING)
			continue;
		own->value = (isnan(own->value) ? 0 : own->value) + amount_as_real(tally->value);
		own->variance += tally->variance;
	}
}

/* In a complete repeat, what adds up and did not show up counts as nothing. */
static void clear_values(struct history *h)
{
	const struct table_run *runs = h->t->runs.items;

	for (size_t i = runs[h->first_run].first; i < runs[h->end_run - 1].end; i++) {
		const struct repeat *repeat = &h->t->repeats.items[i];
		const bool zero = repeat->complete && repeat->keys.count &&
				  source_adds_up(&repeat->sources[h->measure]);

		h->values.items[i] = (struct history_value){ zero ? 0 : NAN, 0 };
	}
}

/* The row has no values outside these runs. */
static void read_runs(struct history *h, size_t row, size_t first, size_t end)
{
	size_t name = row;

	h->first_run = first;
	h->end_run = end;
	clear_values(h);
	do
		add_row(h, name);
	while (row != TOTAL_ROW && (name = h->rows.items[name].next_name) != row);
	history_make_points(h);
	for (size_t i = 0; i < h->points.count && row == TOTAL_ROW; i++)
		h->points.items[i].value *= exp(history_growth(&h->shifts, h->points.items[i].run));
}

void history_read(struct history *h, size_t row)
{
	read_runs(h, row, 0, h->t->runs.count);
}

void history_read_lifetime(struct history *h, size_t row)
{
	const struct table *t = h->t;
	size_t first = t->runs.count, end = 0, name = row;

	do {
		const struct link_range links = table_links(t, name, 0, t->runs.count);
		const size_t from = t->repeats.items[links.first->repeat].run;
		const size_t to = t->repeats.items[links.end[-1].repeat].run + 1;

		first = from < first ? from : first;
		end = to > end ? to : end;
	} while (row != TOTAL_ROW && (name = h->rows.items[name].next_name) != row);
	read_runs(h, row, first > LIFETIME_MARGIN ? first - LIFETIME_MARGIN : 0,
		  end + LIFETIME_MARGIN < t->runs.count ? end + LIFETIME_MARGIN : t->runs.count);
}

/* The point has no repeats if none has a value, and a granularity of NAN if its value is 0. */
static struct point make_point(struct history *h, uint32_t run)
{
	struct moments values = { 0 };
	double variance = 0;

	for (size_t i = h->t->runs.items[run].first; i < h->t->runs.items[run].end; i++) {
		const struct history_value *own = &h->values.items[i];
		const double drift = h->drift.items[i], value = own->value / drift;

		if (!isfinite(value))
			continue;
		h->scratch.items[values.n] = value;
		moments_add(&values, value);
		variance += own->variance / (drift * drift);
	}

	const double n = (double)values.n;

	return (struct point){ run, (uint32_t)values.n,
			       n > 2 ? median(h->scratch.items, values.n) : values.mean,
			       values.mean != 0 ? variance / (n * n * fabs(values.mean)) : NAN,
			       n > 1 ? values.squares / (n * (n - 1)) : 0 };
}

void history_make_points(struct history *h)
{
	struct moments granularity = { 0 };

	h->points.count = 0;
	for (uint32_t run = (uint32_t)h->first_run; run < h->end_run; run++) {
		const struct point p = make_point(h, run);

		if (!p.repeats || !history_uses_run(h->t, run, h->measure))
			continue;
		h->points.items[h->points.count++] = p;
		if (!isnan(p.granularity))
			moments_add(&granularity, p.granularity);
	}
	for (struct point *p = h->points.items; p < h->points.items + h->points.count; p++)
		p->granularity = isnan(p->granularity) ? granularity.mean : p->granularity;
}

static uint32_t last_repeat(const struct table *t, uint32_t row)
{
	return t->links.items[t->rows.items[row].end - 1].repeat;
}

bool history_rename(struct history *h, uint32_t from, uint32_t to)
{
	struct history_row *rows = h->rows.items;
	const uint32_t old = history_function(h, from), new = history_function(h, to);
	const uint32_t last = last_repeat(h->t, old) > last_repeat(h->t, new) ? old : new;
	const uint32_t leader = find_leader(&h->leaders, from), after_from = rows[from].next_name;

	if (old == new)
		return false;
	h->leaders.items[find_leader(&h->leaders, to)] = leader;
	rows[leader].last_name = last;
	rows[last].hot = rows[old].hot || rows[new].hot;
	rows[from].next_name = rows[to].next_name;
	rows[to].next_name = after_from;
	return true;
}

uint32_t history_function(const struct history *h, size_t row)
{
	return h->rows.items[find_leader(&h->leaders, (uint32_t)row)].last_name;
}

double history_growth(const change_point_array *changes, size_t run)
{
	double growth = 0;

	for (size_t i = 0; i < changes->count && changes->items[i].run <= run; i++) {
		const struct change_point *c = &changes->items[i];

		if (c->before > 0 && c->after > 0)
			growth += change_point_progress(c, run) * log(c->after / c->before);
	}
	return growth;
}
