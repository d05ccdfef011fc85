/*
 * Finds the rises that are only cost which moved: by a rename, by inlining or by a split.
 *
 * A fall is named as the source of a rise only on evidence: it has the same symbol in another
 * module, it is a caller or callee, or it has the same size and vanished as the rise appeared.
 * Other falls nearby are no evidence, but leave the rise unsure.
 */
#include "alloc/alloc.h"
#include "table/callers.h"
#include "verdict/comparison.h"

enum {
	MOST_NEIGHBOURS = 1024, /* of one row, that are searched */
};

/* A renamed function is about as large as it was. */
static const double rename_tolerance = 1.25;
/* The parts of a rise and of a fall that must have moved, for the verdict `moved`. */
static const double most_of_rise = 0.5, most_of_fall = 0.75;

/* A row's rise or fall. */
struct row_shift {
	uint32_t row;
	double amount; /* of the fall; negative for a row that rose */
	double left;   /* the part of the rise or fall that is not accounted for yet; positive */
	bool whole;    /* the row appeared, or vanished */
	bool clear;    /* it fell beyond its noise */
	struct optional_id next; /* another row with the same code */
};

struct transfer {
	uint32_t to, from; /* rows */
	double amount;
	bool is_evidence;
};

struct move_finder {
	struct comparison *c;
	struct row_shift *shifts; /* for each row */
	id_array rises, falls;	  /* rows, the largest first; only clear falls */
	MAP(uint32_t, struct optional_id) rows_of_code;
	SET(uint32_t) neighbours; /* codes; the first is the rise's own */
	ARRAY(struct transfer) transfers;
	observation_array sum;
};

struct sized_row {
	double size;
	uint32_t row;
};

static void list_by_size(const struct move_finder *f, id_array *rows)
{
	ARRAY(struct sized_row) sized = { 0 };

	for (size_t i = 0; i < rows->count; i++)
		ARRAY_PUSH(sized,
			   (struct sized_row){ f->shifts[rows->items[i]].left, rows->items[i] });
	ARRAY_SORT_FALLING(sized, size);
	for (size_t i = 0; i < sized.count; i++)
		rows->items[i] = sized.items[i].row;
	ARRAY_RELEASE(sized);
}

/* A row that only fell along with the typical row has lost nothing to another. */
static void measure_shift(struct move_finder *f, uint32_t row)
{
	struct comparison *c = f->c;
	const struct estimate e = comparison_estimate(c, comparison_row(c, row));
	const struct judgement *j = &c->rows.items[row].judgement;
	const double rise = estimate_rise(&e);
	const double usual_fall = c->drift.removed ? 0 : fmin(0, c->drift.shift);
	struct optional_id *first = MAP_ADD(f->rows_of_code, &c->rows.items[row].code);
	struct row_shift *s = &f->shifts[row];

	*s = (struct row_shift){ row, -rise, fabs(rise),
				 e.means[rise > 0 ? BASELINE : CANDIDATE] == 0, .next = *first };
	*first = some_id(row);
	s->clear = rise < 0 && (s->whole || estimate_change(&e) < usual_fall) &&
		   estimate_is_clear(&e, c->levels, LEVEL_ONE_ROW);
	if (s->clear || (rise < 0 && s->whole))
		ARRAY_PUSH(f->falls, row);
	if (rise > 0 && j->over_threshold && estimate_is_clear(&e, c->levels, LEVEL_ONE_ROW))
		ARRAY_PUSH(f->rises, row);
}

static void transfer(struct move_finder *f, struct row_shift *rise, struct row_shift *fall,
		     bool is_evidence)
{
	const double amount = fmin(rise->left, fall->left);

	if (amount <= 0 || fall->amount <= 0)
		return;
	rise->left -= amount;
	fall->left -= amount;
	ARRAY_PUSH(f->transfers, (struct transfer){ rise->row, fall->row, amount, is_evidence });
}

