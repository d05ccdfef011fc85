/* Finds the rises that are only cost which moved. */
#include "base/sort.h"
#include "table/callers.h"
#include "verdict/significance.h"

enum {
	MOST_NEIGHBOURS = 1024, /* of one row, that are searched */
};

/* A renamed function is about as large as it was. */
static const double rename_tolerance = 1.25;
/* All code is beside all other under main, so a caller of this much of the total does not count. */
static const double most_caller_share = 0.6;

/* A row that rose or fell. */
struct change {
	uint32_t row, code;
	double amount, left; /* what is left has not been matched yet */
	struct change *next; /* among the falls of its code */
	bool whole;	     /* it appeared, or vanished */
	bool significant;    /* beyond its own noise */
	bool large;	     /* past the threshold */
};

typedef ARRAY(struct change) change_array;

enum relation {
	AS_CALLER,
	AS_NEAR, /* caller or callee, perhaps through code that only one run has */
	AS_SIBLING,
	AS_CLOSE_SIBLING, /* under a caller that is only a branch of the program */
};

/* What is known of a row that stands for some code. */
struct code {
	double cost;	      /* in the baseline */
	double subtree;	      /* the same with all that it calls, once that is known; else 0 */
	struct change *falls; /* the largest first */
	uint32_t search;      /* that last came to it */
};

struct finder {
	const struct tester *tester;
	const struct table_set *data;
	uint32_t runs[2]; /* the names of the baseline and the other */
	change_array rises, falls;
	ARRAY(struct code) codes;
	id_array neighbours; /* of one rise: codes */
	uint32_t search;
	move_array *moves;
	bool failed;
};

static bool is_clear(const struct change *c)
{
	return c->significant && c->large;
}

static bool is_inclusive(const struct finder *f)
{
	return table_column(f->tester->t, f->tester->run, f->tester->measure)->source->derivation ==
	       DERIVED_INCLUSIVE;
}

/* A rise must be new or likely real. Any inclusive row may be a caller, and is listed. */
static void list_changes(struct finder *f, double threshold)
{
	const struct table *t = f->tester->t;
	const struct column *column = table_column(t, f->tester->run, f->tester->measure);
	/* A row that only fell along with the typical one has lost nothing to another. */
	const double usual_fall = column->scaled ? 0 : fmax(0, -column->shift);

	for (uint32_t row = 0; row < t->rows.count && !f->failed; row++) {
		const struct evidence e = evidence_of_row(f->tester, row);
		const bool rose = e.difference > 0;
		struct change c = { row, table_set_code(f->data, t->rows.items[row].key),
				    fabs(e.difference), fabs(e.difference),
				    .whole = (rose ? e.base : e.own).moments.mean == 0 };

		if (!table_is_shared(t, row, f->tester->measure))
			continue;
		f->codes.items[c.code].cost += e.base.moments.mean;

		const double beyond =
			c.amount / fabs(e.base.moments.mean) - (rose || c.whole ? 0 : usual_fall);

		c.significant = beyond > 0 && evidence_is_clear(f->tester, &e, LEVEL_ONE_ROW);
		c.large = beyond > threshold;
		f->failed = rose && (c.whole || is_clear(&c)) && !ARRAY_TRY_PUSH(f->rises, c);
		if (rose)
			c.amount = c.left = -c.amount;
		if (c.amount > 0 || (is_inclusive(f) && !c.whole))
			f->failed |= !ARRAY_TRY_PUSH(f->falls, c);
	}
}

static void transfer(struct finder *f, struct change *rise, struct change *fall)
{
	const double amount = fmin(rise->left, fall->left);

	if (amount <= 0)
		return;
	rise->left -= amount;
	fall->left -= amount;
	f->failed |= !ARRAY_TRY_PUSH(*f->moves, (struct move){ rise->row, fall->row, amount,
							       amount / fall->amount, false });
}

static struct row_key key_in_any_module(const struct finder *f, const struct change *c)
{
	struct row_key key = *table_row_key(f->tester->t, c->row);

	key.names[KEY_MODULE] = key.caller_module = 0;
	return key;
}

/*
 * A symbol that vanished from one module and appeared in another is the same code, so what remains
 * is an ordinary rise or fall. Only the rises that are likely real go on to be matched.
 */
static void match_namesakes(struct finder *f)
{
	MAP(struct row_key, size_t) vanished = { 0 }; /* the first such fall, plus one */
	size_t kept = 0;

	for (size_t n = 0; n < f->falls.count && !f->failed; n++) {
		if (!f->falls.items[n].whole)
			continue;

		const struct row_key key = key_in_any_module(f, &f->falls.items[n]);
		size_t *first = MAP_TRY_ADD(vanished, &key);

		f->failed = !first;
		if (first && !*first && key.names[KEY_SYMBOL])
			*first = n + 1;
	}
	for (size_t r = 0; r < f->rises.count; r++) {
		struct change *rise = &f->rises.items[r];
		const struct row_key key = key_in_any_module(f, rise);
		const size_t *found = rise->whole ? MAP_FIND(vanished, &key) : NULL;

		if (found && *found) {
			struct change *fall = &f->falls.items[*found - 1];

			transfer(f, rise, fall);
			rise->whole = fall->whole = fall->significant = fall->large = false;
		}
		if (is_clear(rise))
			f->rises.items[kept++] = *rise;
	}
	f->rises.count = kept;
	MAP_RELEASE(vanished);
}

