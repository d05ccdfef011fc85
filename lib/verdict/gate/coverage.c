#include "verdict/gate/coverage.h"
#include "table/repeats.h"

#include "aggregate/harness.h"
#include "alloc/alloc.h"

enum {
	FEWEST_SAMPLES = 20,	      /* of a run, in all its repeats */
	FEWEST_IN_SHORT_REPEAT = 100, /* see cut_short_share */
	FEWEST_GONE = 3,	      /* hot rows, for a run to be suspected of a crash */
	MOST_NAMED = 5,		      /* of the benchmarks that have the same fault */
};

/* A repeat with few samples and this little of the usual cost may have crashed. */
static const double cut_short_share = 0.1;
/* So may any repeat that has this little of the cost of its run's median. */
static const double short_repeat_share = 0.2;
static const double hot_share = 0.01;
/* The part of a run's cost that a partial run may leave out. */
static const double most_unlisted = 0.2;

struct coverage {
	struct gate *gate;
	const struct verdicts *verdicts;
	uint32_t baseline; /* its name */
	id_array runs;	   /* the names of all runs */
	struct buffer why; /* the first fault */
};

static void describe_table(struct buffer *out, const struct table *t)
{
	if (t->bench)
		buffer_printf(out, " of benchmark '%s'", table_name(t, t->bench).ptr);
	if (t->event)
		buffer_printf(out, " in event '%s'", table_name(t, t->event).ptr);
}

static void describe_measure(struct buffer *out, const struct table *t, size_t run, size_t measure)
{
	const struct metric_source *source = table_column(t, run, measure)->source;

	buffer_printf(out, "run '%s' has %s%s", table_run_name(t, run),
		      !source			   ? "nothing"
		      : source->unweighted	   ? "unweighted "
		      : source_is_relative(source) ? "estimated "
						   : "",
		      source ? source->metric.name : "");
	if (source && *source->metric.unit)
		buffer_printf(out, " (%s)", source->metric.unit);
	if (t->runs.items[run].spelling)
		buffer_printf(out, " of %s", table_name(t, t->runs.items[run].spelling).ptr);
}

static void check_failures(struct coverage *c, const profile_array *profiles)
{
	struct names failed = { 0 };

	for (const struct profile *p = profiles->items; p < profiles->items + profiles->count;
	     p++) {
		const uint32_t fresh = names_limit(&failed);

		if (*p->benchmark.failure && names_add(&failed, span_of(p->bench)) == fresh &&
		    fresh <= MOST_NAMED)
			buffer_printf(&c->why, "%sbenchmark '%s' failed in run '%s': %s",
				      c->why.len ? "; " : "", p->bench, p->run,
				      error_excerpt(span_of(p->benchmark.failure)).text);
	}
	if (names_limit(&failed) > MOST_NAMED + 1)
		buffer_printf(&c->why, "; and %u more", names_limit(&failed) - MOST_NAMED - 1);
	names_release(&failed);
}

static void list_runs(struct coverage *c, const table_array *tables)
{
	SET(uint32_t) seen = { 0 };

	SET_ADD(seen, &c->baseline);
	for (const struct table *t = tables->items; t < tables->items + tables->count; t++)
		for (size_t run = 0; run < t->runs.count; run++)
			SET_ADD(seen, &t->runs.items[run].name);
	for (uint32_t i = 0; i < SET_COUNT(seen); i++)
		ARRAY_PUSH(c->runs, seen.items[i]);
	SET_RELEASE(seen);
}

/* A recorder that states the totals has seen the command succeed, however few its samples. */
static bool states_totals(const struct table *t)
{
	for (size_t run = 0; run < t->runs.count; run++) {
		const struct profile *profile = table_profile(t, t->runs.items[run].first, 0);

		if (profile->kind != PROFILE_SAMPLES ||
		    profile->execution.totals[TOTAL_CPU_TIME].kind == AMOUNT_MISSING)
			return false;
	}
	return true;
}

/* A run that never waited has no event off-cpu, and one that never ran for long has no samples. */
static bool needs_every_run(const struct coverage *c, struct bench_tables bench,
			    const struct table *t)
{
	const struct table *main = bench_main_table(bench);

	return t == main || !(table_is_waiting(t) ||
			      (states_totals(main) && !c->verdicts->criteria.named_metrics));
}

static bool is_new(const struct coverage *c, struct bench_tables bench)
{
	for (const struct table *t = bench.first; t < bench.end; t++)
		if (t->runs.items[0].name == c->baseline)
			return false;
	return true;
}

