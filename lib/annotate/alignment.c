#include "annotate/alignment.h"

#include "alloc/alloc.h"

enum line_role {
	LINE_OUTSIDE,
	LINE_INSIDE, /* the function */
	LINE_NEEDED, /* sampled, or the function's head */
};

/* Where the function is in one run's text. */
struct function_place {
	const struct source_file *file; /* NULL if there is no text */
	struct text_lines text;
	struct function_extent inside; /* from the first line with a role to the last */
	uint8_t *roles; /* for each line, from 1; NULL if there is no text or no sample */
	struct function_extent extent;
	bool is_one_extent; /* `extent` is a whole function, and holds every sample */
};

static void mark_inside(struct function_place *place, size_t first, size_t last)
{
	last = last < place->text.count ? last : place->text.count;
	if (!place->inside.first || first < place->inside.first)
		place->inside.first = (uint32_t)first;
	if (last > place->inside.last)
		place->inside.last = (uint32_t)last;
	for (size_t line = first; line <= last; line++)
		if (place->roles[line] == LINE_OUTSIDE)
			place->roles[line] = LINE_INSIDE;
}

/* Overloads may share a symbol, and a lambda has no head; it is taken to reach as far as shown. */
static struct function_place find_place(const struct run_source *source, struct span symbol,
					size_t context)
{
	struct function_place place = { 0 };

	if (!run_source_has_text(source))
		return place;
	place.file = source->file;
	place.text = (struct text_lines){ source->file->lines.items, source->file->lines.count };
	for (size_t i = 0; i < source->sampled.count; i++) {
		const uint32_t line = source->sampled.items[i];

		if (line > place.text.count)
			break;
		if (!place.roles)
			place.roles = xcalloc(place.text.count + 1, sizeof *place.roles);
		if (line > place.extent.last) {
			const bool found = extent_find(place.text, line, symbol, &place.extent);

			place.is_one_extent = found && i == 0;
			if (found) {
				mark_inside(&place, place.extent.first, place.extent.last);
				place.roles[place.extent.first] = LINE_NEEDED;
			} else {
				mark_inside(&place, line > context ? line - context : 1,
					    line + context);
			}
		}
		place.roles[line] = LINE_NEEDED;
	}
	return place;
}

/* Appends a row of another alignment, or without one an empty row. Returns its line numbers. */
static uint32_t *add_row(struct alignment *a, const struct alignment *from, size_t row)
{
	ARRAY_PUSH(a->rows,
		   from ? from->rows.items[row] : (struct aligned_row){ .text = SPAN("") });
	ARRAY_EXTEND(a->numbers, a->rows.count * a->runs);

	uint32_t *numbers = &a->numbers.items[(a->rows.count - 1) * a->runs];

	if (from)
		memcpy(numbers, &from->numbers.items[row * a->runs], a->runs * sizeof *numbers);
	return numbers;
}

static optional_id_array find_partners(const struct alignment *a, struct text_lines lines)
{
	optional_id_array partners = { 0 };
	span_array texts = { 0 };

	for (size_t row = 0; row < a->rows.count; row++)
		ARRAY_PUSH(texts, a->rows.items[row].text);
	diff_lines((struct text_lines){ texts.items, texts.count }, lines, &partners);
	ARRAY_RELEASE(texts);
	return partners;
}

/* Where lines were replaced, the earlier runs' come first. */
static void merge_run(struct alignment *a, size_t run, struct text_lines text,
		      struct function_extent part)
{
	const struct text_lines lines = { text.items + part.first - 1, part.last + 1 - part.first };
	optional_id_array partners = find_partners(a, lines);
	struct alignment merged = { .runs = a->runs };

	for (size_t line = 0, row = 0; line < lines.count || row < a->rows.count;) {
		size_t paired = line;

		while (paired < lines.count && !has_id(partners.items[paired]))
			paired++;
		while (row < (paired < lines.count ? id_of(partners.items[paired]) : a->rows.count))
			add_row(&merged, a, row++);
		for (; line <= paired && line < lines.count; line++) {
			uint32_t *numbers = line == paired ? add_row(&merged, a, row++)
							   : add_row(&merged, NULL, 0);

			numbers[run] = part.first + (uint32_t)line;
			ARRAY_LAST(merged.rows) =
				(struct aligned_row){ lines.items[line], .has_text = true };
		}
	}
	ARRAY_RELEASE(partners);
	alignment_release(a);
	*a = merged;
}

