#include "readers/oneview/oneview.h"

#include "readers/guess.h"
#include "readers/oneview/fields.h"
#include "readers/oneview/forms.h"

static bool is_html(struct span head)
{
	span_skip(&head, BYTE_ORDER_MARK);
	return span_starts(span_trim(head), "<") &&
	       (span_contains(head, "<html") || span_is_nocase(span_head(head, 9), "<!DOCTYPE"));
}

/* What stands beside the heading of lprof's names, or 0 if there is no such heading. */
static char lprof_separator(struct span head)
{
	const size_t len = strlen(LPROF_NAME_FIELD);

	for (; head.len; head = span_from(head, 1))
		if (span_is_nocase(span_head(head, len), LPROF_NAME_FIELD))
			return oneview_fields_separator(span_from(head, len));
	return 0;
}

static int read_sheet(struct oneview_sheet *sheet, struct lines *lines, struct error *err)
{
	const struct span head = input_head(lines->in);

	if (span_contains(head, "\r") && !span_contains(head, "\n"))
		return error_at(err, lines->in->name, 0,
				"its lines end in CR alone; convert it with: tr '\\r' '\\n'");
	if (is_html(head))
		return oneview_html_read(sheet, lines, err);

	/* A pasted page may list a function that is spelled like lprof's heading. */
	const char separator = lprof_separator(span_head(head, span_find(head, "Coverage (%)")));

	return separator ? oneview_lprof_read(sheet, lines, separator, err)
			 : oneview_pasted_read(sheet, lines, err);
}

static int write_entry(struct writer *out, const struct oneview_sheet *sheet,
		       const struct entry *entry, struct error *err)
{
	const bool kernel = span_is(names_get(&sheet->names, entry->module), "kernel");
	struct amount values[FIGURE_COUNT], *value = values;
	const struct parse_row row = {
		.frame = { entry->module, entry->name, entry->source,
			   .flags = kernel ? FRAME_KERNEL : 0 },
		.values = values,
	};

	for (enum figure f = 0; f < FIGURE_COUNT; f++)
		if (sheet->seen[f])
			*value++ = isnan(entry->values[f]) ? (struct amount){ 0 }
							   : amount_real(entry->values[f]);
	return parse_write_row(out, &sheet->names, row, err);
}

static int write_profile(struct parse_job *job, struct profile *profile,
			 const struct oneview_sheet *sheet, const struct oneview_sheet_run *run,
			 struct error *err)
{
	profile->kind = PROFILE_FLAT;
	profile->complete = true;
	for (enum figure f = 0; f < FIGURE_COUNT; f++)
		if (sheet->seen[f] &&
		    profile_add_metric(profile, oneview_figure_metric(f), err) < 0)
			return -1;
	if (writer_begin_profile(job->out, profile, err) < 0)
		return -1;
	for (size_t i = 0; i < run->entries.count; i++)
		if (write_entry(job->out, sheet, &run->entries.items[i], err) < 0)
			return -1;
	return parse_end_profile(job, err);
}

static int write_sheet(struct parse_job *job, const struct oneview_sheet *sheet, struct error *err)
{
	bool measured = false;
	int status = sheet->names.failed ? error_memory(err) : 0;

	for (enum figure f = 0; f < FIGURE_COUNT; f++)
		measured |= sheet->seen[f];
	if (!measured)
		return error_at(err, job->in->name, 0,
				"the table has no function with a coverage, time or other figure");
	for (size_t i = 0; i < sheet->runs.count && status == 0; i++) {
		const struct oneview_sheet_run *run = &sheet->runs.items[i];
		struct profile profile;

		parse_profile_init(&profile, job, "oneview", names_get(&sheet->names, run->name),
				   SPAN(""));
		status = write_profile(job, &profile, sheet, run, err);
		profile_release(&profile);
	}
	return status;
}

int oneview_parse(struct parse_job *job, struct error *err)
{
	const struct span head = input_head(job->in);
	struct oneview_sheet sheet = { 0 };
	struct lines lines;

	/* A guess at another format waits for a failure: pasted text can look like any table. */
	if (!head.len || memchr(head.ptr, '\0', head.len))
		return guess_refuse_others(job->in, "parse-oneview", err);
	lines_init(&lines, job->in);

	const int status = read_sheet(&sheet, &lines, err) < 0 ? -1 : write_sheet(job, &sheet, err);

	lines_release(&lines);
	oneview_sheet_release(&sheet);
	return status;
}
