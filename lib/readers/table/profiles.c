#include "readers/table/profiles.h"

#include "readers/table/entries.h"
#include "readers/table/metrics.h"

#define OVERLOADED UINT32_MAX

/* Totals and modules come from the first view, and whatever names symbols from the second. */
enum view_number {
	VIEW_MODULES,
	VIEW_FUNCTIONS,
	VIEW_COUNT,
};

/* The entries of one profile that are to be written. */
struct entry_list {
	id_array entries;
	bool marked, bare; /* some entries have a mark such as [.], and some have none */
};

struct table_writer {
	struct text_table *table;
	uint32_t bench;
	ARRAY(struct entry_list) lists; /* by profile */
	double calls;
	/* By module and symbol: its only signature, or OVERLOADED. */
	MAP(struct id_pair, uint32_t) signatures;
	double shares;	 /* the sum of the rows' shares, in percent */
	pair_set wholes; /* the profiles and events that those are shares of */
};

static void list_entry(struct table_writer *w, uint32_t id, struct amount share)
{
	const uint32_t profile = w->table->entries.values.items[id].profile;
	const struct entry_key *key = &w->table->entries.keys.items[id];
	const struct id_pair function = { key->names[ROLE_MODULE], key->names[ROLE_SYMBOL] };
	const uint32_t signature = key->names[ROLE_SIGNATURE];
	struct entry_list *list = &w->lists.items[profile];

	ARRAY_PUSH(list->entries, id);
	list->marked |= key->mark != MARK_NONE;
	list->bare |= key->mark == MARK_NONE;
	if (share.kind) {
		w->shares += amount_as_real(share);
		pair_set_add(&w->wholes, profile, key->names[ROLE_EVENT]);
	}
	if (signature) { /* overloads share a short name, and must not be added up under it */
		uint32_t *only = MAP_ADD(w->signatures, &function);

		*only = *only && *only != signature ? OVERLOADED : signature;
	}
}

static void list_entries(struct table_writer *w)
{
	const struct text_table *t = w->table;
	const struct table_column *shares = table_share_metric(t);
	const struct table_column *calls = table_find_metric(t, METRIC_CALLS, NULL);

	ARRAY_EXTEND(w->lists, SET_COUNT(t->profiles));
	for (uint32_t id = 0; id < t->entries.values.count; id++) {
		w->calls += amount_as_real(table_value(t, id, calls));
		if (!t->entries.values.items[id].dropped)
			list_entry(w, id, table_value(t, id, shares));
	}
}

/*
 * Shares that make up one whole show that all rows are parts of it. A profiler's own report may
 * list only the top rows, or round up thousands of small rows. It lists all there was if its shares
 * come to 100%, or its calls to the number in its title.
 */
static int check_parts(const struct table_writer *w, struct error *err)
{
	const struct text_table *t = w->table;
	struct table_reader *r = t->reader;
	const bool report = !r->dialect.separator;
	const double percent = SET_COUNT(w->wholes) ? w->shares / SET_COUNT(w->wholes) : NAN;

	r->builder.profile.complete = r->options->complete || t->tool == TOOL_VTUNE ||
				      (report && percent >= 99) ||
				      (t->stated.calls > 0 && w->calls == t->stated.calls);
	if (!t->duplicates.line || r->options->duplicates == DUPLICATES_ADD || t->nested ||
	    (report ? percent < 150 : fabs(percent - 100) <= 1))
		return 0;
	return table_refuse_duplicates(t, err);
}

/*
 * Merged cells are saved as a name and then blanks, which would pair with every benchmark. In a
 * column that the user chose, such as one of flags, a blank is a value like any other.
 */
static int check_named(const struct text_table *t, uint32_t a, uint32_t b, struct error *err)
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
	const struct text_table *t = w->table;
	struct table_reader *r = t->reader;
	struct profile *profile = &r->builder.profile;
	const struct profile_key *key = &t->profiles.items[id];
	const struct entry_list *list = &w->lists.items[id];
	uint32_t bench =
		r->job->bench ? builder_name(&r->builder, span_of(r->job->bench)) : key->bench;

	table_extend_name(r, &bench, " ", table_name(t, w->bench));
	parse_profile_label(profile, r->job, t->tool == TOOL_VTUNE ? "vtune" : "table",
			    table_name(t, key->run), SPAN(""));
	profile->bench = table_name(t, bench).ptr;
	profile->named |= key->repeat_name || r->options->duplicates == DUPLICATES_REPEATS;
	profile->execution.totals[TOTAL_ELAPSED] =
		t->stated.seconds > 0 && t->stated.seconds < 1e9
			? amount_count((uint64_t)llround(t->stated.seconds * 1e9))
			: (struct amount){ 0 };
	profile->views[VIEW_MODULES] = KEY_BIT(KEY_MODULE);
	profile->views[VIEW_FUNCTIONS] = KEY_BIT(KEY_MODULE) | KEY_BIT(KEY_SYMBOL);
	profile->view_count = t->bare_is_module && list->marked && list->bare ? VIEW_COUNT : 0;
}

static int write_profile(struct table_writer *w, size_t id, struct error *err)
{
	const struct text_table *t = w->table;
	struct table_reader *r = t->reader;
	struct profile *profile = &r->builder.profile;

	if (profile->metrics.count == 0)
		return table_error(r, t->header_line, err, NO_NUMBERS);
	describe_profile(w, id);
	if (writer_begin_profile(r->job->out, profile, err) < 0)
		return -1;
	for (size_t i = 0; i < w->lists.items[id].entries.count; i++)
		if (write_entry(w, w->lists.items[id].entries.items[i], err) < 0)
			return -1;
	if (parse_end_profile(r->job, err) < 0)
		return -1;
	/* What was passed over is reported once. */
	profile->skipped_lines = profile->notes.count = 0;
	return 0;
}

static int write_profiles(struct table_writer *w, struct error *err)
{
	const struct text_table *t = w->table;
	const uint32_t *first = NULL; /* the first entry of all */

	/* A column that was empty in the head became a metric after the others. */
	if (t->metrics.count && has_id(t->metrics.items[0].metric))
		builder_make_main(&t->reader->builder, id_of(t->metrics.items[0].metric));
	for (size_t id = 0; id < w->lists.count; id++) {
		const uint32_t *entries = w->lists.items[id].entries.items;

		first = first ? first : entries;
		if (entries &&
		    (check_named(t, *first, *entries, err) < 0 || write_profile(w, id, err) < 0))
			return -1;
	}
	return first ? 0
		     : table_error(t->reader, t->header_line, err, "the table has no rows %s",
				   t->first_line ? "but footers" : "under its header");
}

int table_write_profiles(struct text_table *t, uint32_t bench, struct error *err)
{
	struct table_writer w = { .table = t, .bench = bench };

	list_entries(&w);

	const int status = check_parts(&w, err) < 0 ? -1 : write_profiles(&w, err);

	for (size_t i = 0; i < w.lists.count; i++)
		ARRAY_RELEASE(w.lists.items[i].entries);
	ARRAY_RELEASE(w.lists);
	MAP_RELEASE(w.signatures);
	SET_RELEASE(w.wholes);
	return status;
}
