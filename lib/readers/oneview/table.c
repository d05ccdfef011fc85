#include "readers/oneview/table.h"

static struct span without_arrow(struct span text)
{
	static const char *const arrows[] = { "▲", "▶", "►", "▼", "○" };

	for (size_t i = 0; i < COUNT_OF(arrows); i++)
		if (span_skip(&text, arrows[i]))
			break;
	return span_trim(text);
}

void oneview_end_cell(struct ov_table *t, struct optional_id tooltip)
{
	struct buffer *text = &t->text;
	size_t kept = 0;

	/* Browsers put no-break spaces into copied text. */
	for (size_t i = 0; i < text->len; i++) {
		if (span_starts(span_from(buffer_span(text), i), NO_BREAK_SPACE))
			text->bytes[++i] = ' ';
		text->bytes[kept++] = text->bytes[i];
	}

	const struct span shown = without_arrow(span_trim(span_head(buffer_span(text), kept)));

	ARRAY_PUSH(t->row, (struct ov_cell){ builder_name(&t->builder, shown), tooltip });
	text->len = 0;
}

void oneview_drop_empty_cells(struct ov_table *t)
{
	size_t kept = 0;

	for (size_t i = 0; i < t->row.count; i++)
		if (t->row.items[i].text)
			t->row.items[kept++] = t->row.items[i];
	t->row.count = kept;
}

void oneview_add_run(struct ov_table *t, struct span name)
{
	struct ov_run run = { .name = builder_name(&t->builder, name) };

	for (enum ov_metric m = 0; m < OV_METRIC_COUNT; m++)
		run.columns[m] = NO_COLUMN;
	ARRAY_PUSH(t->runs, run);
}

int oneview_add_entry(struct ov_table *t, const struct ov_entry *entry, struct error *err)
{
	bool measured = false;

	for (enum ov_metric m = 0; m < OV_METRIC_COUNT; m++) {
		if (isnan(entry->values[m]))
			continue;
		measured = t->seen[m] = true;
		t->totals[m] += entry->values[m];
		if (isinf(t->totals[m]))
			return error_set(err, "the sum of the %s overflows",
					 oneview_metric(m).name);
	}
	if (measured) {
		ARRAY_PUSH(t->runs.items[entry->run].entries, (uint32_t)t->entries.count);
		ARRAY_PUSH(t->entries, *entry);
	}
	return 0;
}

void oneview_release(struct ov_table *t)
{
	builder_release(&t->builder);
	ARRAY_RELEASE(t->row);
	buffer_release(&t->text);
	ARRAY_RELEASE(t->groups);
	for (size_t run = 0; run < t->runs.count; run++)
		ARRAY_RELEASE(t->runs.items[run].entries);
	ARRAY_RELEASE(t->runs);
	ARRAY_RELEASE(t->entries);
	ARRAY_RELEASE(t->tooltips);
	ARRAY_RELEASE(t->sources.functions);
	ARRAY_RELEASE(t->sources.columns);
	ARRAY_RELEASE(t->sources.run_names);
	buffer_release(&t->sources.title);
	buffer_release(&t->sources.regions);
	ARRAY_RELEASE(t->globals);
}
