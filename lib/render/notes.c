#include "render/notes.h"

#include "alloc/alloc.h"
#include "render/figure.h"

enum {
	MOST_PROFILE_NOTES = 12,
};

static bool runs_differ(const struct table *t, size_t measure)
{
	for (size_t run = 1; run < t->runs.count; run++)
		if (table_column(t, run, measure)->source &&
		    !span_equal(table_metric_label(t, run, measure),
				table_metric_label(t, 0, measure)))
			return true;
	return false;
}

static void add_measure(struct buffer *line, const struct table *t, size_t measure)
{
	if (!runs_differ(t, measure)) {
		figure_metric(line, t, 0, measure);
		return;
	}
	for (size_t run = 0; run < t->runs.count; run++) {
		const struct span name = table_metric_label(t, run, measure);

		buffer_printf(line, "%s%.*s (%s)", run ? " against " : "", (int)name.len, name.ptr,
			      table_run_name(t, run));
	}
}

static void add_events(struct buffer *line, const struct table *t)
{
	const struct span first = report_event(t);
	bool differ = false;

	for (size_t run = 0; run < t->runs.count; run++)
		differ |= t->runs.items[run].spelling &&
			  !span_equal(table_name(t, t->runs.items[run].spelling), first);
	if (!differ && !span_is(first, "-"))
		buffer_printf(line, ", event %s", first.ptr);
	for (size_t run = 0; run < t->runs.count && differ; run++)
		if (t->runs.items[run].spelling)
			buffer_printf(line, ", event %s in %s",
				      table_name(t, t->runs.items[run].spelling).ptr,
				      table_run_name(t, run));
}

static void write_heading(struct page *page, const struct report *report, const struct table *t)
{
	const struct plan *plan = t->plan;
	struct buffer *line = &page->line;

	if (t->bench)
		buffer_printf(line, "%s: ", table_name(t, t->bench).ptr);
	if (plan->keys.count == 0 && table_measures(t) > 1)
		buffer_add_string(line, "totals");
	for (size_t m = report->query.tree;
	     m < table_measures(t) && (plan->keys.count || table_measures(t) == 1); m++) {
		buffer_add_string(line, m > report->query.tree ? ", " : "");
		add_measure(line, t, m);
	}
	buffer_add_string(line, report->query.tree ? " as a call tree" : "");
	for (size_t i = 0; i < plan->keys.count && !report->query.tree; i++)
		buffer_printf(line, " %s %s", i ? "and" : "by", key_name(plan->keys.columns[i]));
	if (report->query.across)
		buffer_printf(line, ", spread by %s", key_name(report->spreads.key));
	if (report->query.timeline) {
		buffer_add_string(line, ", over ");
		row_keys_spell_time(line,
				    report_intervals(report) * aggregate_step(report->aggregate));
		buffer_add_string(line, " s");
	}
	add_events(line, t);
	if (t->runs.count > 1)
		buffer_printf(line, "; baseline %s", table_run_name(t, 0));
	page_end_text(page, HEADING_BLOCK);
}

static void note_repeats(struct page *page, const struct table *t)
{
	if (t->repeats.count == t->runs.count)
		return;
	buffer_add_string(&page->line, "Values are means of repeats:");
	for (size_t run = 0; run < t->runs.count; run++)
		buffer_printf(&page->line, "%s %u of %s", run ? "," : "",
			      t->runs.items[run].end - t->runs.items[run].first,
			      table_run_name(t, run));
	page_note(page, ".");
}

static void note_estimates(struct page *page, const struct table *t, size_t measure)
{
	const struct column *base = table_column(t, 0, measure);
	bool by_share = false;

	for (size_t run = 0; run < t->runs.count; run++) {
		const struct column *column = table_column(t, run, measure);

		if (column_is_relative(column))
			page_note(page,
				  "Calls in %s are estimated from %s: shares mean something, "
				  "totals do not.",
				  table_run_name(t, run), column_method(column));
		else
			by_share |= column->source && !column->comparable;
	}
	if (by_share && base->source && !column_is_relative(base))
		page_note(page,
			  "The runs measure different things, and are compared by share only.");
}

