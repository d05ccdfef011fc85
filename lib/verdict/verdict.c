#include "verdict/verdict.h"

#include "base/sort.h"
#include "verdict/noise.h"

enum {
	NOISE_MULTIPLE = 2,
};

static const struct judgement no_judgement = { .change = NAN,
					       .interval = { NAN, NAN },
					       .threshold = NAN };

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[] = { NULL, "same", "unsure", "better", "worse", "moved" };

	return names[verdict];
}

static struct judged_cell cell_at(const struct verdicts *v, const struct table *t, size_t row,
				  size_t run, size_t measure)
{
	return (struct judged_cell){ (uint32_t)(t - v->tables), table_row(t, row)->number,
				     (uint32_t)(run * table_measures(t) + measure) };
}

static struct judgement *find(const struct verdicts *v, const struct table *t, size_t row,
			      size_t run, size_t measure)
{
	const struct judged_cell cell = cell_at(v, t, row, run, measure);

	return MAP_FIND(v->cells, &cell);
}

struct judgement verdicts_get(const struct verdicts *verdicts, const struct table *t, size_t row,
			      size_t run, size_t measure)
{
	const struct judgement *j = find(verdicts, t, row, run, measure);

	return j ? *j : no_judgement;
}

bool verdicts_are_due(const struct criteria *criteria, const profile_array *profiles)
{
	bool named = false, several = false;

	for (size_t i = 0; i < profiles->count; i++) {
		named |= profiles->items[i].named;
		several |= strcmp(profiles->items[i].run, profiles->items[0].run) != 0;
	}
	return several && (criteria->single_runs || (named && profiles->count > 2));
}

/* Two estimates of calls are judged by their shares. */
static bool can_judge(const struct criteria *criteria, const struct table *t, size_t run,
		      size_t measure)
{
	const struct column *own = table_column(t, run, measure),
			    *base = table_column(t, 0, measure);

	return run > 0 && own->source && base->source &&
	       (own->comparable ||
		(source_is_relative(own->source) && source_is_relative(base->source))) &&
	       own->source->metric.direction != NEITHER_IS_WORSE &&
	       (criteria->single_runs || base->repeats + own->repeats > 2);
}

/* The cells that are to be tested. */
struct cell_list {
	const struct verdicts *verdicts;
	ARRAY(struct judged_cell) cells;
	size_t totals; /* how many of them are */
	bool failed;
};

static void add_cell(struct cell_list *list, const struct table *t, size_t row, size_t run,
		     size_t measure)
{
	list->failed |= !ARRAY_TRY_PUSH(list->cells, cell_at(list->verdicts, t, row, run, measure));
	list->totals += row == TOTAL_ROW;
}

static void list_rows(struct cell_list *list, const struct table *t, size_t measure)
{
	const double floor = list->verdicts->criteria.min_share;

	for (size_t row = 0; row < t->rows.count; row++) {
		if (!table_is_shared(t, row, measure) ||
		    (measure == 0 && table_column(t, 0, 0)->total > 0 &&
		     t->rows.items[row].size < floor))
			continue;

		const bool in_base = table_reaches(t, row, 0, measure, floor);

		for (size_t run = 0; (run = table_next_run(t, row, run)) < t->runs.count;)
			if (table_column(t, run, measure)->judged &&
			    (in_base || table_reaches(t, row, run, measure, floor)))
				add_cell(list, t, row, run, measure);
	}
}

static void list_cells(struct cell_list *list, struct table *t, size_t measure)
{
	const struct criteria *criteria = &list->verdicts->criteria;
	bool any = false;

	for (size_t run = 0; run < t->runs.count; run++) {
		struct column *column = table_column(t, run, measure);

		any |= column->judged = can_judge(criteria, t, run, measure);
		if (column->judged && column->comparable && source_adds_up(column->source) &&
		    t->matched > 0 && t->plan->keys.count > 0)
			add_cell(list, t, TOTAL_ROW, run, measure);
	}
	if (!any)
		return;
	list_rows(list, t, measure);
	list->failed |= !drift_find(t, measure, criteria->min_share);
}

/* A total is as noisy as its rows, each by its share. */
static double known_noise(struct noise *noise, const struct table *t, size_t row, size_t measure)
{
	double sum = 0;

	if (!noise || row != TOTAL_ROW)
		return noise ? noise_of(noise, t, row, measure) : 0;
	for (row = 0; row < t->rows.count; row++) {
		const struct tally_stats base = table_read(t, row, 0, measure, false);
		const double share = table_share(t, row, 0, measure, &base);

		if (share > 0)
			sum += fmin(share, 1) * noise_of(noise, t, row, measure);
	}
	return sum;
}

static double fraction_of(double difference, double base)
{
	return difference != 0 ? difference / fabs(base) : 0;
}

/* Rounding must not take a change of exactly the threshold over it. */
static bool is_over(double change, double threshold)
{
	return change > threshold * (1 + 1e-12);
}

