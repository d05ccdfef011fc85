#include "verdict/gate/causes.h"
#include "table/callers.h"

#include "alloc/alloc.h"
#include "verdict/gate/explain.h"
#include "verdict/gate/inlining.h"
#include "verdict/noise.h"

enum {
	MOST_EXPLAINED = 100, /* each explanation takes a pass over the tree */
};

/* A cause lies under a function if that has this much of its rise. */
static const double most_of_rise = 0.75;
/* Parts that were all called more often rose by the same share, to within this factor. */
static const double evenness = 4.0 / 3;
/* Without two causes under it, a subtree is a cause if this much of its rise is unexplained. */
static const double least_unexplained = 0.25;

struct cause {
	uint32_t function;
	bool subtree;
	bool absorbed; /* by a subtree that holds it */
	double means[SIDES];
	struct judgement judgement;
	double within[SIDES]; /* scratch: its means under the subtree that is being weighed */
};

struct function_cost {
	double charged[SIDES], inclusive[SIDES];
	struct optional_id row; /* in the comparison */
	uint32_t first_node;	/* its first position in cause_finder.outermost */
	uint32_t last_node;
	bool unplaced;
	double rise_within; /* scratch: its unexplained rise under the subtree that is being weighed
			     */
};

struct cause_finder {
	const struct cause_query *query;
	const struct cost_tree *tree;
	const struct cost_node *nodes;
	struct comparison comparison;
	struct function_cost *functions;
	ARRAY(struct id_pair) outermost; /* a function and a node, in order of function */
	call_array calls;
	ARRAY(struct cause) causes;
	struct optional_id *owners; /* for each node, the cause that explains its rise */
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

		if (!(share > 0 && share >= SOURCE_SHARE * floor))
			continue;
		function->row = some_id(f->comparison.rows.count);
		comparison_add_row(&f->comparison,
				   (struct compared_row){ id, id,
							  f->tree->functions.items[id].symbol,
							  share >= floor, function->unplaced,
							  .threshold = threshold_of(f, id) });
	}
	for (uint32_t node = 1; node < cost_tree_size(f->tree); node++) {
		const struct optional_id row = f->functions[cost_tree_charged(f->tree, node)].row;

		if (has_id(row))
			cost_tree_observe(f->tree, node,
					  comparison_row(&f->comparison, id_of(row)));
	}
}

static bool has_moved(const struct judgement *j)
{
	return j->verdict == VERDICT_MOVED || j->may_have_moved;
}

struct judgement cause_judge_as_part(struct comparison *c, const struct observation *observations,
				     struct judgement whole, const struct run_total *risen)
{
	if (!risen || !whole.over_threshold || has_moved(&whole))
		return whole;

	const struct estimate e = estimate_difference(observations, &c->design.model);
	const double share = estimate_rise(&e) / estimate_rise(&risen->estimate);
	const struct judgement part = comparison_judge_as_part(c, observations, whole.threshold);
	const bool is_sure = risen->judgement.verdict == VERDICT_WORSE;

	if (is_sure && part.verdict == VERDICT_WORSE &&
	    (whole.verdict == VERDICT_WORSE || share >= TELLING_SHARE)) {
		whole.verdict = VERDICT_WORSE;
		whole.change = part.change;
		whole.interval = part.interval;
		whole.repeats_needed = 0;
	} else if (whole.verdict == VERDICT_UNSURE && share >= TELLING_SHARE)
		whole.suspect |=
			is_sure ? share >= 2 * TELLING_SHARE
				: part.verdict == VERDICT_WORSE && whole.change > whole.threshold;
	return whole;
}

bool cause_is_listed(const struct cause_query *query, const struct judgement *j)
{
	return j->over_threshold && (j->verdict != VERDICT_UNSURE || query->lists_all_unsure ||
				     (j->suspect && j->repeats_needed < MAX_REPEATS_NEEDED));
}

