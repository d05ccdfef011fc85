#include "report/report.h"

#include "alloc/alloc.h"
#include "report/order.h"
#include "table/build.h"

static void take_stated_repeats(struct cell *cell, struct stated_repeats stated)
{
	if (stated.count < 2)
		return;
	cell->repeats = stated.count;
	cell->deviation = stated.deviation;
}

struct cell report_cell(const struct report *report, const struct table *t, size_t row, size_t run,
			size_t measure)
{
	const struct column *column = table_column(t, run, measure);
	const struct tally_stats own = table_read(t, row, run, measure);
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
		cell.share_interval = column->source->derived->share_interval(
			own.moments.mean * (double)cell.repeats,
			column->total * (double)cell.repeats, column->method, t->plan->keys.set);
	if (row == TOTAL_ROW || t->rows.count == 1)
		take_stated_repeats(&cell, benchmark_stated_repeats(t, run, measure));
	if (report->query.across)
		cell.spread = spreads_get(&report->spreads, t, row, run, measure);
	if (run == 0)
		return cell;

	const struct tally_stats base = table_read(t, row, 0, measure);

	cell.abs_diff = fabs(cell.share - table_share(t, row, 0, measure, &base));
	cell.change = column_change(column, &base, &own);
	cell.change_matters = fabs(cell.change) >= report->verdicts.criteria.threshold;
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
	const struct row_range parts = table_parts(times, t, row);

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

static int make_tables(struct report *report, const struct criteria *criteria, struct error *err)
{
	const struct aggregate *agg = report->aggregate;
	struct plan plan;
	int status = plan_make(&plan, &report->query, agg, err);

	if (status == 0) {
		plan.needs_calls |= (criteria && verdicts_are_due(criteria, &agg->profiles)) ||
				    (plan_is_inclusive_list(&plan) && agg->profiles.count > 1);
		status = table_set_build(&report->set, agg, &plan, err);
	}
	plan_release(&plan);
	for (size_t i = 0; i < report->set.tables.count && status == 0; i++)
		status = table_compare(&report->set.tables.items[i], err);
	return status;
}

static void choose_labels(struct report *report)
{
	report->names_bench = plan_has(&report->set.plan, KEY_BENCH);
	report->names_event = plan_has(&report->set.plan, KEY_EVENT);
	for (size_t i = 0; i < report->set.tables.count; i++) {
		report->names_bench |= report->set.tables.items[i].bench != 0;
		report->names_event |= report->set.tables.items[i].event != 0;
	}
}

static void find_verdicts(struct report *report, struct criteria criteria)
{
	criteria.named_metrics = report->query.metrics != NULL;
	verdicts_find(&report->verdicts, &criteria, &report->set.tables);
}

int report_build(struct report *report, const struct aggregate *agg, const struct query *query,
		 const struct criteria *criteria, struct error *err)
{
	const enum key parts = query_parts(query);

	*report = (struct report){ agg, *query, .verdicts.criteria = DEFAULT_CRITERIA };
	if (make_tables(report, criteria, err) < 0)
		return -1;
	if (query->timeline && table_set_refine(&report->timeline, &report->set, KEY_TIME, err) < 0)
		return -1;
	if (parts != KEY_BENCH && spreads_build(&report->spreads, &report->set, parts, err) < 0)
		return -1;
	if (criteria)
		find_verdicts(report, *criteria);
	for (size_t i = 0; i < report->set.tables.count; i++)
		rows_order(&report->set.tables.items[i], query, &report->spreads);
	choose_labels(report);
	overviews_find(&report->overviews, &report->set);
	benchmark_lists_build(&report->benchmarks, &report->set);
	return 0;
}

void report_release(struct report *report)
{
	ARRAY_RELEASE(report->overviews);
	benchmark_lists_release(&report->benchmarks);
	verdicts_release(&report->verdicts);
	spreads_release(&report->spreads);
	table_set_release(&report->timeline);
	table_set_release(&report->set);
}
