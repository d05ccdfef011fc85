#include "verdict/totals.h"

#include "alloc/alloc.h"
#include "stream/event.h"
#include "verdict/noise.h"

enum {
	FEWEST_SHARING = 5, /* benchmarks, whose median noise each is taken to have at least */
	MOST_REPEATS_SHARING = 5, /* a benchmark with more shows its own noise */
};

/* A small program's peak moves by this many bytes with the size of its binary and libraries. */
static const double least_memory_change = 1 << 20;
/* Samples with gaps in less of their span than this show a program that was always running. */
static const double most_idle_share = 0.05;

#define STATED_SOURCE(metric_name, unit_name, dimension)                                           \
	{                                                                                          \
		.derivation = STORED, .metric = { metric_name, .unit = (unit_name) }, .unit = {    \
			unit_name,                                                                 \
			dimension,                                                                 \
			1                                                                          \
		}                                                                                  \
	}

const struct metric_source *total_source(enum total kind)
{
	static const struct metric_source sources[TOTAL_COUNT] = {
		[TOTAL_ELAPSED] = STATED_SOURCE("elapsed", "ns", DIMENSION_TIME),
		[TOTAL_CPU_TIME] = STATED_SOURCE("cpu-time", "ns", DIMENSION_TIME),
		[TOTAL_PEAK_MEMORY] = STATED_SOURCE("peak-memory", "B", DIMENSION_SIZE),
	};

	return &sources[kind];
}

const char *total_name(enum total kind)
{
	return total_source(kind)->metric.name;
}

/* One kind of total of one run, in all benchmarks. */
struct noise_group {
	uint32_t run; /* its name */
	uint32_t kind, measure;
};

struct group_noise {
	ARRAY(double) variances; /* of the logarithms of each benchmark's repeats */
	double typical;		 /* the median deviation, once all benchmarks are in */
};

struct total_lister {
	total_array *totals;
	const struct criteria *criteria;
	struct design design;
	observation_array observations;
	MAP(struct noise_group, struct group_noise) groups;
};

static enum total kind_of_metric(struct span name)
{
	return span_ends(name, "elapsed")			  ? TOTAL_ELAPSED
	       : event_is_cpu_clock(name) || span_is(name, "cpu") ? TOTAL_CPU_TIME
								  : TOTAL_COUNT;
}

static enum total kind_of_column(const struct table *t, size_t run, size_t measure)
{
	const struct metric_source *source = table_column(t, run, measure)->source;
	const enum total kind = kind_of_metric(span_of(source->metric.name));

	if (source->unit.dimension != DIMENSION_TIME)
		return TOTAL_COUNT;
	return kind == TOTAL_COUNT && event_is_cpu_clock(table_name(t, t->runs.items[run].spelling))
		       ? TOTAL_CPU_TIME
		       : kind;
}

/* Gives the last observation the error that its profile states for the total, if there is one. */
static void take_stated_error(struct total_lister *l, const struct run_total *total, size_t repeat)
{
	const struct profile *profile = design_profile(&l->design, repeat);

	for (size_t i = 0; i < profile->benchmark.errors.count; i++) {
		const struct stated_error *error = &profile->benchmark.errors.items[i];
		const struct metric *metric = &profile->metrics.items[error->metric];
		const double factor =
			unit_find(span_of(metric->unit)).factor / total->source->unit.factor;

		if (total->origin == TOTAL_STATED
			    ? kind_of_metric(span_of(metric->name)) != total->kind
			    : strcmp(metric->name, total->source->metric.name) != 0)
			continue;
		ARRAY_LAST(l->observations).variance = pow(error->standard_error * factor, 2);
		if (error->measurements > 1)
			l->design.model.stated_degrees[design_side(&l->design, repeat)] +=
				(double)error->measurements - 1;
		return;
	}
}

