/* Tells a Total or Max under a table from a function of that name, by doing the arithmetic. */
#include "readers/table/intake.h"

#define ROUNDING 0.005
#define EVERY_MODULE UINT32_MAX

/* The rows that a footer would be about. */
struct scope {
	uint32_t bench, run, repeat, event, module;
};

/* Of the main metric. */
struct figures {
	size_t count, last_entry;
	double sum, min, max;
	bool real;
	size_t footer; /* one more than the first entry known to be below them all, or 0 */
};

struct audit {
	SET(struct scope) scopes;
	ARRAY(struct figures) figures;
};

enum verdict {
	IS_DATA,
	IS_FOOTER,
	IS_EITHER,
};

#define LONGEST_LABEL strlen("subtotal")

static const char *const labels[] = {
	[STATISTIC_TOTAL] = "total totals sum subtotal overall gesamt summe",
	[STATISTIC_MEAN] = "mean average avg",
	[STATISTIC_MAX] = "max maximum",
	[STATISTIC_MIN] = "min minimum",
	[STATISTIC_OTHER] = "median geomean stddev stdev",
};

static bool is_capital(char c)
{
	return c >= 'A' && c <= 'Z';
}

static bool is_name_char(char c)
{
	return is_letter(c) || is_digit(c) || c == '_';
}

static bool is_group_total(struct span label)
{
	return span_ends(label, " Total") || span_is_nocase(label, "grand total");
}

/* Also "Total:", "Mean abs. diff" and "Total (5 rows)", but not "max (stats.py:12)". */
enum statistic table_statistic(struct span label)
{
	if (is_group_total(label))
		return STATISTIC_TOTAL;
	if (!span_chop(&label, ":"))
		span_chop(&label, ".");

	const struct span word = span_take(&label, is_name_char);

	if (word.len > LONGEST_LABEL ||
	    (label.len && (label.ptr[0] != ' ' || span_contains(label, ":"))))
		return STATISTIC_NONE;
	for (enum statistic s = STATISTIC_TOTAL; s < COUNT_OF(labels); s++)
		if (table_words_hold(labels[s], word))
			return s;
	return STATISTIC_NONE;
}

bool table_is_surely_footer(struct span label, bool symbol)
{
	return label.len &&
	       (span_ends(label, ":") || is_group_total(label) ||
		(!symbol && (is_capital(label.ptr[0]) || span_is(label, "total")) &&
		 !span_contains(label, " "))) &&
	       table_statistic(label);
}

static struct figures *figures_of(struct audit *a, const struct entry_key *key, uint32_t module)
{
	const struct scope scope = { key->names[ROLE_BENCH], key->names[ROLE_RUN],
				     key->names[ROLE_REPEAT], key->names[ROLE_EVENT], module };
	const size_t id = SET_ADD(a->scopes, &scope);

	return !SET_FAILED(a->scopes) && ARRAY_EXTEND(a->figures, id + 1) ? &a->figures.items[id]
									  : NULL;
}

static bool count_in(struct figures *f, size_t entry, struct amount value)
{
	const double x = amount_as_real(value);

	if (f && value.kind) {
		f->min = f->count && f->min < x ? f->min : x;
		f->max = f->count && f->max > x ? f->max : x;
		f->sum += x;
		f->count++;
		f->real |= value.kind == AMOUNT_REAL;
		f->last_entry = entry > f->last_entry ? entry : f->last_entry;
	}
	return f != NULL;
}

static bool count_entry(struct audit *a, const struct intake *s, size_t entry)
{
	const struct entry_key *key = &s->keys.items[entry];
	const struct amount value = table_value(s, entry, 0);

	return count_in(figures_of(a, key, EVERY_MODULE), entry, value) &&
	       (!key->names[ROLE_SYMBOL] ||
		count_in(figures_of(a, key, key->names[ROLE_MODULE]), entry, value));
}

static bool agrees(const struct figures *f, enum statistic statistic, double x)
{
	const double slack = f->real ? ROUNDING * fabs(x) : 0;

	if (statistic == STATISTIC_TOTAL)
		return fabs(x - f->sum) <= slack;
	if (statistic == STATISTIC_MEAN)
		return fabs(x - f->sum / (double)f->count) <= (f->real ? slack : 0.5);
	return statistic != STATISTIC_OTHER && x == (statistic == STATISTIC_MAX ? f->max : f->min);
}

/* A function's value often equals another's, so agreeing with the extremes proves nothing. */
static enum verdict judge_lower_case(const struct figures *f, const struct entry *e, double x,
				     bool last)
{
	if (f->count == 0 || !agrees(f, e->statistic, x))
		return IS_DATA;
	if (e->statistic == STATISTIC_TOTAL && f->count == 1)
		return last && e->label ? IS_EITHER : IS_DATA;
	if (e->statistic == STATISTIC_TOTAL)
		return last ? IS_FOOTER : e->label ? IS_EITHER : IS_DATA;
	if (!last || f->min == f->max)
		return IS_DATA;
	return e->statistic == STATISTIC_MEAN ? IS_FOOTER : IS_EITHER;
}

