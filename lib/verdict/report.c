#include "verdict/report.h"

#include "calls/calls.h"

struct cell report_cell(const struct report *report, const struct table *t, size_t row, size_t run,
			size_t measure)
{
	const struct column *column = table_column(t, run, measure);
	const struct reading own = table_read(t, row, run, measure, false);
	struct cell cell = {
		.value = own.value,
		.deviation = own.present ? moments_deviation(&own.moments) : NAN,
		.repeats = own.moments.n,
		.samples = own.support,
		.share = table_share(t, row, run, measure, &own),
		.share_interval = { NAN, NAN },
		.abs_diff = NAN,
		.change = NAN,
		.judgement = verdicts_get(&report->verdicts, t, row, run, measure),
	};

	if (!column->source || !source_adds_up(column->source) ||
	    !column->source->metric.estimated ||
	    (cell.samples == 0 && own.present && !source_is_relative(column->source)))
		cell.samples = NAN;
	if (!isnan(cell.share) && column->source && source_is_relative(column->source) &&
	    row != TOTAL_ROW)
		cell.share_interval = calls_interval(own.moments.mean * (double)cell.repeats,
						     column->total * (double)cell.repeats,
						     column->call_method, report->plan.keys.set);
	if (report->query.across)
		cell.spread = spreads_get(&report->spreads, t, row, run, measure);
	if (run == 0)
		return cell;

	const struct reading base = table_read(t, row, 0, measure, false);
	const double before = amount_as_real(base.value), now = amount_as_real(own.value);

	cell.abs_diff = fabs(cell.share - table_share(t, row, 0, measure, &base));
	if (column->comparable)
		cell.change = now == before ? 0 : (now - before) / fabs(before);
	return cell;
}

struct spread report_balance(const struct report *report, const struct table *t, size_t run,
			     size_t measure, bool work_only)
{
	struct spread spread =
		spreads_get(&report->spreads, t, work_only ? WORK_ROW : TOTAL_ROW, run, measure);

	spread.parts = spread.parts > 1 && spread.mean > 0 ? spread.parts : 0;
	return spread;
}

size_t report_intervals(const struct report *report)
{
	const uint64_t duration = report->aggregate->duration;

	return duration ? (duration - 1) / aggregate_step(report->aggregate) + 1 : 0;
}

void report_timeline(const struct report *report, const struct table *t, size_t row, size_t run,
		     size_t measure, double *values, size_t count, size_t merged)
{
	const struct table *times = &report->timeline.tables.items[report_index(report, t)];
	const struct parts parts = breakdown_parts(times, t, row);

	for (size_t i = 0; i < count; i++)
		values[i] = 0;
	for (size_t part = parts.first; part < parts.end; part++) {
		const struct row_key *key = table_row_key(times, part);

		if (key->names[KEY_TIME] && key->interval / merged < count)
			values[key->interval / merged] += table_mean(times, part, run, measure);
	}
}

struct span report_event(const struct table *t)
{
	for (size_t run = 0; run < t->runs.count; run++)
		if (t->runs.items[run].spelling)
			return table_name(t, t->runs.items[run].spelling);
	return SPAN("-");
}

struct overview_key {
	uint32_t run, baseline, event, measure;
};

struct overview_sums {
	size_t tables;
	struct moments log_ratios, means, misplaced;
};

typedef MAP(struct overview_key, struct overview_sums) overview_map;

static void add_if_known(struct moments *m, double x)
{
	if (isfinite(x))
		moments_add(m, x);
}

static double mean_if_known(const struct moments *m)
{
	return m->n ? m->mean : NAN;
}

static bool add_to_overview(struct report *report, overview_map *map, const struct table *t,
			    size_t run, size_t measure)
{
	const struct overview_key key = { t->runs.items[run].name, t->runs.items[0].name, t->event,
					  (uint32_t)measure };
	const struct agreement *agreement = &table_column(t, run, measure)->agreement;
	struct overview_sums *sums = MAP_TRY_ADD(*map, &key);

	if (!sums || !ARRAY_TRY_EXTEND(report->overviews, map->values.count))
		return false;

	struct overview *view = &report->overviews.items[sums - map->values.items];
	const double max =
		sums->tables++ ? fmax(view->agreement.max, agreement->max) : agreement->max;

	add_if_known(&sums->log_ratios,
		     log1p(report_cell(report, t, TOTAL_ROW, run, measure).change));
	add_if_known(&sums->means, agreement->mean);
	add_if_known(&sums->misplaced, agreement->misplaced);
	*view = (struct overview){ key.run,
				   key.baseline,
				   key.event,
				   table_metric_name(t, run, measure),
				   sums->log_ratios.n ? sums->log_ratios.n : sums->tables,
				   sums->log_ratios.n ? sums->tables - sums->log_ratios.n : 0,
				   expm1(mean_if_known(&sums->log_ratios)),
				   { mean_if_known(&sums->means), max,
				     mean_if_known(&sums->misplaced) } };
	return true;
}

static bool make_overviews(struct report *report)
{
	overview_map map = { 0 };
	bool fine = true;

	if (report->tables.items[0].bench == ARRAY_LAST(report->tables).bench)
		return true;
	for (size_t i = 0; i < report->tables.count; i++) {
		const struct table *t = &report->tables.items[i];
		const size_t measures = table_measures(t);

		for (size_t c = measures; c < t->columns.count && fine; c++)
			fine = add_to_overview(report, &map, t, c / measures, c % measures);
	}
	MAP_RELEASE(map);
	return fine;
}

static int make_tables(struct report *report, struct error *err)
{
	const enum key parts = query_parts(&report->query);

	if (dataset_build(&report->data, report->aggregate, &report->plan, err) < 0 ||
	    tables_make(&report->tables, &report->data, err) < 0)
		return -1;
	report->names_bench = plan_has(&report->plan, KEY_BENCH);
	report->names_event = plan_has(&report->plan, KEY_EVENT);
	for (size_t i = 0; i < report->tables.count; i++) {
		struct table *t = &report->tables.items[i];

		report->names_bench |= t->bench != 0;
		report->names_event |= t->event != 0;
		if (table_compare(t, err) < 0)
			return -1;
	}
	if (report->query.timeline &&
	    breakdown_build(&report->timeline, &report->data, KEY_TIME, err) < 0)
		return -1;
	return parts == KEY_BENCH ? 0 : spreads_build(&report->spreads, &report->data, parts, err);
}

int report_build(struct report *report, struct aggregate *agg, const struct query *query,
		 const struct criteria *criteria, struct error *err)
{
	*report = (struct report){ agg, *query, .verdicts.criteria = DEFAULT_CRITERIA };
	if (plan_make(&report->plan, query, agg, err) < 0)
		return -1;
	report->plan.needs_calls =
		query->needs_calls || (criteria && verdicts_are_due(criteria, &agg->profiles)) ||
		(plan_is_inclusive_list(&report->plan) && agg->profiles.count > 1);
	if (make_tables(report, err) < 0)
		return -1;

	bool fine = !criteria || verdicts_find(&report->verdicts, criteria, &report->tables);

	for (size_t i = 0; i < report->tables.count && fine; i++)
		fine = report_order_rows(report, &report->tables.items[i]);
	return fine && make_overviews(report) ? 0 : error_memory(err);
}

void report_release(struct report *report)
{
	breakdown_release(&report->timeline);
	spreads_release(&report->spreads);
	verdicts_release(&report->verdicts);
	tables_release(&report->tables);
	ARRAY_RELEASE(report->overviews);
	dataset_release(&report->data);
	plan_release(&report->plan);
}
