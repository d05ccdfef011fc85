#include "base/sort.h"
#include "render/html/data.h"

enum {
	MOST_NODES = 15000, /* in each tree; the narrowest are left out */
};

/* The bottom-up tree does not follow the callers of a node narrower than this. */
static const double least_followed = 1e-5;

/* One of the table's stacks, on its way into the tree. */
struct cursor {
	uint32_t rest; /* the stack that is yet to be added */
	uint32_t node;
	double width; /* the mean of its shares of the runs */
};

/* What one of those stacks weighs in a run. */
struct weight {
	uint32_t row, run;
	uint32_t position; /* of the node that it ends in */
	double value;
};

struct flame {
	const struct table *t;
	const struct row_keys *rows;
	ARRAY(struct cursor) cursors; /* for each row */
	ARRAY(struct weight) weights;
	/* The rest is of one tree. */
	struct tree tree;     /* of the numbers of rows->frames */
	ARRAY(double) widths; /* for each node, with all below it */
	id_array positions; /* for each node, among those kept: its own or its nearest ancestor's */
	bool pruned;
};

static bool read_weights(struct flame *f)
{
	const struct table *t = f->t;
	double *totals = calloc(t->runs.count, sizeof *totals);
	bool fine = totals && ARRAY_TRY_EXTEND(f->cursors, t->rows.count);

	for (uint32_t row = 0; row < t->rows.count && fine; row++) {
		for (size_t run = 0; run < t->runs.count && fine;
		     run = table_next_run(t, row, run)) {
			const struct weight w = { row, (uint32_t)run,
						  .value = fmax(0, table_mean(t, row, run, 0)) };

			totals[run] += w.value;
			fine = w.value == 0 || ARRAY_TRY_PUSH(f->weights, w);
		}
	}
	for (size_t i = 0; i < f->weights.count && fine; i++) {
		const struct weight w = f->weights.items[i];

		f->cursors.items[w.row].width += w.value / totals[w.run] / (double)t->runs.count;
	}
	free(totals);
	return fine;
}

static bool advance(struct flame *f, struct cursor *c, uint32_t frame)
{
	c->node = tree_add(&f->tree, c->node, frame);
	if (f->tree.failed || !ARRAY_TRY_EXTEND(f->widths, tree_limit(&f->tree)))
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
 * time, and only where it is wide.
 */
static bool grow_bottom_up(struct flame *f)
{
	id_array moving = { 0 };
	bool fine = true;

	for (uint32_t row = 0; row < f->cursors.count && fine; row++)
		fine = !f->cursors.items[row].rest || ARRAY_TRY_PUSH(moving, row);
	for (size_t kept = 0; moving.count && fine; moving.count = kept, kept = 0) {
		for (size_t i = 0; i < moving.count && fine; i++) {
			struct cursor *c = &f->cursors.items[moving.items[i]];

			fine = advance(f, c, tree_get(&f->rows->stacks, c->rest).frame);
			c->rest = row_keys_parent(f->rows, c->rest);
		}
		for (size_t i = 0; i < moving.count && fine; i++) {
			const struct cursor *c = &f->cursors.items[moving.items[i]];

			if (c->rest && f->widths.items[c->node] >= least_followed)
				moving.items[kept++] = moving.items[i];
			else
				f->pruned |= c->rest != 0;
		}
	}
	ARRAY_RELEASE(moving);
	return fine;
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

/* For each run, pairs of a step to a node and the weight of the stacks that end there. */
static void emit_weights(struct emitter *e, struct flame *f)
{
	for (size_t i = 0; i < f->weights.count; i++)
		f->weights.items[i].position =
			f->positions.items[f->cursors.items[f->weights.items[i].row].node];
	e->failed |=
		!ARRAY_TRY_SORT_BY(f->weights, position) || !ARRAY_TRY_SORT_BY(f->weights, run);

	const struct weight *w = f->weights.items;

	emit_open(e, "weights", '[');
	for (size_t run = 0, i = 0; run < f->t->runs.count; run++) {
		emit_open(e, NULL, '[');
		for (uint32_t at = 0; i < f->weights.count && w[i].run == run;) {
			double sum = 0;

			emit_count(e, NULL, w[i].position - at);
			for (at = w[i].position;
			     i < f->weights.count && w[i].run == run && w[i].position == at;)
				sum += w[i++].value;
			emit_real(e, NULL, sum);
		}
		emit_close(e, ']');
	}
	emit_close(e, ']');
}

static bool emit_tree(struct emitter *e, const char *field, struct flame *f,
		      bool (*grow)(struct flame *f))
{
	tree_release(&f->tree);
	f->widths.count = f->positions.count = 0;
	f->pruned = false;
	for (size_t row = 0; row < f->cursors.count; row++) {
		f->cursors.items[row].rest = table_row_key(f->t, row)->names[KEY_STACK];
		f->cursors.items[row].node = 0;
	}
	if (!grow(f) || !ARRAY_TRY_EXTEND(f->positions, tree_limit(&f->tree)))
		return false;
	emit_open(e, field, '{');
	emit_nodes(e, f);
	emit_weights(e, f);
	emit_close(e, '}');
	return true;
}

void flame_emit(struct emitter *e, const struct table *t)
{
	struct flame f = { t, .rows = &t->set->keys };

	if (!read_weights(&f) || !emit_tree(e, "top-down", &f, grow_top_down) ||
	    !emit_tree(e, "bottom-up", &f, grow_bottom_up))
		e->failed = true;
	ARRAY_RELEASE(f.cursors);
	ARRAY_RELEASE(f.weights);
	ARRAY_RELEASE(f.widths);
	ARRAY_RELEASE(f.positions);
	tree_release(&f.tree);
}
