#include "verdict/gate/gate.h"

#include "alloc/alloc.h"
#include "verdict/gate/coverage.h"
#include "verdict/gate/waits.h"

enum {
	UNDECIDED_THRESHOLDS =
		2, /* an unsure total that rose by so many leaves the gate undecided */
};

/* The gate's work on one run of one benchmark. */
struct run_check {
	struct gate *gate;
	const struct verdicts *verdicts;
	struct levels *levels;
	struct bench_tables bench;
	struct total_range totals;
	bool waiting_rose; /* and accounts for the elapsed time, so unsure causes are beside the
			      point */
};

const char *outcome_name(enum gate_outcome outcome)
{
	static const char *const names[] = { "passed", "undecided", "failed" };

	return names[outcome];
}

bool gate_rules_fail_on(struct gate_rules *rules, struct span list)
{
	memset(rules->totals_fail, 0, sizeof rules->totals_fail);
	rules->causes_fail = false;
	do {
		const struct span name = span_trim(span_split(&list, ','));
		const bool any = span_is(name, "any");
		bool known = any || span_is(name, "causes");

		rules->causes_fail |= known;
		for (enum total kind = 0; kind <= TOTAL_COUNT; kind++)
			if (any || span_is(name, "total") ||
			    (kind < TOTAL_COUNT && span_is(name, total_name(kind))))
				known = rules->totals_fail[kind] = true;
		if (!known)
			return false;
	} while (list.len);
	return true;
}

static bool is_undecided(const struct run_total *total)
{
	return total->judgement.suspect &&
	       fabs(total->judgement.change) >= UNDECIDED_THRESHOLDS * total->judgement.threshold;
}

/* A span is only an estimate of the elapsed time, and counts only if it clearly rose. */
static bool needs_explaining(const struct run_total *total)
{
	return total->judgement.verdict == VERDICT_WORSE ||
	       (total->origin != TOTAL_SPAN && is_undecided(total));
}

static enum gate_outcome outcome_of_total(const struct gate_rules *rules, const struct finding *f)
{
	const size_t *counts = f->total->estimate.counts;

	if (!rules->totals_fail[f->total->kind] || f->span_cause == SPAN_BUSY_MACHINE)
		return GATE_PASSED;
	if (f->concern == CONCERN_WORSE || rules->strict)
		return GATE_FAILED;
	if (f->span_cause == SPAN_UNKNOWN && (counts[BASELINE] < 2 || counts[CANDIDATE] < 2))
		return GATE_PASSED;
	return needs_explaining(f->total) ? GATE_UNDECIDED : GATE_PASSED;
}

static void add_total(const struct run_check *c, const struct run_total *total,
		      enum span_cause cause)
{
	struct finding f = { FINDING_TOTAL,
			     .table = total->table,
			     total->run,
			     total->measure,
			     total,
			     total->origin == TOTAL_SPAN ? cause : SPAN_NOT_ASKED,
			     .source = total->source,
			     .means = { total->estimate.means[BASELINE],
					total->estimate.means[CANDIDATE] },
			     total->judgement };

	if (total->redundant || !total->judgement.over_threshold ||
	    (total->origin == TOTAL_SPAN && cause == SPAN_NOT_ASKED))
		return;
	if (f.span_cause == SPAN_UNKNOWN || f.span_cause == SPAN_BUSY_MACHINE)
		f.judgement.verdict = VERDICT_UNSURE;
	f.concern = concern_of(f.judgement.verdict);
	f.outcome = outcome_of_total(&c->gate->rules, &f);
	ARRAY_PUSH(c->gate->findings, f);
}

static struct cause_query query_of(const struct run_check *c, const struct run_total *risen)
{
	return (struct cause_query){
		.criteria = &c->verdicts->criteria, c->levels, c->gate->rules.strict, .risen = risen
	};
}

/*
 * Where the elapsed time rose but is noisy, a sure rise in waiting decides, unless it is more than
 * the elapsed time can have risen: a thread in the background holds nothing up.
 */
static enum span_cause check_waits(const struct run_check *c, const struct run_total *elapsed,
				   finding_array *waits)
{
	const struct gate_rules *rules = &c->gate->rules;
	const enum span_cause cause =
		waits_explain(query_of(c, elapsed), c->bench,
			      totals_find(c->totals, TOTAL_CPU_TIME), waits, &c->gate->names);
	const bool may_fail = cause == SPAN_WAITING && rules->causes_fail;

	for (struct finding *f = waits->items; f != waits->items + waits->count; f++) {
		const double change = rise_of(f->means) / elapsed->estimate.means[BASELINE];

		if (may_fail && f->concern == CONCERN_WORSE &&
		    exceeds_threshold(change, elapsed->judgement.threshold) &&
		    change <= elapsed->judgement.interval.high)
			f->outcome = GATE_FAILED;
	}
	return cause;
}

