#include "report/call_tree.h"

#include "alloc/alloc.h"

/* A caller says the same as its callee if they differ by less than these parts. */
static const double size_tolerance = 0.02, difference_tolerance = 0.1;

/* What is known of each of the table set's stacks. 0 is above the roots. */
struct call_node {
	struct optional_id row;
	uint32_t first_child, next_sibling; /* among those that are kept, the heaviest first */
	double weight;			    /* its own or its heaviest callee's */
};

struct kept_node {
	uint32_t stack;
	double weight;
};

struct arranger {
	struct table *t;
	const struct row_keys *keys;
	struct call_node *nodes; /* for each stack */
	uint32_t node_count;
	ARRAY(struct kept_node) kept; /* those that reach the least floor, the heaviest first */
	struct row *order;	      /* room for those, and one more */
	size_t listed;
};

static struct row *row_at(const struct arranger *a, uint32_t stack)
{
	return &a->t->rows.items[id_of(a->nodes[stack].row)];
}

/* A child's number is above its parent's. Returns the greatest weight. */
static double weigh(struct arranger *a, bool by_difference)
{
	struct call_node *nodes = a->nodes;

	for (size_t stack = 0; stack < a->node_count; stack++)
		nodes[stack].weight = 0;
	for (uint32_t stack = a->node_count; stack-- > 1;) {
		struct call_node *parent = &nodes[row_keys_parent(a->keys, stack)];

		if (!has_id(nodes[stack].row))
			continue;
		nodes[stack].weight =
			fmax(nodes[stack].weight,
			     by_difference ? row_at(a, stack)->difference : row_at(a, stack)->size);
		parent->weight = fmax(parent->weight, nodes[stack].weight);
	}
	return nodes[0].weight;
}

static void link_children(struct arranger *a, double floor)
{
	struct call_node *nodes = a->nodes;

	for (uint32_t stack = 1; stack < a->node_count; stack++)
		if (has_id(nodes[stack].row) && nodes[stack].weight >= floor)
			ARRAY_PUSH(a->kept, (struct kept_node){ stack, nodes[stack].weight });
	ARRAY_SORT_FALLING(a->kept, weight);
	for (size_t i = a->kept.count; i-- > 0;) {
		const uint32_t stack = a->kept.items[i].stack;
		struct call_node *parent = &nodes[row_keys_parent(a->keys, stack)];

		nodes[stack].next_sibling = parent->first_child;
		parent->first_child = stack;
	}
}

static uint32_t if_heavy(const struct arranger *a, uint32_t stack, double floor)
{
	return stack && a->nodes[stack].weight >= floor ? stack : 0;
}

static bool is_close(double a, double b, double tolerance)
{
	return fabs(a - b) <= tolerance * fmax(a, b);
}

bool rows_changed_alike(const struct row *caller, const struct row *callee)
{
	return is_close(caller->difference, callee->difference, difference_tolerance);
}

/* Whether a node has one callee to show, and that has the same figures. */
static bool is_chained(const struct arranger *a, uint32_t stack, double floor)
{
	const uint32_t child = if_heavy(a, a->nodes[stack].first_child, floor);

	return child && !if_heavy(a, a->nodes[child].next_sibling, floor) &&
	       is_close(row_at(a, stack)->size, row_at(a, child)->size, size_tolerance) &&
	       rows_changed_alike(row_at(a, stack), row_at(a, child));
}

/* Lists the nodes depth first, and returns how many lines they take. */
static size_t list_nodes(struct arranger *a, double floor)
{
	const struct call_node *nodes = a->nodes;
	uint32_t stack = if_heavy(a, nodes[0].first_child, floor);
	size_t lines = 0;

	for (a->listed = 0; stack;) {
		const uint32_t parent = row_keys_parent(a->keys, stack);
		struct row *row = row_at(a, stack);

		row->chained = is_chained(a, stack, floor);
		row->depth = parent ? row_at(a, parent)->depth + !row_at(a, parent)->chained : 0;
		lines += !row->chained;
		a->order[a->listed++] = *row;

		uint32_t next = if_heavy(a, nodes[stack].first_child, floor);

		for (; stack && !next; stack = row_keys_parent(a->keys, stack))
			next = if_heavy(a, nodes[stack].next_sibling, floor);
		stack = next;
	}
	return lines;
}

static void arrange(struct arranger *a, double floor, size_t most)
{
	struct table *t = a->t;

	a->node_count = tree_limit(&a->keys->stacks);
	a->nodes = xcalloc(a->node_count, sizeof *a->nodes);
	for (uint32_t row = 0; row < t->rows.count; row++)
		a->nodes[table_row_key(t, row)->names[KEY_STACK]].row = some_id(row);

	double heaviest = weigh(a, true);

	if (heaviest == 0 || heaviest < floor)
		heaviest = weigh(a, false);
	link_children(a, floor);
	a->order = xcalloc(a->kept.count + 1, sizeof *a->order);
	while (list_nodes(a, floor) > most && most && floor < heaviest)
		floor = fmin(heaviest, fmax(floor * 1.1, heaviest * 1e-6));
	/* The samples that have no stack. */
	if (has_id(a->nodes[0].row) && row_at(a, 0)->size >= floor)
		a->order[a->listed++] = *row_at(a, 0);
	memcpy(t->rows.items, a->order, a->listed * sizeof *t->rows.items);
	t->rows.count = t->matched = a->listed;
}

void call_tree_arrange(struct table *t, double min_share, size_t most)
{
	struct arranger a = { t, .keys = &t->set->keys };

	if (t->rows.count)
		arrange(&a, min_share, most);
	free(a.nodes);
	ARRAY_RELEASE(a.kept);
	free(a.order);
}
