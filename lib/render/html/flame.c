#include "render/html/data.h"

enum {
	MOST_NODES = 15000, /* in each tree; the narrowest are left out */
};

/* The bottom-up tree does not follow the callers of a node narrower than this. */
static const double least_followed = 1e-5;

/* One of the table's stacks, on its way into the tree. */
struct cursor {
	uint32_t row;
	uint32_t rest; /* the stack that is yet to be added */
	uint32_t node;
	double width; /* the mean of its shares of the runs */
};

struct own_weight {
	uint32_t node, run;
	double weight;
};

struct flame {
	const struct table *t;
	const struct row_map *rows;
	ARRAY(struct cursor) cursors;
	struct tree tree;     /* of the numbers of rows->frames */
	ARRAY(double) widths; /* for each node, with all below it */
	id_array positions; /* for each node, among those kept: its own or its nearest ancestor's */
	bool pruned;
};

static double weight_of(const struct table *t, size_t row, size_t run)
{
	return fmax(0, table_mean(t, row, run, 0));
}

static void start_cursor(struct flame *f, uint32_t row, const double *totals)
{
	const struct table *t = f->t;
	struct cursor *c = &f->cursors.items[row];

	*c = (struct cursor){ row, .rest = table_row_key(t, row)->names[KEY_STACK] };
	for (size_t run = 0; run < t->runs.count; run = table_next_run(t, row, run))
		if (totals[run] > 0)
			c->width += weight_of(t, row, run) / totals[run] / (double)t->runs.count;
}

static bool start_cursors(struct flame *f)
{
	const struct table *t = f->t;
	double *totals = calloc(t->runs.count, sizeof *totals);
	const bool fine = totals && ARRAY_EXTEND(f->cursors, t->rows.count);

	for (size_t row = 0; row < f->cursors.count && fine; row++)
		for (size_t run = 0; run < t->runs.count; run = table_next_run(t, row, run))
			totals[run] += weight_of(t, row, run);
	for (uint32_t row = 0; row < f->cursors.count && fine; row++)
		start_cursor(f, row, totals);
	free(totals);
	return fine;
}

static bool advance(struct flame *f, struct cursor *c, uint32_t frame)
{
	c->node = tree_add(&f->tree, c->node, frame);
	if (f->tree.failed || !ARRAY_EXTEND(f->widths, tree_limit(&f->tree)))
		return false;
	f->widths.items[c->node] += c->width;
	return true;
}

static bool grow_top_down(struct flame *f)
{
	id_array frames = { 0 };
	bool fine = true;

	for (size_t i = 0; i < f->cursors.count && fine; i++) {
		fine = tree_frames(&f->rows->stacks, f->cursors.items[i].rest, &frames);
		while (fine && frames.count)
			fine = advance(f, &f->cursors.items[i], frames.items[--frames.count]);
	}
	ARRAY_RELEASE(frames);
	return fine;
}

/*
 * Reversed stacks share little, and all of them would make a huge tree. So it grows a level at a
 * time, and only where it is wide. Cursors that have stopped go to the end of the list.
 */
static bool grow_bottom_up(struct flame *f)
{
	struct cursor *cursors = f->cursors.items;

	for (size_t moving = f->cursors.count; moving;) {
		for (size_t i = moving; i-- > 0;) {
			const struct cursor c = cursors[i];

			if (c.rest && (!c.node || f->widths.items[c.node] >= least_followed))
				continue;
			f->pruned |= c.rest != 0;
			cursors[i] = cursors[--moving];
			cursors[moving] = c;
		}
		for (struct cursor *c = cursors; c < cursors + moving; c++) {
			if (!advance(f, c, tree_get(&f->rows->stacks, c->rest).frame))
				return false;
			c->rest = row_map_parent(f->rows, c->rest);
		}
	}
	return true;
}