/* Lists the tables that one run lacks. */
static void check_run_has_all(struct coverage *c, const table_array *tables, uint32_t run)
{
	size_t lacking = 0;

	for (const struct table *t = tables->items; t < tables->items + tables->count;) {
		const struct bench_tables bench = bench_tables_at(tables, t);
		const bool excused = c->gate->rules.allows_new && is_new(c, bench);

		for (; t < bench.end; t++) {
			if (excused || t->runs.count == c->runs.count ||
			    has_id(table_find_run(t, run)) || !needs_every_run(c, bench, t) ||
			    ++lacking > MOST_NAMED)
				continue;
			if (lacking == 1)
				buffer_printf(&c->why, "run '%s' has no result",
					      table_name(t, run).ptr);
			if (lacking > 1 && !t->event)
				buffer_printf(&c->why, ", '%s'", table_name(t, t->bench).ptr);
			else
				describe_table(&c->why, t);
		}
	}
	if (lacking > MOST_NAMED)
		buffer_printf(&c->why, " and %zu more", lacking - MOST_NAMED);
	if (lacking)
		buffer_printf(&c->why,
			      "; record what is missing, or leave it out with filter-runs%s",
			      run == c->baseline ? "; --allow-new lets new benchmarks pass" : "");
}

static void describe_incomparable(struct coverage *c, const struct table *t, size_t run,
				  size_t measure)
{
	const struct column *own = table_column(t, run, measure);
	const struct span metric = table_metric_name(t, own->source ? run : 0, measure);

	buffer_add_string(&c->why, "nothing to compare");
	describe_table(&c->why, t);
	if (c->verdicts->criteria.named_metrics &&
	    !(own->source && table_column(t, 0, measure)->source)) {
		buffer_printf(&c->why, ": run '%s' lacks the metric '%.*s'",
			      table_run_name(t, own->source ? 0 : run), (int)metric.len,
			      metric.ptr);
		return;
	}
	buffer_add_string(&c->why, own->comparable ? ": neither more nor less is worse, where "
						   : ": the runs do not measure the same thing: ");
	describe_measure(&c->why, t, 0, measure);
	buffer_add_string(&c->why, ", and ");
	describe_measure(&c->why, t, run, measure);
	if (own->comparable && table_profile(t, 0, 0)->benchmark.is_result)
		buffer_add_string(&c->why, "; give parse-bench --higher-is-better or "
					   "--lower-is-better with the metric");
}

/* Where values do not add up, each row counts the same. */
static void check_unlisted(struct coverage *c, const struct table *t, size_t run, size_t measure)
{
	const bool adds_up = source_adds_up(table_column(t, 0, measure)->source);
	double total = 0, unlisted = 0, largest = 0;
	size_t rows = 0, example = 0;

	for (size_t row = 0; row < t->rows.count; row++) {
		const struct tally_stats own = table_read(t, row, run, measure);
		const double weight = !own.present ? 0 : adds_up ? fabs(own.moments.mean) : 1;

		total += weight;
		if (table_is_shared(t, row, measure) || weight == 0)
			continue;
		unlisted += weight;
		rows++;
		example = weight > largest ? row : example;
		largest = fmax(largest, weight);
	}
	if (unlisted <= most_unlisted * total)
		return;
	if (t->plan->keys.count == 0) {
		buffer_add_string(&c->why, "nothing to compare");
		describe_table(&c->why, t);
		buffer_add_string(&c->why, ": not every run has a value");
		return;
	}
	buffer_printf(&c->why, "%s%.0f%% of ",
		      t->matched ? "" : "the runs have no row in common: ", 100 * unlisted / total);
	if (run > 0)
		buffer_printf(&c->why, "run '%s'", table_run_name(t, run));
	else
		buffer_add_string(&c->why, "the baseline");
	describe_table(&c->why, t);
	buffer_printf(&c->why, " could not be judged, as not every run lists '%s'",
		      error_excerpt(table_key_short_name(t, t->rows.items[example].key)).text);
	if (rows > 1)
		buffer_printf(&c->why, " and %zu more", rows - 1);
	buffer_add_string(&c->why, "; match names with join-runs --alias, or use parse-table "
				   "--complete if what is absent cost nothing");
}