static struct aligned_files align_files(const struct function_place *places, size_t runs)
{
	struct aligned_files whole = { .alignment.runs = runs };

	for (size_t run = 0; run < runs; run++) {
		const struct function_extent all = { 1, (uint32_t)places[run].text.count };

		whole.files[run] = places[run].file;
		if (all.last)
			merge_run(&whole.alignment, run, places[run].text, all);
	}
	for (uint32_t row = 0; row < whole.alignment.rows.count; row++)
		for (size_t run = 0; run < runs; run++)
			if (alignment_line(&whole.alignment, row, run))
				ARRAY_PUSH(whole.rows[run], row);
	return whole;
}

static const struct aligned_files *
find_aligned_files(alignment_cache *cache, const struct function_place *places, size_t runs)
{
	for (size_t i = 0; i < cache->count; i++) {
		size_t run = 0;

		while (run < runs && cache->items[i].files[run] == places[run].file)
			run++;
		if (run == runs)
			return &cache->items[i];
	}
	ARRAY_PUSH(*cache, align_files(places, runs));
	return &ARRAY_LAST(*cache);
}

/* The rows of the whole files from the function's start in any run to its end in any run. */
static struct alignment cut_from_files(const struct aligned_files *whole,
				       const struct function_place *places)
{
	struct alignment part = { .runs = whole->alignment.runs };
	size_t first = SIZE_MAX, last = 0;

	for (size_t run = 0; run < part.runs; run++) {
		if (!places[run].roles)
			continue;

		const size_t start = whole->rows[run].items[places[run].inside.first - 1];
		const size_t end = whole->rows[run].items[places[run].inside.last - 1];

		first = start < first ? start : first;
		last = end > last ? end : last;
	}
	for (size_t row = first; row <= last; row++)
		add_row(&part, &whole->alignment, row);
	return part;
}

/* Comparing the function alone follows it if it was moved. That needs its extent in every text. */
static struct alignment merge_all(const struct function_place *places, size_t runs,
				  alignment_cache *cache)
{
	struct alignment all = { .runs = runs };

	for (size_t run = 0; run < runs; run++)
		if (places[run].text.count && !places[run].is_one_extent)
			return cut_from_files(find_aligned_files(cache, places, runs), places);
	for (size_t run = 0; run < runs; run++)
		if (places[run].text.count)
			merge_run(&all, run, places[run].text, places[run].extent);
	return all;
}

static enum line_change change_of(const struct alignment *a, size_t row,
				  const struct function_place *places)
{
	bool is_first = true;

	for (size_t run = 0; run < a->runs; run++) {
		if (places[run].text.count == 0)
			continue;
		if (!alignment_line(a, row, run))
			return is_first ? LINE_ADDED : LINE_REMOVED;
		is_first = false;
	}
	return LINE_KEPT;
}

/* A line that only runs without samples have is inside the function if the row before it is. */
static enum line_role role_of(const struct alignment *a, size_t row,
			      const struct function_place *places, enum line_role previous)
{
	enum line_role role = LINE_OUTSIDE;
	bool is_placed = false;

	for (size_t run = 0; run < a->runs; run++) {
		const uint32_t line = alignment_line(a, row, run);

		if (line && places[run].roles) {
			is_placed = true;
			role = places[run].roles[line] > role ? places[run].roles[line] : role;
		}
	}
	if (!is_placed)
		role = previous;
	return role && a->rows.items[row].change ? LINE_NEEDED : role;
}

