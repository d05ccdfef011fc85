#include "trend/trend.h"

#include "alloc/alloc.h"

/* The chance of a false finding in any of the rows and totals. */
static const double alpha = 0.02;
static const double hot_share = 0.02;

/* The total is noisier than the row that changed it, which knows better when that was. */
static void align_total(const struct row_changes *rc, struct change_point *total)
{
	const struct change_point own = *total;
	double most = fabs(own.after - own.before) / 3;

	for (const struct row_change *e = rc->found.items; e <= &ARRAY_LAST(rc->found); e++) {
		const double rise =
			(e->at.after - e->at.before) * (own.after > own.before ? 1 : -1);

		if (e->row == TOTAL_ROW || e->dropped || e->doubtful || !(rise > most) ||
		    own.run < own.end || e->at.run < e->at.end || e->at.run < own.earliest ||
		    e->at.run > own.latest)
			continue;
		most = rise;
		*total = e->at;
		total->before = own.before;
		total->after = own.after;
	}
}

static struct trend_change judge(const struct row_changes *rc, const struct row_change *e)
{
	const enum direction direction = history_source(&rc->history)->metric.direction;
	const bool bad = (e->at.after > e->at.before) == (direction == HIGHER_IS_WORSE);
	const double shift = row_changes_shift_near(rc, &e->at) - 1;
	struct trend_change c = { e->at, bad ? VERDICT_WORSE : VERDICT_BETTER,
				  e->row == TOTAL_ROW && shift / change_point_size(&e->at) > 0.5
					  ? shift
					  : NAN };

	if (direction == NEITHER_IS_WORSE)
		c.verdict = NO_VERDICT;
	if (e->row == TOTAL_ROW && isnan(c.typical))
		align_total(rc, &c.at);
	return c;
}

static void add_line(struct trend *trend, struct history *h, size_t row)
{
	double *values = xcalloc(h->t->runs.count, sizeof *values);

	history_read(h, row);
	for (size_t run = 0; run < h->t->runs.count; run++)
		values[run] = NAN;
	for (size_t i = 0; i < h->points.count; i++)
		values[h->points.items[i].run] = h->points.items[i].value;
	ARRAY_PUSH(trend->lines, (struct trend_line){ h->t, row, h->measure, .values = values });
}

static void add_change(struct trend *trend, struct row_changes *rc, const struct row_change *e)
{
	struct history *h = &rc->history;
	struct trend_line *line = trend->lines.count ? &ARRAY_LAST(trend->lines) : NULL;
	const double total = table_column(h->t, e->at.run, h->measure)->total;
	const double size =
		isnan(total) ? change_point_size(&e->at) : (e->at.after - e->at.before) / total;

	if (e->doubtful) {
		ARRAY_PUSH(trend->doubts, (struct trend_doubt){ h->t, e->row, h->measure, e->at });
		return;
	}
	if (!line || line->table != h->t || line->measure != h->measure || line->row != e->row)
		add_line(trend, h, e->row);
	line = &ARRAY_LAST(trend->lines);
	line->importance = fmax(line->importance, fabs(size));
	ARRAY_PUSH(line->changes, judge(rc, e));
}

static void add_results(struct trend *trend, struct row_changes *rc)
{
	for (size_t i = 0; i < rc->found.count; i++)
		if (!rc->found.items[i].dropped)
			add_change(trend, rc, &rc->found.items[i]);
	for (size_t i = 0; i < rc->moves.count; i++)
		ARRAY_PUSH(trend->moves, rc->moves.items[i]);
}

/* For each table and measure that has enough runs. */
typedef ARRAY(struct row_changes) search_array;

