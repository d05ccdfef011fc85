#include "trend/search.h"
#include "table/build.h"

#include "alloc/alloc.h"
#include "table/build.h"

enum {
	WINDOW_RUNS = 6,    /* on each side of a step, to tell what moved */
	CLEAR_SAMPLES = 16, /* with so many, a row is never absent by chance */
};

/* The parts of a change that must have moved, as for the verdict `moved`. */
static const double most_of_rise = 0.5, most_of_fall = 0.75;

/* To tell what moved at a run, those from `first` up to it are the baseline of those up to `end`.
 */
struct window {
	size_t first, run, end;
};

static bool has_total(const struct history *h)
{
	const struct metric_source *source = history_source(h);

	return source && !source_is_relative(source) &&
	       (h->t->plan->keys.count == 0 || (source_adds_up(source) && h->t->matched > 0));
}

static bool is_tested(const struct history *h, size_t row)
{
	return h->t->plan->keys.count && h->rows.items[row].hot && !h->rows.items[row].superseded;
}

double search_shift_near(const struct search *s, const struct change_point *c)
{
	const struct history *h = &s->history;

	return exp(history_growth(&h->shifts, c->end > c->latest ? c->end : c->latest) -
		   history_growth(&h->shifts, c->earliest - 1));
}

/* A row that stayed as it was while all the others changed has not changed. */
static bool stands(const struct search *s, size_t row, struct change_point c)
{
	const struct history *h = &s->history;
	const double sign = c.after > c.before ? 1 : -1;
	const double total = table_column(h->t, c.run, h->measure)->total;

	if (row == TOTAL_ROW)
		return true;
	if (fmax(c.before, c.after) * h->drift.items[h->t->runs.items[c.run].first] <
	    s->criteria.min_share * total)
		return false;
	c.after *= search_shift_near(s, &c);
	return sign * change_point_size(&c) > s->criteria.threshold;
}

static bool add_change(struct search *s, struct row_change e)
{
	return !stands(s, e.row, e.at) || ARRAY_TRY_PUSH(s->changes, e);
}

static bool test_row(struct search *s, size_t row)
{
	struct history *h = &s->history;
	struct row_change last = { row, .doubtful = true };

	history_read(h, row);
	if (!history_detect(h))
		return false;
	for (size_t i = 0; i < h->changes.count; i++)
		if (!add_change(s, (struct row_change){ row, .at = h->changes.items[i] }))
			return false;
	return !detector_last_stands_out(h->detector, &last.at) ||
	       last.at.run + 1 < h->t->runs.count || add_change(s, last);
}

static bool is_clear(const struct search *s, struct link link)
{
	const struct history *h = &s->history;
	const struct tally *tally = table_linked_tally(h->t, link, h->measure);
	const double value = amount_as_real(tally->value);
	const uint32_t run = h->t->repeats.items[link.repeat].run;

	return value >= s->criteria.min_share * table_column(h->t, run, h->measure)->total &&
	       value * value >= CLEAR_SAMPLES * tally->variance;
}

/* A name that lasts only a run or two makes no step, but is a link in a function's history. */
static bool find_successions(struct search *s)
{
	const struct table *t = s->history.t;
	bool *ended = calloc(t->runs.count + 1, sizeof *ended);
	const bool fine = ended && ARRAY_TRY_EXTEND(s->successions, t->runs.count);

	for (size_t row = 0; row < t->rows.count && fine; row++) {
		const struct link first = t->links.items[t->rows.items[row].first];
		const struct link last = t->links.items[t->rows.items[row].end - 1];

		s->successions.items[t->repeats.items[first.repeat].run] |= is_clear(s, first);
		ended[t->repeats.items[last.repeat].run + 1] |= is_clear(s, last);
	}
	for (size_t run = 0; run < t->runs.count && fine; run++)
		s->successions.items[run] &= ended[run];
	free(ended);
	return fine;
}

/* The runs around one, up to the nearest successions. */
static struct window widest_window(const struct search *s, size_t run)
{
	struct window w = { run - 1, run, run + 1 };

	while (w.first > 0 && run - w.first < WINDOW_RUNS && !s->successions.items[w.first])
		w.first--;
	while (w.end < s->successions.count && w.end - run < WINDOW_RUNS &&
	       !s->successions.items[w.end])
		w.end++;
	return w;
}

