/* A report as lists of flat records: all of them in JSON, and the main one in CSV or TSV. */
#include "render/fields.h"
#include "render/figure.h"

struct flat {
	const struct view *view;
	const struct report *report;
	struct field_writer *w;
	struct buffer text; /* of a field that is being spelled */
	size_t lists;	    /* so far */
	/* Which optional fields the report has a use for. */
	bool repeats, verdicts, share_intervals;
};

/* One row, run and measure of a table. */
struct position {
	const struct table *t;
	size_t row, run, measure;
};

/* Takes f->text, and is missing unless `known`. */
static void add_spelled(struct flat *f, const char *name, bool known)
{
	if (known)
		field_text(f->w, name, buffer_span(&f->text));
	else
		field_word(f->w, name, NULL);
	f->text.len = 0;
}

static void add_row_key(struct flat *f, struct position at, enum key key)
{
	if (at.row == TOTAL_ROW && f->view->trend) {
		field_absent(f->w, key_name(key));
	} else if (at.row != TOTAL_ROW && key == KEY_STACK) {
		row_keys_spell_stack(&at.t->set->keys, table_row_key(at.t, at.row)->names[key], ";",
				     &f->text);
		add_spelled(f, key_name(key), true);
	} else {
		field_text(f->w, key_name(key),
			   at.row == TOTAL_ROW ? SPAN("") : table_row_name(at.t, at.row, key));
	}
}

/* The keys of a table, perhaps of a row, and of a run. */
static void add_keys(struct flat *f, struct position at, bool with_row)
{
	const struct key_list *keys = &f->report->set.plan.keys;

	if (f->report->names_bench)
		field_text(f->w, key_name(KEY_BENCH), table_name(at.t, at.t->bench));
	if (f->report->names_event)
		field_text(f->w, key_name(KEY_EVENT), report_event(at.t));
	for (size_t i = 0; i < keys->count && with_row; i++)
		add_row_key(f, at, keys->columns[i]);
	field_word(f->w, "run", table_run_name(at.t, at.run));
}

/* A trend's values are all in the first run's metric. */
static void add_metric(struct flat *f, struct position at)
{
	field_text(f->w, "metric",
		   table_metric_name(at.t, f->view->trend ? 0 : at.run, at.measure));
}

static void add_unit(struct flat *f, const struct column *column)
{
	field_word(f->w, "unit", column->source ? column->source->metric.unit : "");
	field_boolean(f->w, "estimated", column->source && column->source->metric.estimated);
}

static struct cell add_value(struct flat *f, struct position at, bool with_row)
{
	const struct cell cell = report_cell(f->report, at.t, at.row, at.run, at.measure);

	add_keys(f, at, with_row);
	add_metric(f, at);
	field_amount(f->w, "value", cell.value);
	return cell;
}

static void add_move(struct flat *f, const struct table *t, const struct judgement *j)
{
	const char *partner = j->partners ? table_key_short_name(t, j->partner).ptr : NULL;

	field_word(f->w, "moved_from", j->over_threshold ? partner : NULL);
	field_word(f->w, "moved_to", j->over_threshold ? NULL : partner);
	field_real(f->w, "moved_share", partner ? fmin(1, j->moved) : NAN);
}

static void add_judgement(struct flat *f, const struct table *t, const struct judgement *j)
{
	field_real(f->w, "net_change", j->change);
	field_real(f->w, "net_low", j->interval.low);
	field_real(f->w, "net_high", j->interval.high);
	field_real(f->w, "threshold", j->threshold);
	field_real(f->w, "repeats_needed", j->repeats_needed ? (double)j->repeats_needed : NAN);
	add_move(f, t, j);
}

static void add_spread(struct flat *f, const struct table *t, const struct cell *cell)
{
	const struct spread *spread = &cell->spread;
	const double unknown = amount_as_real(cell->value) == 0 ? 0 : NAN;

	field_real(f->w, "min", spread->parts ? spread->min : unknown);
	field_real(f->w, "mean", spread->parts ? spread->mean : unknown);
	field_real(f->w, "max", spread->parts ? spread->max : unknown);
	figure_slowest(&f->text, t, spread);
	add_spelled(f, "slowest", f->text.len > 0);
	field_real(f->w, "imbalance", spread_imbalance(spread));
}

