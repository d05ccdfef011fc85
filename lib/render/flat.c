#include "render/flat.h"

#include "analysis/calls.h"

const char *flat_section_name(enum section section)
{
	static const char *const names[SECTION_COUNT] = { "cells",  "agreement", "unmatched",
							  "totals", "overview",	 "profiles" };

	return names[section];
}

static void add_text(struct flat_record *r, const char *name, struct span text)
{
	r->fields[r->count++] = (struct field){ name, FIELD_TEXT, .text = text };
}

static void add_word(struct flat_record *r, const char *name, const char *word)
{
	add_text(r, name, span_of(word ? word : ""));
	r->fields[r->count - 1].kind = word ? FIELD_TEXT : FIELD_MISSING;
}

static void add_amount(struct flat_record *r, const char *name, struct amount number)
{
	const bool known = isfinite(amount_as_real(number));

	r->fields[r->count++] =
		(struct field){ name, known ? FIELD_NUMBER : FIELD_MISSING, .number = number };
}

static void add_real(struct flat_record *r, const char *name, double x)
{
	add_amount(r, name, amount_real(x));
}

static void add_boolean(struct flat_record *r, const char *name, bool truth)
{
	r->fields[r->count++] = (struct field){ name, FIELD_BOOLEAN, .boolean = truth };
}

/* Which optional fields the report has a use for. */
struct extras {
	bool repeats, verdicts, share_intervals;
};

static struct extras find_extras(const struct report *report)
{
	struct extras extras = { .verdicts = report->judge.tests > 0 };

	for (size_t i = 0; i < report->tables.count; i++) {
		const struct table *t = &report->tables.items[i];

		extras.repeats |= t->members.count > t->runs.count;
		for (size_t c = 0; c < t->columns.count; c++)
			extras.share_intervals |= t->columns.items[c].supply &&
						  supply_is_relative(t->columns.items[c].supply);
	}
	return extras;
}

/* One row, run and measure of a table. */
struct spot {
	const struct report *report;
	const struct table *t;
	size_t row, run, measure;
};

static void begin(struct flat_record *r, const struct spot *at, bool with_row)
{
	const struct plan *plan = &at->report->plan;

	r->count = 0;
	if (at->report->names_bench)
		add_text(r, key_name(KEY_BENCH), table_name(at->t, at->t->bench));
	if (at->report->names_event)
		add_text(r, key_name(KEY_EVENT), report_event(at->t));
	for (size_t i = 0; i < plan->column_count && with_row; i++)
		add_text(r, key_name(plan->columns[i]),
			 at->row == TOTAL_ROW ? SPAN("")
					      : table_row_name(at->t, at->row, plan->columns[i]));
	add_text(r, "run", table_name(at->t, at->t->runs.items[at->run].name));
}

static void add_figures(struct flat_record *r, const struct spot *at, const struct cell *cell,
			struct extras extras)
{
	const struct supply *supply = table_column(at->t, at->run, at->measure)->supply;
	const struct judgement *j = &cell->judgement;

	add_real(r, "share", cell->share);
	add_real(r, "abs_diff", cell->abs_diff);
	add_real(r, "change", cell->change);
	add_word(r, "verdict", verdict_name(j->verdict));
	add_word(r, "unit", supply ? supply->metric.unit : "");
	add_boolean(r, "estimated", supply && supply->metric.estimated);
	if (extras.share_intervals) {
		add_real(r, "share_low", cell->share_interval.low);
		add_real(r, "share_high", cell->share_interval.high);
	}
	if (extras.repeats) {
		add_amount(r, "repeats", amount_count(cell->repeats));
		add_real(r, "deviation", cell->deviation);
	}
	if (extras.verdicts) {
		add_real(r, "net_change", j->change);
		add_real(r, "net_low", j->interval.low);
		add_real(r, "net_high", j->interval.high);
		add_real(r, "threshold", j->threshold);
		add_real(r, "repeats_needed", j->repeats_needed ? (double)j->repeats_needed : NAN);
	}
}

static struct cell add_value(struct flat_record *r, const struct spot *at, bool with_row)
{
	const struct cell cell = report_cell(at->report, at->t, at->row, at->run, at->measure);

	begin(r, at, with_row);
	add_text(r, "metric", table_metric_name(at->t, at->run, at->measure));
	add_amount(r, "value", cell.value);
	return cell;
}

/* False if the section has no record for this spot. */
static bool make_row(struct flat_record *r, const struct spot *at, enum section section,
		     struct extras extras)
{
	const bool matched = at->row == TOTAL_ROW || at->t->rows.items[at->row].matched;

	if (!matched && !table_read(at->t, at->row, at->run, at->measure, false).present)
		return false;

	const struct cell cell = add_value(r, at, true);

	if (section != SECTION_UNMATCHED)
		add_figures(r, at, &cell, extras);
	if (section == SECTION_ALL_ROWS)
		add_boolean(r, "matched", matched);
	return true;
}