/* A plain count says nothing of the rate at which it was taken. */
static void note_scale(struct page *page, const struct table *t, size_t run)
{
	const struct column *column = table_column(t, run, 0);
	const double ratio = column->total / table_column(t, 0, 0)->total;

	if (!column->comparable || *column->source->metric.unit || t->runs.items[run].event ||
	    t->matched < 2 || !t->runs.items[run].complete ||
	    !(column->agreement.misplaced < 0.05) || !(fabs(log(ratio)) > log(1.5)) ||
	    !column->source->metric.estimated)
		return;
	page_note(
		page,
		"Only the scale differs: %s has the same shares, and %.3g times the count. If the "
		"runs were sampled at different rates, give each its own with parse-folded --rate.",
		table_run_name(t, run), ratio);
}

void notes_introduce(struct page *page, const struct report *report, const struct table *t)
{
	write_heading(page, report, t);
	note_repeats(page, t);
	notes_comparability(page, t);
}

void notes_comparability(struct page *page, const struct table *t)
{
	for (size_t m = 0; m < table_measures(t); m++)
		note_estimates(page, t, m);
	for (size_t run = 1; run < t->runs.count; run++)
		note_scale(page, t, run);
}

/* Each of these adds its clauses to a note, with a semicolon after each. */
static void add_agreement(struct buffer *line, const struct agreement *agreement)
{
	if (isnan(agreement->mean))
		return;
	buffer_printf(line, "shares differ by mean %s, max %s; ",
		      figure_percent(agreement->mean).text, figure_percent(agreement->max).text);
	if (!isnan(agreement->misplaced))
		buffer_printf(line, "misplaced %s; ", figure_percent(agreement->misplaced).text);
}

/* Waiting in a parallel runtime evens the parts out, and would hide an imbalance of the work. */
static void add_balance(struct buffer *line, const struct report *report, const struct table *t,
			size_t run, size_t measure)
{
	const struct metric_source *source = table_column(t, run, measure)->source;
	const struct spread all = report_balance(report, t, run, measure, false);
	const struct spread work = report_balance(report, t, run, measure, true);

	if (!all.parts)
		return;
	buffer_printf(line, "imbalance %.2f (max over mean of %zu), from %s to %s; ",
		      spread_imbalance(&all), all.parts,
		      figure_value(amount_real(all.min), source).text,
		      figure_value(amount_real(all.max), source).text);
	if (work.parts && work.mean != all.mean)
		buffer_printf(line,
			      "%.1f%% is in the OpenMP or MPI runtime, and the rest has an "
			      "imbalance of %.2f; ",
			      100 * (1 - work.mean / all.mean), spread_imbalance(&work));
}

static double all_samples(const struct table *t, size_t run)
{
	double samples = 0;

	for (size_t i = t->runs.items[run].first; i < t->runs.items[run].end; i++)
		samples += t->repeats.items[i].samples;
	return samples;
}

static void add_samples(struct buffer *line, double used, double all)
{
	buffer_printf(line, "estimated from %s", figure_samples(used).text);
	if (all > used)
		buffer_printf(line, " of %s", figure_samples(all).text);
	buffer_add_string(line, round(all) == 1 ? " sample; " : " samples; ");
}

static void note_column(struct page *page, const struct report *report, const struct table *t,
			size_t run, size_t measure)
{
	const struct column *column = table_column(t, run, measure);
	const double samples = report_cell(report, t, TOTAL_ROW, run, measure).samples;
	struct buffer *line = &page->line;

	if (!column->source)
		return;
	buffer_add_string(line, table_run_name(t, run));
	if (table_measures(t) > 1 && !report->query.tree)
		buffer_printf(line, ", %s", table_metric_label(t, run, measure).ptr);
	buffer_add_string(line, ": ");

	const size_t start = line->len;

	if (t->plan->keys.count && !report->query.tree)
		add_agreement(line, &column->agreement);
	add_balance(line, report, t, run, measure);
	if (samples > 0 && table_is_waiting(t) && !column->source->derived)
		buffer_printf(line, "%s wait%s; ", figure_samples(samples).text,
			      samples == 1 ? "" : "s");
	else if (samples > 0 || column_is_relative(column))
		add_samples(line, samples,
			    column_is_relative(column) ? all_samples(t, run) : samples);
	line->len = line->len > start ? line->len - strlen("; ") : 0;
	if (line->len)
		page_end_text(page, NOTE_BLOCK);
}

