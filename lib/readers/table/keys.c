/* What the names in a group of rows say. */
#include "readers/table/intake.h"

/* Spreadsheets, and our own output, put ' before what would be taken as a formula. */
static inline struct span plain_name(struct span cell)
{
	if (cell.len > 1 && cell.ptr[0] == '\'' && strchr("=+-@", cell.ptr[1]))
		return span_from(cell, 1);
	if (cell.len && cell.len <= sizeof UNKNOWN_NAME && !is_digit(*cell.ptr) &&
	    (span_is_nocase(cell, UNKNOWN_NAME) || span_is(cell, "-") || span_is(cell, "NA") ||
	     span_is_nocase(cell, "N/A")))
		return SPAN("");
	return cell;
}

static inline enum code_mark take_mark(struct span *symbol)
{
	const enum code_mark mark = span_skip(symbol, "[.]")   ? MARK_USER
				    : span_skip(symbol, "[k]") ? MARK_KERNEL
							       : MARK_NONE;

	if (mark)
		*symbol = rows_trim(*symbol);
	return mark;
}

static uint32_t join_names(struct intake *s, uint32_t first, const char *joint, uint32_t second)
{
	s->scratch.len = 0;
	buffer_add(&s->scratch, names_get(&s->names, first));
	buffer_add_string(&s->scratch, joint);
	buffer_add(&s->scratch, names_get(&s->names, second));
	return names_add(&s->names, buffer_span(&s->scratch));
}

/* A second column with the same role adds to the name, and so does a line to its source. */
static void read_column(struct intake *s, struct name_column c)
{
	struct row_group *g = &s->waiting;
	const bool line = c.role == ROLE_LINE;
	struct span cells[SET_GROUP];
	uint32_t names[SET_GROUP];

	for (size_t i = 0; i < g->count; i++) {
		struct span cell = c.position < g->rows[i].cells.count
					   ? g->rows[i].cells.items[c.position]
					   : SPAN("");

		if (c.role == ROLE_SYMBOL)
			g->keys[i].mark = take_mark(&cell);
		cells[i] = plain_name(cell);
	}
	names_add_many(&s->names, cells, g->count, names);
	for (size_t i = 0; i < g->count; i++) {
		uint32_t *name = &g->keys[i].names[line ? ROLE_SOURCE : c.role];

		if (*name && names[i])
			*name = join_names(s, *name, line ? ":" : " ", names[i]);
		else if (!*name && !line)
			*name = names[i];
	}
}

bool table_read_keys(struct intake *s)
{
	struct row_group *g = &s->waiting;

	memset(g->keys, 0, g->count * sizeof *g->keys);
	for (size_t i = 0; i < s->name_columns.count; i++)
		read_column(s, s->name_columns.items[i]);
	SET_FORESEE(s->keys, g->keys, g->count, g->guesses);
	for (size_t i = 0; i < g->count; i++) {
		if (!g->guesses[i] || s->columns.count == 0)
			continue;
		__builtin_prefetch(&s->entries.items[g->guesses[i] - 1].repeated);
		for (size_t c = 0; c < s->columns.count; c++)
			__builtin_prefetch(
				&s->values.items[(g->guesses[i] - 1) * s->columns.count + c]
					 .under[DECIMAL_COMMA]);
		__builtin_prefetch(&s->values.items[(g->guesses[i] - 1) * s->columns.count]);
	}
	return !s->names.failed && !s->scratch.failed;
}