static void find_functions(struct cause_finder *f)
{
	struct comparison *c = &f->comparison;
	struct optional_id *causes = xcalloc(SET_COUNT(f->tree->functions), sizeof *causes);
	uint32_t *hosts = inlining_find_hosts(f->tree);

	for (size_t i = 0; i < c->rows.count; i++) {
		const struct compared_row *row = &c->rows.items[i];
		const double *means = f->functions[row->key].charged;
		struct judgement j = cause_judge_as_part(c, comparison_row(c, i), row->judgement,
							 f->query->risen);

		if (!cause_is_listed(f->query, &j))
			continue;
		if (j.verdict != VERDICT_MOVED && !f->query->model.is_wait &&
		    rise_of(means) > f->query->least_rise)
			inlining_check_rise(f->tree, hosts, c, row->key, rise_of(means), &j);
		causes[row->key] = some_id(f->causes.count);
		ARRAY_PUSH(f->causes,
			   (struct cause){ row->key, .means = { means[BASELINE], means[CANDIDATE] },
					   j });
	}
	for (uint32_t node = 1; node < cost_tree_size(f->tree); node++)
		f->owners[node] = causes[cost_tree_charged(f->tree, node)];
	free(causes);
	free(hosts);
}

/* Lists the nodes of all the stacks through a function. */
static void list_subtree(const struct cause_finder *f, uint32_t function, id_array *nodes)
{
	nodes->count = 0;
	for (size_t i = f->functions[function].first_node;
	     i < f->outermost.count && f->outermost.items[i].first == function; i++) {
		const uint32_t top = f->outermost.items[i].second;

		for (uint32_t node = top; node < f->nodes[top].end; node++)
			ARRAY_PUSH(*nodes, node);
	}
}

/*
 * Sets each cause's `within`, and returns the subtree's rise that no cause explains. A function
 * counts only as far as it rose in the whole program: else its calls moved, or stacks differ.
 */
static double weigh_subtree(struct cause_finder *f, const id_array *nodes)
{
	double unexplained = 0;

	for (size_t i = 0; i < f->causes.count; i++)
		memset(f->causes.items[i].within, 0, sizeof f->causes.items[i].within);
	for (size_t i = 0; i < nodes->count; i++) {
		const uint32_t node = nodes->items[i];

		for (enum side side = 0; side < SIDES && has_id(f->owners[node]); side++)
			f->causes.items[id_of(f->owners[node])].within[side] +=
				f->nodes[node].own[side];
		if (!has_id(f->owners[node]))
			f->functions[cost_tree_charged(f->tree, node)].rise_within +=
				rise_of(f->nodes[node].own);
	}
	for (size_t i = 0; i < nodes->count; i++) {
		struct function_cost *function =
			&f->functions[cost_tree_charged(f->tree, nodes->items[i])];

		unexplained += fmin(function->rise_within, fmax(0, rise_of(function->charged)));
		function->rise_within = 0;
	}
	return unexplained;
}

static bool lies_within(const struct cause *cause)
{
	return !cause->absorbed && !has_moved(&cause->judgement) &&
	       rise_of(cause->within) >= most_of_rise * rise_of(cause->means);
}

static double risen_share(const double means[SIDES])
{
	return rise_of(means) / means[CANDIDATE];
}

/*
 * Whether the sure causes within a subtree all rose in proportion to it, and how many there are.
 * A subtree that has much cost which only moved there is not in proportion.
 */
static bool rose_evenly(const struct cause_finder *f, const double inclusive[SIDES], size_t *count)
{
	double moved = 0;

	for (size_t i = 0; i < f->causes.count; i++) {
		const struct cause *cause = &f->causes.items[i];

		moved += rise_of(cause->within) *
			 (has_moved(&cause->judgement) ? 1 : cause->judgement.moved);
		if (!lies_within(cause) || cause->judgement.verdict != VERDICT_WORSE)
			continue;
		if (fabs(log(risen_share(cause->within) / risen_share(inclusive))) > log(evenness))
			return false;
		++*count;
	}
	return moved <= TELLING_SHARE * rise_of(inclusive);
}

