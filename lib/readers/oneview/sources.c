#include "readers/oneview/sources.h"

#include "base/set.h"

static bool is_function_number(struct span text)
{
	span_skip(&text, "-");
	return span_take(&text, is_digit).len && !text.len;
}

/* "stream.c: 354 - 571.34 %", perhaps as a Markdown heading. */
static bool take_title(struct sources *s, struct oneview_sheet *sheet, struct span text)
{
	if (!span_ends(text, "%") || !span_contains(text, ": ") || !span_contains(text, " - "))
		return false;
	while (span_skip(&text, "#") || span_skip(&text, " ") || span_skip(&text, "▶") ||
	       span_skip(&text, "▼"))
		;
	s->source = oneview_sheet_source(sheet, text);
	s->located = true;
	return true;
}

/* Where the title was lost, the first region ("/src/stream.c: 354-356") says the same. */
static void take_regions(struct sources *s, struct oneview_sheet *sheet, const struct cells *row)
{
	for (size_t i = 0; i < row->list.count && !s->located; i++) {
		struct span text = oneview_cells_get(row, i);
		struct span lines = span_from(text, span_find(text, ": "));

		if (span_skip(&lines, ": ") && span_take(&lines, is_digit).len &&
		    span_starts(lines, "-")) {
			span_skip(&text, "- ");
			s->source = oneview_sheet_source(sheet, text);
			s->located = true;
		}
	}
}

static int take_headings(struct sources *s, const struct cells *row, struct error *err)
{
	s->columns.count = s->run_count = 0;
	for (size_t i = 0; i < row->list.count; i++) {
		const enum figure figure = oneview_figure_of_heading(oneview_cells_get(row, i));

		s->run_count += span_is_nocase(oneview_cells_get(row, i), SOURCES_HEADING);
		if (s->run_count > 1)
			continue;
		if (figure != FIGURE_NONE)
			s->has_figure[figure] = true;
		if (!ARRAY_PUSH(s->columns, figure))
			return error_memory(err);
	}
	return 0;
}

/* A group of cells that does not read is left out, and so ties nothing. */
static bool add_listing(struct sources *s, const struct cells *row, size_t first, uint32_t run)
{
	struct listing listing = { { .source = s->source, .tip = row->list.items[first].tip },
				   run };

	if (!is_function_number(oneview_cells_get(row, first)))
		return true;
	for (size_t i = 1; i < s->columns.count; i++) {
		const enum figure f = s->columns.items[i];

		if (f != FIGURE_NONE && !oneview_figure_parse(f, oneview_cells_get(row, first + i),
							      &listing.entry.values[f]))
			return true;
	}
	return ARRAY_PUSH(s->listings, listing);
}

static int take_listings(struct sources *s, struct cells *row, struct error *err)
{
	const size_t width = s->columns.count;
	const bool whole = row->list.count == width * s->run_count;

	s->has_rows = true;
	if (!whole)
		oneview_cells_drop_empty(row);
	for (size_t i = 0; (i + 1) * width <= row->list.count; i++)
		if (!add_listing(s, row, i * width, whole ? (uint32_t)i + 1 : 0))
			return error_memory(err);
	return 0;
}

int oneview_sources_add_row(struct sources *s, struct oneview_sheet *sheet, struct cells *row,
			    struct error *err)
{
	struct span first = SPAN("");

	for (size_t i = 0; i < row->list.count && !first.len; i++)
		first = oneview_cells_get(row, i);
	if (s->columns.count && is_function_number(first))
		return take_listings(s, row, err);
	if (s->has_rows) {
		s->has_rows = s->located = false;
		s->source = 0;
	}
	oneview_cells_drop_empty(row);
	if (span_is_nocase(first, SOURCES_HEADING))
		return take_headings(s, row, err);
	if (row->list.count != 1 || !take_title(s, sheet, first))
		take_regions(s, sheet, row);
	return 0;
}

/* All that both kinds of table say of a function. */
struct likeness {
	uint32_t name, run;
	double values[FIGURE_COUNT];
};

/* The listings and entries that are alike. */
struct tally {
	size_t listings, entries;
	uint32_t source; /* 0 unless the listings agree */
};

struct census {
	SET(struct likeness) likenesses;
	ARRAY(struct tally) tallies;
	bool shared[FIGURE_COUNT];
	bool named;
};

static struct likeness likeness_of(const struct census *c, const struct entry *entry, size_t run)
{
	struct likeness likeness = { .name = c->named ? entry->name : 0, .run = (uint32_t)run };

	for (enum figure f = 0; f < FIGURE_COUNT; f++)
		if (c->shared[f])
			likeness.values[f] = entry->values[f];
	return likeness;
}

static bool count_listing(struct census *c, const struct entry *entry, size_t run)
{
	const struct likeness likeness = likeness_of(c, entry, run);
	const size_t id = SET_ADD(c->likenesses, &likeness);

	if (SET_FAILED(c->likenesses) || !ARRAY_EXTEND(c->tallies, id + 1))
		return false;

	struct tally *tally = &c->tallies.items[id];

	tally->source = !tally->listings++ || tally->source == entry->source ? entry->source : 0;
	return true;
}

static struct tally *find_tally(const struct census *c, const struct entry *entry, size_t run)
{
	const struct likeness likeness = likeness_of(c, entry, run);
	const uint32_t id = SET_FIND(c->likenesses, &likeness);

	return id == SET_NOT_FOUND ? NULL : &c->tallies.items[id];
}

static void count_entry(const struct census *c, struct entry *entry, size_t run)
{
	struct tally *tally = find_tally(c, entry, run);

	if (tally)
		tally->entries++;
}

/* With more entries than listings or fewer, one of them is some other function's. */
static void tie_entry(const struct census *c, struct entry *entry, size_t run)
{
	const struct tally *tally = entry->source ? NULL : find_tally(c, entry, run);

	if (tally && tally->listings == tally->entries)
		entry->source = tally->source;
}

/* Visits each entry as one of its own run, and then as one of any run. */
static void visit_entries(const struct census *c, struct oneview_sheet *sheet,
			  void (*visit)(const struct census *c, struct entry *entry, size_t run))
{
	for (size_t run = 0; run < sheet->runs.count; run++)
		for (size_t i = 0; i < sheet->runs.items[run].entries.count; i++) {
			visit(c, &sheet->runs.items[run].entries.items[i], run + 1);
			visit(c, &sheet->runs.items[run].entries.items[i], 0);
		}
}

int oneview_sources_apply(const struct sources *s, struct oneview_sheet *sheet, struct error *err)
{
	if (!s->listings.count)
		return 0;

	/* The page can hide runs in the flat table, which shifts the others. */
	const bool same_runs = s->run_count == sheet->runs.count;
	struct census c = { .named = s->listings.items[0].entry.name != 0 };
	bool fine = true;

	for (enum figure f = 0; f < FIGURE_COUNT; f++)
		c.shared[f] = s->has_figure[f] && sheet->seen[f];
	for (size_t i = 0; i < s->listings.count && fine; i++) {
		const struct listing *l = &s->listings.items[i];

		fine = count_listing(&c, &l->entry, 0) &&
		       (!l->run || !same_runs || count_listing(&c, &l->entry, l->run));
	}
	if (fine) {
		visit_entries(&c, sheet, count_entry);
		visit_entries(&c, sheet, tie_entry);
	}
	SET_RELEASE(c.likenesses);
	ARRAY_RELEASE(c.tallies);
	return fine ? 0 : error_memory(err);
}

void oneview_sources_release(struct sources *s)
{
	ARRAY_RELEASE(s->listings);
	ARRAY_RELEASE(s->columns);
}
