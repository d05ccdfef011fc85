/* Writes a table's entries as a profile for each benchmark, run and repeat. */
#include "readers/table/reader.h"

#define OVERLOADED UINT32_MAX

/* Totals and modules come from the first view, and whatever names symbols from the second. */
enum view_number {
	VIEW_MODULES,
	VIEW_FUNCTIONS,
	VIEW_COUNT,
};

struct table_writer {
	struct table *table;
	uint32_t bench;
	/* By module and symbol: its only signature, or OVERLOADED. */
	MAP(struct id_pair, uint32_t) signatures;
	double shares;	 /* the sum of the rows' shares, in percent */
	pair_set wholes; /* the profiles and events that those are shares of */
};

/* Overloads share a short name, and must not be added up under it. */
static bool note_signature(struct table_writer *w, const uint32_t *names)
{
	const struct id_pair function = { names[ROLE_MODULE], names[ROLE_SYMBOL] };
	uint32_t *only = MAP_TRY_ADD(w->signatures, &function);

	if (only)
		*only = *only && *only != names[ROLE_SIGNATURE] ? OVERLOADED
								: names[ROLE_SIGNATURE];
	return only;
}

/* False when memory runs out. */
static bool list_entry(struct table_writer *w, uint32_t id, struct amount share)
{
	struct entry *entries = w->table->entries.values.items;
	const struct entry_key *key = &w->table->entries.keys.items[id];
	struct entry_list *list = &w->table->profiles.values.items[entries[id].profile];

	*(list->last ? &entries[list->last - 1].next : &list->first) = id + 1;
	list->last = id + 1;
	list->marked |= key->mark != MARK_NONE;
	list->bare |= key->mark == MARK_NONE;
	if (share.kind) {
		w->shares += amount_as_real(share);
		pair_set_add(&w->wholes, entries[id].profile, key->names[ROLE_EVENT]);
	}
	return !SET_FAILED(w->wholes) &&
	       (!key->names[ROLE_SIGNATURE] || note_signature(w, key->names));
}

static int list_entries(struct table_writer *w, struct error *err)
{
	const struct table *t = w->table;
	const struct table_column *shares = table_share_metric(t);

	for (uint32_t id = 0; id < t->entries.values.count; id++)
		if (!table_drops(t, id) && !list_entry(w, id, table_value(t, id, shares)))
			return error_memory(err);
	return 0;
}

/*
 * Shares that make up one whole show that all rows are parts of it. A profiler's own report may
 * list only the top rows, or round up thousands of small ones; at 100% it lists all there was.
 */
static int check_parts(const struct table_writer *w, struct error *err)
{
	const struct table *t = w->table;
	struct table_reader *r = t->reader;
	const bool report = !r->dialect.separator;
	const double percent = SET_COUNT(w->wholes) ? w->shares / SET_COUNT(w->wholes) : 0;

	r->builder.profile.complete = r->options->complete || t->vtune || (report && percent >= 99);
	if (!t->duplicates.line || r->options->duplicates == DUPLICATES_ADD || t->nested ||
	    (report ? percent > 0 && percent < 150 : fabs(percent - 100) <= 1))
		return 0;
	return table_refuse_duplicates(t, err);
}

/*
 * Merged cells are saved as a name and then blanks, which would pair with every benchmark. In a
 * column that the user chose, such as one of flags, a blank is a value like any other.
 */
static int check_named(const struct table *t, uint32_t a, uint32_t b, struct error *err)
{
	for (size_t i = 0; i < t->keys.count; i++) {
		const enum role role = t->keys.items[i].role;

		if (role <= ROLE_RUN && !t->keys.items[i].chosen &&
		    !t->entries.keys.items[a].names[role] != !t->entries.keys.items[b].names[role])
			return table_error(t->reader, t->entries.values.items[b].line, err,
					   "some rows name their %s and some do not; fill in every "
					   "cell",
					   role == ROLE_BENCH ? "benchmark" : "run");
	}
	return 0;
}

static uint32_t symbol_of(struct table_writer *w, const uint32_t *names)
{
	const struct id_pair function = { names[ROLE_MODULE], names[ROLE_SYMBOL] };
	const bool in_full =
		names[ROLE_SIGNATURE] &&
		(!names[ROLE_SYMBOL] || *MAP_FIND(w->signatures, &function) == OVERLOADED);

	return names[in_full ? ROLE_SIGNATURE : ROLE_SYMBOL];
}