struct flat_record flat_blank_row(const struct view *view)
{
	const struct spot at = { view->report, view->report->tables.items, TOTAL_ROW, 0, 0 };
	struct flat_record r;

	make_row(&r, &at, SECTION_ALL_ROWS, find_extras(view->report));
	return r;
}

static void walk_rows(struct flat_sink *sink, struct spot at, size_t first, size_t count,
		      enum section section, struct extras extras)
{
	const size_t end = first + view_rows(sink->view, count, 0);
	struct flat_record r;

	for (at.row = first; at.row < end && !sink->view->out->failure; at.row++)
		for (at.run = 0; at.run < at.t->runs.count; at.run++)
			for (at.measure = 0; at.measure < table_measures(at.t); at.measure++)
				if (make_row(&r, &at, section, extras))
					sink->take(sink, &r);
}

static void add_agreement(struct flat_record *r, const struct agreement *agreement)
{
	add_real(r, "mean_abs_diff", agreement->mean);
	add_real(r, "max_abs_diff", agreement->max);
	add_real(r, "misplaced", agreement->misplaced);
}

static void make_agreement(struct flat_record *r, const struct spot *at)
{
	begin(r, at, false);
	add_text(r, "baseline", table_name(at->t, at->t->runs.items[0].name));
	add_text(r, "metric", table_metric_name(at->t, at->run, at->measure));
	add_agreement(r, &table_column(at->t, at->run, at->measure)->agreement);
	add_real(r, "samples",
		 report_cell(at->report, at->t, TOTAL_ROW, at->run, at->measure).samples);
}

static void make_total(struct flat_record *r, const struct spot *at, struct extras extras)
{
	const struct column *column = table_column(at->t, at->run, at->measure);
	const struct balance balance = report_balance(at->t, at->run, at->measure);
	const struct cell cell = add_value(r, at, false);
	const bool relative = column->supply && supply_is_relative(column->supply);

	extras.share_intervals = false;
	add_figures(r, at, &cell, extras);
	add_real(r, "samples", cell.samples);
	add_word(r, "method", relative ? calls_method_name(column->call_method) : NULL);
	add_real(r, "imbalance", balance.parts ? balance.max / balance.mean : NAN);
}

static void walk_table(struct flat_sink *sink, const struct table *t, enum section section,
		       struct extras extras)
{
	struct spot at = { sink->view->report, t, TOTAL_ROW, 0, 0 };
	struct flat_record r;

	if (section == SECTION_CELLS || section == SECTION_ALL_ROWS)
		walk_rows(sink, at, 0, t->matched, section, extras);
	if (section == SECTION_UNMATCHED || section == SECTION_ALL_ROWS)
		walk_rows(sink, at, t->matched, t->rows.count - t->matched, section, extras);
	if (section != SECTION_AGREEMENT && section != SECTION_TOTALS)
		return;
	for (at.run = section == SECTION_AGREEMENT; at.run < t->runs.count; at.run++) {
		for (at.measure = 0; at.measure < table_measures(t); at.measure++) {
			if (section == SECTION_AGREEMENT)
				make_agreement(&r, &at);
			else
				make_total(&r, &at, extras);
			sink->take(sink, &r);
		}
	}
}

static void take_overview(struct flat_sink *sink, const struct overview *o)
{
	const struct report *report = sink->view->report;
	struct flat_record r = { .count = 0 };

	if (report->names_event)
		add_text(&r, key_name(KEY_EVENT), names_get(&report->data.names, o->event));
	add_text(&r, "run", names_get(&report->data.names, o->run));
	add_text(&r, "baseline", names_get(&report->data.names, o->baseline));
	add_text(&r, "metric", o->metric);
	add_amount(&r, "benches", amount_count(o->benches));
	add_real(&r, "geomean_change", o->change);
	add_agreement(&r, &o->agreement);
	sink->take(sink, &r);
}

static void take_profile(struct flat_sink *sink, const struct profile *p)
{
	struct flat_record r = { .count = 0 };

	add_word(&r, key_name(KEY_BENCH), p->bench);
	add_word(&r, "run", p->run);
	add_word(&r, key_name(KEY_RANK), p->rank);
	add_word(&r, "tool", p->tool);
	add_word(&r, "path", p->path);
	add_boolean(&r, "complete", p->complete);
	add_amount(&r, "skipped_lines", amount_count(p->skipped_lines));
	add_amount(&r, "lost_samples", amount_count(p->lost_samples));
	sink->take(sink, &r);
}

void flat_walk(struct flat_sink *sink, enum section section)
{
	const struct report *report = sink->view->report;
	const struct extras extras = find_extras(report);

	for (size_t i = 0; i < report->tables.count; i++)
		walk_table(sink, &report->tables.items[i], section, extras);
	for (size_t i = 0; i < report->overviews.count && section == SECTION_OVERVIEW; i++)
		take_overview(sink, &report->overviews.items[i]);
	for (size_t i = 0; i < report->catalog->entries.count && section == SECTION_PROFILES; i++)
		take_profile(sink, &report->catalog->entries.items[i].profile);
}