static void add_figures(struct flat *f, struct position at, const struct cell *cell, bool of_row)
{
	field_real(f->w, "share", cell->share);
	field_real(f->w, "abs_diff", cell->abs_diff);
	field_real(f->w, "change", cell->change);
	field_word(f->w, "verdict", verdict_name(cell->judgement.verdict));
	add_unit(f, table_column(at.t, at.run, at.measure));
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
static void write_cell(struct flat *f, struct position at)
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
	for (struct position at = { t, .row = first }; at.row < end && !f->w->out->failure;
	     at.row++)
		for (at.run = 0; at.run < t->runs.count; at.run++)
			for (at.measure = 0; at.measure < table_measures(t); at.measure++)
				if (at.row < t->matched ||
				    table_read(t, at.row, at.run, at.measure, false).present)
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

static struct position total_of_column(const struct table *t, size_t c)
{
	return (struct position){ t, TOTAL_ROW, c / table_measures(t), c % table_measures(t) };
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
		const struct position at = total_of_column(t, c);

		add_keys(f, at, false);
		field_word(f->w, "baseline", table_run_name(t, 0));
		add_metric(f, at);
		add_agreement(f, &t->columns.items[c].agreement);
		field_real(f->w, "samples",
			   report_cell(f->report, t, TOTAL_ROW, at.run, at.measure).samples);
		field_end_record(f->w);
	}
}