/* Every metric that was asked for must be judged, unless no run has it in this table. */
static void check_metrics(struct coverage *c, const struct table *t, size_t run)
{
	size_t judged = 0;

	for (size_t m = 0; m < table_measures(t) && !c->why.len; m++) {
		const struct column *column = table_column(t, run, m);

		if (column->judged && (judged++ == 0 || c->verdicts->criteria.named_metrics)) {
			check_unlisted(c, t, 0, m);
			if (!c->why.len)
				check_unlisted(c, t, run, m);
		} else if (!column->judged && c->verdicts->criteria.named_metrics &&
			   (column->source || table_column(t, 0, m)->source)) {
			describe_incomparable(c, t, run, m);
		}
	}
	if (!judged && !c->why.len)
		describe_incomparable(c, t, run, 0);
}

static void check_not_empty(struct coverage *c, const struct table *t, size_t run)
{
	for (size_t repeat = t->runs.items[run].first; repeat < t->runs.items[run].end; repeat++)
		if (t->repeats.items[repeat].keys.count)
			return;
	buffer_printf(&c->why, "nothing to compare: run '%s' has no records",
		      table_run_name(t, run));
	describe_table(&c->why, t);
	buffer_add_string(&c->why, "; the recording is empty, or a filter left nothing of it");
}

static bool is_sampled(const struct table *t, size_t run)
{
	const struct metric_source *source = table_column(t, run, 0)->source;

	return source && source->metric.estimated && !table_is_waiting(t) &&
	       !table_profile(t, t->runs.items[run].first, 0)->benchmark.is_result;
}

/* A short repeat is measured against its own run and against the baseline. */
static void check_samples(struct coverage *c, const struct table *t, size_t run)
{
	const double usual = fmax(table_mean(t, TOTAL_ROW, 0, 0), table_mean(t, TOTAL_ROW, run, 0));
	double all = 0, fewest = INFINITY;

	for (size_t repeat = t->runs.items[run].first; repeat < t->runs.items[run].end; repeat++) {
		const double samples = t->repeats.items[repeat].samples;

		all += samples;
		if (samples < FEWEST_IN_SHORT_REPEAT &&
		    !(table_value(t, TOTAL_ROW, repeat, 0) >= cut_short_share * usual))
			fewest = fmin(fewest, samples);
	}
	if (all == 0 || (all >= FEWEST_SAMPLES && isinf(fewest)))
		return;
	buffer_printf(&c->why, "run '%s' has too few samples", table_run_name(t, run));
	describe_table(&c->why, t);
	buffer_printf(&c->why,
		      " to judge: %.0f in %s; check that the program ran to its end, or record it "
		      "for longer or at a higher rate",
		      isinf(fewest) ? all : fewest,
		      isinf(fewest) || t->runs.items[run].end - t->runs.items[run].first == 1
			      ? "all"
			      : "a repeat");
}

/* With three repeats or more, the median shows what a whole execution costs. */
static void check_repeats_ended(struct coverage *c, const struct table *t, size_t run)
{
	const struct table_run *own = &t->runs.items[run];
	const size_t count = own->end - own->first;
	double *totals = xcalloc(count, sizeof *totals);

	for (size_t i = 0; i < count; i++)
		totals[i] = fmax(0, table_value(t, TOTAL_ROW, own->first + i, 0));

	const double usual = median(totals, count);

	if (count > 2 && totals[0] < short_repeat_share * usual) {
		buffer_printf(&c->why, "a repeat of run '%s'", table_run_name(t, run));
		describe_table(&c->why, t);
		buffer_printf(&c->why,
			      " has only %.2g%% of the cost of the others; check that the program "
			      "ran to its end, or leave the repeat out",
			      100 * totals[0] / usual);
	}
	free(totals);
}

/* A program that got ten times faster still runs most of its hot functions. */
static void check_same_work(struct coverage *c, const struct table *t, size_t run)
{
	const double share = table_mean(t, TOTAL_ROW, run, 0) / table_mean(t, TOTAL_ROW, 0, 0);
	size_t hot = 0, gone = 0;

	for (size_t row = 0; row < t->rows.count && share < cut_short_share; row++) {
		if (!table_reaches(t, row, 0, 0, hot_share))
			continue;
		hot++;
		gone += !table_read(t, row, run, 0).present;
	}
	if (gone < FEWEST_GONE || 2 * gone <= hot)
		return;
	buffer_printf(&c->why, "run '%s'", table_run_name(t, run));
	describe_table(&c->why, t);
	buffer_printf(&c->why,
		      " has %.2g%% of the baseline's cost, and lacks %zu of its %zu hot rows, so "
		      "it may not have done the same work; check that the program ran to its end",
		      100 * share, gone, hot);
}

