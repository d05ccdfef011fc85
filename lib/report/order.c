#include "report/order.h"

#include "alloc/alloc.h"
#include "report/call_tree.h"
#include "table/callers.h"

/* Rows that call each other and changed by about as much. */
struct chains {
	optional_id_array row_of; /* for each row key */
	id_array leaders;	  /* for each row, one nearer to the end of its chain, or itself */
};

/* The end of a chain is its lightest row or, among equals, the callee. */
static void join_callees(const struct table *t, uint32_t row, struct call_range calls,
			 struct chains *chains)
{
	const struct row *rows = t->rows.items;

	for (const struct call *c = calls.first; c < calls.end; c++) {
		const struct optional_id at = chains->row_of.items[c->other];

		if (!c->is_callee || !has_id(at) ||
		    !rows_changed_alike(&rows[row], &rows[id_of(at)]))
			continue;

		const uint32_t caller = find_leader(&chains->leaders, row),
			       callee = find_leader(&chains->leaders, id_of(at));

		if (rows[callee].size <= rows[caller].size)
			chains->leaders.items[caller] = callee;
		else
			chains->leaders.items[callee] = caller;
	}
}

/* A row that changed only because one callee did keeps as its difference what it adds to that. */
static void demote_callers(struct table *t)
{
	struct chains chains = { 0 };
	struct row *rows = t->rows.items;
	const size_t count = t->rows.count;

	table_index_rows(t, &chains.row_of);
	for (uint32_t row = 0; row < count; row++)
		ARRAY_PUSH(chains.leaders, row);
	for (uint32_t row = 0; row < count; row++)
		for (size_t run = 0; run < t->runs.count; run = table_next_run(t, row, run))
			join_callees(
				t, row,
				calls_find(&t->set->calls, t->runs.items[run].name, rows[row].key),
				&chains);
	for (uint32_t row = 0; row < count; row++)
		if (find_leader(&chains.leaders, row) != row)
			rows[row].difference =
				fabs(rows[row].difference -
				     rows[find_leader(&chains.leaders, row)].difference);
	ARRAY_RELEASE(chains.row_of);
	ARRAY_RELEASE(chains.leaders);
}

/* Numbers within names go by their value, so that rank-2 comes before rank-10. */
static int compare_names(struct span a, struct span b)
{
	const int order = strverscmp(a.ptr, b.ptr);

	return order ? order : span_compare(a, b);
}

static int compare_rows(const void *left, const void *right, void *table)
{
	const struct row *a = left, *b = right;
	const struct table *t = table;
	const struct row_key *x = &t->set->keys.all.items[a->key];
	const struct row_key *y = &t->set->keys.all.items[b->key];

	if (plan_has(t->plan, KEY_TIME) && x->interval != y->interval)
		return COMPARE(x->interval, y->interval);
	if (a->difference != b->difference)
		return COMPARE(b->difference, a->difference);
	if (a->size != b->size)
		return COMPARE(b->size, a->size);
	for (enum key key = 0; key < ROW_KEY_COUNT; key++)
		if (x->names[key] != y->names[key] && key != KEY_STACK)
			return compare_names(table_name(t, x->names[key]),
					     table_name(t, y->names[key]));
	return COMPARE(x->names[KEY_STACK], y->names[KEY_STACK]);
}

static void swap_rows(struct row *a, struct row *b)
{
	const struct row held = *a;

	*a = *b;
	*b = held;
}

/*
 * Brings the first `wanted` rows to the front, in order. Those that might be among them are
 * gathered behind these, and sorted in with them whenever they are as many.
 */
static void sort_rows(struct table *t, struct row *rows, size_t count, size_t wanted)
{
	size_t gathered = wanted && wanted < count / 2 ? wanted : count;

	qsort_r(rows, gathered, sizeof *rows, compare_rows, t);
	for (size_t i = gathered; i < count; i++) {
		if (compare_rows(&rows[i], &rows[wanted - 1], t) < 0)
			swap_rows(&rows[i], &rows[gathered++]);
		if (gathered == 2 * wanted || i + 1 == count) {
			qsort_r(rows, gathered, sizeof *rows, compare_rows, t);
			gathered = wanted;
		}
	}
}

/* The matched rows go first. Only so many of each part get their order, or all for 0. */
static void order_parts(struct table *t, size_t wanted)
{
	struct row *rows = t->rows.items;

	if (t->rows.count == 0)
		return;
	for (size_t i = 0, matched = 0; i < t->rows.count; i++)
		if (rows[i].matched)
			swap_rows(&rows[i], &rows[matched++]);
	sort_rows(t, rows, t->matched, wanted);
	sort_rows(t, rows + t->matched, t->rows.count - t->matched, wanted);
}

static bool is_runtime(const struct table *t, size_t row)
{
	const uint32_t *names = table_row_key(t, row)->names;

	return runtime_is_named(table_name(t, names[names[KEY_MODULE] ? KEY_MODULE : KEY_SYMBOL]));
}

/*
 * What the slowest part takes beyond the mean is the time that an even split would save. Waiting
 * only mirrors that, so the runtimes follow the work; last come the rows too small to matter.
 */
static void weigh_imbalance(struct table *t, const struct spreads *spreads, double min_share)
{
	for (size_t row = 0; row < t->rows.count; row++) {
		double *cost = &t->rows.items[row].difference;

		*cost = t->rows.items[row].size < min_share ? -2 : is_runtime(t, row) ? -1 : 0;
		for (size_t run = 0; run < t->runs.count && *cost >= 0;
		     run = table_next_run(t, row, run)) {
			const struct spread s = spreads_get(spreads, t, row, run, 0);

			*cost = fmax(*cost, s.max - s.mean);
		}
	}
}

void rows_order(struct table *t, const struct query *query, const struct spreads *spreads)
{
	if (query->tree) {
		call_tree_arrange(t, query->min_share, query->ordered_rows);
		return;
	}
	if (query->across)
		weigh_imbalance(t, spreads, query->min_share);
	else if (plan_is_inclusive_list(t->plan) && t->runs.count > 1)
		demote_callers(t);
	if (!query->unordered)
		order_parts(t, query->ordered_rows);
}