/* It leaves out the other changes of the rows that step at the run. False if none does. */
static bool find_window(const struct search *s, size_t run, struct window *w)
{
	const struct row_change *all = s->changes.items;
	bool any = s->successions.items[run];

	*w = widest_window(s, run);
	for (size_t i = 0; i < s->changes.count; i++) {
		if (all[i].at.run != run || all[i].at.end != run)
			continue;
		any = true;
		if (i > 0 && all[i - 1].row == all[i].row && all[i - 1].at.end > w->first)
			w->first = all[i - 1].at.end;
		if (i + 1 < s->changes.count && all[i + 1].row == all[i].row &&
		    all[i + 1].at.run < w->end)
			w->end = all[i + 1].at.run;
	}
	return any;
}

/* Adds the revisions from `first` up to `end` as repeats of one run, named as `nearest` is. */
static void add_side(struct table *pair, const struct search *s, size_t first, size_t end,
		     size_t nearest)
{
	const struct table *t = s->history.t;

	for (size_t i = t->runs.items[first].first; i < t->runs.items[end - 1].end; i++)
		if (history_uses_run(t, t->repeats.items[i].run, s->history.measure))
			table_add_repeat(pair, &t->repeats.items[i], t->runs.items[nearest].name);
}

static bool is_absent(const struct search *s, uint32_t row, size_t first, size_t end)
{
	const struct table *t = s->history.t;
	const struct link_range links = table_links(t, row, first, end);

	for (const struct link *link = links.first; link < links.end; link++)
		if (amount_as_real(table_linked_tally(t, *link, s->history.measure)->value) > 0)
			return false;
	return true;
}

/* Whether a row has most of what the row with this key had. */
static bool takes_over(const struct search *s, const struct table *pair, size_t row, uint32_t key)
{
	size_t from = 0;

	while (pair->rows.items[from].key != key)
		from++;
	return table_mean(pair, row, 1, s->history.measure) >=
	       most_of_fall * table_mean(pair, from, 0, s->history.measure);
}

static bool list_moves(struct search *s, struct window w, const struct table *pair,
		       const struct verdicts *verdicts)
{
	for (size_t row = 0; row < pair->rows.count; row++) {
		const struct judgement j = verdicts_get(verdicts, pair, row, 1, s->history.measure);
		const uint32_t own = id_of(s->rows_by_key.items[pair->rows.items[row].key]),
			       other = id_of(s->rows_by_key.items[j.partner]);
		struct window_move move = { .gained = j.over_threshold,
					    .from = j.over_threshold ? other : own,
					    .to = j.over_threshold ? own : other };

		if (!j.partners)
			continue;
		move.explained =
			j.verdict == VERDICT_MOVED || (!move.gained && j.moved >= most_of_fall);
		move.renamed =
			is_absent(s, move.from, w.run, w.end) &&
			is_absent(s, move.to, w.first, w.run) &&
			(j.partners == 1 && (move.gained ? takes_over(s, pair, row, j.partner)
							 : j.moved >= most_of_rise));
		if (!ARRAY_TRY_PUSH(s->window_moves, move))
			return false;
	}
	return true;
}

static int judge_window(struct search *s, struct window w, table_array *tables,
			struct verdicts *verdicts, struct error *err)
{
	if (!s->rows_by_key.count)
		table_index_rows(s->history.t, &s->rows_by_key);
	ARRAY_PUSH(*tables, table_begin(s->history.t->set));

	struct table *pair = tables->items;

	s->window_moves.count = 0;
	add_side(pair, s, w.first, w.run, w.run - 1);
	add_side(pair, s, w.run, w.end, w.run);
	if (pair->runs.count < 2)
		return 0;
	if (table_end(pair, &s->scratch, err) < 0 || table_compare(pair, err) < 0)
		return -1;
	return verdicts_find(verdicts, &s->criteria, tables) && list_moves(s, w, pair, verdicts)
		       ? 0
		       : error_memory(err);
}

static bool is_near(const struct row_change *e, size_t run)
{
	return e->at.run == e->at.end && e->at.earliest <= run + 1 && run <= e->at.latest + 1;
}

/* Drops the step that a move explains. False if there is none. */
static bool drop_step(struct search *s, size_t row, bool rise, size_t run)
{
	for (size_t i = 0; i < s->changes.count; i++) {
		struct row_change *e = &s->changes.items[i];

		if (e->row == row && !e->dropped && is_near(e, run) &&
		    (e->at.after > e->at.before) == rise) {
			e->dropped = true;
			return true;
		}
	}
	return false;
}