/* Returns whether waiting accounts for a rise in the elapsed time. */
static bool check_totals(const struct run_check *c)
{
	const struct run_total *elapsed = totals_find(c->totals, TOTAL_ELAPSED);
	enum span_cause cause = SPAN_NOT_ASKED;
	finding_array waits = { 0 };

	if (elapsed && (elapsed->origin == TOTAL_SPAN ? needs_explaining(elapsed)
						      : elapsed->judgement.over_threshold))
		cause = check_waits(c, elapsed, &waits);
	for (const struct run_total *total = c->totals.first; total != c->totals.end; total++)
		add_total(c, total, cause);
	for (size_t i = 0; i < waits.count; i++)
		ARRAY_PUSH(c->gate->findings, waits.items[i]);
	ARRAY_RELEASE(waits);
	return cause == SPAN_WAITING;
}

/* The column's total, if its rise is to be explained. A stated total stands in for its samples'. */
static const struct run_total *risen_total(const struct run_check *c, const struct finding *column)
{
	for (const struct run_total *total = c->totals.first; total != c->totals.end; total++) {
		if (total->origin != TOTAL_OF_ROWS || total->table != column->table ||
		    total->measure != column->measure)
			continue;

		const struct run_total *stated = totals_find(c->totals, total->kind);

		return needs_explaining(total) ? total
		       : total->redundant && stated && needs_explaining(stated) &&
				       estimate_rise(&total->estimate) > 0
			       ? total
			       : NULL;
	}
	return NULL;
}

static struct finding finding_of_row(struct finding f, size_t row, struct judgement judgement)
{
	const struct table *t = f.table;

	f.kind = FINDING_ROW;
	f.concern = concern_of(judgement.verdict);
	f.row = some_id(row);
	f.means[BASELINE] = table_mean(t, row, 0, f.measure);
	f.means[CANDIDATE] = table_mean(t, row, f.run, f.measure);
	f.judgement = judgement;
	if (judgement.partners) {
		f.partner = table_key_short_name(t, judgement.partner);
		f.partner_module = row_keys_key_name(&t->set->keys, judgement.partner, KEY_MODULE);
	}
	return f;
}

static void find_rows(const struct run_check *c, const struct cause_query *query)
{
	const struct finding *model = &query->model;
	const struct table *t = model->table;
	struct comparison comparison = { 0 };
	observation_array observations = { 0 };

	design_of_column(&comparison.design, model->table, model->run, model->measure);
	comparison_begin(&comparison, model->source, query->criteria, c->levels);
	comparison.baseline_total = table_column(t, 0, model->measure)->total;
	for (size_t row = 0; row < t->rows.count; row++) {
		struct judgement j = verdicts_get(c->verdicts, t, row, model->run, model->measure);

		if (!j.over_threshold && (row < t->matched || t->runs.count == 2))
			continue;
		verdicts_observe_row(&observations, &comparison.design, row, model->measure);
		if (row >= t->matched) /* perhaps only a third run does not list it */
			j = comparison_judge(&comparison, observations.items,
					     query->criteria->threshold);
		j = cause_judge_as_part(&comparison, observations.items, j, query->risen);
		if (cause_is_listed(query, &j))
			ARRAY_PUSH(c->gate->findings, finding_of_row(*model, row, j));
	}
	comparison_release(&comparison);
	ARRAY_RELEASE(observations);
}

static void find_unlisted(const struct run_check *c, const struct finding *model)
{
	const struct table *t = model->table;
	const double total = table_column(t, model->run, model->measure)->total;

	for (size_t row = t->matched; row < t->rows.count; row++) {
		struct finding f = finding_of_row(*model, row, NO_JUDGEMENT);
		const double value = f.means[CANDIDATE];

		if (table_read(t, row, 0, model->measure).moments.n || !(value > 0) ||
		    !(value / (total + value) >= c->verdicts->criteria.min_share))
			continue;
		f.concern = CONCERN_UNLISTED;
		f.means[BASELINE] = NAN;
		ARRAY_PUSH(c->gate->findings, f);
	}
}