static bool is_in_stacks(const struct finder *f, size_t side, uint32_t code)
{
	const struct call_range calls = table_set_calls(f->data, f->runs[side], code);

	return calls.first < calls.end;
}

static void add_neighbour(struct finder *f, uint32_t code)
{
	if (f->codes.items[code].search == f->search || f->neighbours.count == MOST_NEIGHBOURS)
		return;
	f->codes.items[code].search = f->search;
	f->neighbours.items[f->neighbours.count++] = code;
}

static void add_callers_or_callees(struct finder *f, uint32_t code, bool callees)
{
	for (size_t side = 0; side < COUNT_OF(f->runs); side++) {
		const struct call_range calls = table_set_calls(f->data, f->runs[side], code);

		for (const struct call *c = calls.first;
		     c < calls.end && f->neighbours.count < MOST_NEIGHBOURS; c++)
			if (c->is_callee == callees)
				add_neighbour(f, c->other);
	}
}

/* Adds the callers, or the callees, and goes on through code that only one of the runs has. */
static void follow_calls(struct finder *f, uint32_t code, bool callees)
{
	const size_t first = f->neighbours.count;

	add_callers_or_callees(f, code, callees);
	for (size_t i = first; i < f->neighbours.count; i++) {
		const uint32_t next = f->neighbours.items[i];

		if (!is_in_stacks(f, 0, next) || !is_in_stacks(f, 1, next))
			add_callers_or_callees(f, next, callees);
	}
}

static void begin_search(struct finder *f, uint32_t code)
{
	f->search++;
	f->neighbours.count = 0;
	add_neighbour(f, code);
}

/* What some code and all that it calls cost. Too much to search counts as infinite. */
static double weigh_subtree(struct finder *f, uint32_t code)
{
	double cost = 0;

	begin_search(f, code);
	for (size_t i = 0; i < f->neighbours.count; i++) {
		cost += f->codes.items[f->neighbours.items[i]].cost;
		add_callers_or_callees(f, f->neighbours.items[i], true);
	}
	return f->neighbours.count < MOST_NEIGHBOURS ? cost : INFINITY;
}

static void list_close_siblings(struct finder *f, uint32_t code)
{
	const struct call_range calls = table_set_calls(f->data, f->runs[1], code);
	const double most =
		most_caller_share * table_column(f->tester->t, 0, f->tester->measure)->total;

	for (const struct call *c = calls.first; c < calls.end; c++)
		if (!c->is_callee && f->codes.items[c->other].subtree == 0)
			f->codes.items[c->other].subtree = weigh_subtree(f, c->other);
	begin_search(f, code);
	for (const struct call *c = calls.first; c < calls.end; c++)
		if (!c->is_callee && f->codes.items[c->other].subtree < most)
			add_callers_or_callees(f, c->other, true);
}

static void list_neighbours(struct finder *f, uint32_t code, enum relation relation)
{
	if (relation == AS_CLOSE_SIBLING) {
		list_close_siblings(f, code);
		return;
	}
	begin_search(f, code);
	follow_calls(f, code, false);

	const size_t callers_end = f->neighbours.count;

	for (size_t i = 0; i < (relation == AS_SIBLING ? callers_end : relation == AS_NEAR); i++)
		follow_calls(f, f->neighbours.items[i], true);
}

typedef bool move_rule(const struct change *rise, const struct change *fall);

static void match_neighbours(struct finder *f, enum relation relation, move_rule *rule)
{
	for (size_t r = 0; r < f->rises.count; r++) {
		struct change *rise = &f->rises.items[r];

		if (rise->left > 0)
			list_neighbours(f, rise->code, relation);
		for (size_t n = 0; n < f->neighbours.count && rise->left > 0; n++)
			for (struct change *fall = f->codes.items[f->neighbours.items[n]].falls;
			     fall && rise->left > 0; fall = fall->next)
				if (rule(rise, fall))
					transfer(f, rise, fall);
	}
}

static bool is_absorbed(const struct change *rise, const struct change *fall)
{
	return !rise->whole &&
	       (fall->whole || (fall->large && (fall->significant || fall->left >= rise->left)));
}

/* What a large function loses to a new one may be within its noise. */
static bool is_split(const struct change *rise, const struct change *fall)
{
	return rise->whole && (fall->whole || fall->significant || fall->left >= rise->left / 2);
}

