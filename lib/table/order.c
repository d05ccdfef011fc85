/* Puts a table's rows in the order in which they are shown. */
#include "base/sort.h"
#include "verdict/report.h"

/* A caller says the same as its callee if they differ by less than this part. */
static const double close_enough = 0.1;

/* What is known of each of the dataset's stacks. 0 is above the roots. */
struct tree_node {
	uint32_t row_plus_one;
	uint32_t first_child, next_sibling; /* among those that are kept, the heaviest first */
	double weight;			    /* its own or its heaviest callee's */
};

struct kept_node {
	uint32_t stack;
	double weight;
};

struct arranger {
	struct table *t;
	const struct row_map *rows;
	ARRAY(struct tree_node) nodes;
	ARRAY(struct kept_node) kept; /* those that reach the least floor, the heaviest first */
	struct row *order;	      /* room for those, and one more */
	size_t listed;
};

static struct row *row_at(const struct arranger *a, uint32_t stack)
{
	return &a->t->rows.items[a->nodes.items[stack].row_plus_one - 1];
}

/* A child's number is above its parent's. Returns the greatest weight. */
static double weigh(struct arranger *a, bool by_difference)
{
	struct tree_node *nodes = a->nodes.items;

	for (size_t stack = 0; stack < a->nodes.count; stack++)
		nodes[stack].weight = 0;
	for (uint32_t stack = (uint32_t)a->nodes.count; stack-- > 1;) {
		struct tree_node *parent = &nodes[row_map_parent(a->rows, stack)];

		if (!nodes[stack].row_plus_one)
			continue;
		nodes[stack].weight =
			fmax(nodes[stack].weight,
			     by_difference ? row_at(a, stack)->difference : row_at(a, stack)->size);
		parent->weight = fmax(parent->weight, nodes[stack].weight);
	}
	return nodes[0].weight;
}

static bool link_children(struct arranger *a, double floor)
{
	struct tree_node *nodes = a->nodes.items;

	for (uint32_t stack = 1; stack < a->nodes.count; stack++)
		if (nodes[stack].row_plus_one && nodes[stack].weight >= floor &&
		    !ARRAY_TRY_PUSH(a->kept, (struct kept_node){ stack, nodes[stack].weight }))
			return false;
	if (!ARRAY_TRY_SORT_FALLING(a->kept, weight))
		return false;
	for (size_t i = a->kept.count; i-- > 0;) {
		const uint32_t stack = a->kept.items[i].stack;
		struct tree_node *parent = &nodes[row_map_parent(a->rows, stack)];

		nodes[stack].next_sibling = parent->first_child;
		parent->first_child = stack;
	}
	return true;
}

static uint32_t if_heavy(const struct arranger *a, uint32_t stack, double floor)
{
	return stack && a->nodes.items[stack].weight >= floor ? stack : 0;
}

static bool is_close(double a, double b, double tolerance)
{
	return fabs(a - b) <= tolerance * fmax(a, b);
}

/* Whether a node has one callee to show, and that has the same figures. */
static bool is_chained(const struct arranger *a, uint32_t stack, double floor)
{
	const uint32_t child = if_heavy(a, a->nodes.items[stack].first_child, floor);

	return child && !if_heavy(a, a->nodes.items[child].next_sibling, floor) &&
	       is_close(row_at(a, stack)->size, row_at(a, child)->size, close_enough / 5) &&
	       is_close(row_at(a, stack)->difference, row_at(a, child)->difference, close_enough);
}

/* Lists the nodes depth first, and returns how many lines they take. */
static size_t list_nodes(struct arranger *a, double floor)
{
	const struct tree_node *nodes = a->nodes.items;
	uint32_t stack = if_heavy(a, nodes[0].first_child, floor);
	size_t lines = 0;

	for (a->listed = 0; stack;) {
		const uint32_t parent = row_map_parent(a->rows, stack);
		struct row *row = row_at(a, stack);

		row->chained = is_chained(a, stack, floor);
		row->depth = parent ? row_at(a, parent)->depth + !row_at(a, parent)->chained : 0;
		lines += !row->chained;
		a->order[a->listed++] = *row;

		uint32_t next = if_heavy(a, nodes[stack].first_child, floor);

		for (; stack && !next; stack = row_map_parent(a->rows, stack))
			next = if_heavy(a, nodes[stack].next_sibling, floor);
		stack = next;
	}
	return lines;
}

