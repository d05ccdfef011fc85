/* Drops totals, subtotals and other statistics, and tells them from functions of those names. */
#include "readers/table/reader.h"

#define ROUNDING 0.01 /* of a sum and its terms, each to three digits */
#define EVERY_MODULE UINT32_MAX

static const char *const labels[] = {
	[STATISTIC_TOTAL] = "total totals sum subtotal overall all gesamt summe",
	[STATISTIC_MEAN] = "mean average avg",
	[STATISTIC_MAX] = "max maximum",
	[STATISTIC_MIN] = "min minimum",
	[STATISTIC_OTHER] = "median geomean stddev stdev",
};

static bool keeps_footers(const struct table *t)
{
	return t->reader->options->footers == FOOTERS_KEEP;
}

static bool is_capitalized(struct span label)
{
	return label.len && label.ptr[0] >= 'A' && label.ptr[0] <= 'Z';
}

static bool is_group_total(struct span label)
{
	return span_ends(label, " Total") || span_ends(label, "Subtotal") ||
	       span_is_nocase(label, "grand total") ||
	       (label.len == strlen("(total)") && word_in("(total) [total] <total>", label));
}

/* Also "Total:", "Mean abs. diff" and "Total (5 rows)", but not "max (stats.py:12)". */
static enum statistic statistic_of(struct span label)
{
	if (is_group_total(label) || span_ends(label, " total"))
		return STATISTIC_TOTAL;
	if (!span_chop(&label, ":"))
		span_chop(&label, ".");

	const struct span word = span_take(&label, is_letter);

	if (!word.len || (label.len && (label.ptr[0] != ' ' || span_contains(label, ":"))))
		return STATISTIC_NONE;
	for (enum statistic s = STATISTIC_TOTAL; s < COUNT_OF(labels); s++)
		if (word_in(labels[s], word))
			return s;
	return STATISTIC_NONE;
}

bool table_is_footer_label(struct span label, bool symbol)
{
	return (span_ends(label, ":") || is_group_total(label) ||
		(!symbol && (is_capitalized(label) || span_is(label, "total")) &&
		 !span_contains(label, " "))) &&
	       statistic_of(label);
}

/* What the row is called: its function or module, else a statistic in any cell, else nothing. */
static struct span label_of(const struct table *t, const struct table_row *row)
{
	const uint32_t *names = row->key.names;

	if (names[ROLE_SYMBOL] || names[ROLE_MODULE])
		return table_name(t, names[names[ROLE_SYMBOL] ? ROLE_SYMBOL : ROLE_MODULE]);
	for (size_t i = 0; i < t->columns.count; i++)
		if (statistic_of(row->cells[i]))
			return row->cells[i];
	return SPAN("");
}

/*
 * Score-P starts with a row that is "ALL" both by name and in a column of groups. If functions are
 * listed too, a row that is named after its group is a subtotal.
 */
void table_find_groups(struct table *t)
{
	const struct table_row *rows = t->head.rows.items;
	const struct span total = table_name(t, rows[0].key.names[ROLE_SYMBOL]);

	for (size_t i = 1; i < t->head.rows.count; i++)
		t->merged_modules |=
			!rows[i - 1].key.names[ROLE_MODULE] &&
			span_ends(table_name(t, rows[i].key.names[ROLE_MODULE]), " Total") &&
			!span_is(table_name(t, rows[i].key.names[ROLE_MODULE]), "Grand Total");
	for (size_t c = 0; c < t->columns.count && span_is(total, "ALL"); c++) {
		if (t->columns.items[c].role != ROLE_NONE || !span_equal(rows[0].cells[c], total))
			continue;
		for (size_t i = 1; i < t->head.rows.count; i++)
			if (!span_equal(rows[i].cells[c], label_of(t, &rows[i])))
				t->groups = c;
		return;
	}
}

