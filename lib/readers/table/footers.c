#include "readers/table/footers.h"

#include "readers/table/entries.h"

#define ROUNDING 0.01 /* of a sum and its terms, each printed to three digits */
#define EVERY_MODULE UINT32_MAX

enum statistic {
	STATISTIC_NONE,
	STATISTIC_TOTAL,
	STATISTIC_SUM, /* a total too, but a usual name for a function */
	STATISTIC_MEAN,
	STATISTIC_MAX,
	STATISTIC_MIN,
	STATISTIC_OTHER,
};

static const char *const words[] = {
	[STATISTIC_TOTAL] = "total totals subtotal overall gesamt summe",
	[STATISTIC_SUM] = "sum all",
	[STATISTIC_MEAN] = "mean average avg",
	[STATISTIC_MAX] = "max maximum",
	[STATISTIC_MIN] = "min minimum",
	[STATISTIC_OTHER] = "median geomean stddev stdev",
};

static bool is_group_total(struct span label)
{
	return span_ends(label, " Total") || span_ends(label, " Subtotal") ||
	       span_is_nocase(label, "grand total") ||
	       (label.len == strlen("(total)") && word_in("(total) [total] <total>", label));
}

/* Also for "Total:", "Mean abs. diff" and "Total (5 rows)", but not for "max (stats.py:12)". */
static enum statistic label_statistic(struct span label)
{
	if (is_group_total(label) || span_ends(label, " total"))
		return STATISTIC_TOTAL;
	if (!span_chop(&label, ":"))
		span_chop(&label, ".");

	const struct span word = span_take(&label, is_letter);

	if (!word.len || (label.len && (label.ptr[0] != ' ' || span_contains(label, ":"))))
		return STATISTIC_NONE;
	for (enum statistic s = STATISTIC_TOTAL; s < COUNT_OF(words); s++)
		if (word_in(words[s], word))
			return s;
	return STATISTIC_NONE;
}

static bool label_is_capitalized(struct span label)
{
	return label.len && label.ptr[0] >= 'A' && label.ptr[0] <= 'Z';
}

/* No function has a name such as "Sum:" or "Grand Total". */
static bool label_is_never_code(struct span label)
{
	return is_group_total(label) || (span_ends(label, ":") && label_statistic(label));
}

bool label_is_footer(struct span label)
{
	return label_is_never_code(label) ||
	       ((label_is_capitalized(label) || span_is(label, "total")) &&
		!span_contains(label, " ") && label_statistic(label));
}

/* The role whose names are the user's own, so that Sum or Max may well be among them. */
static enum role subject_of(const struct text_table *t)
{
	return table_has_code(t) ? ROLE_SYMBOL : ROLE_BENCH;
}

/* What the row is called: its subject or module, else a statistic in any cell, else nothing. */
static struct span label_of(const struct text_table *t, const struct table_row *row)
{
	const uint32_t *names = row->key.names;

	if (names[subject_of(t)] || names[ROLE_MODULE])
		return table_name(t, names[names[subject_of(t)] ? subject_of(t) : ROLE_MODULE]);
	for (size_t i = 0; i < t->columns.count; i++)
		if (label_statistic(row->cells[i]))
			return row->cells[i];
	return SPAN("");
}

/*
 * Score-P has a row for each type of region, named after the type. Given a filter, it repeats those
 * rows as "USR-FLT" and so on, with the filtered regions as "FLT".
 */
static bool is_group_row(const struct text_table *t, const struct table_row *row)
{
	struct span label = label_of(t, row);

	span_chop(&label, "-FLT");
	return t->groups != NO_COLUMN && span_equal(row->cells[t->groups], label);
}

/* A total often has no label: it leaves the function blank, or every name if there is none. */
static bool is_unlabelled(const struct text_table *t, const struct table_row *row)
{
	for (size_t i = 0; i < t->keys.count; i++)
		if (row->cells[t->keys.items[i].position].len &&
		    (t->keys.items[i].role == ROLE_SYMBOL || !table_has(t, ROLE_SYMBOL)))
			return false;
	return true;
}

void table_find_groups(struct text_table *t)
{
	const struct table_row *rows = t->head.rows.items;

	for (size_t c = t->columns.count; c-- > 0 && span_is(label_of(t, rows), "ALL");)
		if (t->columns.items[c].role == ROLE_NONE && span_is(rows[0].cells[c], "ALL"))
			t->groups = c;
	for (size_t i = 1; i < t->head.rows.count; i++) {
		const uint32_t *above = rows[i - 1].key.names;
		const struct span module = table_name(t, rows[i].key.names[ROLE_MODULE]);

		/* A pivot table has a module's subtotal under its rows, or over them. */
		t->merged_modules |=
			above[ROLE_MODULE]
				? i == 1 && is_unlabelled(t, rows) && !module.len
				: span_ends(module, " Total") && !span_is(module, "Grand Total");
		t->lists_regions |= t->groups != NO_COLUMN && !is_group_row(t, &rows[i]);
	}
}

