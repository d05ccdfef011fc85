#include "trend/history.h"

enum {
	LEAST_REPEATS = 4, /* over all runs */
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

	r->next_name = row;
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

bool history_init(struct history *h, const struct table *t, size_t measure, double min_share)
{
	const struct metric_source *source = table_column(t, 0, measure)->source;
	const size_t members = t->repeats.count;

	*h = (struct history){ t, .measure = measure };
	if (!ARRAY_TRY_EXTEND(h->rows, t->rows.count) || !ARRAY_TRY_EXTEND(h->drift, members) ||
	    !ARRAY_TRY_EXTEND(h->cells, members) || !ARRAY_TRY_EXTEND(h->scratch, members) ||
	    !ARRAY_TRY_RESERVE(h->points, t->runs.count))
		return false;
	for (size_t member = 0; member < members; member++)
		h->drift.items[member] = 1;
	for (uint32_t row = 0; row < t->rows.count && source; row++)
		weigh_row(h, row, source_adds_up(source), min_share);
	return true;
}

void history_release(struct history *h)
{
	detector_close(h->detector);
	ARRAY_RELEASE(h->rows);
	ARRAY_RELEASE(h->drift);
	ARRAY_RELEASE(h->shifts);
	ARRAY_RELEASE(h->cells);
	ARRAY_RELEASE(h->points);
	ARRAY_RELEASE(h->changes);
	ARRAY_RELEASE(h->scratch);
}

static void add_row(struct history *h, size_t row)
{
	const struct link_range links = table_links(h->t, row, 0, h->t->runs.count);

	for (const struct link *link = links.first; link < links.end; link++) {
		const struct tally *tally = table_linked_tally(h->t, *link, h->measure);
		struct history_cell *cell = &h->cells.items[link->repeat];

		if (tally->value.kind == AMOUNT_MISSING)
			continue;
		cell->value = (isnan(cell->value) ? 0 : cell->value) + amount_as_real(tally->value);
		cell->variance += tally->variance;
	}
}

/* In a complete repeat, what adds up and did not show up counts as nothing. */
static void clear_cells(struct history *h)
{
	for (size_t member = 0; member < h->cells.count; member++) {
		const struct repeat *series = &h->t->repeats.items[member];
		const bool zero = series->complete && series->keys.count &&
				  source_adds_up(&series->sources[h->measure]);

		h->cells.items[member] = (struct history_cell){ zero ? 0 : NAN, 0 };
	}
}

void history_read(struct history *h, size_t row)
{
	size_t name = row;

	clear_cells(h);
	do
		add_row(h, name);
	while (row != TOTAL_ROW && (name = h->rows.items[name].next_name) != row);
	history_make_points(h);
	for (size_t i = 0; i < h->points.count && row == TOTAL_ROW; i++)
		h->points.items[i].value *= exp(history_growth(&h->shifts, h->points.items[i].run));
}

/* The point has no repeats if none has a value, and a granularity of NAN if its value is 0. */
static struct point make_point(struct history *h, uint32_t run)
{
	struct moments values = { 0 };
	double variance = 0;

	for (size_t i = h->t->runs.items[run].first; i < h->t->runs.items[run].end; i++) {
		const struct history_cell *cell = &h->cells.items[i];
		const double drift = h->drift.items[i], value = cell->value / drift;

		if (!isfinite(value))
			continue;
		h->scratch.items[values.n] = value;
		moments_add(&values, value);
		variance += cell->variance / (drift * drift);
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
	for (uint32_t run = 0; run < h->t->runs.count; run++) {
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

/* A function may get an old name back, and then the two are in one ring already. */
void history_rename(struct history *h, uint32_t from, uint32_t to)
{
	struct history_row *rows = h->rows.items;
	uint32_t name = rows[to].next_name;

	while (name != to && name != from)
		name = rows[name].next_name;
	if (name != from) {
		name = rows[from].next_name;
		rows[from].next_name = rows[to].next_name;
		rows[to].next_name = name;
	}
	rows[to].superseded = false;
	for (name = rows[to].next_name; name != to; name = rows[name].next_name) {
		rows[name].superseded = true;
		rows[to].hot |= rows[name].hot;
	}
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