/* For each row, how far it is from a needed one without leaving the function; or SIZE_MAX. */
static size_t *find_distances(const struct alignment *a, const struct function_place *places)
{
	size_t *distances = xcalloc(a->rows.count, sizeof *distances);
	uint8_t *roles = xcalloc(a->rows.count, sizeof *roles);

	for (size_t row = 0; row < a->rows.count; row++) {
		roles[row] = (uint8_t)role_of(a, row, places, row ? roles[row - 1] : LINE_OUTSIDE);
		distances[row] = roles[row] == LINE_NEEDED ? 0 : SIZE_MAX;
		if (roles[row] == LINE_INSIDE && row && distances[row - 1] != SIZE_MAX)
			distances[row] = distances[row - 1] + 1;
	}
	for (size_t row = a->rows.count; row-- > 1;)
		if (roles[row - 1] == LINE_INSIDE && distances[row] < distances[row - 1])
			distances[row - 1] = distances[row] + 1;
	free(roles);
	return distances;
}

/* A gap of one line would take as much room as the line. */
static bool is_shown(const size_t *distances, size_t count, size_t row, size_t context)
{
	return distances[row] <= context ||
	       (context > 0 && distances[row] != SIZE_MAX && row > 0 && row + 1 < count &&
		distances[row - 1] <= context && distances[row + 1] <= context);
}

static struct alignment select_rows(struct alignment *all, const struct function_place *places,
				    size_t context)
{
	struct alignment shown = { .runs = all->runs };

	for (size_t row = 0; row < all->rows.count; row++)
		all->rows.items[row].change = change_of(all, row, places);

	size_t *distances = find_distances(all, places);

	for (size_t row = 0, next = 0; row < all->rows.count; row++) {
		if (!is_shown(distances, all->rows.count, row, context))
			continue;
		add_row(&shown, all, row);
		ARRAY_LAST(shown.rows).follows_gap = shown.rows.count > 1 && row != next;
		next = row + 1;
	}
	free(distances);
	return shown;
}

/* Without text, the lines of two runs share a row only if both runs built the same file. */
static void add_rows_without_text(struct alignment *a, const struct run_source *sources)
{
	size_t taken[MAX_LISTED_RUNS] = { 0 }; /* how many of each run's sampled lines have a row */

	for (size_t run = 0; run < a->runs; run++)
		while (taken[run] < sources[run].sampled.count &&
		       sources[run].sampled.items[taken[run]] <= sources[run].file->lines.count)
			taken[run]++;
	for (;;) {
		const struct run_source *first = NULL;
		uint32_t line = 0;

		for (size_t run = 0; run < a->runs; run++)
			if (taken[run] < sources[run].sampled.count &&
			    (!first || sources[run].sampled.items[taken[run]] < line)) {
				first = &sources[run];
				line = first->sampled.items[taken[run]];
			}
		if (!first)
			return;

		uint32_t *numbers = add_row(a, NULL, 0);

		for (size_t run = 0; run < a->runs; run++) {
			if (!sources[run].file ||
			    !source_same_version(first->file, sources[run].file))
				continue;
			numbers[run] = line;
			taken[run] += taken[run] < sources[run].sampled.count &&
				      sources[run].sampled.items[taken[run]] == line;
		}
	}
}

struct alignment alignment_make(const struct run_source *sources, size_t runs, struct span symbol,
				size_t context, alignment_cache *cache)
{
	struct function_place places[MAX_LISTED_RUNS];

	for (size_t run = 0; run < runs; run++)
		places[run] = find_place(&sources[run], symbol, context);

	struct alignment all = merge_all(places, runs, cache);
	struct alignment shown = select_rows(&all, places, context);

	add_rows_without_text(&shown, sources);
	for (size_t run = 0; run < runs; run++)
		free(places[run].roles);
	alignment_release(&all);
	return shown;
}

void alignment_release(struct alignment *a)
{
	ARRAY_RELEASE(a->rows);
	ARRAY_RELEASE(a->numbers);
}

void alignment_cache_release(alignment_cache *cache)
{
	for (size_t i = 0; i < cache->count; i++) {
		alignment_release(&cache->items[i].alignment);
		for (size_t run = 0; run < MAX_LISTED_RUNS; run++)
			ARRAY_RELEASE(cache->items[i].rows[run]);
	}
	ARRAY_RELEASE(*cache);
}