/* The change of a row's mean as it was measured, drift and all. */
static double plain_change(const struct tester *tester, size_t row, double net_change)
{
	const struct table *t = tester->t;
	const double base = table_mean(t, row, 0, tester->measure);

	if (source_is_relative(table_column(t, tester->run, tester->measure)->source))
		return net_change;
	return fraction_of(table_mean(t, row, tester->run, tester->measure) - base, base);
}

/* A cost cannot fall by more than all of it. */
static struct interval interval_of(const struct evidence *e, double margin)
{
	const double base = fabs(e->base.moments.mean), low = (e->difference - margin) / base;

	if (base == 0)
		return (struct interval){ NAN, NAN };
	return (struct interval){ e->base.moments.mean > 0 && e->own.moments.mean >= 0
					  ? fmax(low, -1)
					  : low,
				  (e->difference + margin) / base };
}

/* If the plain and net changes disagree, only repeats that average the drift out can decide. */
static size_t repeats_needed(const struct tester *tester, size_t row, const struct judgement *j,
			     bool changes_agree)
{
	const struct evidence e =
		changes_agree ? evidence_of_row(tester, row) : evidence_read(tester, row, false);
	const double size = fabs(e.difference), allowed = j->threshold * fabs(e.base.moments.mean);

	return evidence_repeats_needed(tester, &e,
				       row == TOTAL_ROW ? LEVEL_ALL_TOTALS : LEVEL_ALL_ROWS,
				       size > allowed ? size : allowed - size);
}

/*
 * A shift of the typical row may be the machine's or the program's, so a change must stand either
 * way: it has to be beyond the noise with and without the shift, and to pass the threshold by it.
 */
static struct judgement judge(const struct criteria *criteria, const struct tester *tester,
			      size_t row)
{
	const struct column *column = table_column(tester->t, tester->run, tester->measure);
	const struct evidence e = evidence_of_row(tester, row);
	const enum level level = row == TOTAL_ROW ? LEVEL_ALL_TOTALS : LEVEL_ALL_ROWS;
	const double base = fabs(e.base.moments.mean), margin = evidence_margin(tester, &e, level);
	struct judgement j = { VERDICT_UNSURE, fraction_of(e.difference, base),
			       interval_of(&e, margin), .threshold = criteria->threshold };

	if (!e.base.moments.n || !e.own.moments.n || isnan(e.difference))
		return no_judgement;
	j.threshold +=
		NOISE_MULTIPLE * known_noise(criteria->noise, tester->t, row, tester->measure);

	const double plain = plain_change(tester, row, j.change), sign = plain < 0 ? -1 : 1;
	const double shift = row == TOTAL_ROW || !column->scaled ? 0 : fabs(column->shift);
	const bool bad = (plain > 0) == (column->source->metric.direction == HIGHER_IS_WORSE);
	const bool large = is_over(fabs(plain) - shift, j.threshold);

	j.over_threshold = bad && is_over(fabs(plain), j.threshold);
	if (large && sign * e.difference > margin && (base == 0 || fabs(plain) > margin / base))
		j.verdict = bad ? VERDICT_WORSE : VERDICT_BETTER;
	else if (!is_over(fabs(plain), j.threshold) &&
		 !is_over(fabs(e.difference) + margin, j.threshold * base))
		j.verdict = VERDICT_SAME;
	if (j.verdict != VERDICT_UNSURE)
		return j;
	j.repeats_needed = repeats_needed(tester, row, &j,
					  is_over(fabs(plain), j.threshold) ==
						  is_over(fabs(j.change), j.threshold));
	j.suspect = bad && large &&
		    (row == TOTAL_ROW || evidence_is_clear(tester, &e, LEVEL_SUSPECT) ||
		     (!source_is_relative(column->source) &&
		      fabs(e.difference) >=
			      j.threshold * table_column(tester->t, 0, tester->measure)->total));
	return j;
}

/* What is left of a rise is tested with the rows that it came from, as they share their noise. */
static bool rest_is_worse(const struct tester *tester, const struct move *moves, size_t count,
			  double threshold, bool *failed)
{
	ARRAY(struct weighted_row) terms = { 0 };
	double before = evidence_of_row(tester, moves->to).base.moments.mean;
	bool fine = moves->within || ARRAY_TRY_PUSH(terms, (struct weighted_row){ moves->to, 1 });

	for (size_t i = 0; i < count && fine; i++) {
		fine = ARRAY_TRY_PUSH(terms, (struct weighted_row){ moves[i].from, moves[i].part });
		before += moves[i].amount;
	}

	const struct evidence e = evidence_of_sum(tester, terms.items, terms.count);

	ARRAY_RELEASE(terms);
	*failed |= !fine;
	return is_over(e.difference, (threshold + 1e-9) * before) &&
	       evidence_is_clear(tester, &e, LEVEL_ALL_ROWS);
}

