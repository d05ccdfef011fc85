#include "readers/oneview/tips.h"

#include "readers/markup.h"

#include <inttypes.h>

#define ARRAY_START "tooltips_texts = ["

/* Some versions leave quotes inside a string unescaped, so a quote alone does not end it. */
static bool skip_string_end(struct span *script)
{
	return span_skip(script, "',\n") || span_skip(script, "']");
}

void oneview_tips_read(struct cells *tips, struct span script)
{
	script = span_from(script, span_find(script, ARRAY_START));
	span_skip(&script, ARRAY_START);
	while (span_skip(&script, "'")) {
		while (script.len && !skip_string_end(&script))
			buffer_add_byte(&tips->text, markup_next(&script));
		oneview_cells_close(tips, 0);
		span_take(&script, is_space);
	}
}

static int name_entry(const struct cells *tips, struct names *names, struct entry *entry,
		      struct error *err)
{
	if (!entry->tip)
		return 0;
	if (entry->tip > tips->list.count)
		return error_set(err, "the page lacks tooltip %" PRIu32 ", which names a function",
				 entry->tip - 1);
	entry->name = names_add(names, oneview_cells_get(tips, entry->tip - 1));
	return 0;
}

int oneview_tips_apply(const struct cells *tips, struct oneview_sheet *sheet,
		       struct sources *sources, struct error *err)
{
	if (tips->text.failed)
		return error_memory(err);
	for (size_t i = 0; i < sources->listings.count; i++)
		if (name_entry(tips, &sheet->names, &sources->listings.items[i].entry, err) < 0)
			return -1;
	for (size_t r = 0; r < sheet->runs.count; r++) {
		const struct oneview_sheet_run *run = &sheet->runs.items[r];

		for (size_t i = 0; i < run->entries.count; i++)
			if (name_entry(tips, &sheet->names, &run->entries.items[i], err) < 0)
				return -1;
	}
	return 0;
}