static bool is_footer_by_name(const struct text_table *t, const struct table_row *row)
{
	const uint32_t *names = row->key.names;
	const struct span label = label_of(t, row);
	const bool root = (t->nested || span_is(label, "ALL")) && row->line == t->first_line;

	if (is_group_row(t, row))
		return t->lists_regions || root || span_ends(label, "FLT");
	if (label_is_footer(table_name(t, names[ROLE_MODULE])))
		return true;
	if (!names[subject_of(t)])
		return table_has_code(t) && !names[ROLE_MODULE] ? label.len
								: label_is_footer(label);
	if (root || t->bare_is_module)
		return label_is_footer(label);
	return label_is_never_code(label) ||
	       (!table_has_code(t) && label_statistic(label) == STATISTIC_OTHER);
}

bool table_take_footer(struct text_table *t, const struct table_row *row)
{
	if (t->reader->options->footers == FOOTERS_KEEP || row->key.mark ||
	    !is_footer_by_name(t, row))
		return false;
	t->footer_line = row->line;
	return true;
}

static void count_in(struct row_statistics *s, uint64_t line, struct amount value)
{
	const double x = amount_as_real(value);

	if (!value.kind)
		return;
	s->min = s->count && s->min < x ? s->min : x;
	s->max = s->count && s->max > x ? s->max : x;
	s->sum += x;
	s->count++;
	s->real |= value.kind == AMOUNT_REAL;
	s->last_line = line > s->last_line ? line : s->last_line;
}

int table_add_or_defer(struct text_table *t, const struct table_row *row,
		       const struct amount *values, struct error *err)
{
	const struct span label = label_of(t, row);
	const bool labelled = label_statistic(label);

	if (t->reader->options->footers == FOOTERS_KEEP || row->key.mark ||
	    !(labelled || is_unlabelled(t, row))) {
		count_in(&t->block, row->line, values[0]);
		return table_add_entry(t, row, values, err);
	}

	const uint32_t name = labelled ? builder_name(&t->reader->builder, label) : 0;

	ARRAY_PUSH(t->deferred, (struct deferred_row){ *row, name, .above = t->block });
	for (size_t m = 0; m < t->metrics.count; m++)
		ARRAY_PUSH(t->deferred_values, values[m]);
	t->block = (struct row_statistics){ 0 };
	table_add_profile(t, &row->key); /* in its turn, since the first profile is the baseline */
	return 0;
}

/* As in the row for "all" threads, for rank "*" of a call site, or for the "mean" of repeats. */
static bool stands_for_several(struct span name, enum role role)
{
	return word_in("* all", role == ROLE_PART ? span_take_last(&name, is_word_byte) : name) ||
	       (role == ROLE_REPEAT ? label_statistic(name) : label_is_footer(name));
}

/* Drops the entries that stand for several in this role, if other entries list the parts. */
static void drop_sums(struct text_table *t, enum role role)
{
	const struct entry_key *keys = t->entries.keys.items;
	const size_t count = table_has(t, role) ? t->entries.values.count : 0;
	size_t sums = 0;

	for (size_t i = 0; i < count; i++)
		sums += stands_for_several(table_name(t, keys[i].names[role]), role);
	for (size_t i = 0; i < count && sums && sums < count; i++)
		t->entries.values.items[i].dropped |=
			stands_for_several(table_name(t, keys[i].names[role]), role);
}

/* The rows that a footer would be about. */
struct footer_scope {
	uint32_t bench, run, repeat, event, module;
};

struct footer_search {
	struct text_table *table;
	MAP(struct footer_scope, struct row_statistics) scopes;
	const struct deferred_row *doubt; /* the first row that may be either, or NULL */
	bool has_totals; /* some row has proved to be a total, so the rows in doubt are footers */
};

enum row_kind {
	ROW_DATA,
	ROW_FOOTER,
	ROW_IN_DOUBT,
};

static struct row_statistics *scope_of(struct footer_search *s, const uint32_t *names,
				       bool in_module)
{
	const struct footer_scope scope = { table_has_code(s->table) ? names[ROLE_BENCH] : 0,
					    names[ROLE_RUN], names[ROLE_REPEAT], names[ROLE_EVENT],
					    in_module ? names[ROLE_MODULE] : EVERY_MODULE };

	return MAP_ADD(s->scopes, &scope);
}

static void count_row(struct footer_search *s, const uint32_t *names, uint64_t line,
		      struct amount value)
{
	count_in(scope_of(s, names, false), line, value);
	if (names[ROLE_SYMBOL])
		count_in(scope_of(s, names, true), line, value);
}