/* Whether the rows are functions whose own costs add up, in profiles of whole stacks. */
static bool has_stacks_of_functions(const struct design *design, const struct finding *model)
{
	const key_set keys =
		model->table->plan->keys.set & ~(KEY_BIT(KEY_BENCH) | KEY_BIT(KEY_EVENT));

	for (size_t i = 0; i < design->repeats.count; i++)
		if (design_profile(design, i)->kind == PROFILE_FLAT)
			return false;
	return (keys & ~KEY_BIT(KEY_MODULE)) == KEY_BIT(KEY_SYMBOL) &&
	       model->source->derivation == STORED &&
	       model->source->metric.combine == COMBINE_SUM &&
	       model->source->metric.direction == HIGHER_IS_WORSE &&
	       model->table->matched == model->table->rows.count;
}

static bool all_have_callers(const struct design *design)
{
	const struct aggregate *agg = table_aggregate(design->repeats.items[0].table);

	for (size_t i = 0; i < design->repeats.count; i++)
		if (!agg->contents.items[design->repeats.items[i].profile].has_callers)
			return false;
	return true;
}

static void find_functions(const struct run_check *c, struct cause_query query,
			   const struct design *design)
{
	struct cost_tree tree = { design,
				  !c->gate->rules.named_keys && all_have_callers(design)
					  ? CHARGE_OWN_CODE
					  : CHARGE_LEAF,
				  .by_module = plan_has(query.model.table->plan, KEY_MODULE) };

	for (size_t i = 0; i < design->repeats.count; i++)
		cost_tree_add(&tree, i, design->repeats.items[i], query.model.measure);
	cost_tree_finish(&tree);
	query.tree = &tree;
	causes_find(&query, &c->gate->findings, &c->gate->names);
	cost_tree_release(&tree);
}

static void link_to_row(struct finding *f)
{
	const struct table *t = f->table;
	const bool by_module = plan_has(t->plan, KEY_MODULE);

	for (size_t row = 0; row < t->rows.count && f->symbol.len && !has_id(f->row); row++)
		if (span_equal(table_row_name(t, row, KEY_SYMBOL), f->symbol) &&
		    (!by_module ||
		     span_equal(table_name(t, table_row_key(t, row)->names[KEY_MODULE]),
				f->module)))
			f->row = some_id(row);
}

static double size_of(const struct finding *f)
{
	return isnan(f->means[BASELINE]) ? f->means[CANDIDATE] : fabs(rise_of(f->means));
}

static int by_importance(const void *left, const void *right)
{
	const struct finding *a = left, *b = right;

	if (a->concern != b->concern)
		return COMPARE(a->concern, b->concern);
	if (size_of(a) != size_of(b))
		return COMPARE(size_of(b), size_of(a));
	return a->kind == FINDING_ROW ? COMPARE(id_of(a->row), id_of(b->row))
				      : span_compare(a->symbol, b->symbol);
}

/* A harness's figure decides alone: its profile only says where the time went. */
static enum gate_outcome outcome_of_cause(const struct gate_rules *rules, const struct finding *f)
{
	const bool fails =
		f->concern == CONCERN_WORSE || (rules->strict && f->concern != CONCERN_MOVED);

	return fails && rules->causes_fail && !table_profile(f->table, 0, 0)->benchmark.is_result
		       ? GATE_FAILED
		       : GATE_PASSED;
}

/*
 * Of the findings from `first` on, drops those under min_cost, and unsure ones beside a far larger
 * sure cause, a wait or a gain. Puts the rest in order.
 */
static void keep_costly(const struct run_check *c, size_t first, const struct finding *column)
{
	const double total = table_column(column->table, 0, column->measure)->total;
	const bool hides_unsure =
		c->waiting_rose ||
		verdicts_get(c->verdicts, column->table, TOTAL_ROW, column->run, column->measure)
				.verdict == VERDICT_BETTER;
	struct gate *gate = c->gate;
	struct finding *findings = gate->findings.items;
	size_t kept = first;
	double largest = 0;

	for (size_t i = first; i < gate->findings.count; i++)
		if (findings[i].concern == CONCERN_WORSE)
			largest = fmax(largest, size_of(&findings[i]));
	for (size_t i = first; i < gate->findings.count; i++) {
		if (size_of(&findings[i]) < gate->rules.min_cost * total * (1 - 1e-9)) {
			gate->small_rises += findings[i].concern == CONCERN_WORSE;
			continue;
		}
		if (findings[i].concern == CONCERN_UNSURE && !gate->rules.strict &&
		    (hides_unsure || size_of(&findings[i]) < TELLING_SHARE * largest))
			continue;
		findings[i].outcome = outcome_of_cause(&gate->rules, &findings[i]);
		link_to_row(&findings[i]);
		findings[kept++] = findings[i];
	}
	gate->findings.count = kept;
	if (kept > first)
		qsort(findings + first, kept - first, sizeof *findings, by_importance);
}