static bool arrange(struct arranger *a, double floor, size_t most)
{
	struct table *t = a->t;

	if (!ARRAY_TRY_EXTEND(a->nodes, tree_limit(&a->rows->stacks)) || !a->nodes.items)
		return false;
	for (uint32_t row = 0; row < t->rows.count; row++)
		a->nodes.items[table_row_key(t, row)->names[KEY_STACK]].row_plus_one = row + 1;

	double heaviest = weigh(a, true);

	if (heaviest == 0 || heaviest < floor)
		heaviest = weigh(a, false);
	if (!link_children(a, floor) || !(a->order = calloc(a->kept.count + 1, sizeof *a->order)))
		return false;
	while (list_nodes(a, floor) > most && most && floor < heaviest)
		floor = fmin(heaviest, fmax(floor * 1.1, heaviest * 1e-6));
	/* The samples that have no stack. */
	if (a->nodes.items[0].row_plus_one && row_at(a, 0)->size >= floor)
		a->order[a->listed++] = *row_at(a, 0);
	memcpy(t->rows.items, a->order, a->listed * sizeof *t->rows.items);
	t->rows.count = t->matched = a->listed;
	return true;
}

/*
 * Makes a table by stack a tree from the root. It keeps the nodes of at least this share, or in a
 * comparison those that changed by as much, with their callers. With `most` other than 0, the floor
 * rises until the tree has only so many lines.
 */
static bool arrange_tree(struct table *t, double min_share, size_t most)
{
	struct arranger a = { t, .rows = &t->data->rows };
	const bool fine = !t->rows.count || arrange(&a, min_share, most);

	ARRAY_RELEASE(a.nodes);
	ARRAY_RELEASE(a.kept);
	free(a.order);
	return fine;
}

/* Rows that call each other and changed by about as much. */
struct chains {
	id_array row_of;  /* for each of the dataset's rows, the table's plus one */
	id_array leaders; /* for each row, one nearer to the end of its chain, or itself */
};

/* The end of a chain is its lightest row or, among equals, the callee. */
static void join_callees(const struct table *t, uint32_t row, struct call_range calls,
			 struct chains *chains)
{
	const struct row *rows = t->rows.items;

	for (const struct call *c = calls.first; c < calls.end; c++) {
		const uint32_t at = chains->row_of.items[c->other];

		if (!c->is_callee || !at ||
		    !is_close(rows[row].difference, rows[at - 1].difference, close_enough))
			continue;

		const uint32_t caller = find_leader(&chains->leaders, row),
			       callee = find_leader(&chains->leaders, at - 1);

		if (rows[callee].size <= rows[caller].size)
			chains->leaders.items[caller] = callee;
		else
			chains->leaders.items[callee] = caller;
	}
}

/* A row that changed only because one callee did keeps as its difference what it adds to that. */
static bool demote_callers(struct table *t)
{
	struct chains chains = { 0 };
	struct row *rows = t->rows.items;
	const bool fine = table_index_rows(t, &chains.row_of) &&
			  ARRAY_TRY_EXTEND(chains.leaders, t->rows.count);
	const size_t count = fine ? chains.leaders.count : 0;

	for (uint32_t row = 0; row < count; row++)
		chains.leaders.items[row] = row;
	for (uint32_t row = 0; row < count; row++)
		for (size_t run = 0; run < t->runs.count; run = table_next_run(t, row, run))
			join_callees(t, row,
				     dataset_calls(t->data, t->runs.items[run].name, rows[row].key),
				     &chains);
	for (uint32_t row = 0; row < count; row++)
		if (find_leader(&chains.leaders, row) != row)
			rows[row].difference =
				fabs(rows[row].difference -
				     rows[find_leader(&chains.leaders, row)].difference);
	ARRAY_RELEASE(chains.row_of);
	ARRAY_RELEASE(chains.leaders);
	return fine;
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
	const struct row_key *x = &t->data->rows.keys.items[a->key];
	const struct row_key *y = &t->data->rows.keys.items[b->key];

	if (plan_has(t->data->plan, KEY_TIME) && x->interval != y->interval)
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

/*
 * What the slowest part takes beyond the mean is the time that an even split would save. Waiting
 * only mirrors that, so the runtimes follow the work; last come the rows too small to matter.
 */
static void weigh_imbalance(const struct report *report, struct table *t)
{
	for (size_t row = 0; row < t->rows.count; row++) {
		double *cost = &t->rows.items[row].difference;

		*cost = t->rows.items[row].size < report->query.min_share	     ? -2
			: row_map_is_runtime(&t->data->rows, t->rows.items[row].key) ? -1
										     : 0;
		for (size_t run = 0; run < t->runs.count && *cost >= 0;
		     run = table_next_run(t, row, run)) {
			const struct spread s = spreads_get(&report->spreads, t, row, run, 0);

			*cost = fmax(*cost, s.max - s.mean);
		}
	}
}

bool report_order_rows(const struct report *report, struct table *t)
{
	const struct query *query = &report->query;

	if (query->tree)
		return arrange_tree(t, query->min_share, query->ordered_rows);
	if (query->across)
		weigh_imbalance(report, t);
	else if (plan_is_inclusive_list(&report->plan) && t->runs.count > 1 && !demote_callers(t))
		return false;
	if (!query->unordered)
		order_parts(t, query->ordered_rows);
	return true;
}
