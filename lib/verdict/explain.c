/* Says where each finding's rise lies, and which findings share a cause. */
#include "base/sort.h"
#include "table/build.h"
#include "verdict/gate.h"

enum {
	NEAR_CALLERS = 2,  /* a finding this far up another's path shares its cause */
	USUAL_CALLERS = 4, /* a longer path is shown only to reach a branch */
};

/* A path goes on while one caller has this much of it, and a cause is named from this share. */
static const double dominant = 0.75, least_share = 0.15;

/* A part of the rise. `name` is that of its line, or of the last function of `stack`. */
struct piece {
	uint32_t stack, name;
	double rise;
};

/* Pieces that have one name. */
struct group {
	struct piece *first, *end;
	double rise;
	uint32_t name;
};

static int by_name(const void *left, const void *right)
{
	const struct piece *a = left, *b = right;

	return a->name != b->name ? COMPARE(a->name, b->name) : COMPARE(a->stack, b->stack);
}

/* Finds the named groups that rose most, the largest first. The rest of `best` is empty. */
static void find_groups(struct group all, struct group best[MOST_CAUSES])
{
	memset(best, 0, MOST_CAUSES * sizeof *best);
	if (all.first == all.end)
		return;
	qsort(all.first, (size_t)(all.end - all.first), sizeof *all.first, by_name);
	for (struct group g = { all.first, all.first, 0, 0 }; g.first < all.end; g.first = g.end) {
		g.name = g.first->name;
		for (g.rise = 0; g.end < all.end && g.end->name == g.name; g.end++)
			g.rise += g.end->rise;

		struct group held = g;

		for (size_t i = 0; i < MOST_CAUSES && g.name; i++) {
			const struct group known = best[i];

			best[i] = held.rise > known.rise ? held : known;
			held = held.rise > known.rise ? known : held;
		}
	}
}

/* Moves each piece to its next caller that has a name, and that is not the same function again. */
static void step_up(const struct row_keys *rows, struct group g)
{
	for (struct piece *p = g.first; p < g.end; p++) {
		const uint32_t callee = p->name;

		do {
			p->stack = row_keys_parent(rows, p->stack);
			p->name = row_keys_leaf(rows, p->stack).symbol;
		} while (p->stack && (!p->name || p->name == callee));
	}
}

/* Lengthens a path while one caller dominates. Leaves in `next` the callers where it stops. */
static void follow(const struct row_keys *rows, struct group g, double rise, size_t most,
		   struct cause *path, struct group next[MOST_CAUSES])
{
	for (;; g = next[0]) {
		path->share = fmin(1, g.rise / rise);
		step_up(rows, g);
		find_groups(g, next);
		if (next[0].rise < dominant * g.rise)
			return;
		path->goes_on = path->count >= most;
		if (path->goes_on)
			return;
		path->names[path->count++] = next[0].name;
	}
}

/* Follows the callers that the whole rise shares, and then each large branch. */
static void find_paths(const struct row_keys *rows, struct group all, struct causes *paths)
{
	struct group branches[MOST_CAUSES], unused[MOST_CAUSES];
	struct cause trunk = { 0 };

	follow(rows, all, all.rise, MOST_CALLERS, &trunk, branches);
	for (size_t i = 0; i < MOST_CAUSES && trunk.count < MOST_CALLERS; i++) {
		if (branches[i].rise < least_share * all.rise)
			break;

		struct cause *path = &paths->items[paths->count++];

		*path = trunk;
		path->names[path->count++] = branches[i].name;
		follow(rows, branches[i], all.rise, USUAL_CALLERS, path, unused);
	}
	if (paths->count || !trunk.count)
		return;
	trunk.goes_on = trunk.count > USUAL_CALLERS;
	trunk.count = trunk.goes_on ? USUAL_CALLERS : trunk.count;
	paths->items[paths->count++] = trunk;
}

static void find_lines(struct group all, struct causes *lines)
{
	struct group best[MOST_CAUSES];

	find_groups(all, best);
	for (size_t i = 0; i < MOST_CAUSES && best[i].rise >= least_share * all.rise; i++)
		lines->items[lines->count++] = (struct cause){ fmin(1, best[i].rise / all.rise),
							       { best[i].name },
							       .count = 1 };
}

