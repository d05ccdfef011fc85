#include "trend/row_changes.h"

#include "alloc/alloc.h"
#include "trend/drift.h"

static bool has_total(const struct history *h)
{
	const struct metric_source *source = history_source(h);

	return source && !source_is_relative(source) &&
	       (h->t->plan->keys.count == 0 || (source_adds_up(source) && h->t->matched > 0));
}

static bool is_tested(const struct history *h, size_t row)
{
	return h->t->plan->keys.count && h->rows.items[row].hot && history_function(h, row) == row;
}

double row_changes_shift_near(const struct row_changes *rc, const struct change_point *c)
{
	const struct history *h = &rc->history;

	return exp(history_growth(&h->shifts, c->end > c->latest ? c->end : c->latest) -
		   history_growth(&h->shifts, c->earliest - 1));
}

/* A row that stayed as it was while all the others changed has not changed. */
static bool stands(const struct row_changes *rc, size_t row, struct change_point c)
{
	const struct history *h = &rc->history;
	const double sign = c.after > c.before ? 1 : -1;
	const double total = table_column(h->t, c.run, h->measure)->total;

	if (row == TOTAL_ROW)
		return true;
	if (fmax(c.before, c.after) * h->drift.items[h->t->runs.items[c.run].first] <
	    rc->windows.criteria.min_share * total)
		return false;
	c.after *= row_changes_shift_near(rc, &c);
	return sign * change_point_size(&c) > rc->windows.criteria.threshold;
}

static void add_change(struct row_changes *rc, struct row_change e)
{
	if (stands(rc, e.row, e.at))
		ARRAY_PUSH(rc->found, e);
}

static void test_row(struct row_changes *rc, size_t row)
{
	struct history *h = &rc->history;
	struct row_change last = { row, .doubtful = true };

	history_read_lifetime(h, row);
	history_detect(h);
	for (size_t i = 0; i < h->changes.count; i++)
		add_change(rc, (struct row_change){ row, .at = h->changes.items[i] });
	if (detector_last_stands_out(h->detector, &last.at) && last.at.run + 1 == h->t->runs.count)
		add_change(rc, last);
}

static void test_function(struct row_changes *rc, size_t row)
{
	const size_t first = rc->found.count;
	size_t name = row;

	test_row(rc, row);
	do {
		rc->rows.items[name].first = first;
		rc->rows.items[name].end = rc->found.count;
	} while ((name = rc->history.rows.items[name].next_name) != row);
}

static struct trend_move move_at(const struct row_changes *rc, const struct window_move *move,
				 size_t run)
{
	return (struct trend_move){ rc->history.t, rc->history.measure, run, move->from,
				    move->to,	   move->renamed };
}

/*
 * Joins the names of each function, so that it is tested once and not once for every name. This
 * also follows a name that lasts only a run or two, and so makes no step.
 */
static int follow_successions(struct row_changes *rc, struct error *err)
{
	struct windows *ws = &rc->windows;

	for (size_t run = 1; run < ws->successions.count; run++) {
		if (!ws->successions.items[run])
			continue;
		if (windows_judge(ws, windows_around(ws, run), err) < 0)
			return -1;
		for (size_t i = 0; i < ws->moves.count; i++) {
			const struct window_move *move = &ws->moves.items[i];

			if (move->renamed && history_rename(&rc->history, move->from, move->to))
				ARRAY_PUSH(rc->successions, move_at(rc, move, run));
		}
	}
	return 0;
}

static bool is_step_near(const struct row_change *e, size_t run)
{
	return e->at.run == e->at.end && e->at.earliest <= run + 1 && run <= e->at.latest + 1;
}

/*
 * The window for the steps at a run, which leaves out the other changes of their rows. False if
 * there is no step that a move at this run could explain.
 */
static bool find_window(const struct row_changes *rc, size_t run, struct window *w)
{
	const struct row_change *all = rc->found.items;
	bool any = false;

	*w = windows_around(&rc->windows, run);
	for (size_t i = 0; i < rc->found.count; i++) {
		any |= rc->windows.successions.items[run] && is_step_near(&all[i], run);
		if (all[i].at.run != run || all[i].at.end != run)
			continue;
		any = true;
		if (i > 0 && all[i - 1].row == all[i].row && all[i - 1].at.end > w->first)
			w->first = all[i - 1].at.end;
		if (i + 1 < rc->found.count && all[i + 1].row == all[i].row &&
		    all[i + 1].at.run < w->end)
			w->end = all[i + 1].at.run;
	}
	return any;
}

