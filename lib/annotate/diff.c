/*
 * A patience diff. Lines that occur once in each text are paired first, so that a new function's
 * braces do not pair with an old function's. The gaps get a longest common subsequence.
 */
#include "annotate/diff.h"

#include "alloc/alloc.h"
#include "base/names.h"

enum {
	MAX_GAP_CELLS = 1 << 20, /* a larger gap counts as rewritten */
};

/* The lines from `first` up to `end`, in each text. */
struct diff_gap {
	uint32_t old_first, old_end, new_first, new_end;
};

struct differ {
	id_array old, new; /* equal lines have equal numbers */
	struct optional_id *partners;
};

static struct diff_gap pair_ends(struct differ *d, struct diff_gap g)
{
	while (g.old_first < g.old_end && g.new_first < g.new_end &&
	       d->old.items[g.old_first] == d->new.items[g.new_first])
		d->partners[g.new_first++] = some_id(g.old_first++);
	while (g.old_first < g.old_end && g.new_first < g.new_end &&
	       d->old.items[g.old_end - 1] == d->new.items[g.new_end - 1])
		d->partners[--g.new_end] = some_id(--g.old_end);
	return g;
}

static void pair_gap(struct differ *d, struct diff_gap g)
{
	g = pair_ends(d, g);

	const size_t rows = g.old_end - g.old_first, columns = g.new_end - g.new_first;
	const size_t stride = columns + 1;

	if (rows == 0 || columns == 0 || rows > MAX_GAP_CELLS / columns)
		return;

	const uint32_t *old = &d->old.items[g.old_first], *new = &d->new.items[g.new_first];
	/* The length of the longest common subsequence from each pair of lines onward. */
	uint16_t *lengths = xcalloc((rows + 1) * stride, sizeof *lengths);

	for (size_t i = rows; i-- > 0;)
		for (size_t j = columns; j-- > 0;) {
			uint16_t *at = &lengths[i * stride + j];

			*at = old[i] == new[j]	   ? (uint16_t)(at[stride + 1] + 1)
			      : at[stride] > at[1] ? at[stride]
						   : at[1];
		}
	for (size_t i = 0, j = 0; i < rows && j < columns;) {
		if (old[i] == new[j])
			d->partners[g.new_first + j++] = some_id(g.old_first + i++);
		else if (lengths[(i + 1) * stride + j] >= lengths[i * stride + j + 1])
			i++;
		else
			j++;
	}
	free(lengths);
}

struct line_census {
	uint32_t in_old, in_new, old_line;
};

/* A line that each text has once, and the anchor before it in the longest rising chain. */
struct diff_anchor {
	uint32_t old_line, new_line;
	struct optional_id previous;
};

typedef ARRAY(struct diff_anchor) diff_anchor_array;

static void find_anchors(const struct differ *d, size_t distinct, diff_anchor_array *anchors)
{
	struct line_census *census = xcalloc(distinct, sizeof *census);

	for (uint32_t i = 0; i < d->old.count; i++) {
		census[d->old.items[i]].in_old++;
		census[d->old.items[i]].old_line = i;
	}
	for (uint32_t i = 0; i < d->new.count; i++)
		census[d->new.items[i]].in_new++;
	for (uint32_t i = 0; i < d->new.count; i++) {
		const struct line_census *line = &census[d->new.items[i]];

		if (line->in_old == 1 && line->in_new == 1)
			ARRAY_PUSH(*anchors, (struct diff_anchor){ line->old_line, i, NO_ID });
	}
	free(census);
}

/* Links the anchors, and returns the last of the longest chain that rises in both texts. */
static struct optional_id chain_anchors(diff_anchor_array *anchors)
{
	id_array ends = { 0 }; /* for each length, the anchor that ends such a chain soonest */

	for (uint32_t i = 0; i < anchors->count; i++) {
		size_t low = 0, high = ends.count;

		while (low < high) {
			const size_t middle = low + (high - low) / 2;

			if (anchors->items[ends.items[middle]].old_line <
			    anchors->items[i].old_line)
				low = middle + 1;
			else
				high = middle;
		}
		ARRAY_EXTEND(ends, low + 1);
		ends.items[low] = i;
		anchors->items[i].previous = low ? some_id(ends.items[low - 1]) : NO_ID;
	}

	const struct optional_id last = ends.count ? some_id(ARRAY_LAST(ends)) : NO_ID;

	ARRAY_RELEASE(ends);
	return last;
}

static void pair_all(struct differ *d, size_t distinct)
{
	struct diff_gap gap = { 0, (uint32_t)d->old.count, 0, (uint32_t)d->new.count };
	diff_anchor_array anchors = { 0 };

	find_anchors(d, distinct, &anchors);
	for (struct optional_id at = chain_anchors(&anchors); has_id(at);) {
		const struct diff_anchor anchor = anchors.items[id_of(at)];

		d->partners[anchor.new_line] = some_id(anchor.old_line);
		pair_gap(d, (struct diff_gap){ anchor.old_line + 1, gap.old_end,
					       anchor.new_line + 1, gap.new_end });
		gap.old_end = anchor.old_line;
		gap.new_end = anchor.new_line;
		at = anchor.previous;
	}
	pair_gap(d, gap);
	ARRAY_RELEASE(anchors);
}

static void number_lines(struct names *names, struct text_lines text, id_array *numbers)
{
	for (size_t i = 0; i < text.count; i++)
		ARRAY_PUSH(*numbers, names_add(names, span_trim(text.items[i])));
}

void diff_lines(struct text_lines old, struct text_lines new, optional_id_array *partners)
{
	struct differ d = { 0 };
	struct names names = { 0 };

	partners->count = 0;
	ARRAY_EXTEND(*partners, new.count);
	if (old.count == 0 || new.count == 0)
		return;
	d.partners = partners->items;
	number_lines(&names, old, &d.old);
	number_lines(&names, new, &d.new);
	pair_all(&d, names_limit(&names));
	names_release(&names);
	ARRAY_RELEASE(d.old);
	ARRAY_RELEASE(d.new);
}
