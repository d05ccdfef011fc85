#include "render/outcome.h"

#include "alloc/alloc.h"
#include "render/figure.h"
#include "render/opening.h"

static uint32_t run_of(const struct finding *f)
{
	return f->table->runs.items[f->run].name;
}

static void add_subject(struct page *page, const struct finding *f)
{
	if (f->kind == FINDING_ROW)
		figure_name(page, table_key_short_name(f->table,
						       f->table->rows.items[id_of(f->row)].key));
	else if (f->symbol.len)
		figure_name(page, f->symbol);
	else if (f->comm.len)
		buffer_printf(&page->line, "thread %s", f->comm.ptr);
	else
		figure_name(page, f->module.len ? span_basename(f->module) : SPAN(UNKNOWN_NAME));
}

/* The finding that gives a run its outcome: a total if one does. NULL if the run passes. */
static const struct finding *deciding_finding(const struct gate *gate, uint32_t run)
{
	const struct finding *best = NULL;

	for (size_t i = 0; i < gate->findings.count; i++) {
		const struct finding *f = &gate->findings.items[i];

		if (run_of(f) == run && f->outcome > GATE_PASSED &&
		    (!best || f->outcome > best->outcome ||
		     (f->outcome == best->outcome && f->total && !best->total)))
			best = f;
	}
	return best;
}

static void add_run_sentence(struct page *page, const struct table *t, uint32_t run)
{
	const struct report *report = page->view->report;
	const struct finding *why = deciding_finding(page->view->gate, run);
	const struct total_range totals = opening_totals(report, t, run);

	if (why && !why->total) {
		add_subject(page, why);
		buffer_printf(&page->line, " %s %s in %s%s",
			      why->is_wait		      ? "waits"
			      : why->concern == CONCERN_WORSE ? "is"
							      : "may be",
			      why->is_wait				      ? "longer"
			      : why->source->unit.dimension == DIMENSION_TIME ? "slower"
									      : "worse",
			      table_name(t, run).ptr, totals.first ? ". In total, " : "");
	}
	if (totals.first && opening_has_benchmarks(report))
		opening_add_benchmarks(&page->line, page->view, run);
	else if (totals.first)
		opening_add_run(&page->line, page->view, totals);
	else if (!why)
		buffer_printf(&page->line, "%s is not worse than %s", table_name(t, run).ptr,
			      table_run_name(t, 0));
}

/* The runs that decide the outcome come first. */
static void write_sentences(struct page *page, const struct table *t)
{
	static const char *const first_words[] = { "passed", "undecided", "FAILED" };
	const struct gate *gate = page->view->gate;
	enum gate_outcome *outcomes = xcalloc(t->runs.count, sizeof *outcomes);

	for (size_t run = 1; run < t->runs.count; run++) {
		const struct finding *why = deciding_finding(gate, t->runs.items[run].name);

		outcomes[run] = why ? why->outcome : GATE_PASSED;
	}
	for (enum gate_outcome outcome = GATE_FAILED + 1; outcome-- > GATE_PASSED;) {
		for (size_t run = 1; run < t->runs.count; run++) {
			if (outcomes[run] != outcome)
				continue;
			if (page->last == NO_BLOCK)
				buffer_printf(&page->line, "%s: ", first_words[gate->outcome]);
			add_run_sentence(page, t, t->runs.items[run].name);
			page_end_text(page, page->last == NO_BLOCK ? HEADING_BLOCK : NOTE_BLOCK);
		}
	}
	free(outcomes);
}

static void note_total(struct page *page, const struct finding *f)
{
	const char *run = table_run_name(f->table, f->run);

	if (f->span_cause == SPAN_SERIALIZED)
		page_note(page,
			  "Threads that ran at the same time run one after another in %s, as "
			  "they do behind a lock. record-runs shows where they wait.",
			  run);
	else if (f->span_cause == SPAN_UNKNOWN)
		page_note(page,
			  "Either %s waits for longer, or the machine was busier: samples alone "
			  "cannot tell. record-runs and perf record --switch-events can.",
			  run);
	else if (f->span_cause == SPAN_BUSY_MACHINE)
		page_note(page,
			  "The samples of %s span %s, against %s, which looks like a busy "
			  "machine. It was judged on CPU time.",
			  run, figure_mean(f->means[CANDIDATE], f->source).text,
			  figure_mean(f->means[BASELINE], f->source).text);
	else if (f->concern == CONCERN_UNSURE && !opening_has_benchmarks(page->view->report))
		page_note(page,
			  "The change in %.*s may be noise. About %zu%s repeats of each run would "
			  "decide.",
			  (int)opening_total_name(f->total).len, opening_total_name(f->total).ptr,
			  f->judgement.repeats_needed,
			  f->judgement.repeats_needed == MAX_REPEATS_NEEDED ? " or more" : "");
}

static void add_repeat_counts(struct buffer *line, const struct run_total *total)
{
	const size_t *counts = total->estimate.counts;

	if (total->paired)
		buffer_printf(line, "From %zu rounds, compared in pairs", counts[BASELINE]);
	else if (counts[BASELINE] == counts[CANDIDATE])
		buffer_printf(line, "From %zu repeats of each run", counts[BASELINE]);
	else
		buffer_printf(line, "From %zu repeat%s of %s and %zu of %s", counts[BASELINE],
			      counts[BASELINE] == 1 ? "" : "s", table_run_name(total->table, 0),
			      counts[CANDIDATE], table_run_name(total->table, total->run));
}

static void note_method(struct page *page, const struct table *t)
{
	const struct report *report = page->view->report;
	const struct criteria *criteria = &report->verdicts.criteria;
	const struct total_range totals = opening_totals(report, t, t->runs.items[1].name);
	const struct run_total *total = totals.first;
	const bool single = t->repeats.count == t->runs.count;

	if (single && table_profile(t, 0, 0)->benchmark.errors.count)
		buffer_add_string(&page->line, "From the errors that the input states");
	else if (single)
		buffer_add_string(&page->line, "Single runs, which cannot show their noise");
	else if (total && t->runs.count == 2 && !opening_has_benchmarks(report))
		add_repeat_counts(&page->line, total);
	else
		buffer_add_string(&page->line, "From repeats");
	if (total && total->assumes_noise)
		buffer_printf(&page->line, "; a noise of %g%% is assumed for a single recording",
			      100 * criteria->assumed_noise);
	page_note(page, ". The threshold is %g%%.", 100 * criteria->threshold);
}

void outcome_write(struct page *page, const struct table *t)
{
	const struct gate *gate = page->view->gate;

	write_sentences(page, t);
	for (size_t i = 0; i < gate->findings.count; i++)
		if (gate->findings.items[i].total)
			note_total(page, &gate->findings.items[i]);
	note_method(page, t);
}
