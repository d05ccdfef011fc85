#include "readers/oneview/sheet.h"

#include <limits.h>
#include <math.h>

int oneview_sheet_begin(struct oneview_sheet *sheet, size_t width, struct error *err)
{
	if (sheet->width)
		return error_set(err, "a second table of functions; give each its own file");
	sheet->width = width;
	sheet->name_column = 0;
	sheet->module_column = 1;
	sheet->source_column = NO_COLUMN;
	return 0;
}

int oneview_sheet_add_run(struct oneview_sheet *sheet, struct span name, struct error *err)
{
	struct oneview_sheet_run run = { .name = names_add(&sheet->names, name) };

	for (enum figure f = 0; f < FIGURE_COUNT; f++)
		run.columns[f] = NO_COLUMN;
	return ARRAY_PUSH(sheet->runs, run) ? 0 : error_memory(err);
}

int oneview_sheet_set_column(struct oneview_sheet *sheet, size_t run, enum figure figure,
			     size_t column, struct error *err)
{
	size_t *columns = sheet->runs.items[run].columns;

	if (figure == FIGURE_NONE)
		return 0;
	if (columns[figure] != NO_COLUMN)
		return error_set(err, "two columns hold the %s of one run",
				 oneview_figure_metric(figure)->name);
	columns[figure] = column;
	return 0;
}

uint32_t oneview_sheet_source(struct oneview_sheet *sheet, struct span text)
{
	const struct span file = span_basename(span_split(&text, ':'));
	char source[NAME_MAX + 32];

	span_take(&text, is_blank);

	const struct span line = span_take(&text, is_digit);

	if (!file.len || !line.len || span_is(line, "0") || file.len + line.len >= sizeof source)
		return 0;
	memcpy(source, file.ptr, file.len);
	source[file.len] = ':';
	memcpy(source + file.len + 1, line.ptr, line.len);
	return names_add(&sheet->names, (struct span){ source, file.len + 1 + line.len });
}

static int add_entry(struct oneview_sheet *sheet, struct oneview_sheet_run *run,
		     const struct cells *row, struct entry *entry, struct error *err)
{
	bool measured = false;

	for (enum figure f = 0; f < FIGURE_COUNT; f++) {
		const struct span text = oneview_cells_get(row, run->columns[f]);

		if (!oneview_figure_parse(f, text, &entry->values[f]))
			return error_set(err, "expected the %s as NA or like 1234.5, found '%s'",
					 oneview_figure_metric(f)->name, error_excerpt(text).text);
		if (isnan(entry->values[f]))
			continue;
		measured = sheet->seen[f] = true;
		sheet->totals[f] += entry->values[f];
		if (isinf(sheet->totals[f]))
			return error_set(err, "the sum of the %s overflows at '%s'",
					 oneview_figure_metric(f)->name, error_excerpt(text).text);
	}
	return !measured || ARRAY_PUSH(run->entries, *entry) ? 0 : error_memory(err);
}

int oneview_sheet_add_row(struct oneview_sheet *sheet, const struct cells *row, struct error *err)
{
	const struct span name = oneview_cells_get(row, sheet->name_column);

	if (row->list.count < sheet->width || oneview_cells_filled(row, sheet->width))
		return error_set(err, "expected %zu cells, found %zu in the row of '%s'",
				 sheet->width, row->list.count, error_excerpt(name).text);
	if (!name.len)
		return error_set(err, "a row has no function name");

	struct entry entry = {
		.name = names_add(&sheet->names, name),
		.module = names_add(&sheet->names, oneview_cells_get(row, sheet->module_column)),
		.source = oneview_sheet_source(sheet, oneview_cells_get(row, sheet->source_column)),
		.tip = span_ends(name, "...") ? row->list.items[sheet->name_column].tip : 0,
	};

	for (size_t i = 0; i < sheet->runs.count; i++)
		if (add_entry(sheet, &sheet->runs.items[i], row, &entry, err) < 0)
			return -1;
	return 0;
}

void oneview_sheet_release(struct oneview_sheet *sheet)
{
	for (size_t i = 0; i < sheet->runs.count; i++)
		ARRAY_RELEASE(sheet->runs.items[i].entries);
	ARRAY_RELEASE(sheet->runs);
	names_release(&sheet->names);
}