/* The same symbol in another module is the same code, so what remains is an ordinary change. */
static void match_namesakes(struct move_finder *f)
{
	MAP(uint32_t, uint32_t) vanished = { 0 }; /* from a namesake to its largest row */

	for (size_t i = f->falls.count; i-- > 0;) {
		const uint32_t row = f->falls.items[i], *name = &f->c->rows.items[row].namesake;

		if (f->shifts[row].whole && *name)
			*MAP_ADD(vanished, name) = row;
	}
	for (size_t i = 0; i < f->rises.count; i++) {
		struct row_shift *rise = &f->shifts[f->rises.items[i]];
		const uint32_t *fall = MAP_FIND(vanished, &f->c->rows.items[rise->row].namesake);

		if (!fall || !rise->whole)
			continue;
		transfer(f, rise, &f->shifts[*fall], true);
		rise->whole = f->shifts[*fall].whole = f->shifts[*fall].clear = false;
	}
	MAP_RELEASE(vanished);
}

static struct call_range calls_of(const struct comparison *c, enum side side, uint32_t code)
{
	return calls_find(c->calls, c->runs[side], code);
}

static bool is_in_stacks(const struct comparison *c, enum side side, uint32_t code)
{
	const struct call_range calls = calls_of(c, side, code);

	return calls.first != calls.end;
}

static void add_calls(struct move_finder *f, uint32_t code, bool callees)
{
	for (enum side side = 0; side < SIDES; side++) {
		const struct call_range calls = calls_of(f->c, side, code);

		for (const struct call *call = calls.first;
		     call != calls.end && SET_COUNT(f->neighbours) < MOST_NEIGHBOURS; call++)
			if (call->is_callee == callees)
				SET_ADD(f->neighbours, &call->other);
	}
}

/* Adds the callers, or the callees, and goes on through code that only one of the runs has. */
static void follow_calls(struct move_finder *f, uint32_t code, bool callees)
{
	const uint32_t first = SET_COUNT(f->neighbours);

	add_calls(f, code, callees);
	for (uint32_t i = first; i < SET_COUNT(f->neighbours); i++) {
		const uint32_t next = f->neighbours.items[i];

		if (!is_in_stacks(f->c, BASELINE, next) || !is_in_stacks(f->c, CANDIDATE, next))
			add_calls(f, next, callees);
	}
}

enum relatives {
	CALLERS,
	CALLERS_AND_CALLEES,
	CALLEES_OF_CALLERS,
};

/* Lists the rows of a row's relatives. Its own code under another caller is one of them. */
static id_array list_relatives(struct move_finder *f, uint32_t row, enum relatives relatives)
{
	const uint32_t code = f->c->rows.items[row].code;
	id_array rows = { 0 };

	SET_RELEASE(f->neighbours);
	SET_ADD(f->neighbours, &code);
	follow_calls(f, code, false);

	const uint32_t parents = relatives == CALLEES_OF_CALLERS ? SET_COUNT(f->neighbours)
								 : relatives == CALLERS_AND_CALLEES;

	for (uint32_t i = 0; i < parents; i++)
		follow_calls(f, f->neighbours.items[i], true);
	for (uint32_t i = 0; i < SET_COUNT(f->neighbours); i++) {
		const struct optional_id *first =
			MAP_FIND(f->rows_of_code, &f->neighbours.items[i]);

		for (struct optional_id at = first ? *first : NO_ID;
		     has_id(at) && rows.count < MOST_NEIGHBOURS; at = f->shifts[id_of(at)].next)
			if (!is_id(at, row))
				ARRAY_PUSH(rows, id_of(at));
	}
	list_by_size(f, &rows);
	return rows;
}

static bool is_inclusive(const struct comparison *c)
{
	return c->source->derivation == DERIVED_INCLUSIVE;
}

static bool is_untouched_whole(const struct row_shift *s)
{
	return s->whole && s->left == fabs(s->amount);
}

static void match_if_renamed(struct move_finder *f, struct row_shift *rise, struct row_shift *fall)
{
	if (is_untouched_whole(rise) && is_untouched_whole(fall) && fall->clear &&
	    fabs(log(fall->left / rise->left)) <= log(rename_tolerance))
		transfer(f, rise, fall, true);
}