static void write_totals(struct flat *f, size_t table)
{
	const struct table *t = &f->report->set.tables.items[table];

	for (size_t c = 0; c < t->columns.count; c++) {
		const struct position at = total_of_column(t, c);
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
	add_spelled(f, "notes", p->notes.count > 0);
	field_end_record(f->w);
}

static struct position position_of(const struct finding *finding)
{
	return (struct position){ finding->table, finding->row, finding->run, finding->measure };
}

static void write_finding(struct flat *f, size_t i)
{
	const struct finding *finding = &f->view->gate->findings.items[i];
	const struct cell cell = add_value(f, position_of(finding), true);
	const bool unlisted = finding->concern == CONCERN_UNLISTED;

	field_boolean(f->w, "total", finding->row == TOTAL_ROW);
	field_real(f->w, "change", cell.change);
	field_word(f->w, "verdict",
		   verdict_name(unlisted ? VERDICT_UNSURE : cell.judgement.verdict));
	add_move(f, finding->table, &cell.judgement);
	field_count(f->w, "group", finding->group);
	field_end_record(f->w);
}

static void write_cause(struct flat *f, struct position at, const struct cause *cause, bool is_path)
{
	add_keys(f, at, true);
	add_metric(f, at);
	for (size_t i = cause->count; i-- > 0;)
		buffer_printf(&f->text, "%s%s", table_name(at.t, cause->names[i]).ptr,
			      i ? ";" : "");
	add_spelled(f, "callers", is_path);
	field_word(f->w, "line", is_path ? NULL : table_name(at.t, cause->names[0]).ptr);
	field_real(f->w, "share", cause->share);
	field_end_record(f->w);
}

static void write_causes(struct flat *f, size_t i)
{
	const struct finding *finding = &f->view->gate->findings.items[i];
	const struct explanation *why = &finding->explanation;

	for (size_t path = 0; path < why->paths.count; path++)
		write_cause(f, position_of(finding), &why->paths.items[path], true);
	for (size_t line = 0; line < why->lines.count; line++)
		write_cause(f, position_of(finding), &why->lines.items[line], false);
}

static void add_change_point(struct flat *f, struct position at, const struct change_point *c)
{
	at.run = c->run;
	add_keys(f, at, true);
	add_metric(f, at);
	field_boolean(f->w, "total", at.row == TOTAL_ROW);
	field_real(f->w, "before", c->before);
	field_real(f->w, "after", c->after);
	add_unit(f, table_column(at.t, 0, at.measure));
	field_real(f->w, "change", change_point_size(c));
}

static void write_change(struct flat *f, struct position at, const struct trend_change *c)
{
	add_change_point(f, at, &c->at);
	field_word(f->w, "verdict", verdict_name(c->verdict));
	field_word(f->w, "until", c->at.end > c->at.run ? table_run_name(at.t, c->at.end) : NULL);
	field_word(f->w, "earliest", table_run_name(at.t, c->at.earliest));
	field_word(f->w, "latest", table_run_name(at.t, c->at.latest));
	field_real(f->w, "common_change", c->typical);
	field_end_record(f->w);
}

static void write_changes(struct flat *f, size_t table)
{
	const struct table *t = &f->report->set.tables.items[table];
	const struct shown_lines lines = view_lines(f->view, t, 0);

	for (size_t i = 0; i < lines.count; i++) {
		const struct trend_line *line = &lines.items[i];

		for (size_t c = 0; c < line->changes.count; c++)
			write_change(f, (struct position){ t, line->row, 0, line->measure },
				     &line->changes.items[c]);
	}
}

static void write_move(struct flat *f, size_t i)
{
	const struct trend_move *move = &f->view->trend->moves.items[i];
	const struct position at = { move->table, move->to, move->run, move->measure };

	add_keys(f, at, true);
	add_metric(f, at);
	field_text(f->w, "moved_from",
		   table_key_short_name(at.t, at.t->rows.items[move->from].key));
	field_boolean(f->w, "renamed", move->renamed);
	field_end_record(f->w);
}

static void write_doubt(struct flat *f, size_t i)
{
	const struct trend_doubt *doubt = &f->view->trend->doubts.items[i];

	add_change_point(f, (struct position){ doubt->table, doubt->row, 0, doubt->measure },
			 &doubt->at);
	field_end_record(f->w);
}

static struct flat start(const struct view *view, struct field_writer *w)
{
	const struct report *report = view->report;
	struct flat f = { view, report, w, .verdicts = report->verdicts.count > 0 };

	for (size_t i = 0; i < report->set.tables.count; i++) {
		const struct table *t = &report->set.tables.items[i];

		f.repeats |= t->repeats.count > t->runs.count;
		for (size_t c = 0; c < t->columns.count; c++)
			f.share_intervals |= column_is_relative(&t->columns.items[c]);
	}
	return f;
}

static int finish(struct flat *f, struct error *err)
{
	const bool failed = f->text.failed;

	buffer_release(&f->text);
	return failed ? error_memory(err) : output_check(f->w->out, err);
}

/* Each of `count` calls may write any number of records. */
static void write_list(struct flat *f, const char *name, size_t count,
		       void (*write)(struct flat *f, size_t i))
{
	buffer_printf(&f->w->out->buffer, "%s\"%s\": [", f->lists++ ? ",\n " : "{", name);
	f->w->records = 0;
	for (size_t i = 0; i < count; i++)
		write(f, i);
	buffer_add_byte(&f->w->out->buffer, ']');
}

int render_json(const struct view *view, struct error *err)
{
	struct field_writer w = { .out = view->out };
	struct flat f = start(view, &w);
	const size_t tables = view->report->set.tables.count;

	if (view->trend) {
		write_list(&f, "changes", tables, write_changes);
		write_list(&f, "moves", view->trend->moves.count, write_move);
		write_list(&f, "last_run", view->trend->doubts.count, write_doubt);
	} else {
		write_list(&f, "cells", tables, write_matched);
		write_list(&f, "agreement", tables, write_agreement);
		write_list(&f, "unmatched", tables, write_unmatched);
		write_list(&f, "totals", tables, write_totals);
		write_list(&f, "overview", view->report->overviews.count, write_overview);
	}
	write_list(&f, "profiles", view->report->aggregate->profiles.count, write_profile);
	if (view->gate) {
		write_list(&f, "findings", view->gate->findings.count, write_finding);
		write_list(&f, "causes", view->gate->findings.count, write_causes);
		buffer_printf(&w.out->buffer, ",\n \"passed\": %s",
			      view->gate->failed ? "false" : "true");
	}
	buffer_add_string(&w.out->buffer, "}\n");
	return finish(&f, err);
}

static int render_delimited(const struct view *view, char separator, struct error *err)
{
	struct field_writer w = { view->out, separator, .header = true };
	struct flat f = start(view, &w);
	const struct position any = total_of_column(view->report->set.tables.items, 0);

	if (view->trend)
		write_change(&f, any, &(struct trend_change){ 0 });
	else
		write_cell(&f, any);
	for (size_t i = 0; i < view->report->set.tables.count; i++) {
		if (view->trend) {
			write_changes(&f, i);
		} else {
			write_matched(&f, i);
			write_unmatched(&f, i);
		}
	}
	return finish(&f, err);
}

int render_csv(const struct view *view, struct error *err)
{
	return render_delimited(view, ',', err);
}

int render_tsv(const struct view *view, struct error *err)
{
	return render_delimited(view, '\t', err);
}
