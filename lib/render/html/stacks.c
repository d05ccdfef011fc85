#include "render/html/stacks.h"

#include "analysis/flame.h"

/* A large tree loses the frames below this share of every run: about a tenth of a pixel. */
#define LEAST_SHARE 1e-4

enum {
	LARGE_TREE = 20000,
};

struct drawing {
	struct flame flame;
	ARRAY(double) weights; /* for each run and node, with its callees */
	id_array kept;	       /* nodes, each after its parent */
	id_array positions;    /* of each kept node in that list */
};

static double *run_weights(const struct drawing *d, size_t run)
{
	return d->weights.items + run * tree_limit(&d->flame.tree);
}

static void add_up(struct drawing *d, size_t run)
{
	double *weights = run_weights(d, run);

	for (uint32_t node = tree_limit(&d->flame.tree); node-- > 0;) {
		const double own = amount_as_real(flame_weight(&d->flame, run, node));

		weights[node] += own > 0 ? own : 0;
		if (node)
			weights[tree_get(&d->flame.tree, node).parent] += weights[node];
	}
}

static bool is_wide(const struct drawing *d, uint32_t node)
{
	for (size_t run = 0; run < d->flame.runs.count; run++) {
		const double *weights = run_weights(d, run);

		if (weights[node] > 0 && (tree_limit(&d->flame.tree) < LARGE_TREE ||
					  weights[node] / weights[0] >= LEAST_SHARE))
			return true;
	}
	return false;
}

/* A caller is never narrower than its callee, so the kept nodes are a tree. */
static bool prune(struct drawing *d)
{
	const uint32_t limit = tree_limit(&d->flame.tree);

	if (!ARRAY_EXTEND(d->weights, d->flame.runs.count * limit) ||
	    !ARRAY_EXTEND(d->positions, limit) || !ARRAY_RESERVE(d->kept, limit))
		return false;
	for (size_t run = 0; run < d->flame.runs.count; run++)
		add_up(d, run);
	for (uint32_t node = 0; node < limit; node++) {
		d->positions.items[node] = (uint32_t)d->kept.count;
		if (is_wide(d, node))
			d->kept.items[d->kept.count++] = node;
	}
	return true;
}

static bool has_callers(const struct tree *tree)
{
	for (uint32_t node = 1; node < tree_limit(tree); node++)
		if (tree_get(tree, node).parent)
			return true;
	return false;
}

static void emit_place_name(struct emitter *e, const struct flame *flame, uint32_t name)
{
	emit_name(e, NULL, name ? names_get(&flame->names, name) : SPAN(UNKNOWN_NAME));
}

/* Three numbers for each node after the root: its parent, symbol and module. */
static void emit_frames(struct emitter *e, const struct drawing *d)
{
	emit_open(e, "frames", '[');
	for (size_t i = 1; i < d->kept.count; i++) {
		const uint32_t node = d->kept.items[i];

		emit_count(e, NULL, d->positions.items[tree_get(&d->flame.tree, node).parent]);
		emit_place_name(e, &d->flame, flame_place(&d->flame, node).symbol);
		emit_place_name(e, &d->flame, flame_place(&d->flame, node).module);
	}
	emit_close(e, ']');
}

static void emit_weights(struct emitter *e, const struct drawing *d, size_t run)
{
	emit_open(e, NULL, '{');
	emit_text(e, "name", span_of(d->flame.runs.items[run].name));
	emit_text(e, "metric", span_of(d->flame.runs.items[run].metric->name));
	emit_open(e, "weights", '[');
	for (size_t i = 0; i < d->kept.count; i++)
		emit_real(e, NULL, run_weights(d, run)[d->kept.items[i]]);
	emit_close(e, ']');
	emit_close(e, '}');
}

static void emit_drawing(struct emitter *e, const struct drawing *d)
{
	emit_open(e, "flame", '{');
	emit_real(e, "leastShare", LEAST_SHARE);
	emit_count(e, "pruned", tree_limit(&d->flame.tree) - d->kept.count);
	emit_frames(e, d);
	emit_open(e, "runs", '[');
	for (size_t run = 0; run < d->flame.runs.count; run++)
		if (run_weights(d, run)[0] > 0)
			emit_weights(e, d, run);
	emit_close(e, ']');
	emit_close(e, '}');
}

/* The table's first metric if every run has it in its records; else NULL, for their main ones. */
static const char *choose_metric(const struct table *t)
{
	const struct supply *first = t->members.items[0].repeat->supplies;

	for (size_t i = 0; i < t->members.count; i++) {
		const struct supply *supply = t->members.items[i].repeat->supplies;

		if (supply->derivation != STORED || !supply_adds_up(supply) ||
		    strcmp(supply->metric.name, first->metric.name) != 0)
			return NULL;
	}
	return first->metric.name;
}

/* An event without a name may be one of several, too. */
static bool has_other_events(const table_array *tables, const struct table *t)
{
	return (t > tables->items && t[-1].bench == t->bench) ||
	       (t < &ARRAY_LAST(*tables) && t[1].bench == t->bench);
}

int html_stacks_emit(struct emitter *e, const struct table *t, struct error *err)
{
	const struct report *report = e->page.view->report;
	const bool by_event = t->event || has_other_events(&report->tables, t);
	const struct flame_query query = { .bench = table_name(t, t->bench).ptr,
					   .event = by_event ? table_name(t, t->event).ptr : NULL,
					   .metric = choose_metric(t),
					   .stacks_only = true };
	struct drawing d = { 0 };
	int status = flame_build(&d.flame, report->catalog, &query, err);

	if (status == 0 && has_callers(&d.flame.tree)) {
		if (!prune(&d))
			status = error_memory(err);
		else if (d.kept.count > 1)
			emit_drawing(e, &d);
	}
	flame_release(&d.flame);
	ARRAY_RELEASE(d.weights);
	ARRAY_RELEASE(d.kept);
	ARRAY_RELEASE(d.positions);
	return status;
}
