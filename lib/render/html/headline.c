#include "explore/standout.h"
#include "render/figure.h"
#include "render/html/data.h"
#include "render/opening.h"

enum {
	MOST_NAMED = 4,
};

struct headline_writer {
	struct html_emitter *e;
	struct buffer *line;
	const struct run_cells *c;
	const struct table *t;
	struct place total;
	size_t count; /* of the places before the total's */
};

static struct cell cell_at(const struct headline_writer *w, struct place at, size_t run)
{
	return report_cell(w->c->report, w->t, at.row, run, at.measure);
}

/* Adds some words, and then a row's name. */
static void add_row(struct headline_writer *w, const char *words, struct place at)
{
	buffer_add_string(w->line, words);
	if (w->t->plan->keys.count == 0) {
		buffer_add(w->line, table_metric_label(w->t, w->c->run, at.measure));
		return;
	}
	emit_line(w->e, NULL);
	names_emit_row(w->e, w->t, at.row, &w->t->plan->keys);
}

static struct figure_text value_at(const struct headline_writer *w, struct place at, size_t run)
{
	return figure_value(cell_at(w, at, run).value, table_column(w->t, run, at.measure)->source);
}

static void add_change(struct headline_writer *w, struct place at)
{
	const double change = cell_at(w, at, w->c->run).change;

	buffer_printf(w->line, "%s to %s", value_at(w, at, 0).text,
		      value_at(w, at, w->c->run).text);
	if (!isnan(change))
		buffer_printf(w->line, " (%s)", figure_change(change).text);
}

/* In a tree, a node's own cost tells more than that of its callees. */
static struct place own_cost(const struct headline_writer *w, struct place at)
{
	return (struct place){ at.row, w->c->report->query.tree ? 1 : at.measure };
}

static bool find_top(const struct headline_writer *w, struct place *top)
{
	double most = 0;

	for (size_t i = 0; i < w->count; i++) {
		const struct place at = own_cost(w, w->c->places.items[i]);
		const double own =
			standout_of_row(w->c->report, w->t, at.row, w->c->run, at.measure);

		if (own > most) {
			most = own;
			*top = at;
		}
	}
	return most > 0;
}

static bool describe_imbalance(struct headline_writer *w)
{
	const enum key key = w->c->report->spreads.key;
	const struct place first = w->c->places.items[0];
	const bool of_row = w->c->report->query.across && !w->c->report->query.tree && w->count &&
			    w->t->plan->keys.count;
	const struct spread spread =
		of_row ? cell_at(w, first, 0).spread
		       : report_balance(w->c->report, w->t, 0, w->total.measure, true);

	if (spread.parts < 2 || isnan(spread_imbalance(&spread)))
		return false;
	if (of_row)
		add_row(w, "The costliest imbalance is in ", first);
	buffer_printf(w->line, "%sOf %zu %s%s, the busiest is ", of_row ? ". " : "", spread.parts,
		      key_name(key), key == KEY_PROCESS ? "es" : "s");
	figure_slowest(w->line, w->t, &spread);
	buffer_printf(w->line, ", with %.2f times the mean.", spread_imbalance(&spread));
	return true;
}

/*
 * Adds the sentence that the other formats open with, if this is the metric that was asked for. A
 * run alone has that sentence only for totals that it states, such as its elapsed time.
 */
static bool add_opening(struct headline_writer *w)
{
	const struct view view = emitter_view_of(w->e, w->c->report);
	const size_t start = w->line->len;

	if (view.report->query.metrics != w->e->page.view->report->query.metrics ||
	    w->total.measure > 0)
		return false;

	const struct total_range totals =
		opening_totals(view.report, w->t, w->t->runs.items[w->c->run].name);

	if (totals.first &&
	    (w->c->run > 0 || (w->t->runs.count == 1 && totals.first->origin == TOTAL_STATED)))
		opening_add_run(w->line, &view, totals);
	buffer_add_string(w->line, w->line->len > start ? "." : "");
	return w->line->len > start;
}

static void describe_run(struct headline_writer *w)
{
	const char *run = table_run_name(w->t, 0);
	struct place top = w->c->places.items[0];

	if (w->t->plan->keys.count == 0) {
		buffer_printf(w->line, "In %s", run);
		add_row(w, ", the total of ", top);
		buffer_printf(w->line, " is %s.", value_at(w, top, 0).text);
	} else if (!find_top(w, &top)) {
		buffer_printf(w->line, "%s has no cost to show.", run);
	} else {
		const double share = cell_at(w, top, 0).share;

		add_row(w, "", top);
		buffer_printf(w->line, " is the largest, with %s of %s in %s.",
			      isnan(share) ? value_at(w, top, 0).text : figure_percent(share).text,
			      table_metric_label(w->t, 0, top.measure).ptr, run);
	}
}