/* Drops the step of a row's function that a move explains. False if there is none. */
static bool drop_step(struct row_changes *rc, size_t row, bool rise, size_t run)
{
	for (size_t i = rc->rows.items[row].first; i < rc->rows.items[row].end; i++) {
		struct row_change *e = &rc->found.items[i];

		if (!e->dropped && is_step_near(e, run) && (e->at.after > e->at.before) == rise) {
			e->dropped = true;
			return true;
		}
	}
	return false;
}

/* Both rows tell of a move, and may place it a run or two apart. */
static void note_move(struct row_changes *rc, struct trend_move move)
{
	const struct trend_move *known = rc->moves.items;

	for (size_t i = rc->moves.count; i-- > 0 && known[i].run + WINDOW_RUNS / 2 > move.run;)
		if (known[i].from == move.from && (known[i].to == move.to || known[i].renamed))
			return;
	ARRAY_PUSH(rc->moves, move);
}

/* Takes in the moves of the window that was just judged, its renames first. */
static void take_moves(struct row_changes *rc, size_t run)
{
	const struct window_move *moves = rc->windows.moves.items;

	for (size_t i = 0; i < rc->windows.moves.count; i++) {
		if (!moves[i].renamed)
			continue;
		if (history_rename(&rc->history, moves[i].from, moves[i].to))
			rc->rows.items[moves[i].to].stale = true;
		note_move(rc, move_at(rc, &moves[i], run));
	}
	for (size_t i = 0; i < rc->windows.moves.count; i++)
		if (!moves[i].renamed && moves[i].explained &&
		    drop_step(rc, moves[i].gained ? moves[i].to : moves[i].from, moves[i].gained,
			      run))
			note_move(rc, move_at(rc, &moves[i], run));
}

static int explain_steps(struct row_changes *rc, struct error *err)
{
	size_t next = 0; /* among the successions */

	for (size_t run = 1; run < rc->history.t->runs.count; run++) {
		struct window w;

		for (; next < rc->successions.count && rc->successions.items[next].run == run;
		     next++)
			note_move(rc, rc->successions.items[next]);
		if (!find_window(rc, run, &w))
			continue;
		if (windows_judge(&rc->windows, w, err) < 0)
			return -1;
		take_moves(rc, run);
	}
	return 0;
}

static bool *staleness(const struct row_changes *rc, size_t row)
{
	return &rc->rows.items[history_function(&rc->history, row)].stale;
}

/* Tests again the functions that have gained names. What else moved to or from them stays out. */
static void test_renamed(struct row_changes *rc)
{
	for (size_t row = 0; row < rc->rows.count; row++)
		*staleness(rc, row) |= rc->rows.items[row].stale;
	for (size_t i = 0; i < rc->found.count; i++)
		rc->found.items[i].dropped |= *staleness(rc, rc->found.items[i].row);
	for (size_t row = 0; row < rc->rows.count; row++)
		if (*staleness(rc, row) && is_tested(&rc->history, row))
			test_function(rc, row);
	for (size_t i = 0; i < rc->moves.count; i++) {
		const struct trend_move *move = &rc->moves.items[i];

		if (!move->renamed && *staleness(rc, move->from))
			drop_step(rc, move->from, false, move->run);
		if (!move->renamed && *staleness(rc, move->to))
			drop_step(rc, move->to, true, move->run);
	}
}

int row_changes_find(struct row_changes *rc, double alpha, struct error *err)
{
	struct history *h = &rc->history;
	const double threshold = rc->windows.criteria.threshold;

	h->detector = detector_open(h->t->runs.count, alpha, threshold);
	history_find_drift(h, threshold);
	if (follow_successions(rc, err) < 0)
		return -1;
	for (size_t row = 0; row < h->rows.count; row++)
		if (is_tested(h, row))
			test_function(rc, row);
	if (explain_steps(rc, err) < 0)
		return -1;
	test_renamed(rc);
	if (has_total(h))
		test_row(rc, TOTAL_ROW);
	return 0;
}

void row_changes_init(struct row_changes *rc, const struct table *t, size_t measure,
		      const struct criteria *criteria)
{
	*rc = (struct row_changes){ 0 };
	history_init(&rc->history, t, measure, criteria->min_share);
	windows_init(&rc->windows, t, measure, criteria);
	ARRAY_EXTEND(rc->rows, t->rows.count);
	rc->tests = has_total(&rc->history);
	for (size_t row = 0; row < t->rows.count; row++)
		rc->tests += is_tested(&rc->history, row);
}

void row_changes_release(struct row_changes *rc)
{
	history_release(&rc->history);
	windows_release(&rc->windows);
	ARRAY_RELEASE(rc->found);
	ARRAY_RELEASE(rc->moves);
	ARRAY_RELEASE(rc->successions);
	ARRAY_RELEASE(rc->rows);
}