static void add_partner(const struct tester *tester, struct judgement *j, size_t own, size_t row,
			double part)
{
	const uint32_t *mine = table_row_key(tester->t, own)->names,
		       *its = table_row_key(tester->t, row)->names;

	if (j->partners++ == 0 || part > j->partner_part) {
		j->partner_is_namesake = its[KEY_SYMBOL] && its[KEY_SYMBOL] == mine[KEY_SYMBOL] &&
					 its[KEY_MODULE] != mine[KEY_MODULE];
		j->partner = tester->t->rows.items[row].key;
		j->partner_part = part;
	}
	j->moved += part;
}

static void call_moved(struct judgement *j)
{
	j->verdict =
		j->moved >= 0.5 || j->verdict == VERDICT_UNSURE ? VERDICT_MOVED : VERDICT_UNSURE;
	j->suspect = j->verdict == VERDICT_UNSURE;
	j->repeats_needed = 0;
}

/* Takes the moves into one row. A row that lost most of its cost that way did not get better. */
static bool apply_moves(struct verdicts *v, const struct tester *tester, const struct move *moves,
			size_t count)
{
	struct judgement *j = find(v, tester->t, moves->to, tester->run, tester->measure);
	const double rise = evidence_of_row(tester, moves->to).difference;
	bool failed = false;

	for (size_t i = 0; i < count; i++) {
		struct judgement *from =
			find(v, tester->t, moves[i].from, tester->run, tester->measure);

		if (j && j->over_threshold)
			add_partner(tester, j, moves->to, moves[i].from, moves[i].amount / rise);
		if (moves[i].within)
			continue;
		if (from)
			add_partner(tester, from, moves[i].from, moves->to, moves[i].part);
		if (from && from->verdict == VERDICT_BETTER && from->moved >= 0.75)
			call_moved(from);
	}
	if (j && j->over_threshold &&
	    (j->verdict == VERDICT_WORSE || (j->suspect && j->moved >= 0.5)) &&
	    !rest_is_worse(tester, moves, count, j->threshold, &failed))
		call_moved(j);
	return !failed;
}

static bool find_moves(struct verdicts *v, const struct tester *tester)
{
	move_array moves = { 0 };
	bool fine = moves_find(&moves, tester, v->criteria.threshold);

	for (size_t first = 0, end = 0; first < moves.count && fine; first = end) {
		while (end < moves.count && moves.items[end].to == moves.items[first].to)
			end++;
		fine = apply_moves(v, tester, moves.items + first, end - first);
	}
	ARRAY_RELEASE(moves);
	return fine;
}

static bool cost_can_move(const struct table *t, const struct column *column)
{
	return t->plan->keys.count && !plan_has(t->plan, KEY_TIME) &&
	       source_adds_up(column->source) &&
	       column->source->metric.direction == HIGHER_IS_WORSE;
}

/* Judges the cells from *next on that are of one column, and moves past them. */
static bool judge_column(struct verdicts *v, struct tester *tester, const struct cell_list *list,
			 size_t *next)
{
	const struct judged_cell *first = &list->cells.items[*next], *cell = first;
	const struct table *t = &v->tables[first->table];
	bool rose = false;

	tester_choose(tester, t, first->column / table_measures(t),
		      first->column % table_measures(t));
	for (; *next < list->cells.count && cell->table == first->table &&
	       cell->column == first->column;
	     cell++, ++*next) {
		struct judgement *j = MAP_TRY_ADD(v->cells, cell);

		if (!j)
			return false;
		*j = judge(&v->criteria, tester,
			   cell->row == t->total.number ? TOTAL_ROW : cell->row);
		rose |= j->over_threshold;
	}
	return !rose || !cost_can_move(t, &t->columns.items[first->column]) ||
	       find_moves(v, tester);
}

bool verdicts_find(struct verdicts *verdicts, const struct criteria *criteria, table_array *tables)
{
	struct cell_list list = { .verdicts = verdicts };
	struct tester tester;

	*verdicts = (struct verdicts){ .criteria = *criteria, .tables = tables->items };
	for (size_t i = 0; i < tables->count; i++)
		for (size_t measure = 0; measure < table_measures(&tables->items[i]); measure++)
			list_cells(&list, &tables->items[i], measure);

	bool fine = !list.failed && ARRAY_TRY_SORT_BY(list.cells, column) &&
		    ARRAY_TRY_SORT_BY(list.cells, table);

	verdicts->count = list.cells.count;
	tester_init(&tester, list.cells.count - list.totals, list.totals);
	for (size_t next = 0; next < list.cells.count && fine;)
		fine = judge_column(verdicts, &tester, &list, &next);
	ARRAY_RELEASE(list.cells);
	return fine;
}

void verdicts_release(struct verdicts *verdicts)
{
	MAP_RELEASE(verdicts->cells);
}
