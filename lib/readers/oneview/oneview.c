#include "readers/oneview/oneview.h"

#include "readers/guess.h"
#include "readers/oneview/globals.h"
#include "readers/oneview/html.h"
#include "readers/oneview/profiles.h"
#include "readers/oneview/sources.h"
#include "readers/oneview/text.h"

#include <inttypes.h>

static bool is_html(struct span head)
{
	span_skip(&head, BYTE_ORDER_MARK);
	return span_starts(span_trim(head), "<") &&
	       (span_contains(head, "<html") || span_is_nocase(span_head(head, 9), "<!DOCTYPE"));
}

static int apply_tooltip(const struct ov_table *t, struct ov_cell *cell, struct error *err)
{
	if (!has_id(cell->tooltip))
		return 0;
	if (id_of(cell->tooltip) >= t->tooltips.count)
		return error_set(err, "the page lacks tooltip %" PRIu32 ", which has a whole name",
				 id_of(cell->tooltip));
	cell->text = t->tooltips.items[id_of(cell->tooltip)];
	return 0;
}

static int apply_tooltips(const struct ov_table *t, struct ov_entry *entries, size_t count,
			  struct error *err)
{
	for (size_t i = 0; i < count; i++)
		if (apply_tooltip(t, &entries[i].function, err) < 0 ||
		    apply_tooltip(t, &entries[i].regions, err) < 0)
			return -1;
	return 0;
}

static int check_contents(const struct ov_table *t, bool html, bool loops, struct error *err)
{
	const bool none = t->layout == LAYOUT_UNKNOWN || t->layout == LAYOUT_RUNS_NEXT;

	if (loops && !t->loops)
		return error_set(err, "found no table of loops; use loops.html, loops_index.html, "
				      "expert_loops.csv or lprof_loops.csv");
	if (none && html)
		return error_set(err,
				 "this page has no table of functions or loops; use functions.html "
				 "of a comparison, or fcts_and_loops.html of a single run");
	if (none && t->sources.functions.count)
		return error_set(err,
				 "these tables name no functions; copy the page with its table "
				 "headed Name and Module (under Old Layout) open");
	if (none)
		return error_set(
			err,
			"found no table headed Name and Module, with tabs or bars between cells, "
			"nor the columns module and function_name, or Module and Source Function");
	if (t->loops ? !t->seen[OV_TIME] && !t->seen[OV_COVERAGE]
		     : !t->entries.count && !t->globals.count)
		return error_set(err, "the table has no %s with a time or coverage",
				 t->loops		      ? "loop"
				 : t->layout == LAYOUT_GLOBAL ? "metric"
							      : "function");
	return 0;
}

static int read_table(struct ov_table *t, struct lines *lines, bool loops, struct error *err)
{
	const bool html = is_html(input_head(lines->in));

	if ((html ? oneview_read_html(t, lines, err) : oneview_read_text(t, lines, err)) < 0)
		return -1;
	if (check_contents(t, html, loops, err) < 0 ||
	    apply_tooltips(t, t->entries.items, t->entries.count, err) < 0 ||
	    apply_tooltips(t, t->sources.functions.items, t->sources.functions.count, err) < 0)
		return error_at(err, lines->in->name, 0, "%s", err->text);
	oneview_tie_sources(t);
	return 0;
}

int oneview_parse(struct parse_job *job, bool loops, struct error *err)
{
	const struct span head = input_head(job->in);
	struct ov_table t = { 0 };
	struct lines lines;

	/* A guess at another format waits for a failure: pasted text can look like any table. */
	if (!head.len || memchr(head.ptr, '\0', head.len))
		return guess_refuse_others(job->in, "parse-oneview", err) < 0
			       ? -1
			       : error_at(err, job->in->name, 0, "this is binary data, not text");
	lines_init(&lines, job->in);

	int status = read_table(&t, &lines, loops, err);

	if (status == 0)
		status = t.globals.count ? oneview_write_globals(&t, job, err)
					 : oneview_write_runs(&t, job, err);
	lines_release(&lines);
	oneview_release(&t);
	return status;
}
