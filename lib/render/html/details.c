/* The exploration's details, as breakdowns.js, tree.js and balance.js read them. */
#include "alloc/alloc.h"
#include "base/number.h"
#include "render/figure.h"
#include "render/html/data.h"

enum {
	LARGE_DETAILS = 1 << 20, /* bytes; they are compressed */
};

struct details_writer {
	struct html_emitter *e;
	const struct labels *labels;
	optional_id_array pooled; /* for each label, its position in the pool */
};

/* A pooled list of pooled names, like a row's; or 0 for NO_LABEL. */
static void emit_label(struct details_writer *w, const char *key, uint32_t label)
{
	struct optional_id *pooled = &w->pooled.items[label];

	if (label == NO_LABEL || has_id(*pooled)) {
		emit_count(w->e, key, label == NO_LABEL ? 0 : id_of(*pooled));
		return;
	}

	const size_t start = emit_open_pooled(w->e, key);

	for (size_t i = 0; i < w->labels->all.items[label].count; i++)
		emit_name(w->e, labels_name(w->labels, label, i));
	*pooled = some_id(emit_close_pooled(w->e, start));
}

/* A run that has not recorded the split has no metric. */
static void emit_runs(struct html_emitter *e, const struct split *split)
{
	const struct table *t = split->runs;

	emit_open(e, "runs", '[');
	for (size_t run = 0; run < t->runs.count; run++) {
		emit_open(e, NULL, '{');
		emit_word(e, "name", table_run_name(t, run));
		emit_boolean(e, "comparable", table_column(t, run, COST_OWN)->comparable);
		emit_boolean(e, "complete", split->coverage.items[run].complete);
		emit_real(e, "total", table_column(t, run, COST_OWN)->total);
		if (split->coverage.items[run].recorded)
			names_emit_metric(e, t, run, COST_OWN);
		emit_close(e, '}');
	}
	emit_close(e, ']');
}

/*
 * Each group is a list: a function, and then for each of its costs the part's position in "parts",
 * the run's position, and `width` values.
 */
static void emit_split(struct details_writer *w, const struct split *split)
{
	struct html_emitter *e = w->e;
	SET(uint32_t) parts = { 0 };

	emit_open(e, NULL, '{');
	emit_runs(e, split);
	emit_count(e, "width", split->kinds);
	emit_open(e, "groups", '[');
	for (size_t i = 0; i < split->costs.count; i++) {
		const struct cost *cost = &split->costs.items[i];

		if (i == 0 || cost[-1].function != cost->function) {
			emit_open(e, NULL, '[');
			emit_label(w, NULL, cost->function);
		}
		emit_count(e, NULL, SET_ADD(parts, &cost->part));
		emit_count(e, NULL, cost->run);
		for (size_t kind = 0; kind < split->kinds; kind++)
			emit_real(e, NULL, cost->values[kind]);
		if (i + 1 == split->costs.count || cost[1].function != cost->function)
			emit_close(e, ']');
	}
	emit_close(e, ']');
	names_emit_keys(e, "keys", &split->part_keys);
	emit_open(e, "parts", '[');
	for (uint32_t i = 0; i < SET_COUNT(parts); i++)
		emit_label(w, NULL, parts.items[i]);
	emit_close(e, ']');
	emit_close(e, '}');
	SET_RELEASE(parts);
}

static void emit_splits(struct details_writer *w, const struct details *details)
{
	static const char *const fields[SPLIT_KIND_COUNT] = {
		[SPLIT_FUNCTIONS] = "functions",  [SPLIT_CALLS] = "calls",
		[SPLIT_LINES] = "lines",	  [SPLIT_SPREAD] = "spread",
		[SPLIT_SPREAD_TOTAL] = "parts",	  [SPLIT_TIME] = "time",
		[SPLIT_TIME_TOTAL] = "timeTotal",
	};

	for (size_t kind = 0; kind < SPLIT_KIND_COUNT; kind++) {
		if (details->splits[kind].count == 0)
			continue;
		emit_open(w->e, fields[kind], '[');
		for (size_t i = 0; i < details->splits[kind].count; i++)
			emit_split(w, &details->splits[kind].items[i]);
		emit_close(w->e, ']');
	}
}

/* For each function and run: the function, the run, and its own and its inclusive imbalance. */
static void emit_imbalances(struct details_writer *w, const imbalance_array *list)
{
	emit_open(w->e, NULL, '[');
	for (size_t i = 0; i < list->count; i++) {
		emit_label(w, NULL, list->items[i].function);
		emit_count(w->e, NULL, list->items[i].run);
		emit_name(w->e, span_of(figure_imbalance(&list->items[i].own).text));
		emit_name(w->e, span_of(figure_imbalance(&list->items[i].inclusive).text));
	}
	emit_close(w->e, ']');
}

/*
 * "nodes" has, for each node after the root, how many nodes back its parent is, and its function.
 * "weights" has, for each run, pairs of a step to a node and the weight that ends there.
 */
