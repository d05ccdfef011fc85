#include "render/opening.h"

#include "render/figure.h"

enum {
	MOST_SENTENCES = 8,
	MOST_TOTALS = 4, /* in one sentence */
};

/* A clear change below this is still "as fast". */
static const double least_slight_change = 0.01;

/* How a run stands to the baseline. Of several totals, the last in this order speaks for all. */
enum standing {
	STANDING_UNJUDGED,
	STANDING_SAME,
	STANDING_UNCLEAR,
	STANDING_SLIGHTLY_BETTER, /* clearly, but by less than the threshold */
	STANDING_SLIGHTLY_WORSE,
	STANDING_BETTER,
	STANDING_PERHAPS_WORSE,
	STANDING_WORSE,
	STANDING_COUNT,
};

enum wording {
	OF_TIME,
	OF_MEMORY,
	OF_ANYTHING,
};

static const char *const relations[][STANDING_COUNT] = {
	[OF_TIME] = { "against", "is as fast as", "does not clearly differ from",
		      "is slightly faster than", "is slightly slower than", "is faster than",
		      "may be slower than", "is slower than" },
	[OF_MEMORY] = { "against", "needs as much memory as", "does not clearly differ from",
			"needs slightly less memory than", "needs slightly more memory than",
			"needs less memory than", "may need more memory than",
			"needs more memory than" },
	[OF_ANYTHING] = { "against", "is about the same as", "does not clearly differ from",
			  "is slightly better than", "is slightly worse than", "is better than",
			  "may be worse than", "is worse than" },
};

static enum wording wording_of(const struct run_total *total)
{
	const struct metric_source *source = total->source;

	if (total->kind == TOTAL_PEAK_MEMORY)
		return OF_MEMORY;
	return source->unit.dimension == DIMENSION_TIME ||
			       strcmp(source->metric.name, "throughput") == 0
		       ? OF_TIME
		       : OF_ANYTHING;
}

static enum standing standing_of(const struct view *view, const struct run_total *total)
{
	const enum verdict verdict = total_verdict_in(view->gate, total);
	const struct judgement *j = &total->judgement;
	const bool is_clear =
		j->interval.low < j->interval.high && (j->interval.low > 0 || j->interval.high < 0);

	if (verdict == NO_VERDICT)
		return STANDING_UNJUDGED;
	if (verdict == VERDICT_WORSE || verdict == VERDICT_BETTER)
		return verdict == VERDICT_WORSE ? STANDING_WORSE : STANDING_BETTER;
	if (j->over_threshold)
		return STANDING_PERHAPS_WORSE;
	if (is_clear && fabs(j->change) >= least_slight_change)
		return (j->change > 0) == (total->source->metric.direction == HIGHER_IS_WORSE)
			       ? STANDING_SLIGHTLY_WORSE
			       : STANDING_SLIGHTLY_BETTER;
	return verdict == VERDICT_SAME ? STANDING_SAME : STANDING_UNCLEAR;
}

/* Memory speaks for a run only if it changed. */
static const struct run_total *leading_total(const struct view *view, struct total_range totals)
{
	const struct run_total *lead = NULL;

	for (const struct run_total *total = totals.first; total != totals.end; total++) {
		const enum standing standing = standing_of(view, total);

		if (total->redundant ||
		    (lead && total->kind == TOTAL_PEAK_MEMORY && standing < STANDING_BETTER))
			continue;
		if (!lead || standing > standing_of(view, lead))
			lead = total;
	}
	return lead;
}

struct span opening_total_name(const struct run_total *total)
{
	static const char *const names[TOTAL_COUNT] = { [TOTAL_ELAPSED] = "elapsed time",
							[TOTAL_CPU_TIME] = "CPU time",
							[TOTAL_PEAK_MEMORY] = "peak memory" };
	const struct table *t = total->table;
	const struct span event = table_name(t, t->runs.items[total->run].spelling);

	if (total->origin == TOTAL_SPAN)
		return SPAN("elapsed time (first to last sample)");
	if (total->kind != TOTAL_COUNT)
		return span_of(names[total->kind]);
	const struct span title = table_metric_label(t, total->run, total->measure);

	return event.len && span_is(title, METRIC_PERIOD) ? event : title;
}

static void add_total(struct buffer *out, const struct run_total *total)
{
	const double *means = total->estimate.means;
	const struct figure_text interval = figure_interval(total->judgement.interval);

	buffer_add(out, opening_total_name(total));
	buffer_printf(out, " %s", figure_mean(means[BASELINE], total->source).text);
	if (total->run == 0)
		return;
	buffer_printf(out, " to %s", figure_mean(means[CANDIDATE], total->source).text);
	if (*total->source->metric.unit && !total->source->unit.dimension)
		buffer_printf(out, " %s", total->source->metric.unit);
	buffer_printf(out, " (%s%s%s)", figure_round_change(estimate_change(&total->estimate)).text,
		      *interval.text ? ", " : "", interval.text);
}