/* Frame pointers often skip a leaf's caller, which makes the two look like siblings. */
static bool is_replacement(const struct change *rise, const struct change *fall)
{
	return rise->whole ? is_clear(fall) : fall->whole && is_clear(fall);
}

static bool is_rename(const struct change *rise, const struct change *fall)
{
	return rise->whole && fall->whole && is_clear(fall) && rise->left == rise->amount &&
	       fall->left <= rise->left * rename_tolerance &&
	       rise->left <= fall->left * rename_tolerance;
}

/* Both lists are in falling order of size. */
static void match_renames(struct finder *f)
{
	for (size_t r = 0, n = 0; r < f->rises.count && n < f->falls.count;) {
		struct change *rise = &f->rises.items[r], *fall = &f->falls.items[n];

		if (is_rename(rise, fall))
			transfer(f, rise, fall);
		else if (rise->whole && rise->left == rise->amount &&
			 (!fall->whole || !is_clear(fall) || fall->left < fall->amount ||
			  fall->left > rise->left))
			n++;
		else
			r++;
	}
}

/* What vanished may have become new code anywhere, or old code if no stack shows where it was. */
static void match_the_rest(struct finder *f, bool to_new_code)
{
	for (size_t r = 0, n = 0; r < f->rises.count && n < f->falls.count;) {
		struct change *rise = &f->rises.items[r], *fall = &f->falls.items[n];

		if (rise->whole != to_new_code || rise->left <= 0)
			r++;
		else if (!fall->whole || !is_clear(fall) || fall->left <= 0 ||
			 (!to_new_code && is_in_stacks(f, 0, fall->code)))
			n++;
		else
			transfer(f, rise, fall);
	}
}

/*
 * A new function's inclusive cost came out of its callers if theirs, which includes it, rose by
 * less than half as much.
 */
static void match_callers(struct finder *f, struct change *rise)
{
	const size_t first = f->moves->count;
	double grown = 0;

	list_neighbours(f, rise->code, AS_CALLER);
	for (size_t n = 1; n < f->neighbours.count; n++) {
		for (const struct change *caller = f->codes.items[f->neighbours.items[n]].falls;
		     caller && f->moves->count < first + MOST_NEIGHBOURS; caller = caller->next) {
			if (caller->whole)
				continue;
			grown -= caller->amount;
			f->failed |= !ARRAY_TRY_PUSH(
				*f->moves, (struct move){ rise->row, caller->row, 0, 1, true });
		}
	}
	if (f->moves->count == first || grown >= rise->amount / 2) {
		f->moves->count = first;
		return;
	}
	f->moves->items[first].amount = rise->amount;
	rise->left = 0;
}

/* The surer matches come first. Inlining changes no inclusive cost. */
static void match_all(struct finder *f)
{
	for (size_t i = f->falls.count; i-- > 0;) {
		struct change *fall = &f->falls.items[i];

		fall->next = f->codes.items[fall->code].falls;
		f->codes.items[fall->code].falls = fall;
	}
	if (!is_inclusive(f))
		match_neighbours(f, AS_NEAR, is_absorbed);
	match_neighbours(f, AS_SIBLING, is_rename);
	match_renames(f);
	if (!is_inclusive(f)) {
		match_neighbours(f, AS_NEAR, is_split);
		match_neighbours(f, AS_SIBLING, is_replacement);
		match_neighbours(f, AS_CLOSE_SIBLING, is_absorbed);
	}
	for (size_t r = 0; r < f->rises.count && is_inclusive(f); r++)
		if (f->rises.items[r].whole && f->rises.items[r].left == f->rises.items[r].amount)
			match_callers(f, &f->rises.items[r]);
	match_the_rest(f, true);
	if (!is_inclusive(f))
		match_the_rest(f, false);
}

bool moves_find(move_array *moves, const struct tester *tester, double threshold)
{
	const struct table *t = tester->t;
	struct finder f = { tester,
			    t->set,
			    { t->runs.items[0].name, t->runs.items[tester->run].name },
			    .moves = moves };

	f.failed = !ARRAY_TRY_EXTEND(f.codes, SET_COUNT(t->set->keys.all)) ||
		   !ARRAY_TRY_RESERVE(f.neighbours, MOST_NEIGHBOURS);
	list_changes(&f, threshold);
	match_namesakes(&f);
	f.failed |=
		!ARRAY_TRY_SORT_FALLING(f.rises, left) || !ARRAY_TRY_SORT_FALLING(f.falls, left);
	if (!f.failed && f.falls.count)
		match_all(&f);
	ARRAY_RELEASE(f.rises);
	ARRAY_RELEASE(f.falls);
	ARRAY_RELEASE(f.codes);
	ARRAY_RELEASE(f.neighbours);
	return !f.failed && ARRAY_TRY_SORT_BY(*moves, from) &&
	       ARRAY_TRY_SORT_FALLING(*moves, amount) && ARRAY_TRY_SORT_BY(*moves, to);
}
