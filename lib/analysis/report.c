#include "analysis/report.h"

#include "analysis/calls.h"
#include "analysis/lineup.h"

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
		.judgement = judge_row(&report->judge, t, row, run, measure),
	};

	if (!column->supply || !supply_adds_up(column->supply) || !column->supply->metric.estimated)
		cell.samples = NAN;
	if (!isnan(cell.share) && column->supply && supply_is_relative(column->supply) &&
	    row != TOTAL_ROW)
		cell.share_interval = calls_interval(own.moments.mean * (double)cell.repeats,
						     column->total * (double)cell.repeats,
						     column->call_method, report->plan.keys);
	if (run == 0)
		return cell;

	const struct reading base = table_read(t, row, 0, measure, false);
	const double before = amount_as_real(base.value), now = amount_as_real(own.value);

	cell.abs_diff = fabs(cell.share - table_share(t, row, 0, measure, &base));
	if (column->comparable)
		cell.change = now == before ? 0 : (now - before) / fabs(before);
	return cell;
}

struct balance report_balance(const struct table *t, size_t run, size_t measure)
{
	const key_set parts = KEY_BIT(KEY_THREAD) | KEY_BIT(KEY_RANK), keys = t->data->plan->keys;
	struct balance b = { 0, INFINITY, 0, -INFINITY };
	struct moments values = { 0 };

	if (!(keys & parts) || keys & (FRAME_KEYS | KEY_BIT(KEY_WINDOW)) ||
	    isnan(table_column(t, run, measure)->total))
		return b;
	for (size_t row = 0; row < t->rows.count; row++) {
		const struct reading reading = table_read(t, row, run, measure, false);

		if (!reading.present ||
		    span_is(table_row_name(t, row, KEY_THREAD), UNATTRIBUTED_NAME))
			continue;
		moments_add(&values, reading.moments.mean);
		b.min = fmin(b.min, reading.moments.mean);
		b.max = fmax(b.max, reading.moments.mean);
	}
	b.mean = values.mean;
	b.parts = values.n > 1 && b.mean > 0 ? values.n : 0;
	return b;
}

struct span report_event(const struct table *t)
{
	for (size_t run = 0; run < t->runs.count; run++)
		if (t->runs.items[run].event)
			return table_name(t, t->runs.items[run].event);
	return SPAN("-");
}

struct overview_key {
	uint32_t run, baseline, event, measure;
};

struct overview_sums {
	struct moments log_ratios, means, misplaced;
};

struct overviewer {
	SET(struct overview_key) keys;
	ARRAY(struct overview_sums) sums;
};

static void add_if_known(struct moments *m, double x)
{
	if (isfinite(x))
		moments_add(m, x);
}

static double mean_if_known(const struct moments *m)
{
	return m->n ? m->mean : NAN;
}

static bool add_to_overview(struct report *report, struct overviewer *o, const struct table *t,
			    size_t run, size_t measure)
{
	const struct overview_key key = { t->runs.items[run].name, t->runs.items[0].name, t->event,
					  (uint32_t)measure };
	const struct agreement *agreement = &table_column(t, run, measure)->agreement;
	const size_t id = SET_ADD(o->keys, &key);

	if (SET_FAILED(o->keys) || !ARRAY_EXTEND(o->sums, id + 1) ||
	    !ARRAY_EXTEND(report->overviews, id + 1))
		return false;

	struct overview_sums *sums = &o->sums.items[id];
	struct overview *view = &report->overviews.items[id];
	const double max =
		view->benches ? fmax(view->agreement.max, agreement->max) : agreement->max;

	add_if_known(&sums->log_ratios,
		     log1p(report_cell(report, t, TOTAL_ROW, run, measure).change));
	add_if_known(&sums->means, agreement->mean);
	add_if_known(&sums->misplaced, agreement->misplaced);
	*view = (struct overview){ key.run,
				   key.baseline,
				   key.event,
				   table_metric_name(t, run, measure),
				   view->benches + 1,
				   expm1(mean_if_known(&sums->log_ratios)),
				   { mean_if_known(&sums->means), max,
				     mean_if_known(&sums->misplaced) } };
	return true;
}

static bool make_overviews(struct report *report)
{
	struct overviewer o = { 0 };
	bool fine = true;

	if (report->tables.items[0].bench == ARRAY_LAST(report->tables).bench)
		return true;
	for (size_t i = 0; i < report->tables.count; i++) {
		const struct table *t = &report->tables.items[i];
		const size_t measures = table_measures(t);

		for (size_t c = measures; c < t->columns.count && fine; c++)
			fine = add_to_overview(report, &o, t, c / measures, c % measures);
	}
	SET_RELEASE(o.keys);
	ARRAY_RELEASE(o.sums);
	return fine;
}

static int fill_tables(struct report *report, const struct query *query, struct error *err)
{
	id_array scratch = { 0 };
	int status = pairing_make_tables(&report->tables, &report->data) ? 0 : error_memory(err);

	report->names_bench = report->plan.keys & KEY_BIT(KEY_BENCH);
	report->names_event = report->plan.keys & KEY_BIT(KEY_EVENT);
	for (size_t i = 0; i < report->tables.count && status == 0; i++) {
		struct table *t = &report->tables.items[i];

		report->names_bench |= t->bench != 0;
		report->names_event |= t->event != 0;
		status = lineup_fill(t, query->ordered_rows, &scratch, err);
	}
	ARRAY_RELEASE(scratch);
	return status;
}

int report_build(struct report *report, const struct catalog *cat, const struct query *query,
		 const struct criteria *criteria, struct preview *preview, struct error *err)
{
	*report = (struct report){ .catalog = cat, .data.plan = &report->plan };
	if (plan_make(&report->plan, query, cat, err) < 0)
		return -1;

	const bool collected = preview && preview_yield(preview, &report->plan, cat, &report->data);

	if ((!collected && dataset_add_all(&report->data, cat, err) < 0) ||
	    dataset_label(&report->data, cat, err) < 0 || fill_tables(report, query, err) < 0)
		return -1;
	if (!judge_prepare(&report->judge, criteria, &report->tables) || !make_overviews(report))
		return error_memory(err);
	return 0;
}

void report_release(struct report *report)
{
	for (size_t i = 0; i < report->tables.count; i++)
		table_release(&report->tables.items[i]);
	ARRAY_RELEASE(report->tables);
	ARRAY_RELEASE(report->overviews);
	dataset_release(&report->data);
	plan_release(&report->plan);
}
