#include "readers/table/entries.h"

#include <inttypes.h>

/* Spreadsheets, and our own output, put ' before what would be taken as a formula. */
static struct span plain_name(struct span cell)
{
	if (cell.len > 1 && cell.ptr[0] == '\'' && strchr("=+-@", cell.ptr[1]))
		return span_from(cell, 1);
	span_chop(&cell, " (inline)"); /* as pprof marks a function */
	span_chop(&cell, " (partial-inline)");
	if (cell.len > strlen(UNKNOWN_NAME))
		return cell;
	return word_in(UNKNOWN_NAME " - n/a", cell) || span_is(cell, "NA") ? SPAN("") : cell;
}

/* perf report --verbose puts an address before the mark. */
static enum code_mark take_mark(struct span *symbol)
{
	struct span rest =
		span_starts(*symbol, "0x") ? span_from(*symbol, span_find(*symbol, "[")) : *symbol;
	const bool kernel = span_skip(&rest, "[k]") || span_skip(&rest, "[g] ");

	if (!kernel && !span_skip(&rest, "[.]") && !span_skip(&rest, "[u] ") &&
	    !span_skip(&rest, "[H] "))
		return MARK_NONE;
	*symbol = rows_trim(rest);
	return kernel ? MARK_KERNEL : MARK_USER;
}

/* A second column with the same role adds to the name, and so does a line to its source. */
static void read_name(struct table_reader *r, struct entry_key *key, enum role role,
		      struct span cell)
{
	/* Ranks and addresses are many, and need not be told apart if all rows add up. */
	if (role == ROLE_PART && r->options->duplicates == DUPLICATES_ADD && cell.len &&
	    is_digit(*cell.ptr))
		return;
	if (role == ROLE_SYMBOL)
		key->mark = take_mark(&cell);
	cell = plain_name(cell);
	if (role != ROLE_LINE)
		table_extend_name(r, &key->names[role], " ", cell);
	else if (key->names[ROLE_SOURCE] || span_contains(cell, ":"))
		table_extend_name(r, &key->names[ROLE_SOURCE], ":", cell);
	else
		table_extend_name(r, &key->names[ROLE_PART], " ", cell);
}

int table_read_names(struct text_table *t, struct table_row *row, struct error *err)
{
	struct table_reader *r = t->reader;
	uint32_t *symbol = &row->key.names[ROLE_SYMBOL];

	row->key.names[ROLE_EVENT] = r->event;
	for (size_t i = 0; i < t->keys.count; i++) {
		struct span cell = row->cells[t->keys.items[i].position];

		if (memchr(cell.ptr, '\n', cell.len))
			return table_error(r, row->line, err,
					   "the name '%s' runs over a line end; is a quote open?",
					   error_excerpt(span_split(&cell, '\n')).text);
		read_name(r, &row->key, t->keys.items[i].role, cell);
	}
	t->bare_is_module |= row->key.mark && !table_has(t, ROLE_MODULE);

	const uint32_t hash = set_hash(&row->key, sizeof row->key);
	const struct index *index = &t->entries.keys.core.index;

	/* A large table's index is not in the cache. Fetch the slot while numbers are read. */
	if (index->size)
		__builtin_prefetch(&index->slots[hash & (index->size - 1)]);
	if (r->options->duplicates == DUPLICATES_ADD_PARTS)
		*symbol = builder_number_cut_name(&r->builder, hash + (uint32_t)t->header_line,
						  *symbol);
	return 0;
}

/* Text or whole numbers, under a heading that names no usual measure. */
static bool may_be_setting(const struct table_head *head, const struct table_column *c)
{
	const struct heading *h = &c->heading;

	if (c->role != ROLE_NONE || c->chosen || h->priority != PRIORITY_UNKNOWN || h->label ||
	    (h->count && !heading_has(h, "size thread")) || heading_has(h, "iterations"))
		return false;
	for (size_t i = 0; i < head->rows.count; i++) {
		const struct numeral n = numeral_parse(head->rows.items[i].cells[c->position]);

		if (n.with[DECIMAL_POINT].kind == AMOUNT_REAL ||
		    n.with[DECIMAL_COMMA].kind == AMOUNT_REAL)
			return false;
	}
	return true;
}

void table_find_settings(struct text_table *t)
{
	for (uint32_t i = 0; i < t->columns.count && t->settings.count < MAX_SETTINGS; i++)
		if (i != t->metrics.items[0].position &&
		    may_be_setting(&t->head, &t->columns.items[i]))
			ARRAY_PUSH(t->settings, i);
}