/* A function under the same caller comes first. For the rest, both lists are in order of size. */
static void match_renames(struct move_finder *f)
{
	for (size_t r = 0; r < f->rises.count; r++) {
		struct row_shift *rise = &f->shifts[f->rises.items[r]];
		id_array siblings = rise->whole ? list_relatives(f, rise->row, CALLEES_OF_CALLERS)
						: (id_array){ 0 };

		for (size_t i = 0; i < siblings.count; i++)
			match_if_renamed(f, rise, &f->shifts[siblings.items[i]]);
		ARRAY_RELEASE(siblings);
	}
	for (size_t r = 0, n = 0; r < f->rises.count && n < f->falls.count;) {
		struct row_shift *rise = &f->shifts[f->rises.items[r]];
		struct row_shift *fall = &f->shifts[f->falls.items[n]];

		match_if_renamed(f, rise, fall);
		if (!is_untouched_whole(fall) || !fall->clear ||
		    fall->amount > -rise->amount * rename_tolerance)
			n++;
		else
			r++;
	}
}

/* With `only_one`, a rise that has several possible sources waits, and leaves them to others. */
static void match_callers_and_callees(struct move_finder *f, struct row_shift *rise, bool only_one)
{
	id_array rows = list_relatives(f, rise->row, CALLERS_AND_CALLEES);
	size_t sources = 0;

	for (size_t i = 0; i < rows.count; i++)
		sources += f->shifts[rows.items[i]].clear;
	for (size_t i = 0; i < rows.count && (sources == 1 || !only_one); i++)
		if (f->shifts[rows.items[i]].clear)
			transfer(f, rise, &f->shifts[rows.items[i]], true);
	ARRAY_RELEASE(rows);
}

/*
 * Frame pointers often skip a leaf's caller, so code that vanished beside a rise may have been
 * inlined into it. Code that no stack places may have gone anywhere.
 */
static void match_doubts(struct move_finder *f, struct row_shift *rise)
{
	id_array siblings = list_relatives(f, rise->row, CALLEES_OF_CALLERS);

	for (size_t i = 0; i < siblings.count; i++) {
		struct row_shift *fall = &f->shifts[siblings.items[i]];

		if (fall->whole || (fall->clear && rise->whole))
			transfer(f, rise, fall, false);
	}
	for (size_t i = 0; i < f->falls.count && i < MOST_NEIGHBOURS; i++) {
		struct row_shift *fall = &f->shifts[f->falls.items[i]];
		const struct compared_row *row = &f->c->rows.items[fall->row];

		if (row->unplaced ||
		    ((fall->whole || rise->whole) && !is_in_stacks(f->c, BASELINE, row->code)))
			transfer(f, rise, fall, false);
	}
	ARRAY_RELEASE(siblings);
}

static void add_to_sum(struct move_finder *f, uint32_t row, double weight)
{
	const struct observation *observations = comparison_row(f->c, row);

	ARRAY_EXTEND(f->sum, f->c->design.repeats.count);
	for (size_t i = 0; i < f->sum.count; i++) {
		if (isnan(observations[i].value))
			continue;
		f->sum.items[i].value += weight * observations[i].value;
		f->sum.items[i].variance += weight * weight * observations[i].variance;
	}
}

static void add_partner(struct move_finder *f, uint32_t row, uint32_t partner, double part)
{
	const struct compared_row *other = &f->c->rows.items[partner];
	struct compared_row *own = &f->c->rows.items[row];
	struct judgement *j = &own->judgement;

	if (j->partners++ == 0 || part > j->partner_part) {
		j->partner = other->key;
		j->partner_part = part;
		j->partner_is_namesake = own->namesake && own->namesake == other->namesake;
	}
	j->moved += part;
}

/* Notes a transfer in both judgements. A row that lost its cost that way did not get better. */
static void note_transfer(struct move_finder *f, const struct transfer *move)
{
	struct judgement *from = &f->c->rows.items[move->from].judgement;

	add_partner(f, move->to, move->from, move->amount / -f->shifts[move->to].amount);
	add_partner(f, move->from, move->to, move->amount / f->shifts[move->from].amount);
	if (from->verdict == VERDICT_BETTER && from->moved >= most_of_fall)
		judgement_withdraw(from, most_of_fall);
}

/*
 * A new function may have been split out of callers that are too noisy to show the loss, so it
 * must rise together with them. Inclusive callers hold its cost already: if they rose by clearly
 * less, the cost was theirs.
 */
