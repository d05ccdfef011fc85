/* Takes in the rows under the header. */
#include "readers/table/intake.h"

static bool repeats_header(const struct intake *s, const struct split_row *row)
{
	for (size_t i = 0; i < s->header.count; i++)
		if (i == row->cells.count ||
		    !span_equal(row->cells.items[i], names_get(&s->names, s->header.items[i])))
			return false;
	return true;
}

static struct span first_filled(const struct split_row *row)
{
	for (size_t i = 0; i < row->cells.count; i++)
		if (row->cells.items[i].len)
			return row->cells.items[i];
	return SPAN("");
}

/* A comment, a code fence, or words set apart from the table. A cut row has no line end, and is
 * neither. */
static bool is_remark(const struct intake *s, const struct split_row *row)
{
	const struct span first = first_filled(row);
	const bool narrow = row->cells.count < s->header.count;

	if (span_starts(first, "# ") ||
	    (narrow && (span_starts(first, "#") || span_starts(first, "```"))))
		return true;
	if (!s->after_gap || table_row_has_number(row) || (narrow && !row->ended))
		return false;
	return span_contains(first, " ") && (narrow || rows_filled(row) == 1);
}

static int check_width(struct intake *s, const struct split_row *row, struct error *err)
{
	const size_t width = s->header.count;
	size_t count = row->cells.count;

	while (count > width && row->cells.items[count - 1].len == 0)
		count--;
	if (count > width)
		return error_set(err,
				 "expected %zu cells, found %zu, the last being '%s'; a cell that "
				 "holds '%c' must be %s",
				 width, count, error_excerpt(row->cells.items[count - 1]).text,
				 s->dialect.separator, s->dialect.markdown ? "escaped" : "quoted");
	if (count < width)
		return error_set(err, "%sexpected %zu cells, found %zu in the row of '%s'",
				 row->ended ? "" : "the last row is cut short: ", width, count,
				 error_excerpt(first_filled(row)).text);

	const bool gap = row->cells.items[width - 1].len == 0;

	if (gap && !row->ended && !s->last_cell_optional && !s->dialect.markdown)
		return error_set(err,
				 "the last row is cut short: '%s' has no last cell or line end",
				 error_excerpt(first_filled(row)).text);
	s->last_cell_optional |= gap;
	return 0;
}

static int check_names(const struct intake *s, const struct split_row *row, struct error *err)
{
	for (size_t i = 0; i < s->name_columns.count && !row->borrowed; i++) {
		struct span cell = row->cells.items[s->name_columns.items[i].position];

		if (memchr(cell.ptr, '\n', cell.len))
			return error_set(err,
					 "the name '%s' runs over a line end; is a quote open?",
					 error_excerpt(span_split(&cell, '\n')).text);
	}
	return 0;
}

/* What the row is called: its finest name, or else whatever it starts with. */
static struct span label_of(const struct intake *s, const struct split_row *row,
			    const struct entry_key *key)
{
	const uint32_t name = key->names[key->names[ROLE_SYMBOL] ? ROLE_SYMBOL : ROLE_MODULE];

	return name ? names_get(&s->names, name) : first_filled(row);
}

/* A sum under a column often has no label at all. */
static bool is_nameless(const struct intake *s, const struct split_row *row)
{
	for (size_t i = 0; i < s->name_columns.count; i++)
		if (row->cells.items[s->name_columns.items[i].position].len)
			return false;
	return true;
}

static bool has_label_outside_key(const struct intake *s, const struct split_row *row,
				  const struct entry_key *key)
{
	return !key->names[ROLE_SYMBOL] && !key->names[ROLE_MODULE] &&
	       (table_statistic(first_filled(row)) || is_nameless(s, row));
}

static bool is_sure_footer(const struct intake *s, const struct split_row *row,
			   const struct entry_key *key)
{
	return table_is_surely_footer(label_of(s, row, key), key->names[ROLE_SYMBOL]) ||
	       table_is_surely_footer(names_get(&s->names, key->names[ROLE_MODULE]), false);
}

/* A possible footer is kept apart from rows of the same name, since it may yet be dropped. */
static bool add_entry(struct intake *s, const struct split_row *row, struct entry_key key,
		      bool suspect)
{
	const struct span label = label_of(s, row, &key);
	struct entry entry = { .line = row->line };

	if (suspect && (entry.statistic = table_statistic(label)))
		entry.label = names_add(&s->names, label);
	else if (suspect && is_nameless(s, row))
		entry.statistic = STATISTIC_TOTAL;
	key.apart = entry.statistic ? SET_COUNT(s->keys) + 1 : 0;
	SET_ADD(s->keys, &key);
	return !SET_FAILED(s->keys) && ARRAY_PUSH(s->entries, entry) &&
	       ARRAY_EXTEND(s->values, s->entries.count * s->columns.count);
}

static int take_data(struct intake *s, const struct split_row *row, const struct entry_key *key,
		     uint32_t guess, struct error *err)
{
	if (check_width(s, row, err) < 0 || check_names(s, row, err) < 0)
		return -1;
	s->bare_is_module |= key->mark && !(s->roles & ROLE_BIT(ROLE_MODULE));

	const bool suspect = !key->mark && s->options->footers != FOOTERS_KEEP;
	size_t id = SET_IS_GUESS(s->keys, key, guess) ? guess - 1 : SET_FIND(s->keys, key);

	if (id != SET_NOT_FOUND && !(suspect && has_label_outside_key(s, row, key))) {
		s->entries.items[id].repeated = true;
	} else if (suspect && is_sure_footer(s, row, key)) {
		return 0;
	} else {
		id = s->entries.count;
		if (!add_entry(s, row, *key, suspect))
			return error_memory(err);
	}
	return table_take_cells(s, row, id, err);
}

/* A footer need not fill the table's width. */
static bool is_short_footer(const struct intake *s, const struct split_row *row)
{
	return row->cells.count < s->header.count && row->ended &&
	       s->options->footers != FOOTERS_KEEP &&
	       table_is_surely_footer(first_filled(row), false);
}

/* Right under the header, a row with no names and no numbers gives the units. */
static bool take_units(struct intake *s, const struct split_row *row)
{
	if (s->entries.count || row->cells.count < s->header.count || !is_nameless(s, row) ||
	    table_row_has_number(row))
		return false;
	for (size_t i = 0; i < s->columns.count; i++) {
		struct number_column *c = &s->columns.items[i];

		if (!*c->heading.unit &&
		    table_heading_set_unit(&c->heading, row->cells.items[c->position]))
			c->combine = table_meaning_metric(&c->heading).combine;
	}
	return true;
}

static int take_row(struct intake *s, size_t place, struct error *err)
{
	const struct split_row *row = &s->waiting.rows[place];
	if (first_filled(row).len == 0) {
		s->after_gap = s->entries.count > 0;
		return 0;
	}
	if (repeats_header(s, row) || is_short_footer(s, row) || take_units(s, row))
		return 0;
	if (is_remark(s, row)) {
		s->skipped_lines += table_row_has_number(row);
		return 0;
	}
	s->after_gap = false;
	return take_data(s, row, &s->waiting.keys[place], s->waiting.guesses[place], err);
}

int table_take_rows(struct intake *s, struct error *err)
{
	const size_t count = s->waiting.count;
	const bool keyed = table_read_keys(s);

	s->waiting.count = 0;
	if (!keyed)
		return error_memory(err);
	for (size_t i = 0; i < count; i++) {
		if (take_row(s, i, err) < 0) {
			s->waiting.failed_line = s->waiting.rows[i].line;
			return -1;
		}
	}
	return 0;
}
