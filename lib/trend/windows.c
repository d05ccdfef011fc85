#include "trend/windows.h"

#include "alloc/alloc.h"
#include "table/build.h"

enum {
	CLEAR_SAMPLES = 16, /* with so many, a row is never absent by chance */
};

/* The parts of a change that must have moved, as for the verdict `moved`. */
static const double most_of_rise = 0.5, most_of_fall = 0.75;

static uint32_t run_of(const struct table *t, struct link link)
{
	return t->repeats.items[link.repeat].run;
}

static bool is_clear(const struct windows *ws, struct link link)
{
	const struct tally *tally = table_linked_tally(ws->t, link, ws->measure);
	const double value = amount_as_real(tally->value);
	const double total = table_column(ws->t, run_of(ws->t, link), ws->measure)->total;

	return value >= ws->criteria.min_share * total &&
	       value * value >= CLEAR_SAMPLES * tally->variance;
}

static void find_successions(struct windows *ws)
{
	const struct table *t = ws->t;
	bool *ended = xcalloc(t->runs.count + 1, sizeof *ended);

	ARRAY_EXTEND(ws->successions, t->runs.count);
	for (size_t row = 0; row < t->rows.count; row++) {
		const struct link first = t->links.items[t->rows.items[row].first];
		const struct link last = t->links.items[t->rows.items[row].end - 1];

		ws->successions.items[run_of(t, first)] |= is_clear(ws, first);
		ended[run_of(t, last) + 1] |= is_clear(ws, last);
	}
	for (size_t run = 0; run < t->runs.count; run++)
		ws->successions.items[run] &= ended[run];
	free(ended);
}

void windows_init(struct windows *ws, const struct table *t, size_t measure,
		  const struct criteria *criteria)
{
	*ws = (struct windows){ t, measure, .criteria = *criteria };
	ws->criteria.single_runs = true;
	find_successions(ws);
}

void windows_release(struct windows *ws)
{
	ARRAY_RELEASE(ws->successions);
	ARRAY_RELEASE(ws->moves);
	ARRAY_RELEASE(ws->row_of_key);
	ARRAY_RELEASE(ws->scratch);
}

struct window windows_around(const struct windows *ws, size_t run)
{
	const bool *successions = ws->successions.items;
	struct window w = { run - 1, run, run + 1 };

	while (w.first > 0 && run - w.first < WINDOW_RUNS && !successions[w.first])
		w.first--;
	while (w.end < ws->successions.count && w.end - run < WINDOW_RUNS && !successions[w.end])
		w.end++;
	return w;
}

/* Adds the revisions from `first` up to `end` as repeats of one run, named as `nearest` is. */
static void add_side(struct table *pair, const struct windows *ws, size_t first, size_t end,
		     size_t nearest)
{
	const struct table *t = ws->t;

	for (size_t i = t->runs.items[first].first; i < t->runs.items[end - 1].end; i++)
		if (history_uses_run(t, t->repeats.items[i].run, ws->measure))
			table_add_repeat(pair, &t->repeats.items[i], t->runs.items[nearest].name);
}

static bool is_absent(const struct windows *ws, uint32_t row, size_t first, size_t end)
{
	const struct link_range links = table_links(ws->t, row, first, end);

	for (const struct link *link = links.first; link < links.end; link++)
		if (amount_as_real(table_linked_tally(ws->t, *link, ws->measure)->value) > 0)
			return false;
	return true;
}

/* Whether a row of the pair has most of what the row with this key had. */
static bool takes_over(const struct windows *ws, const struct table *pair, size_t row, uint32_t key)
{
	size_t from = 0;

	while (pair->rows.items[from].key != key)
		from++;
	return table_mean(pair, row, 1, ws->measure) >=
	       most_of_fall * table_mean(pair, from, 0, ws->measure);
}

static void add_move(struct windows *ws, struct window w, const struct table *pair, size_t row,
		     const struct judgement *j)
{
	const uint32_t own = id_of(ws->row_of_key.items[pair->rows.items[row].key]);
	const uint32_t other = id_of(ws->row_of_key.items[j->partner]);
	struct window_move move = { .gained = j->over_threshold,
				    .from = j->over_threshold ? other : own,
				    .to = j->over_threshold ? own : other };

	move.explained = j->verdict == VERDICT_MOVED || (!move.gained && j->moved >= most_of_fall);
	move.renamed =
		is_absent(ws, move.from, w.run, w.end) && is_absent(ws, move.to, w.first, w.run) &&
		j->partners == 1 &&
		(move.gained ? takes_over(ws, pair, row, j->partner) : j->moved >= most_of_rise);
	ARRAY_PUSH(ws->moves, move);
}

static int judge_pair(struct windows *ws, struct window w, struct table *pair, struct error *err)
{
	table_array tables = { pair, 1, 1 };
	struct verdicts verdicts = { 0 };

	if (table_end(pair, &ws->scratch, err) < 0 || table_compare(pair, err) < 0)
		return -1;
	if (!ws->row_of_key.count)
		table_index_rows(ws->t, &ws->row_of_key);
	verdicts_find(&verdicts, &ws->criteria, &tables);
	for (size_t row = 0; row < pair->rows.count; row++) {
		const struct judgement j = verdicts_get(&verdicts, pair, row, 1, ws->measure);

		if (j.partners)
			add_move(ws, w, pair, row, &j);
	}
	verdicts_release(&verdicts);
	return 0;
}

int windows_judge(struct windows *ws, struct window w, struct error *err)
{
	struct table pair = table_begin(ws->t->set);

	ws->moves.count = 0;
	add_side(&pair, ws, w.first, w.run, w.run - 1);
	add_side(&pair, ws, w.run, w.end, w.run);

	const int status = pair.runs.count == 2 ? judge_pair(ws, w, &pair, err) : 0;

	table_discard(&pair);
	return status;
}