/* Ranks run at the same time, so only their CPU times add up. */
static double stated_value(struct design_repeat repeat, enum total kind)
{
	double value = 0;

	for (size_t i = 0; i < table_profile_count(repeat.table, repeat.index); i++) {
		const double part = amount_as_real(
			table_profile(repeat.table, repeat.index, i)->execution.totals[kind]);

		if (isnan(part))
			return NAN;
		value = kind == TOTAL_CPU_TIME ? value + part : fmax(value, part);
	}
	return value;
}

static double span_value(struct design_repeat repeat)
{
	const struct time_span span = table_span(repeat.table, repeat.index);

	return span.known && !table_profile(repeat.table, repeat.index, 0)->execution.is_part &&
			       span.last > span.first
		       ? (double)(span.last - span.first)
		       : NAN;
}

/*
 * A clock is sampled at fixed intervals and a harness times the whole, so neither total has a
 * sampling error. A sampled profile without records is a total of 0.
 */
static struct observation sum_of_rows(const struct run_total *total, struct design_repeat repeat)
{
	const struct table *t = repeat.table;
	const struct tally tally = table_tally(t, TOTAL_ROW, repeat.index, total->measure);
	const bool exact = event_is_clock(table_name(t, t->runs.items[total->run].spelling)) ||
			   table_profile(t, repeat.index, 0)->benchmark.is_result;

	if (tally.value.kind == AMOUNT_MISSING)
		return (struct observation){ design_absent_value(repeat, total->measure), 0 };
	return (struct observation){ amount_as_real(tally.value), exact ? 0 : tally.variance };
}

static struct observation observe(const struct run_total *total, struct design_repeat repeat)
{
	if (total->origin == TOTAL_OF_ROWS)
		return sum_of_rows(total, repeat);
	return (struct observation){ total->origin == TOTAL_SPAN
					     ? span_value(repeat)
					     : stated_value(repeat, total->kind),
				     0 };
}

static bool is_never_idle(const struct design *design)
{
	for (size_t i = design->model.repeats[BASELINE]; i < design->repeats.count; i++) {
		const struct design_repeat repeat = design->repeats.items[i];

		if ((double)table_span(repeat.table, repeat.index).idle >
		    most_idle_share * span_value(repeat))
			return false;
	}
	return true;
}

static bool is_recording(const struct run_total *total, const struct profile *profile)
{
	if (profile->benchmark.is_result)
		return false;
	return total->origin == TOTAL_OF_ROWS ? total->source->metric.estimated
					      : profile->kind != PROFILE_FLAT;
}

/* Notes the noise of one side of l->observations, and gives the model that of the side's group. */
static void share_noise(struct total_lister *l, const struct run_total *total, enum side side)
{
	const struct noise_group key = {
		total->table->runs.items[side == BASELINE ? 0 : total->run].name, total->kind,
		(uint32_t)total->measure
	};
	struct group_noise *group = MAP_ADD(l->groups, &key);
	struct noise_model *model = &l->design.model;
	struct moments logs = { 0 };

	for (size_t i = 0; i < l->observations.count; i++) {
		const struct observation own = l->observations.items[i];

		if (design_side(&l->design, i) != side || !(own.value > 0))
			continue;
		if (model->repeats[side] == 1 && model->stated_degrees[side] > 0)
			logs = moments_of_stated_mean(own.variance / own.value / own.value,
						      model->stated_degrees[side]);
		else
			moments_add(&logs, log(own.value));
	}
	if (logs.n > 1 && total->origin == TOTAL_OF_ROWS && total->table->bench)
		ARRAY_PUSH(group->variances, variance_for_median(&logs));
	model->typical[side] = logs.n <= MOST_REPEATS_SHARING && total->origin == TOTAL_OF_ROWS
				       ? group->typical
				       : 0;
}