static void describe_alone(struct headline_writer *w)
{
	const bool has_opening = add_opening(w);

	if (has_opening && w->t->plan->keys.count == 0)
		return;
	buffer_add_string(w->line, has_opening ? " " : "");
	if (!describe_imbalance(w))
		describe_run(w);
}

/* " Worse: f, g, h, i and 2 more." */
static bool list_verdicts(struct headline_writer *w, enum verdict verdict, const char *label)
{
	size_t found = 0;

	for (size_t i = 0; i < w->count && !w->c->report->query.tree; i++) {
		const struct place at = w->c->places.items[i];

		if (cell_at(w, at, w->c->run).judgement.verdict == verdict && ++found <= MOST_NAMED)
			add_row(w, found == 1 ? label : ", ", at);
	}
	if (found > MOST_NAMED)
		buffer_printf(w->line, " and %zu more", found - MOST_NAMED);
	buffer_add_string(w->line, found ? "." : "");
	return found > 0;
}

static void compare_totals(struct headline_writer *w)
{
	static const char *const relations[] = {
		[NO_VERDICT] = "against",
		[VERDICT_SAME] = "is about the same as",
		[VERDICT_UNSURE] = "may differ from",
		[VERDICT_BETTER] = "is better than",
		[VERDICT_WORSE] = "is worse than",
		[VERDICT_MOVED] = "against",
	};
	const struct cell total = cell_at(w, w->total, w->c->run);

	buffer_printf(w->line, "%s %s %s", table_run_name(w->t, w->c->run),
		      relations[total.judgement.verdict], table_run_name(w->t, 0));
	if (total.value.kind) {
		buffer_printf(w->line, ": %s ",
			      table_metric_label(w->t, w->c->run, w->total.measure).ptr);
		add_change(w, w->total);
	}
	buffer_add_byte(w->line, '.');
}

static void compare_values(struct headline_writer *w)
{
	struct place top = { 0 };
	const bool has_opening = add_opening(w);

	if (!has_opening)
		compare_totals(w);
	if (w->count < 2 || (has_opening && w->t->plan->keys.count == 0) ||
	    list_verdicts(w, VERDICT_WORSE, " Worse: ") ||
	    list_verdicts(w, VERDICT_BETTER, " Better: ") ||
	    list_verdicts(w, VERDICT_MOVED, " Only moved: ") || !find_top(w, &top))
		return;
	add_row(w,
		w->c->report->query.tree ? " The largest change of own cost is in "
					 : " The largest change is in ",
		top);
	buffer_add_string(w->line, ", ");
	add_change(w, top);
	buffer_add_byte(w->line, '.');
}

static void compare_shares(struct headline_writer *w)
{
	struct place top = { 0 };

	buffer_printf(w->line, "%s and %s compare by share only.", table_run_name(w->t, w->c->run),
		      table_run_name(w->t, 0));
	if (!find_top(w, &top))
		return;
	add_row(w, " They differ most in ", top);
	buffer_printf(w->line, ": %s against %s.",
		      figure_percent(cell_at(w, top, w->c->run).share).text,
		      figure_percent(cell_at(w, top, 0).share).text);
}

void headline_emit(struct html_emitter *e, const struct run_cells *cells)
{
	const struct table *t = cells->t;
	const size_t count = cells->places.count - 1;
	/* Without keys, the first metric stands for the total. */
	const struct place total = cells->places.items[t->plan->keys.count ? count : 0];
	struct headline_writer w = { e, &e->page.line, cells, t, total, count };
	const size_t lacking = table_column(t, 0, total.measure)->source ? cells->run : 0;
	const struct span metric = table_metric_name(t, lacking, total.measure);

	emit_open(e, "headline", '[');
	if (!table_column(t, lacking, total.measure)->source)
		buffer_printf(w.line, "%s does not measure %.*s.", table_run_name(t, lacking),
			      (int)metric.len, metric.ptr);
	else if (cells->run > 0 && table_column(t, cells->run, total.measure)->comparable)
		compare_values(&w);
	else if (cells->run > 0)
		compare_shares(&w);
	else
		describe_alone(&w);
	emit_line(e, NULL);
	emit_close(e, ']');
}