static int add_search(search_array *searches, const struct table *t, size_t measure,
		      const struct criteria *criteria, struct error *err)
{
	if (!history_is_long_enough(t, measure))
		return 0;
	ARRAY_EXTEND(*searches, searches->count + 1);
	row_changes_init(&ARRAY_LAST(*searches), t, measure, criteria);
	if (ARRAY_LAST(*searches).history.lone_share > 0.5 && t->runs.count > 2)
		return error_set(err, "most of the cost is in rows that only one run has; match "
				      "their names with join-runs, or choose other keys with --by");
	return 0;
}

static int plan_searches(search_array *searches, const struct table_set *set,
			 const struct criteria *criteria, struct error *err)
{
	for (const struct table *t = set->tables.items; t <= &ARRAY_LAST(set->tables); t++)
		for (size_t measure = 0; measure < table_measures(t); measure++)
			if (add_search(searches, t, measure, criteria, err) < 0)
				return -1;
	if (searches->count == 0)
		return error_set(
			err,
			"a history needs 4 runs that measure the same thing, or 2 with repeats (in "
			"a table, a column names the runs); check-runs compares fewer");
	return 0;
}

static int by_importance(const void *left, const void *right)
{
	const struct trend_line *a = left, *b = right;

	if (a->table != b->table)
		return COMPARE(a->table, b->table);
	if ((a->row == TOTAL_ROW) != (b->row == TOTAL_ROW))
		return COMPARE(b->row, a->row);
	if (a->importance != b->importance)
		return COMPARE(b->importance, a->importance);
	return a->row != b->row ? COMPARE(a->row, b->row) : COMPARE(a->measure, b->measure);
}

int trend_find(struct trend *trend, const struct table_set *set, const struct criteria *criteria,
	       struct error *err)
{
	search_array searches = { 0 };

	*trend = (struct trend){ .threshold = criteria->threshold };

	int status = plan_searches(&searches, set, criteria, err);

	for (size_t i = 0; i < searches.count; i++)
		trend->tested += searches.items[i].tests;
	for (size_t i = 0; i < searches.count; i++) {
		if (status == 0)
			status = row_changes_find(&searches.items[i],
						  alpha / fmax(1, (double)trend->tested), err);
		if (status == 0)
			add_results(trend, &searches.items[i]);
		row_changes_release(&searches.items[i]);
	}
	ARRAY_RELEASE(searches);
	ARRAY_SORT(trend->lines, by_importance);
	return status;
}

void trend_release(struct trend *trend)
{
	for (size_t i = 0; i < trend->lines.count; i++) {
		free(trend->lines.items[i].values);
		ARRAY_RELEASE(trend->lines.items[i].changes);
	}
	ARRAY_RELEASE(trend->lines);
	ARRAY_RELEASE(trend->moves);
	ARRAY_RELEASE(trend->doubts);
}

/* The rows are in order of first appearance. */
static bool changes_module(const struct table *t, id_array *ends)
{
	for (size_t row = 0; row < t->rows.count; row++) {
		const struct row *r = &t->rows.items[row];
		const uint32_t symbol = table_row_key(t, row)->names[KEY_SYMBOL];

		if (!symbol || r->size < hot_share)
			continue;
		ARRAY_EXTEND(*ends, (size_t)symbol + 1);
		if (ends->items[symbol] && ends->items[symbol] <= t->links.items[r->first].repeat)
			return true;
		ends->items[symbol] = t->links.items[r->end - 1].repeat + 1;
	}
	return false;
}

bool trend_modules_vary(const struct table_set *set)
{
	id_array ends = { 0 }; /* for each symbol, the repeat after the last that its row has */
	bool vary = false;

	for (size_t i = 0; i < set->tables.count && !vary; i++, ends.count = 0)
		vary = changes_module(&set->tables.items[i], &ends);
	ARRAY_RELEASE(ends);
	return vary;
}

double trend_level(const struct trend_line *line, size_t run)
{
	const struct trend_change *c = line->changes.items;

	while (c < &ARRAY_LAST(line->changes) && c[1].at.run <= run)
		c++;
	return c->at.before + (c->at.after - c->at.before) * change_point_progress(&c->at, run);
}