static bool is_mentioned(const struct view *view, const struct run_total *total)
{
	return total->origin == TOTAL_SPAN ? total_verdict_in(view->gate, total) != NO_VERDICT
					   : !total->redundant;
}

void opening_add_run(struct buffer *out, const struct view *view, struct total_range totals)
{
	const struct run_total *lead = leading_total(view, totals);
	size_t mentioned = 0;

	if (!lead)
		return;
	buffer_add_string(out, table_run_name(lead->table, lead->run));
	if (lead->run > 0)
		buffer_printf(out, " %s %s", relations[wording_of(lead)][standing_of(view, lead)],
			      table_run_name(lead->table, 0));
	if (lead->table->bench)
		buffer_printf(out, " in %s", table_name(lead->table, lead->table->bench).ptr);
	for (const struct run_total *total = totals.first; total != totals.end; total++) {
		if (!is_mentioned(view, total) || (mentioned >= MOST_TOTALS && total != lead))
			continue;
		buffer_add_string(out, mentioned++ ? "; " : ": ");
		add_total(out, total);
	}
}

static void add_geometric_mean(struct buffer *out, const struct report *report, uint32_t run)
{
	const struct overview *only = NULL;

	for (size_t i = 0; i < report->overviews.count; i++) {
		if (report->overviews.items[i].run != run)
			continue;
		if (only)
			return;
		only = &report->overviews.items[i];
	}
	if (only && isfinite(only->change) && !only->left_out)
		buffer_printf(out, "; the geometric mean of %.*s changed by %s",
			      (int)only->metric.len, only->metric.ptr,
			      figure_change(only->change).text);
}

void opening_add_benchmarks(struct buffer *out, const struct view *view, uint32_t run)
{
	const struct report *report = view->report;
	const total_array *all = &report->verdicts.totals;
	size_t counts[STANDING_COUNT] = { 0 }, benchmarks = 0;
	enum wording wording = OF_TIME;

	for (struct total_range r = { .end = all->items }; r.end != all->items + all->count;) {
		r = totals_of_run(all, r.end);

		const struct run_total *lead = leading_total(view, r);

		if (!lead || lead->run == 0 || lead->table->runs.items[lead->run].name != run)
			continue;
		counts[standing_of(view, lead)]++;
		benchmarks++;
		wording = wording_of(lead) == OF_TIME ? wording : OF_ANYTHING;
	}

	if (benchmarks == 0)
		return;

	enum standing most = STANDING_WORSE;

	while (most > STANDING_UNJUDGED && !counts[most])
		most--;
	buffer_printf(out, "%s %s %s in ", table_set_name(&report->set, run).ptr,
		      relations[wording][most],
		      table_set_name(&report->set, report->set.baseline).ptr);
	if (most >= STANDING_SLIGHTLY_BETTER)
		buffer_printf(out, "%zu of ", counts[most]);
	buffer_printf(out, "%zu benchmark%s", benchmarks, benchmarks == 1 ? "" : "s");
	if (most > STANDING_BETTER && counts[STANDING_BETTER])
		buffer_printf(out, ", and is %s in %zu", wording == OF_TIME ? "faster" : "better",
			      counts[STANDING_BETTER]);
	add_geometric_mean(out, report, run);
}

bool opening_has_benchmarks(const struct report *report)
{
	return report->set.tables.items[0].bench != ARRAY_LAST(report->set.tables).bench;
}

struct total_range opening_totals(const struct report *report, const struct table *t, uint32_t run)
{
	const total_array *all = &report->verdicts.totals;

	for (size_t i = 0; i < all->count; i++) {
		const struct run_total *total = &all->items[i];

		if (total->table->bench == t->bench &&
		    total->table->runs.items[total->run].name == run)
			return totals_of_run(all, total);
	}
	return (struct total_range){ NULL, NULL };
}

/* A run alone has a sentence only for totals that its table does not show. */
static bool speaks_alone(const struct table *t)
{
	return t->runs.count == 1 && table_profile(t, 0, 0)->kind != PROFILE_FLAT;
}

void opening_write(struct page *page)
{
	const struct report *report = page->view->report;
	const struct table *t =
		bench_main_table(bench_tables_at(&report->set.tables, report->set.tables.items));

	for (size_t run = !speaks_alone(t);
	     run < t->runs.count && t->runs.count <= MOST_SENTENCES + 1; run++) {
		const uint32_t name = t->runs.items[run].name;
		const struct total_range totals = opening_totals(report, t, name);

		if (!opening_has_benchmarks(report))
			opening_add_run(&page->line, page->view, totals);
		else if (run > 0 && totals.first)
			opening_add_benchmarks(&page->line, page->view, name);
		if (page->line.len)
			page_end_text(page, page->last == NO_BLOCK ? HEADING_BLOCK : NOTE_BLOCK);
	}
}