/* A total may exceed the sum, since a table may list only the top rows. */
static enum verdict judge_capital(const struct figures *f, enum statistic statistic, double x,
				  bool last)
{
	if (f->count == 0 || (agrees(f, statistic, x) && (last || statistic == STATISTIC_TOTAL)))
		return IS_FOOTER;
	if (statistic == STATISTIC_TOTAL && x > f->sum)
		return last ? IS_FOOTER : IS_EITHER;
	if (!last || statistic == STATISTIC_MIN)
		return IS_DATA;
	if (statistic == STATISTIC_TOTAL || statistic == STATISTIC_MAX)
		return x > f->max ? IS_EITHER : IS_DATA;
	return x > f->min && x < f->max ? IS_EITHER : IS_DATA;
}

static bool has_module(const struct entry_key *key)
{
	return key->names[ROLE_SYMBOL] && key->names[ROLE_MODULE];
}

static enum verdict judge(const struct intake *s, size_t entry, const struct figures *f)
{
	const struct entry *e = &s->entries.items[entry];
	const struct entry_key *key = &s->keys.items[entry];
	const bool capital = is_capital(names_get(&s->names, e->label).ptr[0]);
	const bool last = entry >= f->last_entry;
	const bool stray = s->roles & (ROLE_BIT(ROLE_BENCH) | ROLE_BIT(ROLE_RUN)) &&
			   !key->names[ROLE_BENCH] && !key->names[ROLE_RUN] && f->count == 0;
	const double x = amount_as_real(table_value(s, entry, 0));

	if (s->options->footers == FOOTERS_DROP && e->label)
		return IS_FOOTER;
	if (has_module(key))
		return capital && e->statistic == STATISTIC_TOTAL && f->count &&
				       agrees(f, STATISTIC_TOTAL, x)
			       ? IS_FOOTER
			       : IS_DATA;
	if (stray || (last && f->footer && entry >= f->footer) ||
	    (capital && ((last && isnan(x)) || s->bare_is_module)))
		return IS_FOOTER;
	/* A symbol or module is what the row is about; a label anywhere else stands for neither. */
	if (e->label && s->roles & (ROLE_BIT(ROLE_MODULE) | ROLE_BIT(ROLE_SYMBOL)) &&
	    !key->names[ROLE_SYMBOL] && !key->names[ROLE_MODULE])
		return IS_FOOTER;
	return capital ? judge_capital(f, e->statistic, x, last) : judge_lower_case(f, e, x, last);
}

/* A total that agrees shows that the rows in doubt above it were not counted. */
static void note_footer(struct figures *f, enum statistic statistic, size_t entry, double x)
{
	if (statistic == STATISTIC_TOTAL && agrees(f, statistic, x))
		f->footer = f->last_entry + 1;
	else if (!f->footer)
		f->footer = entry + 1;
}

static struct figures *scope_of(struct audit *a, const struct entry_key *key)
{
	return figures_of(a, key, has_module(key) ? key->names[ROLE_MODULE] : EVERY_MODULE);
}

/*
 * Rows are judged from the top, and those found to be data count toward the later ones. What is in
 * doubt waits for a second round, as a footer below it settles the matter.
 */
static int judge_all(struct audit *a, struct intake *s, bool final, struct error *err)
{
	for (size_t i = 0; i < s->entries.count; i++) {
		struct entry *e = &s->entries.items[i];

		if (!e->statistic)
			continue;

		struct figures *f = scope_of(a, &s->keys.items[i]);

		if (!f)
			return error_memory(err);

		const enum verdict verdict = judge(s, i, f);

		if (verdict == IS_EITHER && final)
			return table_error(s, e->line, err,
					   "'%s' may be a footer or a name; give parse-table "
					   "--footers drop or --footers keep",
					   names_get(&s->names, e->label).ptr);
		e->dropped = verdict == IS_FOOTER;
		if (e->dropped && i >= f->last_entry)
			note_footer(f, e->statistic, i, amount_as_real(table_value(s, i, 0)));
		if (verdict != IS_EITHER)
			e->statistic = STATISTIC_NONE;
		if (verdict == IS_DATA && !count_entry(a, s, i))
			return error_memory(err);
	}
	return 0;
}

int table_drop_footers(struct intake *s, struct error *err)
{
	struct audit a = { 0 };
	bool needed = false;
	int status = 0;

	for (size_t i = 0; i < s->entries.count; i++)
		needed |= s->entries.items[i].statistic != STATISTIC_NONE;
	for (size_t i = 0; i < s->entries.count && needed && status == 0; i++)
		if (!s->entries.items[i].statistic && !count_entry(&a, s, i))
			status = error_memory(err);
	if (status == 0 && (judge_all(&a, s, false, err) < 0 || judge_all(&a, s, true, err) < 0))
		status = -1;
	SET_RELEASE(a.scopes);
	ARRAY_RELEASE(a.figures);
	return status;
}