void notes_explain_verdicts(struct page *page, const struct table *t)
{
	bool judged = false, scaled = false;

	for (size_t c = 0; c < t->columns.count; c++) {
		judged |= t->columns.items[c].judged;
		scaled |= t->columns.items[c].scaled;
	}
	if (judged)
		page_note(
			page,
			"%s has a 95%% interval that holds for all rows at once (98%% for "
			"totals). An unsure row says about how many repeats of each run it needs.",
			scaled ? "Net change, with the drift between repeats taken out of each row,"
			       : "A change");
}

void notes_conclude(struct page *page, const struct report *report, const struct table *t)
{
	for (size_t c = 0; c < t->columns.count; c++)
		if (!report->query.tree || c % table_measures(t))
			note_column(page, report, t, c / table_measures(t), c % table_measures(t));
	notes_explain_verdicts(page, t);
}

double *notes_unmatched_shares(const struct table *t, size_t measure)
{
	double *shares = xcalloc(t->runs.count, sizeof *shares);

	for (size_t row = t->matched; row < t->rows.count; row++)
		for (size_t run = 0; run < t->runs.count; run = table_next_run(t, row, run))
			shares[run] += fmax(0, table_mean(t, row, run, measure));
	for (size_t run = 0; run < t->runs.count; run++) {
		const struct column *column = table_column(t, run, measure);

		shares[run] /= column_has_sums(column) ? shares[run] + fmax(0, column->total) : NAN;
	}
	return shares;
}

static void note_count(struct page *page, const struct profile *p, const char *what, uint64_t count)
{
	if (count)
		page_note(page, "%s%s%s: %s: %s", p->run, *p->path ? ", " : "", p->path, what,
			  figure_count(count).text);
}

/* Which runs have which notes. All zeros is empty. */
struct run_notes {
	struct names runs, notes;
	pair_set pairs;	 /* each a note and a run that has it */
	id_array counts; /* for each note, how many runs have it */
};

static void list_notes(struct run_notes *n, const profile_array *profiles)
{
	for (const struct profile *p = profiles->items; p < profiles->items + profiles->count;
	     p++) {
		const uint32_t run = names_add(&n->runs, span_of(p->run));

		for (size_t i = 0; i < p->notes.count; i++) {
			const uint32_t note = names_add(&n->notes, span_of(p->notes.items[i]));
			const uint32_t fresh = SET_COUNT(n->pairs);

			ARRAY_EXTEND(n->counts, (size_t)note + 1);
			n->counts.items[note] += pair_set_add(&n->pairs, note, run) == fresh;
		}
	}
}

/* A note is said once for a run's repeats, and once without a name if all of several runs have it.
 */
static void write_run_notes(struct page *page, const struct run_notes *n)
{
	const size_t runs = n->runs.spans.count;
	uint32_t next_note = 1; /* notes are numbered in the order of their first pairs */
	size_t lines = 0;

	for (uint32_t i = 0; i < SET_COUNT(n->pairs); i++) {
		const struct id_pair pair = n->pairs.items[i];
		const bool common = runs > 1 && n->counts.items[pair.first] == runs;
		const bool first = pair.first == next_note;

		next_note += first;
		if ((common && !first) || ++lines > MOST_PROFILE_NOTES)
			continue;
		if (!common)
			buffer_printf(&page->line, "%s: ", names_get(&n->runs, pair.second).ptr);
		page_note(page, "%s", names_get(&n->notes, pair.first).ptr);
	}
	if (lines > MOST_PROFILE_NOTES)
		page_note(page, "%zu more notes are in --format json.", lines - MOST_PROFILE_NOTES);
}

void notes_gaps(struct page *page)
{
	const profile_array *profiles = &page->view->report->aggregate->profiles;
	struct run_notes notes = { 0 };

	for (const struct profile *p = profiles->items; p < profiles->items + profiles->count;
	     p++) {
		note_count(page, p, "lines skipped", p->skipped_lines);
		note_count(page, p, "samples lost", p->lost_samples);
	}
	list_notes(&notes, profiles);
	write_run_notes(page, &notes);
	names_release(&notes.runs);
	names_release(&notes.notes);
	SET_RELEASE(notes.pairs);
	ARRAY_RELEASE(notes.counts);
}