/* Adds the total if the repeats of l->design have it: all of them, unless it is a sum of rows. */
static bool add_total(struct total_lister *l, struct run_total total)
{
	struct noise_model *model = &l->design.model;

	l->observations.count = 0;
	memset(model->stated_degrees, 0, sizeof model->stated_degrees);
	for (size_t i = 0; i < l->design.repeats.count; i++) {
		const struct observation own = observe(&total, l->design.repeats.items[i]);

		if (isnan(own.value) && total.origin != TOTAL_OF_ROWS)
			return false;
		ARRAY_PUSH(l->observations, own);
		take_stated_error(l, &total, i);
		if (design_side(&l->design, i) == CANDIDATE && !isnan(own.value))
			moments_add(&total.values, own.value);
	}
	if (total.values.n == 0)
		return false;
	model->assumed = is_recording(&total, design_profile(&l->design, 0)) && !l->criteria->noise
				 ? l->criteria->assumed_noise
				 : 0;
	for (enum side side = 0; side < SIDES; side++)
		share_noise(l, &total, side);
	total.estimate = estimate_difference(l->observations.items, model);
	total.judgement = NO_JUDGEMENT;
	total.paired = model->paired;
	total.assumes_noise = model->assumed > 0 &&
			      (model->repeats[BASELINE] == 1 || model->repeats[CANDIDATE] == 1);
	total.never_idle = total.origin == TOTAL_SPAN && is_never_idle(&l->design);
	ARRAY_PUSH(*l->totals, total);
	return true;
}

/* Returns a bit for each kind of total that is stated. */
static unsigned add_stated(struct total_lister *l, struct bench_tables bench,
			   const struct table *main, size_t run)
{
	const uint32_t runs[SIDES] = { main->runs.items[0].name, main->runs.items[run].name };
	unsigned stated = 0;

	design_of_bench(&l->design, bench, runs);
	for (enum total kind = 0; kind < TOTAL_COUNT; kind++)
		if (add_total(l, (struct run_total){ TOTAL_STATED, kind, main, run,
						     .source = total_source(kind),
						     .redundant = l->criteria->named_metrics }))
			stated |= 1U << kind;
	return l->criteria->named_metrics ? 0 : stated;
}

static bool has_total(const struct table *t, size_t run, size_t measure)
{
	const struct column *column = table_column(t, run, measure);

	return column->comparable && t->matched > 0 &&
	       (source_adds_up(column->source) || t->rows.count == 1);
}

/* A call tree has each metric twice: with the callees, and without. */
static bool repeats_next_measure(const struct table *t, size_t run, size_t measure)
{
	return table_column(t, run, measure)->source->derivation == DERIVED_INCLUSIVE &&
	       t->plan->measures.items[measure].inclusive && measure + 1 < table_measures(t);
}

static void add_sums(struct total_lister *l, const struct table *t, size_t run, unsigned stated,
		     bool is_main)
{
	for (size_t measure = 0; measure < table_measures(t); measure++) {
		if (!has_total(t, run, measure))
			continue;

		const enum total kind = kind_of_column(t, run, measure);

		design_of_column(&l->design, t, run, measure);
		if (is_main && measure == 0 && !stated && !l->criteria->named_metrics &&
		    kind == TOTAL_CPU_TIME)
			add_total(l, (struct run_total){ TOTAL_SPAN, TOTAL_ELAPSED, t, run,
							 .source = total_source(TOTAL_ELAPSED) });
		add_total(l, (struct run_total){
				     TOTAL_OF_ROWS, kind, t, run, measure,
				     table_column(t, run, measure)->source,
				     .redundant = stated & 1U << kind ||
						  repeats_next_measure(t, run, measure) ||
						  (table_is_waiting(t) && (stated || !is_main)) });
	}
}

static void add_bench(struct total_lister *l, struct bench_tables bench)
{
	const struct table *main = bench_main_table(bench);

	for (size_t run = 0; run < main->runs.count; run++) {
		const unsigned stated = add_stated(l, bench, main, run);

		if (run == 0)
			continue;
		add_sums(l, main, run, stated, true);
		for (const struct table *t = bench.first; t < bench.end; t++) {
			const struct optional_id own =
				table_find_run(t, main->runs.items[run].name);

			if (t != main && has_id(own) && id_of(own) > 0)
				add_sums(l, t, id_of(own), stated, false);
		}
	}
}

