#include "verdict/gate/causes.h"
#include "table/callers.h"

#include "alloc/alloc.h"
#include "verdict/gate/explain.h"
#include "verdict/gate/inlining.h"
#include "verdict/gate/subtrees.h"
#include "verdict/noise.h"

enum {
	MOST_EXPLAINED = 100, /* each explanation takes a pass over the tree */
};

static struct span name_text(const struct cause_finder *f, uint32_t name)
{
	return names_get(&f->tree->aggregate->names, name);
}

static void add_up_functions(struct cause_finder *f)
{
	for (uint32_t node = 1; node < cost_tree_size(f->tree); node++) {
		const struct cost_node *own = &f->nodes[node];
		struct function_cost *payer = &f->functions[cost_tree_charged(f->tree, node)];

		payer->unplaced |= f->nodes[own->payer].ownership == CODE_SYSTEM;
		for (enum side side = 0; side < SIDES; side++) {
			payer->charged[side] += own->own[side];
			payer->inclusive[side] += own->outermost ? own->inclusive[side] : 0;
		}
		if (own->outermost) {
			ARRAY_PUSH(f->outermost, (struct id_pair){ own->function, node });
			payer->last_node = node;
		}
	}
	ARRAY_SORT_BY(f->outermost, first);
	for (size_t i = f->outermost.count; i-- > 0;)
		f->functions[f->outermost.items[i].first].first_node = (uint32_t)i;
}

static void list_calls(struct cause_finder *f, enum side side)
{
	pair_set seen = { 0 };

	for (uint32_t node = 1; node < cost_tree_size(f->tree); node++) {
		if (f->nodes[node].payer != node || f->nodes[node].inclusive[side] == 0)
			continue;

		const uint32_t caller = cost_tree_caller(f->tree, node);

		if (caller && f->nodes[caller].function != f->nodes[node].function)
			pair_set_add(&seen, f->nodes[caller].function, f->nodes[node].function);
	}
	calls_add(&f->calls, side, &seen);
	f->comparison.runs[side] = side;
	SET_RELEASE(seen);
}

static double threshold_of(const struct cause_finder *f, uint32_t function)
{
	const struct cause_query *q = f->query;
	const struct function_name *name = &f->tree->functions.items[function];

	return q->criteria->threshold +
	       noise_allowance(q->criteria->noise, q->model.table, q->model.measure,
			       name_text(f, name->module), name_text(f, name->symbol));
}

static double largest_share(const struct cause_finder *f, const double means[SIDES])
{
	return fmax(means[BASELINE] / f->nodes[0].inclusive[BASELINE],
		    means[CANDIDATE] / f->nodes[0].inclusive[CANDIDATE]);
}

static void fill_comparison(struct cause_finder *f)
{
	const double floor = f->query->criteria->min_share;

	for (uint32_t id = 0; id < SET_COUNT(f->tree->functions); id++) {
		struct function_cost *function = &f->functions[id];
		const double share = largest_share(f, function->charged);

		function->threshold = threshold_of(f, id);
		if (!(share > 0 && share >= SOURCE_SHARE * floor))
			continue;
		function->row = some_id(f->comparison.rows.count);
		comparison_add_row(&f->comparison,
				   (struct compared_row){ id, id,
							  f->tree->functions.items[id].symbol,
							  share >= floor, function->unplaced,
							  .threshold = function->threshold });
	}
	for (uint32_t node = 1; node < cost_tree_size(f->tree); node++) {
		const struct optional_id row = f->functions[cost_tree_charged(f->tree, node)].row;

		if (has_id(row))
			cost_tree_observe(f->tree, node,
					  comparison_row(&f->comparison, id_of(row)));
	}
}

/*
 * A caller may fall as new code takes over its work at a greater cost. Where the total is known to
 * have risen, and the groups rose too, that code is a cause after all. A rename stays a rename.
 */
static bool is_no_move(struct cause_finder *f, const uint32_t *hosts,
		       const struct compared_row *row)
{
	const struct judgement *j = &row->judgement;
	const struct run_total *risen = f->query->risen;

	return judgement_has_moved(j) && j->over_threshold && risen &&
	       risen->judgement.verdict == VERDICT_WORSE &&
	       (!j->partners || f->functions[j->partner].inclusive[CANDIDATE] > 0) &&
	       inlining_rules_out_move(f->tree, hosts, &f->comparison, row->key,
				       rise_of(f->functions[row->key].charged));
}

static struct judgement judge_function(struct cause_finder *f, const uint32_t *hosts, size_t index)
{
	struct comparison *c = &f->comparison;
	const struct compared_row *row = &c->rows.items[index];
	const double rise = rise_of(f->functions[row->key].charged);
	const bool checks = !f->query->model.is_wait && rise > f->query->least_rise;

	if (checks && is_no_move(f, hosts, row))
		return comparison_judge_as_part(c, comparison_row(c, index), row->threshold);