/* Google Benchmark gives f_mean, f_median and so on, after the repeats of f or in their place. */
static bool summarizes_repeats(const struct table *t, struct span name)
{
	struct table_reader *r = t->reader;
	const struct span suffix = span_take_last(&name, is_letter);

	if (!span_chop(&name, "_") || !word_in("mean median stddev cv bigo rms", suffix))
		return false;
	if (!names_find(&r->builder.names, name))
		return t->google_benchmark && !span_is(suffix, "mean");
	r->scratch.len = 0;
	buffer_add(&r->scratch, name);
	buffer_add_string(&r->scratch, "_stddev");
	return t->google_benchmark || names_find(&r->builder.names, buffer_span(&r->scratch));
}

bool table_is_footer(const struct table *t, const struct table_row *row)
{
	const struct span label = label_of(t, row);
	const bool root = (t->nested || span_is(label, "ALL")) && row->line == t->first_line;

	return !keeps_footers(t) && !row->key.mark &&
	       (table_is_footer_label(label, row->key.names[ROLE_SYMBOL] && !root) ||
		table_is_footer_label(table_name(t, row->key.names[ROLE_MODULE]), false) ||
		(t->groups != NO_COLUMN && span_equal(row->cells[t->groups], label)) ||
		summarizes_repeats(t,
				   label.len ? label : table_name(t, row->key.names[ROLE_BENCH])));
}

/* A sum often has no label: it leaves the function blank, or every name if there is none. */
static bool is_unlabelled(const struct table *t, const struct table_row *row)
{
	for (size_t i = 0; i < t->keys.count; i++)
		if (row->cells[t->keys.items[i].position].len &&
		    (t->keys.items[i].role == ROLE_SYMBOL || !table_has(t, ROLE_SYMBOL)))
			return false;
	return true;
}

static void count_in(struct figures *f, uint64_t line, struct amount value)
{
	const double x = amount_as_real(value);

	if (!value.kind)
		return;
	f->min = f->count && f->min < x ? f->min : x;
	f->max = f->count && f->max > x ? f->max : x;
	f->sum += x;
	f->count++;
	f->real |= value.kind == AMOUNT_REAL;
	f->last_line = line > f->last_line ? line : f->last_line;
}

int table_add_or_defer(struct table *t, const struct table_row *row, const struct amount *values,
		       struct error *err)
{
	const struct span label = label_of(t, row);
	const enum statistic statistic = statistic_of(label);

	if (keeps_footers(t) || row->key.mark || !(statistic || is_unlabelled(t, row))) {
		count_in(&t->block, row->line, values[0]);
		return table_add_entry(t, row, values, err);
	}

	const struct deferred_row c = {
		.row = *row,
		.label = statistic ? builder_name(&t->reader->builder, label) : 0,
		.statistic = statistic ? statistic : STATISTIC_TOTAL,
		.value = amount_as_real(values[0]),
		.above = t->block,
		.capital = statistic && is_capitalized(label),
		.rounded = t->metrics.items[0].has_units,
	};

	t->block = (struct figures){ 0 };
	/* Profiles are numbered as they appear, since the first is the baseline. */
	if (!table_add_profile(t, &row->key))
		return error_memory(err);
	for (size_t m = 0; m < t->metrics.count; m++)
		if (!ARRAY_TRY_PUSH(t->deferred_values, values[m]))
			return error_memory(err);
	return ARRAY_TRY_PUSH(t->deferred, c) ? 0 : error_memory(err);
}

/* As in the row for "all" threads, for rank "*" of a call site, or for the "mean" of repeats. */
static bool stands_for_several(struct span name, enum role role)
{
	return word_in("* all", role == ROLE_PART ? span_take_last(&name, is_word_byte) : name) ||
	       (role == ROLE_REPEAT ? statistic_of(name) : table_is_footer_label(name, false));
}

role_set table_find_sums(const struct table *t, const struct entry_key *key)
{
	static const enum role roles[] = { ROLE_REPEAT, ROLE_THREAD, ROLE_WINDOW, ROLE_PROCESS,
					   ROLE_PART };
	role_set sums = 0;

	for (const enum role *role = roles; role < roles + COUNT_OF(roles); role++)
		if (table_has(t, *role) &&
		    stands_for_several(table_name(t, key->names[*role]), *role))
			sums |= ROLE_BIT(*role);
	return keeps_footers(t) ? 0 : sums;
}