static size_t count_wider(const struct flame *f, double floor)
{
	size_t count = 0;

	for (size_t node = 1; node < f->widths.count; node++)
		count += f->widths.items[node] > floor;
	return count;
}

static double find_floor(struct flame *f)
{
	double floor = 0;

	while (count_wider(f, floor) > MOST_NODES)
		floor = fmax(floor * 1.2, least_followed);
	f->pruned |= floor > 0;
	return floor;
}

/* For each node after the root: how many nodes back its parent is, and its function. */
static void emit_nodes(struct emitter *e, struct flame *f)
{
	const double floor = find_floor(f);
	uint32_t *positions = f->positions.items, kept = 0;

	emit_open(e, "nodes", '[');
	for (uint32_t node = 1; node < f->widths.count; node++) {
		positions[node] = positions[tree_get(&f->tree, node).parent];
		if (!(f->widths.items[node] > floor))
			continue;
		emit_count(e, NULL, ++kept - positions[node]);
		labels_emit_function(e, f->rows,
				     f->rows->frames.items[tree_get(&f->tree, node).frame]);
		positions[node] = kept;
	}
	emit_close(e, ']');
	if (f->pruned)
		emit_printf(e, "floor", "%.3g%%", 100 * fmax(floor, least_followed));
}

static int by_run_and_node(const void *left, const void *right)
{
	const struct own_weight *a = left, *b = right;

	if (a->run != b->run)
		return COMPARE(a->run, b->run);
	return a->node != b->node ? COMPARE(a->node, b->node) : COMPARE(a->weight, b->weight);
}

/* For each run, pairs of a step to a node and the weight of the stacks that end there. */
static void emit_runs(struct emitter *e, const struct flame *f, const struct own_weight *own,
		      size_t count)
{
	emit_open(e, "weights", '[');
	for (size_t run = 0, i = 0; run < f->t->runs.count; run++) {
		emit_open(e, NULL, '[');
		for (uint32_t node = 0; i < count && own[i].run == run;) {
			double sum = 0;

			emit_count(e, NULL, own[i].node - node);
			for (node = own[i].node;
			     i < count && own[i].run == run && own[i].node == node;)
				sum += own[i++].weight;
			emit_real(e, NULL, sum);
		}
		emit_close(e, ']');
	}
	emit_close(e, ']');
}

static void emit_weights(struct emitter *e, const struct flame *f)
{
	ARRAY(struct own_weight) list = { 0 };

	for (size_t i = 0; i < f->cursors.count; i++) {
		const struct cursor *c = &f->cursors.items[i];

		for (size_t run = 0; run < f->t->runs.count;
		     run = table_next_run(f->t, c->row, run)) {
			const struct own_weight own = { f->positions.items[c->node], (uint32_t)run,
							weight_of(f->t, c->row, run) };

			e->failed |= own.weight > 0 && !ARRAY_PUSH(list, own);
		}
	}
	ARRAY_SORT(list, by_run_and_node);
	emit_runs(e, f, list.items, list.count);
	ARRAY_RELEASE(list);
}

static void emit_tree(struct emitter *e, const struct table *t, bool bottom_up)
{
	struct flame f = { t, .rows = &t->data->rows };

	if (start_cursors(&f) && (bottom_up ? grow_bottom_up(&f) : grow_top_down(&f)) &&
	    ARRAY_EXTEND(f.positions, tree_limit(&f.tree))) {
		emit_open(e, bottom_up ? "bottom-up" : "top-down", '{');
		emit_nodes(e, &f);
		emit_weights(e, &f);
		emit_close(e, '}');
	} else {
		e->failed = true;
	}
	ARRAY_RELEASE(f.cursors);
	ARRAY_RELEASE(f.widths);
	ARRAY_RELEASE(f.positions);
	tree_release(&f.tree);
}

void flame_emit(struct emitter *e, const struct table *t)
{
	emit_tree(e, t, false);
	emit_tree(e, t, true);
}