/* `t` has the parts of the finding's table, by stack or by source. */
static bool find_causes(const struct table *t, enum key key, struct finding *f)
{
	const struct row_range parts = table_parts(t, f->table, f->row);
	struct piece *pieces = calloc(parts.end - parts.first + 1, sizeof *pieces);
	struct group all = { pieces, pieces, 0, 0 };

	if (!pieces)
		return false;
	for (size_t row = parts.first; row < parts.end; row++) {
		const uint32_t name = table_row_key(t, row)->names[key];

		*all.end = (struct piece){
			key == KEY_STACK ? name : 0,
			key == KEY_STACK ? row_keys_leaf(&t->set->keys, name).symbol : name,
			table_mean(t, row, f->run, f->measure) - table_mean(t, row, 0, f->measure)
		};
		all.rise += all.end++->rise;
	}
	if (all.rise > 0 && key == KEY_STACK)
		find_paths(&t->set->keys, all, &f->explanation.paths);
	else if (all.rise > 0)
		find_lines(all, &f->explanation.lines);
	free(pieces);
	return true;
}

/* Whether the report's rows are code, and some profile of stacks can divide them by the key. */
static bool can_divide(const struct report *report, enum key key)
{
	const struct aggregate *agg = report->aggregate;
	const key_set keys = report->set.plan.keys.set;

	if (!(keys & FRAME_KEYS) || keys & (KEY_BIT(KEY_STACK) | KEY_BIT(key)))
		return false;
	for (size_t i = 0; i < agg->profiles.count; i++)
		if (agg->profiles.items[i].kind != PROFILE_FLAT &&
		    (key == KEY_STACK ? agg->contents.items[i].has_callers
				      : agg->profiles.items[i].keys & KEY_BIT(key)))
			return true;
	return false;
}

static int explain_by(struct gate *gate, const struct report *report, enum key key,
		      struct error *err)
{
	struct table_set b = { 0 };
	int status = 0;

	if (!can_divide(report, key))
		return 0;
	for (size_t i = 0; i < gate->findings.count && status == 0; i++) {
		struct finding *f = &gate->findings.items[i];

		if (f->row == TOTAL_ROW || f->concern > CONCERN_UNSURE)
			continue;
		if (!b.tables.count)
			status = table_set_refine(&b, &report->set, key, err);
		if (status == 0 && !find_causes(&b.tables.items[f->table_index], key, f))
			status = error_memory(err);
	}
	table_set_release(&b);
	return status;
}

/* A function, in a column of some table. */
struct column_function {
	uint32_t table, run, measure, symbol;
};

/* Findings, and the functions near them on their main paths, that belong together. */
struct groups {
	MAP(struct column_function, uint32_t) owners; /* the first finding that has it, plus one */
	id_array leaders; /* for each finding, an earlier one of its group, or itself */
};

/*
 * Two findings share a cause if they have one main caller, or one is near on the other's path.
 * This looks at the function so far up a finding's path.
 */
static bool join_owner(struct groups *g, const struct finding *f, uint32_t number, size_t depth)
{
	const struct column_function key = {
		(uint32_t)f->table_index, (uint32_t)f->run, (uint32_t)f->measure,
		depth ? f->explanation.paths.items[0].names[depth - 1]
		      : table_row_key(f->table, f->row)->names[KEY_SYMBOL]
	};
	uint32_t *owner = depth <= 1 ? MAP_TRY_ADD(g->owners, &key) : MAP_FIND(g->owners, &key);

	if (!owner || !key.symbol)
		return owner || depth > 1;
	*owner = *owner ? *owner : number + 1;

	const uint32_t a = find_leader(&g->leaders, number),
		       b = find_leader(&g->leaders, *owner - 1);

	g->leaders.items[a > b ? a : b] = a > b ? b : a;
	return true;
}

int gate_explain(struct gate *gate, const struct report *report, struct error *err)
{
	struct finding *findings = gate->findings.items;
	struct groups g = { 0 };
	bool fine = true;

	if (explain_by(gate, report, KEY_STACK, err) < 0 ||
	    explain_by(gate, report, KEY_SOURCE, err) < 0)
		return -1;
	for (uint32_t i = 0; i < gate->findings.count && fine; i++)
		fine = ARRAY_TRY_PUSH(g.leaders, i);
	for (size_t depth = 0; depth <= NEAR_CALLERS; depth++)
		for (uint32_t i = 0; i < g.leaders.count && fine; i++)
			fine = findings[i].row == TOTAL_ROW ||
			       join_owner(&g, &findings[i], i, depth);
	for (uint32_t i = 0, groups = 0; i < g.leaders.count; i++)
		findings[i].group = find_leader(&g.leaders, i) == i
					    ? ++groups
					    : findings[find_leader(&g.leaders, i)].group;
	MAP_RELEASE(g.owners);
	ARRAY_RELEASE(g.leaders);
	return fine ? 0 : error_memory(err);
}