static int write_entry(struct table_writer *w, uint32_t id, struct error *err)
{
	struct builder *b = &w->table->reader->builder;
	const struct entry_key *key = &w->table->entries.keys.items[id];
	const bool total = w->table->bare_is_module && !key->mark;
	const struct frame frame = {
		.module = key->names[total ? ROLE_SYMBOL : ROLE_MODULE],
		.symbol = total ? 0 : symbol_of(w, key->names),
		.source = key->names[ROLE_SOURCE],
		.flags = key->mark == MARK_KERNEL ? FRAME_KERNEL : 0,
	};
	const struct context context = {
		.event = key->names[ROLE_EVENT],
		.thread = key->names[ROLE_THREAD],
		.comm = key->names[ROLE_COMM],
		.window = key->names[ROLE_WINDOW],
		.process = key->names[ROLE_PROCESS],
		.view = b->profile.view_count && key->mark ? VIEW_FUNCTIONS : VIEW_MODULES,
	};

	return builder_write_row(b, id, context, NULL, &frame, err);
}

/* The table's profiles have the same metrics, so the builder's profile serves for each in turn. */
static void describe_profile(const struct table_writer *w, size_t id)
{
	const struct table *t = w->table;
	struct table_reader *r = t->reader;
	struct profile *profile = &r->builder.profile;
	const struct profile_key *key = &t->profiles.keys.items[id];
	const struct entry_list *list = &t->profiles.values.items[id];
	uint32_t bench =
		r->job->bench ? builder_name(&r->builder, span_of(r->job->bench)) : key->bench;

	table_extend_name(r, &bench, " ", table_name(t, w->bench));
	parse_profile_label(profile, r->job, t->vtune ? "vtune" : "table", table_name(t, key->run),
			    SPAN(""));
	profile->bench = table_name(t, bench).ptr;
	profile->named |= key->repeat_name || r->options->duplicates == DUPLICATES_REPEATS;
	profile->views[VIEW_MODULES] = KEY_BIT(KEY_MODULE);
	profile->views[VIEW_FUNCTIONS] = KEY_BIT(KEY_MODULE) | KEY_BIT(KEY_SYMBOL);
	profile->view_count = t->bare_is_module && list->marked && list->bare ? VIEW_COUNT : 0;
}

static int write_profile(struct table_writer *w, size_t id, struct error *err)
{
	const struct table *t = w->table;
	struct table_reader *r = t->reader;
	struct profile *profile = &r->builder.profile;

	if (profile->metrics.count == 0)
		return table_error(r, t->header_line, err, NO_NUMBERS);
	describe_profile(w, id);
	if (writer_begin_profile(r->job->out, profile, err) < 0)
		return -1;
	for (uint32_t n = t->profiles.values.items[id].first; n;
	     n = t->entries.values.items[n - 1].next)
		if (write_entry(w, n - 1, err) < 0)
			return -1;
	if (parse_end_profile(r->job, err) < 0)
		return -1;
	/* What was passed over is reported once. */
	profile->skipped_lines = profile->notes.count = 0;
	return 0;
}

static int write_profiles(struct table_writer *w, struct error *err)
{
	const struct table *t = w->table;
	const uint32_t main_metric = t->metrics.count ? t->metrics.items[0].metric : 0;
	uint32_t first = 0;

	/* A column that was empty in the head became a metric after the others. */
	if (main_metric > 1)
		builder_make_main(&t->reader->builder, main_metric - 1);
	for (size_t id = 0; id < t->profiles.values.count; id++) {
		const uint32_t n = t->profiles.values.items[id].first;

		first = first ? first : n;
		if (n &&
		    (check_named(t, first - 1, n - 1, err) < 0 || write_profile(w, id, err) < 0))
			return -1;
	}
	return first ? 0
		     : table_error(t->reader, t->header_line, err, "the table has no rows %s",
				   t->first_line ? "but footers" : "under its header");
}

int table_write_profiles(struct table *t, uint32_t bench, struct error *err)
{
	struct table_writer w = { .table = t, .bench = bench };
	const int status = list_entries(&w, err) < 0 || check_parts(&w, err) < 0
				   ? -1
				   : write_profiles(&w, err);

	MAP_RELEASE(w.signatures);
	SET_RELEASE(w.wholes);
	return status;
}