static void emit_tree(struct details_writer *w, const char *field, const struct flame_tree *tree,
		      size_t runs)
{
	const struct flame_weight *weights = tree->weights.items;
	struct html_emitter *e = w->e;

	emit_open(e, field, '{');
	emit_open(e, "nodes", '[');
	for (size_t i = 0; i < tree->nodes.count; i++) {
		emit_count(e, NULL, i + 1 - tree->nodes.items[i].parent);
		emit_label(w, NULL, tree->nodes.items[i].function);
	}
	emit_close(e, ']');
	emit_open(e, "weights", '[');
	for (size_t run = 0, i = 0; run < runs; run++) {
		emit_open(e, NULL, '[');
		for (uint32_t at = 0; i < tree->weights.count && weights[i].run == run; i++) {
			emit_count(e, NULL, weights[i].node - at);
			emit_real(e, NULL, weights[i].value);
			at = weights[i].node;
		}
		emit_close(e, ']');
	}
	emit_close(e, ']');
	if (tree->floor > 0)
		emit_printf(e, "floor", "%.3g%%", 100 * tree->floor);
	emit_close(e, '}');
}

static void emit_flame(struct details_writer *w, const struct flame *flame,
		       const struct split *functions)
{
	emit_open(w->e, NULL, '{');
	emit_runs(w->e, functions);
	emit_tree(w, "top-down", &flame->top_down, functions->runs->runs.count);
	emit_tree(w, "bottom-up", &flame->bottom_up, functions->runs->runs.count);
	emit_close(w->e, '}');
}

static void emit_details(struct details_writer *w, const struct details *details)
{
	emit_open(w->e, NULL, '{');
	emit_splits(w, details);
	emit_open(w->e, "imbalances", '[');
	for (size_t i = 0; i < details->imbalances.count; i++)
		emit_imbalances(w, &details->imbalances.items[i]);
	emit_close(w->e, ']');
	if (details->flames.count) {
		emit_open(w->e, "flame", '[');
		for (size_t i = 0; i < details->flames.count; i++)
			emit_flame(w, &details->flames.items[i],
				   &details->splits[SPLIT_FUNCTIONS].items[i]);
		emit_close(w->e, ']');
	}
	emit_close(w->e, '}');
}

static void emit_rank_spread(struct details_writer *w, const struct rank_spread *spread)
{
	emit_real(w->e, "min", spread->costs.min);
	emit_real(w->e, "mean", spread->costs.mean);
	emit_real(w->e, "max", spread->costs.max);
	emit_word(w->e, "imbalance", figure_imbalance(&spread->costs).text);
	emit_text(w->e, "slowest", labels_name(w->labels, spread->busiest, 0));
}

static void emit_balance(struct details_writer *w, const struct balance *balance,
			 const struct table *t, size_t run)
{
	struct html_emitter *e = w->e;

	emit_open(e, NULL, '{');
	emit_word(e, "run", table_run_name(t, run));
	names_emit_metric(e, t, run, COST_OWN);
	emit_rank_spread(w, &balance->work);
	emit_open(e, "ranks", '[');
	for (size_t i = 0; i < balance->ranks.count; i++) {
		emit_open(e, NULL, '{');
		emit_text(e, "name", labels_name(w->labels, balance->ranks.items[i].rank, 0));
		emit_real(e, "total", balance->ranks.items[i].total);
		emit_real(e, "runtime", balance->ranks.items[i].runtime);
		emit_close(e, '}');
	}
	emit_close(e, ']');
	emit_open(e, "functions", '[');
	for (size_t i = 0; i < balance->worst_count; i++) {
		emit_open(e, NULL, '{');
		emit_label(w, "row", balance->worst[i].function);
		emit_rank_spread(w, &balance->worst[i]);
		emit_close(e, '}');
	}
	emit_close(e, ']');
	emit_close(e, '}');
}

/* For each table, the runs that have several ranks and some work. */
static void emit_balances(struct details_writer *w, const struct details *details)
{
	emit_open(w->e, NULL, '[');
	for (size_t i = 0; i < details->balances.count; i++) {
		const balance_array *runs = &details->balances.items[i];

		emit_open(w->e, NULL, '[');
		for (size_t run = 0; run < runs->count; run++)
			if (runs->items[run].work.costs.parts > 1 &&
			    runs->items[run].work.costs.mean > 0)
				emit_balance(w, &runs->items[run],
					     details->splits[SPLIT_FUNCTIONS].items[i].runs, run);
		emit_close(w->e, ']');
	}
	emit_close(w->e, ']');
}

static void emit_advice(struct html_emitter *e, const struct exploration *x)
{
	emit_open(e, "lacking", '{');
	if (*x->stack_advice.text)
		emit_word(e, "stack", x->stack_advice.text);
	if (*x->source_advice.text)
		emit_word(e, "source", x->source_advice.text);
	emit_close(e, '}');
}

void details_emit(struct html_emitter *e, const struct exploration *x)
{
	const struct report *report = e->page.view->report;
	struct details_writer w = { .e = e, .labels = &x->labels };

	ARRAY_EXTEND(w.pooled, SET_COUNT(x->labels.all));
	names_emit_keys(e, "functionKeys", &x->labels.function_keys);
	emit_real(e, "step", (double)aggregate_step(report->aggregate));
	emit_count(e, "intervals", report_intervals(report));
	emit_advice(e, x);
	emit_open(e, "balances", '[');
	for (size_t i = 0; i < x->details.count; i++)
		emit_balances(&w, x->details.items[i]);
	emit_close(e, ']');
	emit_open(e, "details", '[');

	const size_t start = e->json.len - 1;

	for (size_t i = 0; i < x->details.count; i++)
		emit_details(&w, x->details.items[i]);
	emit_close(e, ']');
	if (e->json.len - start > LARGE_DETAILS)
		emit_compress(e, start);
	ARRAY_RELEASE(w.pooled);
}