static void check_ended(struct coverage *c, const struct table *t, size_t run)
{
	const struct profile *profile = table_profile(t, t->runs.items[run].first, 0);

	if (is_sampled(t, run))
		check_samples(c, t, run);
	if (profile->kind == PROFILE_FLAT || profile->benchmark.is_result ||
	    profile->execution.is_part || !table_column(t, run, 0)->comparable ||
	    table_is_waiting(t))
		return;
	if (!c->why.len)
		check_repeats_ended(c, t, run);
	if (!c->why.len)
		check_same_work(c, t, run);
}

static const char *harness_on_path(const struct aggregate *agg, uint32_t path, bool *searched)
{
	const char *harness = NULL;

	for (; path && !searched[path] && !harness; path = aggregate_parent(agg, path)) {
		searched[path] = true;
		harness = harness_frame_at(&agg->names, aggregate_leaf(agg, path)).harness;
	}
	return harness;
}

static void check_fixed_work(struct coverage *c, const struct table *t, size_t run)
{
	const struct aggregate *agg = table_aggregate(t);
	const size_t repeat = t->runs.items[run].first;
	const struct profile *profile = table_profile(t, repeat, 0);

	if (profile->kind == PROFILE_FLAT || profile->benchmark.is_result ||
	    !table_column(t, run, 0)->source)
		return;

	bool *searched = xcalloc(agg->paths.nodes.count + 1, sizeof *searched);
	path_cost_array costs = { 0 };
	const char *harness = NULL;

	table_path_costs(t, repeat, 0, &costs);
	for (size_t i = 0; i < costs.count && !harness; i++)
		harness = harness_on_path(agg, costs.items[i].path, searched);
	if (harness)
		buffer_printf(
			&c->why,
			"run '%s' was profiled under %s, which runs a benchmark for a fixed "
			"time, so its totals say nothing; add the harness's results to each "
			"run: (cat profiles.prs; parse-bench -r %s OLD-RESULTS; parse-bench -r "
			"%s NEW-RESULTS) | join-runs | check-runs",
			table_run_name(t, run), harness, table_run_name(t, 0),
			table_run_name(t, run ? run : 1));
	ARRAY_RELEASE(costs);
	free(searched);
}

static void check_table(struct coverage *c, const struct table *t, bool is_main)
{
	const bool totals_suffice = states_totals(t) && !c->verdicts->criteria.named_metrics;

	for (size_t run = 0; run < t->runs.count && is_main && !c->why.len; run++)
		check_fixed_work(c, t, run);
	for (size_t run = 0; run < t->runs.count && !totals_suffice && !c->why.len; run++)
		check_not_empty(c, t, run);
	for (size_t run = 1; run < t->runs.count && !totals_suffice && !c->why.len; run++)
		check_metrics(c, t, run);
	for (size_t run = 0; run < t->runs.count && !totals_suffice && is_main && !c->why.len;
	     run++)
		check_ended(c, t, run);
}

static void check_tables(struct coverage *c, const table_array *tables)
{
	for (const struct table *t = tables->items; t < tables->items + tables->count;) {
		const struct bench_tables bench = bench_tables_at(tables, t);
		const struct table *main = bench_main_table(bench);

		c->gate->new_benchmarks += is_new(c, bench);
		for (; t < bench.end && !c->why.len; t++)
			if (t->runs.items[0].name == c->baseline && needs_every_run(c, bench, t))
				check_table(c, t, t == main);
		t = bench.end;
	}
}

int coverage_check(struct gate *gate, const table_array *tables, const struct verdicts *verdicts,
		   struct error *err)
{
	struct coverage c = { gate, verdicts, .baseline = tables->items[0].set->baseline };

	list_runs(&c, tables);
	check_failures(&c, &table_aggregate(tables->items)->profiles);
	if (!c.why.len && c.runs.count < 2)
		buffer_add_string(&c.why, "nothing to compare: the stream has only one run");
	for (size_t i = c.runs.count; i-- > 0 && !c.why.len;)
		check_run_has_all(&c, tables, c.runs.items[i]);
	if (!c.why.len)
		check_tables(&c, tables);
	if (!c.why.len && verdicts->count == 0)
		buffer_add_string(&c.why,
				  "nothing to compare: no row with a value is above --min-share");

	const int status = c.why.len ? error_set(err, "%s", buffer_string(&c.why)) : 0;

	buffer_release(&c.why);
	ARRAY_RELEASE(c.runs);
	return status;
}
