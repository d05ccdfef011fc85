#include "readers/table/layout.h"

#include "readers/table/heading.h"
#include "readers/table/numeral.h"

/* Removes the next word and the spaces before it. A number and its unit ("12 ms") are one word. */
static struct span take_word(struct span *rest)
{
	span_take(rest, is_space);

	const struct span word = span_take(rest, is_word_byte);
	struct span more = *rest;

	if (word.len && is_digit(word.ptr[word.len - 1]) && span_skip(&more, " ") &&
	    word_in("% ns us \xc2\xb5s ms s kb mb gb kib mib gib",
		    span_take(&more, is_word_byte)) &&
	    is_numeral(word))
		*rest = more;
	return span_between(word.ptr, rest->ptr);
}

static struct aligned_column extent_of(struct span word, struct span line)
{
	const size_t start = (size_t)(word.ptr - line.ptr);

	return (struct aligned_column){ .start = start, .end = start + word.len };
}

bool layout_is_rule(struct span line)
{
	size_t runs = 0;

	for (line = span_trim(line); line.len; span_take(&line, is_blank), runs++)
		if (span_take_any(&line, "-.=").len < 2)
			return false;
	return runs > 1;
}

size_t layout_count_numbers(struct span line)
{
	size_t count = 0;

	for (struct span word; (word = take_word(&line)).len;)
		count += is_numeral(word);
	return count;
}

static bool add_column(struct column_layout *l, struct aligned_column column)
{
	if (l->count == MAX_ALIGNED_COLUMNS)
		return false;
	l->columns[l->count++] = column;
	return true;
}

bool layout_from_rule(struct column_layout *l, struct span rule)
{
	l->count = 0;
	l->ruled = true;
	l->unaligned = false;
	for (struct span rest = rule, run; (run = take_word(&rest)).len;)
		if (!add_column(l, extent_of(run, rule)))
			return false;
	return true;
}

bool layout_from_header(struct column_layout *l, struct span header, struct span first_row)
{
	struct span cells = first_row, left = SPAN(""), right = take_word(&cells);

	l->count = 0;
	l->ruled = false;
	l->unaligned = span_ends(span_trim(header), " filename:lineno(function)");
	for (struct span rest = header, word; (word = take_word(&rest)).len;) {
		const struct aligned_column next = extent_of(word, header);
		struct aligned_column *last = l->count ? &l->columns[l->count - 1] : NULL;

		/* The row's words on either side of the space before this one. */
		while (right.len && extent_of(right, first_row).end <= next.start) {
			left = right;
			right = take_word(&cells);
		}

		const bool two_cells = last && left.len && right.len &&
				       extent_of(left, first_row).end > last->start &&
				       extent_of(right, first_row).start >= last->end &&
				       extent_of(right, first_row).start < next.end &&
				       (is_numeral(left) || is_numeral(right));

		if (last && last->end + 1 == next.start && !two_cells && !l->unaligned)
			last->end = next.end;
		else if (!add_column(l, next))
			return false;
	}
	/* After pprof's last heading come the names. */
	if (span_ends(span_trim(header), " cum%"))
		return add_column(
			l, (struct aligned_column){ header.len + 2, header.len + 3, COLUMN_TEXT });
	return true;
}

struct span layout_words_at(const struct column_layout *l, struct span line, size_t column)
{
	size_t start = l->columns[column].start, end = l->columns[column].end;

	if (start >= line.len)
		return SPAN("");
	while (start > 0 && !is_space(line.ptr[start]) && !is_space(line.ptr[start - 1]))
		start--;
	while (end < line.len && !is_space(line.ptr[end - 1]) && !is_space(line.ptr[end]))
		end++;
	return span_trim(span_from(span_head(line, end), start));
}

/*
 * Gives each word to the column whose heading it stands under. A name may also go on, one space at
 * a time, as far as the next heading; and one in the last column, to the end of the line.
 */