static void add_all(struct total_lister *l, const table_array *tables)
{
	l->totals->count = 0;
	for (const struct table *t = tables->items; t < tables->items + tables->count;) {
		const struct bench_tables bench = bench_tables_at(tables, t);

		add_bench(l, bench);
		t = bench.end;
	}
}

/* Among many benchmarks, a few repeats of some agree by chance. A second pass allows for that. */
void totals_list(total_array *totals, const table_array *tables, const struct criteria *criteria)
{
	struct total_lister l = { totals, .criteria = criteria };
	bool again = false;

	add_all(&l, tables);
	for (size_t i = 0; i < l.groups.values.count && tables->count >= FEWEST_SHARING; i++) {
		struct group_noise *group = &l.groups.values.items[i];

		if (group->variances.count >= FEWEST_SHARING)
			group->typical =
				sqrt(median(group->variances.items, group->variances.count));
		again |= group->typical > 0;
	}
	if (again)
		add_all(&l, tables);
	for (size_t i = 0; i < l.groups.values.count; i++)
		ARRAY_RELEASE(l.groups.values.items[i].variances);
	MAP_RELEASE(l.groups);
	design_release(&l.design);
	ARRAY_RELEASE(l.observations);
}

static bool is_judged(const struct run_total *total, const struct criteria *criteria)
{
	if (total->origin == TOTAL_OF_ROWS)
		return table_column(total->table, total->run, total->measure)->judged;
	return total->run > 0 &&
	       (criteria->single_runs ||
		total->estimate.counts[BASELINE] + total->estimate.counts[CANDIDATE] > 2);
}

size_t totals_count_tests(const total_array *totals, const struct criteria *criteria)
{
	size_t count = 0;

	for (size_t i = 0; i < totals->count; i++)
		count += is_judged(&totals->items[i], criteria) && !totals->items[i].redundant &&
			 totals->items[i].origin != TOTAL_SPAN;
	return count;
}

static double threshold_of(const struct run_total *total, const struct criteria *criteria)
{
	const double baseline = total->estimate.means[BASELINE];

	if (total->kind == TOTAL_PEAK_MEMORY && baseline > 0)
		return fmax(criteria->threshold, least_memory_change / baseline);
	return criteria->threshold +
	       (total->origin == TOTAL_OF_ROWS
			? noise_allowance_of_total(criteria->noise, total->table, total->measure)
			: 0);
}

/* Among many noisy benchmarks, some rise by chance. A total that doubled is suspect even so. */
static bool is_suspect(const struct run_total *total, struct levels *levels, bool many_benchmarks)
{
	return total->judgement.verdict == VERDICT_UNSURE && total->judgement.over_threshold &&
	       (!many_benchmarks || fabs(log1p(total->judgement.change)) >= M_LN2 ||
		estimate_is_clear(&total->estimate, levels, LEVEL_SUSPECT_TOTAL));
}

void totals_judge(total_array *totals, const struct criteria *criteria, struct levels *levels)
{
	for (size_t i = 0; i < totals->count; i++) {
		struct run_total *total = &totals->items[i];

		if (!is_judged(total, criteria))
			continue;

		const struct test test = { total->estimate,
					   total->estimate,
					   0,
					   total->source->metric.direction,
					   threshold_of(total, criteria),
					   LEVEL_ALL_TOTALS };

		total->judgement = judgement_make(&test, levels);
		total->judgement.suspect = is_suspect(total, levels,
						      totals->items[0].table->bench !=
							      ARRAY_LAST(*totals).table->bench);
	}
}

static uint32_t run_name(const struct run_total *total)
{
	return total->table->runs.items[total->run].name;
}

struct total_range totals_of_run(const total_array *totals, const struct run_total *first)
{
	struct total_range range = { first, first + 1 };

	while (range.end < totals->items + totals->count &&
	       range.end->table->bench == first->table->bench &&
	       run_name(range.end) == run_name(first))
		range.end++;
	return range;
}

const struct run_total *totals_find(struct total_range range, enum total kind)
{
	for (const struct run_total *total = range.first; total != range.end; total++)
		if (total->kind == kind && !total->redundant)
			return total;
	return NULL;
}