static bool rose_with_callers(struct move_finder *f, const struct row_shift *rise)
{
	id_array callers = list_relatives(f, rise->row, CALLERS);
	bool rose = true;

	if (is_inclusive(f->c))
		f->sum.count = 0;
	for (size_t i = 0; i < callers.count; i++)
		if (!f->shifts[callers.items[i]].whole)
			add_to_sum(f, callers.items[i], 1);
	if (callers.count && f->sum.count)
		rose = comparison_rose(f->c, f->sum.items, -rise->amount * most_of_rise,
				       LEVEL_ONE_ROW);
	if (!rose && is_inclusive(f->c)) {
		add_to_sum(f, rise->row, -1);

		const struct estimate rest = comparison_estimate(f->c, f->sum.items);

		if (estimate_rise(&rest) < 0 &&
		    estimate_is_clear(&rest, f->c->levels, LEVEL_ONE_ROW))
			add_partner(f, rise->row, callers.items[0], 1);
	}
	ARRAY_RELEASE(callers);
	return rose;
}

/* What is left of a rise is tested with the rows that it came from, as they share their noise. */
static void judge_rest(struct move_finder *f, const struct row_shift *rise,
		       const struct transfer *first, const struct transfer *end)
{
	struct compared_row *row = &f->c->rows.items[rise->row];
	double before = comparison_estimate(f->c, comparison_row(f->c, rise->row)).means[BASELINE];
	const bool is_worse = row->judgement.verdict == VERDICT_WORSE;

	f->sum.count = 0;
	add_to_sum(f, rise->row, 1);
	for (const struct transfer *move = first; move != end; move++) {
		add_to_sum(f, move->from, move->amount / f->shifts[move->from].amount);
		before += move->amount;
		if (move->is_evidence)
			note_transfer(f, move);
	}
	if (!is_worse && rise->left > -rise->amount * most_of_rise)
		return;
	if (first != end
		    ? !comparison_rose(f->c, f->sum.items, row->threshold * before, LEVEL_ALL_ROWS)
		    : rise->whole && !rose_with_callers(f, rise))
		judgement_withdraw(&row->judgement, most_of_rise);
}

static int by_receiver(const void *left, const void *right)
{
	return COMPARE(((const struct transfer *)left)->to, ((const struct transfer *)right)->to);
}

static void judge_rises(struct move_finder *f)
{
	ARRAY_SORT_BY(f->transfers, to);
	ARRAY_RESERVE(f->transfers, 1);
	for (size_t i = 0; i < f->rises.count; i++) {
		const struct transfer own = { .to = f->rises.items[i] },
				      next = { .to = own.to + 1 };

		judge_rest(f, &f->shifts[own.to],
			   f->transfers.items + ARRAY_LOWER_BOUND(f->transfers, &own, by_receiver),
			   f->transfers.items +
				   ARRAY_LOWER_BOUND(f->transfers, &next, by_receiver));
	}
}

/* The surer matches come first. Inlining changes no inclusive cost. */
static void match_rises(struct move_finder *f)
{
	enum {
		SINGLE_SOURCES,
		ALL_SOURCES,
		DOUBTS,
		PASSES
	};

	match_namesakes(f);
	match_renames(f);
	for (unsigned pass = 0; pass < PASSES; pass++) {
		for (size_t i = 0; i < f->rises.count; i++) {
			struct row_shift *rise = &f->shifts[f->rises.items[i]];

			if (rise->left > 0 && pass == DOUBTS &&
			    (rise->whole || !is_inclusive(f->c)))
				match_doubts(f, rise);
			else if (rise->left > 0 && !is_inclusive(f->c))
				match_callers_and_callees(f, rise, pass == SINGLE_SOURCES);
		}
	}
}

void comparison_find_moves(struct comparison *c)
{
	struct move_finder f = { c, .shifts = xcalloc(c->rows.count, sizeof *f.shifts) };

	for (uint32_t row = 0; row < c->rows.count; row++)
		measure_shift(&f, row);
	list_by_size(&f, &f.rises);
	list_by_size(&f, &f.falls);
	if (f.falls.count)
		match_rises(&f);
	judge_rises(&f);
	free(f.shifts);
	ARRAY_RELEASE(f.rises);
	ARRAY_RELEASE(f.falls);
	MAP_RELEASE(f.rows_of_code);
	SET_RELEASE(f.neighbours);
	ARRAY_RELEASE(f.transfers);
	ARRAY_RELEASE(f.sum);
}
