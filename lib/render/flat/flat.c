/* A report as lists of flat records: all of them in JSON, and the main one in CSV or TSV. */
#include "render/figure.h"
#include "render/flat/lists.h"

static struct cell add_value(struct flat *f, struct flat_position at, bool with_row)
{
	const struct cell cell = report_cell(f->report, at.t, at.row, at.run, at.measure);

	flat_add_keys(f, at, with_row);
	flat_add_metric(f, at);
	field_amount(f->w, "value", cell.value);
	return cell;
}

static void add_judgement(struct flat *f, const struct table *t, const struct judgement *j)
{
	field_real(f->w, "net_change", j->change);
	field_real(f->w, "net_low", j->interval.low);
	field_real(f->w, "net_high", j->interval.high);
	field_real(f->w, "threshold", j->threshold);
	field_real(f->w, "repeats_needed", j->repeats_needed ? (double)j->repeats_needed : NAN);
	flat_add_move(f, j, j->partners ? table_key_short_name(t, j->partner) : SPAN(""));
}

static void add_spread(struct flat *f, const struct table *t, const struct cell *cell)
{
	const struct spread *spread = &cell->spread;
	const double unknown = amount_as_real(cell->value) == 0 ? 0 : NAN;

	field_real(f->w, "min", spread->parts ? spread->min : unknown);
	field_real(f->w, "mean", spread->parts ? spread->mean : unknown);
	field_real(f->w, "max", spread->parts ? spread->max : unknown);
	figure_slowest(&f->text, t, spread);
	flat_add_spelled(f, "slowest", f->text.len > 0);
	field_real(f->w, "imbalance", spread_imbalance(spread));
}

static void add_figures(struct flat *f, struct flat_position at, const struct cell *cell,
			bool of_row)
{
	field_real(f->w, "share", cell->share);
	field_real(f->w, "abs_diff", cell->abs_diff);
	field_real(f->w, "change", cell->change);
	field_word(f->w, "verdict", verdict_name(cell->judgement.verdict));
	flat_add_unit(f, table_column(at.t, at.run, at.measure));
	if (f->share_intervals && of_row) {
		field_real(f->w, "share_low", cell->share_interval.low);
		field_real(f->w, "share_high", cell->share_interval.high);
	}
	if (f->repeats) {
		field_count(f->w, "repeats", cell->repeats);
		field_real(f->w, "deviation", cell->deviation);
	}
	if (f->verdicts)
		add_judgement(f, at.t, &cell->judgement);
	if (f->report->query.across)
		add_spread(f, at.t, cell);
}

/* CSV has one list for both kinds of row. In JSON, an unmatched row has only its value. */
static void write_cell(struct flat *f, struct flat_position at)
{
	const bool matched = at.row < at.t->matched;
	const struct cell cell = add_value(f, at, true);

	if (matched || f->w->separator)
		add_figures(f, at, &cell, true);
	if (f->w->separator)
		field_boolean(f->w, "matched", matched);
	field_end_record(f->w);
}

static void write_rows(struct flat *f, const struct table *t, size_t first, size_t end)
{
	end = first + view_rows(f->view, end - first, 0);
	for (struct flat_position at = { t, .row = first }; at.row < end && !f->w->out->failure;
	     at.row++)
		for (at.run = 0; at.run < t->runs.count; at.run++)
			for (at.measure = 0; at.measure < table_measures(t); at.measure++)
				if (at.row < t->matched ||
				    table_read(t, at.row, at.run, at.measure).present)
					write_cell(f, at);
}

static void write_matched(struct flat *f, size_t table)
{
	const struct table *t = &f->report->set.tables.items[table];

	write_rows(f, t, 0, t->matched);
}

static void write_unmatched(struct flat *f, size_t table)
{
	const struct table *t = &f->report->set.tables.items[table];

	write_rows(f, t, t->matched, t->rows.count);
}

static struct flat_position total_of_column(const struct table *t, size_t c)
{
	return (struct flat_position){ t, TOTAL_ROW, c / table_measures(t), c % table_measures(t) };
}

static void add_agreement(struct flat *f, const struct agreement *agreement)
{
	field_real(f->w, "mean_abs_diff", agreement->mean);
	field_real(f->w, "max_abs_diff", agreement->max);
	field_real(f->w, "misplaced", agreement->misplaced);
}

static void write_agreement(struct flat *f, size_t table)
{
	const struct table *t = &f->report->set.tables.items[table];

	for (size_t c = table_measures(t); c < t->columns.count; c++) {
		const struct flat_position at = total_of_column(t, c);

		flat_add_keys(f, at, false);
		field_word(f->w, "baseline", table_run_name(t, 0));
		flat_add_metric(f, at);
		add_agreement(f, &t->columns.items[c].agreement);
		field_real(f->w, "samples",
			   report_cell(f->report, t, TOTAL_ROW, at.run, at.measure).samples);
		field_end_record(f->w);
	}
}

/* A total that is no table's: a stated one or, for a gate, the span of the samples. */
static void write_run_total(struct flat *f, const struct run_total *total)
{
	const struct judgement *j = &total->judgement;

	if (f->report->names_bench)
		field_text(f->w, key_name(KEY_BENCH),
			   table_name(total->table, total->table->bench));
	field_word(f->w, "run", table_run_name(total->table, total->run));
	field_word(f->w, "metric", total->source->metric.name);
	field_real(f->w, "value", total->values.mean);
	field_real(f->w, "change", total->run ? estimate_change(&total->estimate) : NAN);
	field_word(f->w, "verdict", verdict_name(total_verdict_in(f->view->gate, total)));
	field_word(f->w, "unit", total->source->metric.unit);
	field_boolean(f->w, "estimated", total->origin == TOTAL_SPAN);
	field_count(f->w, "repeats", total->values.n);
	field_real(f->w, "deviation", moments_deviation(&total->values));
	if (f->verdicts)
		add_judgement(f, total->table, j);
	field_end_record(f->w);
}