static void check_column(const struct run_check *c, struct finding model)
{
	const struct table *t = model.table;
	const size_t first = c->gate->findings.count;
	struct cause_query query = query_of(c, risen_total(c, &model));
	struct design design = { 0 };

	if (table_profile(t, 0, 0)->benchmark.is_result &&
	    (!query.risen || table_profile(t, 0, 0)->kind == PROFILE_FLAT))
		return;
	query.model = model;
	query.least_rise = fmin(c->gate->rules.min_cost, c->verdicts->criteria.min_share) *
			   table_column(t, 0, model.measure)->total;
	design_of_column(&design, t, model.run, model.measure);
	if (has_stacks_of_functions(&design, &model))
		find_functions(c, query, &design);
	else
		find_rows(c, &query);
	find_unlisted(c, &model);
	keep_costly(c, first, &model);
	design_release(&design);
}

static void check_run(struct run_check *c, uint32_t name)
{
	const struct table *main = bench_main_table(c->bench);

	c->waiting_rose = check_totals(c);
	for (const struct table *t = c->bench.first; t < c->bench.end; t++) {
		const struct optional_id run = table_find_run(t, name);

		if (!has_id(run) || t->runs.items[0].name != main->runs.items[0].name ||
		    t->plan->keys.count == 0 ||
		    (table_is_waiting(t) && (t != main || totals_find(c->totals, TOTAL_CPU_TIME))))
			continue;
		for (size_t m = 0; m < table_measures(t); m++)
			if (table_column(t, id_of(run), m)->judged)
				check_column(
					c,
					(struct finding){
						.table = t,
						id_of(run),
						m,
						.source = table_column(t, id_of(run), m)->source });
	}
}

/* The totals are in the order of the benchmarks and runs, and a run may have none. */
static void check_bench(struct run_check *c)
{
	const total_array *totals = &c->verdicts->totals;
	const struct table *main = bench_main_table(c->bench);

	for (size_t run = 0; run < main->runs.count; run++) {
		const struct run_total *next = c->totals.end;

		c->totals.first = next;
		if (next != totals->items + totals->count && next->table->bench == main->bench &&
		    next->table->runs.items[next->run].name == main->runs.items[run].name)
			c->totals = totals_of_run(totals, next);
		if (run > 0 && main->runs.items[0].name == main->set->baseline)
			check_run(c, main->runs.items[run].name);
	}
}

static bool something_may_fail(const struct gate *gate, const table_array *tables,
			       const total_array *totals)
{
	for (size_t i = 0; i < totals->count; i++)
		if (totals->items[i].judgement.verdict && !totals->items[i].redundant &&
		    gate->rules.totals_fail[totals->items[i].kind])
			return true;
	return gate->rules.causes_fail && tables->items[0].plan->keys.count > 0;
}

int gate_decide(struct gate *gate, const table_array *tables, const struct verdicts *verdicts,
		struct gate_rules rules, struct error *err)
{
	struct levels levels = verdicts->levels;
	struct run_check c = { gate, verdicts, &levels, .totals.end = verdicts->totals.items };

	*gate = (struct gate){ .rules = rules };
	if (coverage_check(gate, tables, verdicts, err) < 0)
		return -1;
	if (!something_may_fail(gate, tables, &verdicts->totals))
		return error_set(err,
				 "nothing to compare: the runs have nothing that --fail-on names");
	for (const struct table *t = tables->items; t < tables->items + tables->count;
	     t = c.bench.end) {
		c.bench = bench_tables_at(tables, t);
		check_bench(&c);
	}
	for (size_t i = 0; i < gate->findings.count; i++)
		if (gate->findings.items[i].outcome > gate->outcome)
			gate->outcome = gate->findings.items[i].outcome;
	return 0;
}

enum verdict total_verdict_in(const struct gate *gate, const struct run_total *total)
{
	if (total->origin != TOTAL_SPAN)
		return total->redundant ? NO_VERDICT : total->judgement.verdict;
	for (size_t i = 0; gate && i < gate->findings.count; i++) {
		const struct finding *f = &gate->findings.items[i];

		if (f->total == total && f->span_cause != SPAN_BUSY_MACHINE)
			return f->judgement.verdict;
	}
	return NO_VERDICT;
}

void gate_release(struct gate *gate)
{
	ARRAY_RELEASE(gate->findings);
	names_release(&gate->names);
}
