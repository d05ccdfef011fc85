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

/* Spreadsheets, and our own output, put ' before what would be taken as a formula. */
static struct span plain_name(struct span cell)
{
	if (cell.len > 1 && cell.ptr[0] == '\'' && strchr("=+-@", cell.ptr[1]))
		return span_from(cell, 1);
	if (cell.len <= sizeof UNKNOWN_NAME &&
	    (span_is_nocase(cell, UNKNOWN_NAME) || span_is(cell, "-") || span_is(cell, "NA") ||
	     span_is_nocase(cell, "N/A")))
		return SPAN("");
	return cell;
}

static enum code_mark take_mark(struct span *symbol)
{
	const enum code_mark mark = span_skip(symbol, "[.]")   ? MARK_USER
				    : span_skip(symbol, "[k]") ? MARK_KERNEL
							       : MARK_NONE;

	if (mark)
		*symbol = rows_trim(*symbol);
	return mark;
}

static uint32_t extend_name(struct intake *s, uint32_t name, const char *joint, struct span more)
{
	if (!name || more.len == 0)
		return name ? name : names_add(&s->names, more);
	s->scratch.len = 0;
	buffer_add(&s->scratch, names_get(&s->names, name));
	buffer_add_string(&s->scratch, joint);
	buffer_add(&s->scratch, more);
	return names_add(&s->names, buffer_span(&s->scratch));
}

static int read_key(struct intake *s, const struct split_row *row, struct entry_key *key,
		    struct error *err)
{
	uint32_t *source = &key->names[ROLE_SOURCE];

	for (size_t i = 0; i < s->name_columns.count; i++) {
		const struct name_column c = s->name_columns.items[i];
		struct span cell = row->cells.items[c.position];

		if (memchr(cell.ptr, '\n', cell.len))
			return error_set(err,
					 "the name '%s' runs over a line end; is a quote open?",
					 error_excerpt(span_split(&cell, '\n')).text);
		if (c.role == ROLE_SYMBOL)
			key->mark = take_mark(&cell);
		if (c.role != ROLE_LINE)
			key->names[c.role] =
				extend_name(s, key->names[c.role], " ", plain_name(cell));
		else if (*source)
			*source = extend_name(s, *source, ":", plain_name(cell));
	}
	return s->names.failed || s->scratch.failed ? error_memory(err) : 0;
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

static int take_data(struct intake *s, const struct split_row *row, struct error *err)
{
	struct entry_key key = { 0 };

	if (check_width(s, row, err) < 0 || read_key(s, row, &key, err) < 0)
		return -1;
	s->bare_is_module |= key.mark && !(s->roles & ROLE_BIT(ROLE_MODULE));

	const bool suspect = !key.mark && s->options->footers != FOOTERS_KEEP;
	size_t id = SET_FIND(s->keys, &key);

	if (id != SET_NOT_FOUND && !(suspect && has_label_outside_key(s, row, &key))) {
		s->entries.items[id].repeated = true;
	} else if (suspect && is_sure_footer(s, row, &key)) {
		return 0;
	} else {
		id = s->entries.count;
		if (!add_entry(s, row, key, suspect))
			return error_memory(err);
	}
	/* In a large table the sums are far out of the cache; parsing the cells hides the wait. */
	for (size_t i = 0; i < s->columns.count; i++)
		__builtin_prefetch(&s->values.items[id * s->columns.count + i]);
	for (size_t i = 0; i < s->columns.count; i++) {
		struct number_column *c = &s->columns.items[i];

		if (table_take_cell(c, row->cells.items[c->position], row->line,
				    &s->values.items[id * s->columns.count + i], err) < 0)
			return -1;
	}
	return 0;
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

int table_take_row(struct intake *s, const struct split_row *row, struct error *err)
{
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
	return take_data(s, row, err);
}
