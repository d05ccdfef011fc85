#include "verdict/gate/subtrees.h"

#include "alloc/alloc.h"

/* A cause lies under a function if that has this much of its rise. */
static const double most_of_rise = 0.75;
/* Parts that were all called more often rose by the same share, to within this factor. */
static const double evenness = 4.0 / 3;
/* Without two causes under it, a subtree is a cause if this much of its rise is unexplained. */
static const double least_unexplained = 0.25;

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
	return !cause->absorbed && !judgement_has_moved(&cause->judgement) &&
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
			 (judgement_has_moved(&cause->judgement) ? 1 : cause->judgement.moved);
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
		c, sums, comparison_judge(c, sums, f->functions[function].threshold),
		f->query->risen);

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
	       exceeds_threshold(rise_of(inclusive), function->threshold * inclusive[BASELINE]);
}

/* The smaller subtrees come first, and of a chain of calls the deepest. */
void subtrees_find(struct cause_finder *f)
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