/* Whether a value is that statistic of some rows, as nearly as printed numbers can be. */
static bool holds(const struct text_table *t, double value, enum statistic statistic,
		  const struct row_statistics *rows)
{
	const double slack =
		rows->real || t->metrics.items[0].has_units ? ROUNDING * fabs(value) : 0;

	if (statistic <= STATISTIC_SUM)
		return rows->count && fabs(value - rows->sum) <= slack;
	if (statistic == STATISTIC_OTHER || rows->min == rows->max)
		return false;
	if (statistic == STATISTIC_MEAN)
		return fabs(value - rows->sum / (double)rows->count) <= (slack > 0 ? slack : 0.5);
	return value == (statistic == STATISTIC_MAX ? rows->max : rows->min);
}

/* A row that is called Total, or nothing. A table of top rows may have a total above their sum. */
static enum row_kind classify_total(struct footer_search *s, const struct deferred_row *d,
				    double value, const struct row_statistics *scope)
{
	const struct text_table *t = s->table;
	const bool capital = label_is_capitalized(table_name(t, d->label));
	const struct row_statistics *terms =
		holds(t, value, STATISTIC_TOTAL, scope) ? scope : &d->above;

	if (!holds(t, value, STATISTIC_TOTAL, terms))
		return capital && value >= scope->max ? ROW_IN_DOUBT : ROW_DATA;
	s->has_totals |= terms->count > 1;
	return capital || terms->count > 1 ? ROW_FOOTER : ROW_IN_DOUBT;
}

/* A function called Sum or Max may hold that statistic by chance, so it is only ever in doubt. */
static enum row_kind classify(struct footer_search *s, const struct deferred_row *d, double value)
{
	const struct text_table *t = s->table;
	const uint32_t *names = d->row.key.names;
	const struct span label = table_name(t, d->label);
	const enum statistic statistic = label_statistic(label);
	const bool in_module = names[ROLE_MODULE] && (names[ROLE_SYMBOL] || !d->label);
	const struct row_statistics *scope = scope_of(s, names, in_module);
	const bool last = d->row.line > scope->last_line;
	const bool in_no_run = (table_has(t, ROLE_BENCH) || table_has(t, ROLE_RUN)) &&
			       !names[ROLE_BENCH] && !names[ROLE_RUN] && scope->count == 0;
	const bool below_footer =
		!in_module && scope->last_line < t->footer_line && t->footer_line < d->row.line;

	if (in_no_run || below_footer || (last && label_is_capitalized(label) && isnan(value)) ||
	    (last && d->label && t->reader->options->footers == FOOTERS_DROP))
		return ROW_FOOTER;
	if (!d->label ||
	    (statistic == STATISTIC_TOTAL && (!span_is(label, "total") || (last && !in_module))))
		return classify_total(s, d, value, scope);
	if (!holds(t, value, statistic, scope) ||
	    (!last && (statistic > STATISTIC_SUM || scope->count < 2)))
		return ROW_DATA;
	return statistic == STATISTIC_MEAN && !table_has_code(t) ? ROW_FOOTER : ROW_IN_DOUBT;
}

/* A row that turns out to be data counts toward the totals below it. */
static int settle(struct footer_search *s, size_t n, struct error *err)
{
	struct text_table *t = s->table;
	const struct deferred_row *d = &t->deferred.items[n];
	const struct amount *values = &t->deferred_values.items[n * t->metrics.count];
	const enum row_kind kind = classify(s, d, amount_as_real(values[0]));

	if (kind == ROW_IN_DOUBT && !s->doubt)
		s->doubt = d;
	if (kind == ROW_FOOTER)
		t->footer_line = d->row.line;
	if (kind != ROW_DATA)
		return 0;
	count_row(s, d->row.key.names, d->row.line, values[0]);
	return table_add_entry(t, &d->row, values, err);
}

int table_drop_footers(struct text_table *t, struct error *err)
{
	static const enum role roles[] = { ROLE_REPEAT, ROLE_THREAD, ROLE_WINDOW, ROLE_PROCESS,
					   ROLE_PART };
	struct footer_search s = { .table = t };
	int status = 0;

	for (size_t i = 0; i < COUNT_OF(roles) && t->reader->options->footers != FOOTERS_KEEP; i++)
		drop_sums(t, roles[i]);
	for (uint32_t i = 0; i < t->entries.values.count && t->deferred.count; i++)
		if (!t->entries.values.items[i].dropped)
			count_row(&s, t->entries.keys.items[i].names,
				  t->entries.values.items[i].line,
				  table_value(t, i, t->metrics.items));
	for (size_t n = 0; n < t->deferred.count && status == 0; n++)
		status = settle(&s, n, err);
	MAP_RELEASE(s.scopes);
	if (status < 0 || !s.doubt || s.has_totals || t->reader->options->footers == FOOTERS_DROP)
		return status;
	return table_error(t->reader, s.doubt->row.line, err,
			   "'%s' may be a footer or a name (--footers keep); drop it as in: %s",
			   error_excerpt(table_name(t, s.doubt->label)).text,
			   table_hint(t->reader, "--footers drop"));
}
