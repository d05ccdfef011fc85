#include "analysis/call_tree.h"

/* A caller says the same as its callee if they differ by less than this part. */
static const double likeness = 0.1;

/* What is known of each of the dataset's stacks. 0 is above the roots. */
struct tree_node {
	uint32_t row_plus_one;
	uint32_t first_child, next_sibling; /* among those that are kept, the heaviest first */
	double weight;			    /* its own or its heaviest callee's */
};

struct arranger {
	struct table *t;
	const struct row_map *rows;
	ARRAY(struct tree_node) nodes;
	id_array kept;	   /* stacks that reach the least floor, the lightest first */
	struct row *order; /* room for those, and one more */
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

static int by_weight(const void *left, const void *right, void *nodes)
{
	const struct tree_node *all = nodes;
	const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;

	if (all[a].weight != all[b].weight)
		return COMPARE(all[a].weight, all[b].weight);
	return COMPARE(b, a);
}

static bool link_children(struct arranger *a, double floor)
{
	struct tree_node *nodes = a->nodes.items;

	for (uint32_t stack = 1; stack < a->nodes.count; stack++)
		if (nodes[stack].row_plus_one && nodes[stack].weight >= floor &&
		    !ARRAY_PUSH(a->kept, stack))
			return false;
	if (a->kept.count)
		qsort_r(a->kept.items, a->kept.count, sizeof *a->kept.items, by_weight, nodes);
	for (size_t i = 0; i < a->kept.count; i++) {
		struct tree_node *parent = &nodes[row_map_parent(a->rows, a->kept.items[i])];

		nodes[a->kept.items[i]].next_sibling = parent->first_child;
		parent->first_child = a->kept.items[i];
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
	       is_close(row_at(a, stack)->size, row_at(a, child)->size, likeness / 5) &&
	       is_close(row_at(a, stack)->difference, row_at(a, child)->difference, likeness);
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

	if (!ARRAY_EXTEND(a->nodes, tree_limit(&a->rows->stacks)) || !a->nodes.items)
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

bool call_tree_arrange(struct table *t, double min_share, size_t most)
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

static uint32_t end_of_chain(const struct chains *chains, uint32_t row)
{
	uint32_t *leaders = chains->leaders.items;

	while (leaders[row] != row)
		row = leaders[row] = leaders[leaders[row]];
	return row;
}

/* The end of a chain is its lightest row or, among equals, the callee. */
static void join_callees(const struct table *t, uint32_t row, struct call_range calls,
			 struct chains *chains)
{
	const struct row *rows = t->rows.items;

	for (const struct call *c = calls.first; c < calls.end; c++) {
		const uint32_t at = chains->row_of.items[c->other];

		if (!c->is_callee || !at ||
		    !is_close(rows[row].difference, rows[at - 1].difference, likeness))
			continue;

		const uint32_t caller = end_of_chain(chains, row),
			       callee = end_of_chain(chains, at - 1);

		if (rows[callee].size <= rows[caller].size)
			chains->leaders.items[caller] = callee;
		else
			chains->leaders.items[callee] = caller;
	}
}

bool call_tree_demote_callers(struct table *t)
{
	struct chains chains = { 0 };
	struct row *rows = t->rows.items;
	const bool fine = ARRAY_EXTEND(chains.row_of, SET_COUNT(t->data->rows.keys)) &&
			  ARRAY_EXTEND(chains.leaders, t->rows.count);
	const size_t count = fine ? chains.leaders.count : 0;

	for (uint32_t row = 0; row < count; row++) {
		chains.row_of.items[rows[row].key] = row + 1;
		chains.leaders.items[row] = row;
	}
	for (uint32_t row = 0; row < count; row++)
		for (size_t run = 0; run < t->runs.count; run = table_next_run(t, row, run))
			join_callees(t, row,
				     dataset_calls(t->data, t->runs.items[run].name, rows[row].key),
				     &chains);
	for (uint32_t row = 0; row < count; row++)
		if (end_of_chain(&chains, row) != row)
			rows[row].difference = fabs(rows[row].difference -
						    rows[end_of_chain(&chains, row)].difference);
	ARRAY_RELEASE(chains.row_of);
	ARRAY_RELEASE(chains.leaders);
	return fine;
}