static void write_run_totals(struct flat *f)
{
	const total_array *totals = &f->report->verdicts.totals;

	for (size_t i = 0; i < totals->count; i++)
		if (totals->items[i].origin == TOTAL_STATED
			    ? !totals->items[i].redundant
			    : totals->items[i].origin == TOTAL_SPAN && f->view->gate &&
				      (totals->items[i].values.n > 1 ||
				       total_verdict_in(f->view->gate, &totals->items[i])))
			write_run_total(f, &totals->items[i]);
}

/* The totals that are no table's follow those of the last table. */
static void write_totals(struct flat *f, size_t table)
{
	const struct table *t = &f->report->set.tables.items[table];

	for (size_t c = 0; c < t->columns.count; c++) {
		const struct flat_position at = total_of_column(t, c);
		const struct column *column = &t->columns.items[c];
		const struct spread all = report_balance(f->report, t, at.run, at.measure, false);
		const struct spread work = report_balance(f->report, t, at.run, at.measure, true);
		const struct cell cell = add_value(f, at, false);

		add_figures(f, at, &cell, false);
		field_real(f->w, "samples", cell.samples);
		field_word(f->w, "method",
			   column_is_relative(column) ? column_method(column) : NULL);
		if (!f->report->query.across)
			field_real(f->w, "imbalance", spread_imbalance(&all));
		field_real(f->w, "work_imbalance", spread_imbalance(&work));
		field_end_record(f->w);
	}
	if (table + 1 == f->report->set.tables.count)
		write_run_totals(f);
}

static void write_overview(struct flat *f, size_t i)
{
	const struct overview *o = &f->report->overviews.items[i];
	const struct table_set *set = &f->report->set;

	if (f->report->names_event)
		field_text(f->w, key_name(KEY_EVENT), table_set_name(set, o->event));
	field_text(f->w, "run", table_set_name(set, o->run));
	field_text(f->w, "baseline", table_set_name(set, o->baseline));
	field_text(f->w, "metric", o->metric);
	field_count(f->w, "benches", o->benches);
	field_count(f->w, "left_out", o->left_out);
	field_real(f->w, "geomean_change", o->change);
	add_agreement(f, &o->agreement);
	field_end_record(f->w);
}

static void write_profile(struct flat *f, size_t i)
{
	const struct profile *p = &f->report->aggregate->profiles.items[i];

	field_word(f->w, key_name(KEY_BENCH), p->bench);
	field_word(f->w, "run", p->run);
	field_word(f->w, key_name(KEY_RANK), p->rank);
	field_word(f->w, "tool", p->tool);
	field_word(f->w, "path", p->path);
	field_boolean(f->w, "complete", p->complete);
	field_count(f->w, "skipped_lines", p->skipped_lines);
	field_count(f->w, "lost_samples", p->lost_samples);
	for (size_t note = 0; note < p->notes.count; note++)
		buffer_printf(&f->text, "%s%s", note ? "\n" : "", p->notes.items[note]);
	flat_add_spelled(f, "notes", p->notes.count > 0);
	field_end_record(f->w);
}

static struct flat start(const struct view *view, struct field_writer *w)
{
	const struct report *report = view->report;
	struct flat f = { view, report, w, .verdicts = report->verdicts.count > 0 };

	for (size_t i = 0; i < report->set.tables.count; i++) {
		const struct table *t = &report->set.tables.items[i];

		f.repeats |= t->repeats.count > t->runs.count ||
			     table_profile(t, 0, 0)->benchmark.errors.count;
		for (size_t c = 0; c < t->columns.count; c++)
			f.share_intervals |= column_is_relative(&t->columns.items[c]);
	}
	return f;
}

int render_json(const struct view *view, struct error *err)
{
	struct field_writer w = { .out = view->out };
	struct flat f = start(view, &w);
	const size_t tables = view->report->set.tables.count;

	if (view->trend) {
		flat_write_trend(&f);
	} else {
		flat_write_list(&f, "cells", tables, write_matched);
		flat_write_list(&f, "agreement", tables, write_agreement);
		flat_write_list(&f, "unmatched", tables, write_unmatched);
		flat_write_list(&f, "totals", tables, write_totals);
		flat_write_list(&f, "overview", view->report->overviews.count, write_overview);
	}
	flat_write_list(&f, "profiles", view->report->aggregate->profiles.count, write_profile);
	if (view->gate)
		flat_write_gate(&f);
	buffer_add_string(&w.out->buffer, "}\n");
	buffer_release(&f.text);
	return output_check(view->out, err);
}

static int render_delimited(const struct view *view, char separator, struct error *err)
{
	struct field_writer w = { view->out, separator, .header = true };
	struct flat f = start(view, &w);
	const struct flat_position any = total_of_column(view->report->set.tables.items, 0);

	if (view->trend)
		flat_write_change(&f, any, &(struct trend_change){ 0 });
	else
		write_cell(&f, any);
	for (size_t i = 0; i < view->report->set.tables.count; i++) {
		if (view->trend) {
			flat_write_changes(&f, i);
		} else {
			write_matched(&f, i);
			write_unmatched(&f, i);
		}
	}
	buffer_release(&f.text);
	return output_check(view->out, err);
}

int render_csv(const struct view *view, struct error *err)
{
	return render_delimited(view, ',', err);
}

int render_tsv(const struct view *view, struct error *err)
{
	return render_delimited(view, '\t', err);
}