static bool split_by_position(const struct column_layout *l, struct span line, struct span *cells)
{
	size_t at = 0, open = SIZE_MAX;

	for (size_t i = 0; i < l->count; i++)
		cells[i] = SPAN("");
	for (struct span rest = line, word; (word = take_word(&rest)).len;) {
		const struct aligned_column extent = extent_of(word, line);

		while (at < l->count && l->columns[at].end <= extent.start)
			at++;

		const bool under = at < l->count && l->columns[at].start < extent.end;
		const bool open_text = open != SIZE_MAX && l->columns[open].kind != COLUMN_NUMBER;
		const bool adjacent = open_text && span_end(cells[open]) + 1 == word.ptr;

		if (under && at + 1 < l->count && l->columns[at + 1].start < extent.end)
			return false;
		if (open_text && (open == l->count - 1 || (under ? at == open : adjacent))) {
			cells[open] = span_between(cells[open].ptr, span_end(word));
			continue;
		}
		if (!under || at == open ||
		    (adjacent && extent.start != l->columns[at].start && !is_numeral(word)))
			return false;
		cells[open = at] = word;
	}
	return !memchr(line.ptr, '\t', span_trim(line).len);
}

/* Python writes the calls of a recursive function as "all/outermost". */
static enum numeral_kind kind_of(const struct column_layout *l, struct span cell)
{
	return numeral_parse(l->unaligned ? span_split(&cell, '/') : cell).kind;
}

/* For a row that a wide cell has pushed out of line. Each cell must be there. */
static bool split_by_order(const struct column_layout *l, struct span rest, struct span *cells)
{
	for (size_t i = 0; i < l->count; i++) {
		rest = span_trim(rest);
		if (l->columns[i].kind == COLUMN_TEXT) {
			cells[i] = i + 1 < l->count ? span_head(rest, span_find(rest, "  ")) : rest;
			rest = span_from(rest, cells[i].len);
		} else {
			cells[i] = take_word(&rest);
			if (kind_of(l, cells[i]) == NUMERAL_TEXT)
				return false;
		}
		if (cells[i].len == 0)
			return false;
	}
	return span_trim(rest).len == 0 && !l->gaps_in_cells;
}

/* Prose may happen to fall into the columns too. */
static bool is_row(const struct column_layout *l, const struct span *cells)
{
	size_t numbers = 0, filled = 0;

	for (size_t i = 0; i < l->count; i++) {
		const bool number = l->columns[i].kind == COLUMN_NUMBER && cells[i].len;

		if (number && !is_digit(cells[i].ptr[0]) &&
		    numeral_parse(cells[i]).kind == NUMERAL_TEXT)
			return false;
		numbers += number;
		filled += cells[i].len > 0;
	}
	return numbers > 0 && filled > 1;
}

bool layout_split_first(struct column_layout *l, struct span line, struct span *cells)
{
	l->gaps_in_cells = false;
	if (!(l->unaligned && split_by_order(l, line, cells)) &&
	    !split_by_position(l, line, cells) && !split_by_order(l, line, cells))
		return false;
	for (size_t i = 0; i < l->count; i++) {
		if (l->columns[i].kind == COLUMN_UNKNOWN && kind_of(l, cells[i]) != NUMERAL_MISSING)
			l->columns[i].kind = kind_of(l, cells[i]) == NUMERAL_NUMBER ? COLUMN_NUMBER
										    : COLUMN_TEXT;
		l->gaps_in_cells |= i + 1 < l->count && span_contains(cells[i], "  ");
	}
	return is_row(l, cells);
}

/* A rule shows each column's whole width, so positions are then the better guide. */
bool layout_split(const struct column_layout *l, struct span line, struct span *cells)
{
	if (!l->ruled && split_by_order(l, line, cells))
		return is_row(l, cells);
	if (split_by_position(l, line, cells) && is_row(l, cells))
		return true;
	return l->ruled && split_by_order(l, line, cells) && is_row(l, cells);
}
