#include "verdict/gate/waits.h"

#include "alloc/alloc.h"

/* CPU time or waiting accounts for a rise in elapsed time if it has this much of it. */
static const double most_of_rise = 0.5;
/* A wait for this much of the elapsed time lasts for the whole run. */
static const double whole_run = 0.8;
/* CPU time of this many times the span shows threads that ran at the same time. */
static const double least_parallelism = 1.2;
/* A program's own waiting repeats to within this relative deviation. A busy machine's does not. */
static const double steady_deviation = 0.05;

static const struct table *find_waits(struct bench_tables bench)
{
	for (const struct table *t = bench.first; t < bench.end; t++)
		if (table_is_waiting(t) && table_measures(t) == 1)
			return t;
	return NULL;
}

/* A repeat that never waited is not in the table of waits, and adds nothing. */
static void fill_tree(struct cost_tree *tree, const struct table *waits)
{
	MAP(uint32_t, uint32_t) positions = { 0 }; /* of each profile in the design */

	for (uint32_t i = 0; i < tree->design->repeats.count; i++)
		*MAP_ADD(positions, &tree->design->repeats.items[i].profile) = i;
	for (uint32_t i = 0; i < waits->repeats.count; i++) {
		const struct design_repeat repeat = design_repeat_of(waits, i);
		const uint32_t *position = MAP_FIND(positions, &repeat.profile);

		if (position)
			cost_tree_add(tree, *position, repeat, 0);
	}
	MAP_RELEASE(positions);
	cost_tree_finish(tree);
}

/* A thread that ticks in the background waits for as long as the program runs. */
static bool lasts_throughout(const struct finding *f, const struct estimate *elapsed)
{
	return f->means[BASELINE] >= whole_run * elapsed->means[BASELINE];
}

/* Keeps the findings that matter to the elapsed time, and returns the rise of the sure ones. */
static double keep_telling(finding_array *findings, const struct estimate *elapsed)
{
	const double rise = estimate_rise(elapsed);
	double explained = 0, by_brief_waits = 0;
	size_t kept = 0;

	for (const struct finding *f = findings->items; f != findings->items + findings->count; f++)
		if (f->concern == CONCERN_WORSE && !lasts_throughout(f, elapsed))
			by_brief_waits += rise_of(f->means);
	for (const struct finding *f = findings->items; f != findings->items + findings->count;
	     f++) {
		if (f->concern == CONCERN_MOVED || rise_of(f->means) < TELLING_SHARE * rise ||
		    (lasts_throughout(f, elapsed) && by_brief_waits >= most_of_rise * rise))
			continue;
		explained += f->concern == CONCERN_WORSE ? rise_of(f->means) : 0;
		findings->items[kept++] = *f;
	}
	findings->count = kept;
	return explained;
}

/* Returns whether the findings account for the rise of the elapsed time. */
static bool add_findings(struct cause_query query, const struct design *design,
			 const struct table *waits, enum tree_costs wanted, finding_array *findings,
			 struct names *names)
{
	struct cost_tree tree = { design, CHARGE_OWN_CODE, true, .wanted = wanted };
	const double rise = estimate_rise(&query.risen->estimate);

	findings->count = 0;
	fill_tree(&tree, waits);
	query.tree = &tree;
	query.model = (struct finding){ .table = query.risen->table,
					query.risen->run,
					.source = total_source(TOTAL_ELAPSED),
					.is_wait = true };
	causes_find(&query, findings, names);
	cost_tree_release(&tree);
	return keep_telling(findings, &query.risen->estimate) >= most_of_rise * rise;
}

/*
 * An idle thread waits for as long as any other thread takes, even on a busy machine. So waits for
 * work are looked at last, and do not settle the matter.
 */
static enum span_cause cause_from_waits(struct cause_query query, struct bench_tables bench,
					const struct table *waits, finding_array *findings,
					struct names *names)
{
	const struct table *main = query.risen->table;
	const uint32_t runs[SIDES] = { main->runs.items[0].name,
				       main->runs.items[query.risen->run].name };
	struct design design = { 0 };
	enum span_cause cause = SPAN_BUSY_MACHINE;

	design_of_bench(&design, bench, runs);
	if (add_findings(query, &design, waits, COSTS_BUSY_WAITS, findings, names))
		cause = SPAN_WAITING;
	else if (add_findings(query, &design, waits, COSTS_OWN_WAITS, findings, names))
		cause = SPAN_UNKNOWN;
	design_release(&design);
	return cause;
}

static bool is_steady(const struct run_total *span)
{
	return moments_deviation(&span->values) < steady_deviation * span->values.mean;
}

/* Samples alone show a gap, but not whether the program was blocked or kept from a CPU. */
static enum span_cause cause_from_samples(const struct run_total *span, const struct run_total *cpu)
{
	if (span->never_idle &&
	    cpu->estimate.means[BASELINE] > least_parallelism * span->estimate.means[BASELINE])
		return SPAN_SERIALIZED;
	return cpu->judgement.over_threshold && !is_steady(span) ? SPAN_BUSY_MACHINE : SPAN_UNKNOWN;
}

enum span_cause waits_explain(struct cause_query query, struct bench_tables bench,
			      const struct run_total *cpu, finding_array *findings,
			      struct names *names)
{
	const struct run_total *elapsed = query.risen;
	const struct table *waits = find_waits(bench);

	if (cpu &&
	    estimate_change(&cpu->estimate) >= most_of_rise * estimate_change(&elapsed->estimate) &&
	    estimate_rise(&cpu->estimate) >= most_of_rise * estimate_rise(&elapsed->estimate))
		return SPAN_NOT_ASKED;
	if (waits)
		return cause_from_waits(query, bench, waits, findings, names);
	return elapsed->origin == TOTAL_SPAN && cpu ? cause_from_samples(elapsed, cpu)
						    : SPAN_UNKNOWN;
}