/* The rows that a footer would be about. */
struct scope {
	uint32_t bench, run, repeat, event, module;
};

struct footer_search {
	struct table *table;
	size_t subtotals; /* deferred rows that are the sum of the rows next to them */
	MAP(struct scope, struct figures) figures;
};

enum row_kind {
	IS_DATA,
	IS_FOOTER,
	IS_EITHER,
};

/* NULL when memory runs out. */
static struct figures *figures_of(struct footer_search *s, const uint32_t *names, uint32_t module)
{
	const struct scope scope = { names[ROLE_BENCH], names[ROLE_RUN], names[ROLE_REPEAT],
				     names[ROLE_EVENT], module };

	return MAP_TRY_ADD(s->figures, &scope);
}

static bool count_row(struct footer_search *s, const uint32_t *names, uint64_t line,
		      struct amount value)
{
	const uint32_t modules[] = { EVERY_MODULE, names[ROLE_MODULE] };

	for (size_t i = 0; i < (names[ROLE_SYMBOL] ? 2 : 1); i++) {
		struct figures *f = figures_of(s, names, modules[i]);

		if (!f)
			return false;
		count_in(f, line, value);
	}
	return true;
}

static bool agrees(const struct figures *f, const struct deferred_row *c)
{
	const double slack = f->real || c->rounded ? ROUNDING * fabs(c->value) : 0;

	if (f->count == 0 || c->statistic == STATISTIC_OTHER)
		return false;
	if (c->statistic == STATISTIC_TOTAL)
		return fabs(c->value - f->sum) <= slack;
	if (c->statistic == STATISTIC_MEAN)
		return fabs(c->value - f->sum / (double)f->count) <= (slack > 0 ? slack : 0.5);
	return c->value == (c->statistic == STATISTIC_MAX ? f->max : f->min);
}

/* Agreeing with a single row proves nothing, unless the label is capitalized. */
static bool is_sum_of(const struct figures *block, const struct deferred_row *c)
{
	return c->statistic == STATISTIC_TOTAL && (c->capital || block->count > 1) &&
	       agrees(block, c);
}

/* A function's value often equals another's, so agreeing with one row proves nothing. */
static enum row_kind classify_lower_case(const struct figures *f, const struct deferred_row *c,
					 bool last)
{
	if (!agrees(f, c))
		return IS_DATA;
	if (c->statistic == STATISTIC_TOTAL && last && f->count > 1)
		return IS_FOOTER;
	if (c->statistic == STATISTIC_TOTAL)
		return c->label && (last || f->count > 1) ? IS_EITHER : IS_DATA;
	if (!last || f->min == f->max)
		return IS_DATA;
	return c->statistic == STATISTIC_MEAN ? IS_FOOTER : IS_EITHER;
}

/* A total may exceed the sum, since a table may list only the top rows. */
static enum row_kind classify_capitalized(const struct figures *f, const struct deferred_row *c,
					  bool last)
{
	if (f->count == 0 || (agrees(f, c) && (last || c->statistic == STATISTIC_TOTAL)))
		return IS_FOOTER;
	if (c->statistic == STATISTIC_TOTAL && c->value > f->sum)
		return last ? IS_FOOTER : IS_EITHER;
	if (!last || c->statistic == STATISTIC_MIN)
		return IS_DATA;
	if (c->statistic == STATISTIC_TOTAL || c->statistic == STATISTIC_MAX)
		return c->value > f->max ? IS_EITHER : IS_DATA;
	return c->value > f->min && c->value < f->max ? IS_EITHER : IS_DATA;
}

/* Whether it is about one module, rather than about all. */
static bool is_in_module(const struct deferred_row *c)
{
	const uint32_t *names = c->row.key.names;

	return names[ROLE_MODULE] && (names[ROLE_SYMBOL] || !c->label);
}