static struct judgement judge_subtree(struct cause_finder *f, uint32_t function,
				      const id_array *nodes)
{
	struct comparison *c = &f->comparison;
	struct observation *sums = xcalloc(c->design.repeats.count, sizeof *sums);

	for (size_t i = 0; i < nodes->count; i++)
		cost_tree_observe(f->tree, nodes->items[i], sums);

	const struct judgement j = cause_judge_as_part(
		c, sums, comparison_judge(c, sums, threshold_of(f, function)), f->query->risen);

	free(sums);
	return j;
}

static void absorb(struct cause_finder *f, struct cause subtree, const id_array *nodes)
{
	for (size_t i = 0; i < f->causes.count; i++)
		f->causes.items[i].absorbed |= lies_within(&f->causes.items[i]);
	for (size_t i = 0; i < nodes->count; i++) {
		struct optional_id *owner = &f->owners[nodes->items[i]];

		if (!has_id(*owner) || f->causes.items[id_of(*owner)].absorbed)
			*owner = some_id(f->causes.count);
	}
	ARRAY_PUSH(f->causes, subtree);
}

/*
 * A function that makes more calls raises all its callees in proportion, perhaps each by too little
 * to show. It is then the one cause. A new function may be an old one renamed, so it needs a sure
 * cause within it.
 */
static void try_subtree(struct cause_finder *f, uint32_t function, const id_array *nodes)
{
	const double *inclusive = f->functions[function].inclusive;
	const double unexplained = weigh_subtree(f, nodes) / rise_of(inclusive);
	size_t causes = 0;

	if (!rose_evenly(f, inclusive, &causes) ||
	    (causes == 0 && (inclusive[BASELINE] == 0 || unexplained < 0.5)) ||
	    (causes == 1 && unexplained < least_unexplained))
		return;

	struct judgement j = judge_subtree(f, function, nodes);

	if (j.verdict != VERDICT_WORSE && causes < 2)
		return;
	j.verdict = VERDICT_WORSE;
	j.repeats_needed = 0;
	absorb(f,
	       (struct cause){ function, true,
			       .means = { inclusive[BASELINE], inclusive[CANDIDATE] }, j },
	       nodes);
}

struct subtree_candidate {
	double smallness;
	uint32_t function, last_node;
};

static bool may_be_subtree(const struct cause_finder *f, uint32_t id)
{
	const struct function_cost *function = &f->functions[id];
	const double *inclusive = function->inclusive;

	return !function->unplaced && f->tree->functions.items[id].symbol &&
	       inclusive[CANDIDATE] > function->charged[CANDIDATE] * (1 + 1e-9) &&
	       rise_of(inclusive) >=
		       f->query->criteria->min_share * f->nodes[0].inclusive[BASELINE] &&
	       exceeds_threshold(rise_of(inclusive), threshold_of(f, id) * inclusive[BASELINE]);
}

/* The smaller subtrees come first, and of a chain of calls the deepest. */
static void find_subtrees(struct cause_finder *f)
{
	ARRAY(struct subtree_candidate) candidates = { 0 };
	id_array nodes = { 0 };

	for (uint32_t id = 0; id < SET_COUNT(f->tree->functions); id++)
		if (may_be_subtree(f, id))
			ARRAY_PUSH(candidates,
				   (struct subtree_candidate){
					   1 / f->functions[id].inclusive[CANDIDATE], id,
					   UINT32_MAX - f->functions[id].last_node });
	ARRAY_SORT_BY(candidates, last_node);
	ARRAY_SORT_FALLING(candidates, smallness);
	for (size_t i = 0; i < candidates.count; i++) {
		const struct subtree_candidate *own = &candidates.items[i];

		if (i > 0 && own->smallness == own[-1].smallness &&
		    f->nodes[UINT32_MAX - own[-1].last_node].parent == UINT32_MAX - own->last_node)
			continue; /* it only calls the last candidate */
		list_subtree(f, own->function, &nodes);
		try_subtree(f, own->function, &nodes);
	}
	ARRAY_RELEASE(candidates);
	ARRAY_RELEASE(nodes);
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
		find_subtrees(&f);
	add_findings(&f, findings, names);
	comparison_release(&f.comparison);
	free(f.functions);
	free(f.owners);
	ARRAY_RELEASE(f.outermost);
	ARRAY_RELEASE(f.causes);
	ARRAY_RELEASE(f.calls);
}