	struct judgement j =
		cause_judge_as_part(c, comparison_row(c, index), row->judgement, f->query->risen);

	if (checks && j.verdict != VERDICT_MOVED && cause_is_listed(f->query, &j))
		inlining_check_rise(f->tree, hosts, c, row->key, rise, &j);
	return j;
}

static void find_functions(struct cause_finder *f)
{
	struct optional_id *causes = xcalloc(SET_COUNT(f->tree->functions), sizeof *causes);
	uint32_t *hosts = inlining_find_hosts(f->tree);

	for (size_t i = 0; i < f->comparison.rows.count; i++) {
		const uint32_t function = f->comparison.rows.items[i].key;
		const double *means = f->functions[function].charged;
		const struct judgement j = judge_function(f, hosts, i);

		if (!cause_is_listed(f->query, &j))
			continue;
		causes[function] = some_id(f->causes.count);
		ARRAY_PUSH(f->causes,
			   (struct cause){ function, .means = { means[BASELINE], means[CANDIDATE] },
					   j });
	}
	for (uint32_t node = 1; node < cost_tree_size(f->tree); node++)
		f->owners[node] = causes[cost_tree_charged(f->tree, node)];
	free(causes);
	free(hosts);
}

static struct finding finding_of(const struct cause_finder *f, const struct cause *cause)
{
	const struct function_name *name = &f->tree->functions.items[cause->function];
	const struct design *design = f->tree->design;
	struct finding finding = f->query->model;

	finding.kind = cause->subtree						 ? FINDING_SUBTREE
		       : f->functions[cause->function].unplaced && !name->symbol ? FINDING_NO_CALLER
										 : FINDING_FUNCTION;
	finding.concern = concern_of(cause->judgement.verdict);
	finding.module = name_text(f, name->module);
	if (f->functions[cause->function].inclusive[BASELINE] == 0)
		finding.own_module = span_of(profile_recorded_path(
			design_profile(design, design->repeats.count - 1), finding.module.ptr));
	finding.symbol = name_text(f, name->symbol);
	finding.comm = name_text(f, name->comm);
	memcpy(finding.means, cause->means, sizeof finding.means);
	finding.judgement = cause->judgement;
	if (cause->judgement.partners) {
		const struct function_name *partner =
			&f->tree->functions.items[cause->judgement.partner];

		finding.partner = name_text(f, partner->symbol ? partner->symbol : partner->module);
		finding.partner_module = name_text(f, partner->module);
	}
	return finding;
}

static int by_rise(const void *left, const void *right)
{
	const struct cause *a = left, *b = right;

	return rise_of(a->means) != rise_of(b->means)
		       ? COMPARE(rise_of(b->means), rise_of(a->means))
		       : COMPARE(a->function, b->function);
}

static void add_findings(struct cause_finder *f, finding_array *findings, struct names *names)
{
	size_t explained = 0;

	ARRAY_SORT(f->causes, by_rise);
	for (size_t i = 0; i < f->causes.count; i++) {
		const struct cause *cause = &f->causes.items[i];

		if (cause->absorbed)
			continue;
		ARRAY_PUSH(*findings, finding_of(f, cause));
		if (cause->judgement.verdict != VERDICT_MOVED && explained++ < MOST_EXPLAINED)
			ARRAY_LAST(*findings).explanation =
				explain_rise(f->tree, cause->function, cause->subtree, names);
	}
}

static void judge_functions(struct cause_finder *f)
{
	struct comparison *c = &f->comparison;

	c->design.model = f->tree->design->model;
	for (size_t i = 0; i < f->tree->design->repeats.count; i++)
		ARRAY_PUSH(c->design.repeats, f->tree->design->repeats.items[i]);
	c->baseline_total = f->nodes[0].inclusive[BASELINE];
	comparison_begin(c, f->query->model.source, f->query->criteria, f->query->levels);
	fill_comparison(f);
	comparison_find_drift(c);
	comparison_judge_rows(c);
	for (enum side side = 0; side < SIDES; side++)
		list_calls(f, side);
	calls_sort(&f->calls);
	c->calls = &f->calls;
	comparison_find_moves(c);
}

void causes_find(const struct cause_query *query, finding_array *findings, struct names *names)
{
	const struct cost_tree *tree = query->tree;
	struct cause_finder f = { query, tree, tree->nodes.items,
				  .functions =
					  xcalloc(SET_COUNT(tree->functions), sizeof *f.functions),
				  .owners = xcalloc(cost_tree_size(tree), sizeof *f.owners) };

	add_up_functions(&f);
	judge_functions(&f);
	find_functions(&f);
	if (tree->charging == CHARGE_OWN_CODE && !query->model.is_wait)
		subtrees_find(&f);
	add_findings(&f, findings, names);
	comparison_release(&f.comparison);
	free(f.functions);
	free(f.owners);
	ARRAY_RELEASE(f.outermost);
	ARRAY_RELEASE(f.causes);
	ARRAY_RELEASE(f.calls);
}