static enum row_kind classify(const struct footer_search *s, const struct deferred_row *c,
			      const struct figures *f)
{
	const struct table *t = s->table;
	const uint32_t *names = c->row.key.names;
	const bool last = c->row.line > f->last_line;
	const bool in_no_run = (table_has(t, ROLE_BENCH) || table_has(t, ROLE_RUN)) &&
			       !names[ROLE_BENCH] && !names[ROLE_RUN] && f->count == 0;
	const bool about_no_code = table_has_code(t) && !names[ROLE_MODULE] && !names[ROLE_SYMBOL];

	/* One function called "total" may equal its neighbours' sum by chance. */
	if ((c->label && (t->reader->options->footers == FOOTERS_DROP || about_no_code)) ||
	    (c->subtotal && (c->capital || !c->label || s->subtotals > 1)))
		return IS_FOOTER;
	if (is_in_module(c))
		return (c->capital || !c->label) && c->statistic == STATISTIC_TOTAL && agrees(f, c)
			       ? IS_FOOTER
			       : IS_DATA;
	if (in_no_run || (last && f->footer_line && c->row.line > f->footer_line) ||
	    (c->capital && ((last && isnan(c->value)) || t->bare_is_module)))
		return IS_FOOTER;
	return c->capital ? classify_capitalized(f, c, last) : classify_lower_case(f, c, last);
}

static int settle(struct footer_search *s, size_t n, bool final, struct error *err)
{
	struct table *t = s->table;
	struct deferred_row *c = &t->deferred.items[n];
	const struct table_row *row = &c->row;
	const uint32_t *names = row->key.names;
	const struct amount *values = &t->deferred_values.items[n * t->metrics.count];
	struct figures *f =
		figures_of(s, names, is_in_module(c) ? names[ROLE_MODULE] : EVERY_MODULE);

	if (!f)
		return error_memory(err);

	const enum row_kind kind = classify(s, c, f);

	if (kind == IS_EITHER && final)
		return table_error(t->reader, row->line, err,
				   "'%s' may be a footer or a name; say whether to keep or drop "
				   "such rows, as in: %s",
				   error_excerpt(table_name(t, c->label)).text,
				   table_hint(t->reader, "--footers drop"));
	c->settled = kind != IS_EITHER;
	/* A total that agrees shows that the rows in doubt above it were not counted. */
	if (kind == IS_FOOTER && row->line > f->last_line && is_sum_of(f, c))
		f->footer_line = f->last_line;
	else if (kind == IS_FOOTER && row->line > f->last_line && !f->footer_line)
		f->footer_line = row->line;
	if (kind != IS_DATA)
		return 0;
	if (!count_row(s, names, row->line, values[0]))
		return error_memory(err);
	return table_add_entry(t, row, values, err);
}

/*
 * Deferred rows are classified from the top, and those that are data count toward the later ones.
 * A row in doubt waits for a second round, as a footer below it may settle the matter.
 */
static int settle_all(struct footer_search *s, struct error *err)
{
	const struct table *t = s->table;

	for (uint32_t i = 0; i < t->entries.values.count; i++)
		if (!table_drops(t, i) &&
		    !count_row(s, t->entries.keys.items[i].names, t->entries.values.items[i].line,
			       table_value(t, i, t->metrics.items)))
			return error_memory(err);
	for (size_t n = 0; n < t->deferred.count; n++) {
		struct deferred_row *c = &t->deferred.items[n];

		c->subtotal = is_sum_of(&c->above, c) ||
			      is_sum_of(n + 1 < t->deferred.count ? &c[1].above : &t->block, c);
		s->subtotals += c->subtotal;
	}
	for (int round = 1; round <= 2; round++)
		for (size_t n = 0; n < t->deferred.count; n++)
			if (!t->deferred.items[n].settled && settle(s, n, round == 2, err) < 0)
				return -1;
	return 0;
}

int table_drop_footers(struct table *t, struct error *err)
{
	struct footer_search s = { .table = t };
	const int status = t->deferred.count ? settle_all(&s, err) : 0;

	MAP_RELEASE(s.figures);
	return status;
}