/* Both rows tell of a move, and may place it a run or two apart. */
static bool note_move(struct search *s, const struct window_move *move, uint32_t run)
{
	for (size_t i = s->moves.count; i-- > 0 && s->moves.items[i].run + WINDOW_RUNS / 2 > run;) {
		const struct trend_move *known = &s->moves.items[i];

		if (known->from == move->from && (known->to == move->to || known->renamed))
			return true;
	}
	return ARRAY_TRY_PUSH(s->moves, (struct trend_move){ s->history.t, s->history.measure, run,
							     move->from, move->to, move->renamed });
}

/* Takes in the renames of the last window, or else its other moves. */
static bool take_moves(struct search *s, uint32_t run, bool renames)
{
	for (size_t i = 0; i < s->window_moves.count; i++) {
		const struct window_move *move = &s->window_moves.items[i];
		const size_t row = move->gained ? move->to : move->from;

		if (move->renamed != renames)
			continue;
		if (renames)
			history_rename(&s->history, move->from, move->to);
		if ((renames || (move->explained && drop_step(s, row, move->gained, run))) &&
		    !note_move(s, move, run))
			return false;
	}
	return true;
}

static void drop_moved_steps(struct search *s, size_t row, uint32_t name)
{
	for (size_t i = 0; i < s->moves.count; i++) {
		const struct trend_move *move = &s->moves.items[i];

		if (!move->renamed && (name == move->from || name == move->to))
			drop_step(s, row, name == move->to, move->run);
	}
}

/* Tests a row again together with its former names. What else moved to or from them stays out. */
static bool test_renamed(struct search *s, uint32_t row)
{
	const struct history_row *rows = s->history.rows.items;
	uint32_t name = row;

	for (size_t i = 0; i < s->changes.count; i++)
		s->changes.items[i].dropped |=
			s->changes.items[i].row == row || rows[s->changes.items[i].row].superseded;
	if (!test_row(s, row))
		return false;
	do
		drop_moved_steps(s, row, name);
	while ((name = rows[name].next_name) != row);
	return true;
}

static int find_moves_at(struct search *s, uint32_t run, struct error *err)
{
	table_array tables = { 0 };
	struct verdicts verdicts = { 0 };
	struct window w;

	if (!find_window(s, run, &w))
		return 0;

	const int status = judge_window(s, w, &tables, &verdicts, err);

	verdicts_release(&verdicts);
	table_discard(tables.items);
	ARRAY_RELEASE(tables);
	return status < 0 || (take_moves(s, run, true) && take_moves(s, run, false))
		       ? status
		       : error_memory(err);
}

static int follow_moves(struct search *s, struct error *err)
{
	const struct history *h = &s->history;

	if (!find_successions(s))
		return error_memory(err);
	for (uint32_t run = 1; run < h->t->runs.count; run++)
		if (find_moves_at(s, run, err) < 0)
			return -1;
	for (uint32_t row = 0; row < h->rows.count; row++)
		if (h->rows.items[row].next_name != row && is_tested(h, row) &&
		    !test_renamed(s, row))
			return error_memory(err);
	return 0;
}

int search_run(struct search *s, double alpha, struct error *err)
{
	struct history *h = &s->history;

	h->detector = detector_open(h->t->runs.count, alpha, s->criteria.threshold);
	if (!h->detector || !history_find_drift(h, s->criteria.threshold))
		return error_memory(err);
	for (size_t row = 0; row < h->rows.count; row++)
		if (is_tested(h, row) && !test_row(s, row))
			return error_memory(err);
	if (follow_moves(s, err) < 0)
		return -1;
	return !has_total(h) || test_row(s, TOTAL_ROW) ? 0 : error_memory(err);
}

bool search_init(struct search *s, const struct table *t, size_t measure,
		 const struct criteria *criteria)
{
	*s = (struct search){ .criteria = *criteria };
	s->criteria.single_runs = true;
	if (!history_init(&s->history, t, measure, criteria->min_share))
		return false;
	s->tests = has_total(&s->history);
	for (size_t row = 0; row < t->rows.count; row++)
		s->tests += is_tested(&s->history, row);
	return true;
}

void search_release(struct search *s)
{
	history_release(&s->history);
	ARRAY_RELEASE(s->changes);
	ARRAY_RELEASE(s->moves);
	ARRAY_RELEASE(s->successions);
	ARRAY_RELEASE(s->window_moves);
	ARRAY_RELEASE(s->rows_by_key);
	ARRAY_RELEASE(s->scratch);
}