/* Unknown code may be anywhere, so its rows are always parts. */
static bool is_unknown_code(const struct text_table *t, const struct entry_key *key)
{
	if (table_has(t, ROLE_SYMBOL))
		return !key->names[ROLE_SYMBOL];
	return table_has(t, ROLE_MODULE) && !key->names[ROLE_MODULE];
}

/* The row repeats the names of the entry that was last looked up. */
static void note_duplicate(struct text_table *t, const struct table_row *row, uint64_t above)
{
	const uint32_t id = t->entries.last;
	struct duplicates *d = &t->duplicates;
	uint32_t varying = 0;

	if (!d->line)
		*d = (struct duplicates){ id, row->line, .above = above };
	for (size_t i = 0; i < t->settings.count; i++)
		if (row->settings[i] != t->setting_hashes.items[id * t->settings.count + i])
			varying |= 1U << i;
	d->varying |= varying;
	d->alike |= !varying;
}

/* Makes the key's entry if it is new, and sets t->entries.last. */
static struct table_entry *find_entry(struct text_table *t, const struct entry_key *key,
				      const uint32_t *settings)
{
	struct table_entry *entry = MAP_ADD(t->entries, key);

	if (entry->line)
		return entry;
	for (size_t i = 0; i < t->settings.count; i++)
		ARRAY_PUSH(t->setting_hashes, settings[i]);
	entry->profile = table_add_profile(t, key);
	return entry;
}

int table_add_entry(struct text_table *t, const struct table_row *row, const struct amount *values,
		    struct error *err)
{
	struct entry_key key = row->key;
	struct table_entry *entry = find_entry(t, &key, row->settings);

	if (t->reader->options->duplicates == DUPLICATES_REPEATS &&
	    (key.repeat = entry->repeats++) > 0)
		entry = find_entry(t, &key, row->settings);
	if (entry->line && !is_unknown_code(t, &key))
		note_duplicate(t, row, entry->line);
	entry->line = row->line;
	for (size_t m = 0; m < t->metrics.count; m++) {
		const struct optional_id metric = t->metrics.items[m].metric;

		if (has_id(metric) && builder_add(&t->reader->builder, t->entries.last,
						  id_of(metric), values[m], err) < 0)
			return table_error(t->reader, row->line, err, "%s", err->text);
	}
	return 0;
}

/* Settings become runs, unless the table has runs or benchmarks. --key must list all of those. */
static const char *settings_hint(const struct text_table *t)
{
	const bool bench =
		t->reader->job->run || table_has(t, ROLE_RUN) || table_has(t, ROLE_BENCH);
	const enum role role = bench ? ROLE_BENCH : ROLE_RUN;
	struct buffer keys = { 0 };

	for (size_t i = 0; i < t->columns.count; i++) {
		bool named = t->columns.items[i].role == role && !t->columns.items[i].chosen;

		for (size_t s = 0; s < t->settings.count; s++)
			named |= t->settings.items[s] == i && t->duplicates.varying >> s & 1;
		if (named)
			buffer_printf(&keys, "%s%s=%zu", keys.len ? "," : "", role_name(role).text,
				      i + 1);
	}

	const char *hint = table_hint(t->reader, "--key %s%s", buffer_string(&keys),
				      t->duplicates.alike ? " --duplicates repeats" : "");

	buffer_release(&keys);
	return hint;
}

int table_refuse_duplicates(const struct text_table *t, struct error *err)
{
	struct table_reader *r = t->reader;
	const struct duplicates *d = &t->duplicates;
	const uint32_t *names = t->entries.keys.items[d->entry].names;
	const enum role role = names[ROLE_SYMBOL]   ? ROLE_SYMBOL
			       : names[ROLE_MODULE] ? ROLE_MODULE
						    : t->keys.items[0].role;
	const struct excerpt name = error_excerpt(table_name(t, names[role]));

	if (!d->varying)
		return table_error(r, d->line, err,
				   "'%s' is also on line %" PRIu64 "; such rows may be parts "
				   "(--duplicates add) or repeats, as in: %s",
				   name.text, d->above, table_hint(r, "--duplicates repeats"));

	const size_t setting = t->settings.items[__builtin_ctz(d->varying)];

	return table_error(r, d->line, err,
			   "'%s' is also on line %" PRIu64 "; rows that differ in '%s' may be "
			   "parts (--duplicates add) or alternatives, as in: %s",
			   name.text, d->above, error_excerpt(t->columns.items[setting].text).text,
			   settings_hint(t));
}
