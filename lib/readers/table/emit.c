/* Writes the gathered rows as profiles. */
#include "readers/table/intake.h"

/* Totals and modules come from the first view, and whatever names symbols from the second. */
enum view_number {
	VIEW_MODULES,
	VIEW_FUNCTIONS,
	VIEW_COUNT,
};

struct group {
	uint32_t bench, run, repeat;
};

struct emitter {
	struct intake *intake;
	SET(struct group) groups;
	ARRAY(struct id_pair) order; /* of group and entry */
	pair_set functions;	     /* of module and symbol */
	id_array signatures;	     /* for each function: its only one, or OVERLOADED */
	ARRAY(struct metric) metrics;
	ARRAY(struct amount) values;
};

#define OVERLOADED UINT32_MAX

static int compare_pairs(const void *left, const void *right)
{
	const struct id_pair *a = left, *b = right;
	const uint64_t x = (uint64_t)a->first << 32 | a->second;
	const uint64_t y = (uint64_t)b->first << 32 | b->second;

	return (x > y) - (x < y);
}

/* Merged cells are saved as a name and then blanks, which would pair with every benchmark. */
static int check_labelled(const struct emitter *e, uint32_t entry, struct error *err)
{
	const struct intake *s = e->intake;
	const uint32_t *names = s->keys.items[entry].names;
	const struct group *first = e->groups.items;
	const bool bench = !first->bench != !names[ROLE_BENCH];

	if (bench || !first->run != !names[ROLE_RUN])
		return table_error(s, s->entries.items[entry].line, err,
				   "some rows name their %s and some do not; fill in every cell",
				   bench ? "benchmark" : "run");
	return 0;
}

static int sort_entries(struct emitter *e, struct error *err)
{
	const struct intake *s = e->intake;

	for (uint32_t i = 0; i < s->entries.count; i++) {
		const uint32_t *names = s->keys.items[i].names;
		const struct group group = { names[ROLE_BENCH], names[ROLE_RUN],
					     names[ROLE_REPEAT] };

		if (s->entries.items[i].dropped)
			continue;
		if (!ARRAY_PUSH(e->order, (struct id_pair){ SET_ADD(e->groups, &group), i }) ||
		    SET_FAILED(e->groups))
			return error_memory(err);
		if (check_labelled(e, i, err) < 0)
			return -1;
	}
	if (e->order.count == 0)
		return table_error(s, s->header_line, err, "the table has no rows but footers");
	if (SET_COUNT(e->groups) > 1)
		ARRAY_SORT(e->order, compare_pairs);
	return 0;
}

static uint32_t function_of(struct emitter *e, const uint32_t *names)
{
	return pair_set_add(&e->functions, names[ROLE_MODULE], names[ROLE_SYMBOL]);
}

/* Overloads share a short name, and must not be added up under it. */
static int find_overloads(struct emitter *e, struct error *err)
{
	for (size_t i = 0; i < e->order.count; i++) {
		const uint32_t *names = e->intake->keys.items[e->order.items[i].second].names;

		if (!names[ROLE_SIGNATURE])
			continue;

		const size_t id = function_of(e, names);

		if (SET_FAILED(e->functions) || !ARRAY_EXTEND(e->signatures, id + 1))
			return error_memory(err);

		uint32_t *only = &e->signatures.items[id];

		*only = *only && *only != names[ROLE_SIGNATURE] ? OVERLOADED
								: names[ROLE_SIGNATURE];
	}
	return 0;
}

static uint32_t symbol_of(struct emitter *e, const uint32_t *names)
{
	const bool in_full =
		names[ROLE_SIGNATURE] &&
		(!names[ROLE_SYMBOL] || e->signatures.items[function_of(e, names)] == OVERLOADED);

	return names[in_full ? ROLE_SIGNATURE : ROLE_SYMBOL];
}

static int describe_metrics(struct emitter *e, struct error *err)
{
	const struct intake *s = e->intake;

	for (size_t m = 0; m < s->metrics.count; m++) {
		const struct number_column *c = &s->columns.items[s->metrics.items[m]];
		struct metric metric = table_meaning_metric(&c->heading);

		metric.combine = c->combine;
		metric.estimated |= s->vtune && strcmp(metric.name, "calls") != 0;
		metric.real = c->combine == COMBINE_NONE || strcmp(metric.unit, "%") == 0 ||
			      strcmp(metric.unit, "s") == 0;
		for (size_t i = 0; i < e->order.count && !metric.real; i++)
			metric.real =
				table_value(s, e->order.items[i].second, m).kind == AMOUNT_REAL;
		if (!ARRAY_PUSH(e->metrics, metric))
			return error_memory(err);
	}
	return ARRAY_EXTEND(e->values, s->metrics.count) ? 0 : error_memory(err);
}

static struct parse_row row_of(struct emitter *e, const struct entry_key *key)
{
	const struct intake *s = e->intake;
	const uint32_t *names = key->names;
	const bool total = s->bare_is_module && !key->mark;
	const bool function = s->job->out->profile->view_count && key->mark;

	return (struct parse_row){
		.context = { .event = names[ROLE_EVENT],
			     .thread = names[ROLE_THREAD],
			     .comm = names[ROLE_COMM],
			     .window = names[ROLE_WINDOW],
			     .view = function ? VIEW_FUNCTIONS : VIEW_MODULES },
		.frame = { .module = names[total ? ROLE_SYMBOL : ROLE_MODULE],
			   .symbol = total ? 0 : symbol_of(e, names),
			   .source = names[ROLE_SOURCE],
			   .flags = key->mark == MARK_KERNEL ? FRAME_KERNEL : 0 },
		.values = e->values.items,
	};
}

static int write_entry(struct emitter *e, uint32_t entry, struct error *err)
{
	const struct intake *s = e->intake;
	const struct parse_row row = row_of(e, &s->keys.items[entry]);
	bool partial = false;

	for (size_t m = 0; m < e->values.count; m++)
		e->values.items[m] = table_value(s, entry, m);
	if (parse_write_row(s->job->out, &s->names, row, err) < 0)
		return -1;
	/* A second record shows that what does not add up was measured on pieces only. */
	for (size_t m = 0; m < e->values.count && s->entries.items[entry].repeated; m++) {
		if (e->metrics.items[m].combine == COMBINE_NONE)
			partial = true;
		else
			e->values.items[m].kind = AMOUNT_MISSING;
	}
	return partial ? parse_write_row(s->job->out, &s->names, row, err) : 0;
}

static void set_views(struct profile *profile, const struct intake *s,
		      const struct id_pair *members, size_t count)
{
	size_t functions = 0;

	for (size_t i = 0; i < count && s->bare_is_module; i++)
		functions += s->keys.items[members[i].second].mark != MARK_NONE;
	if (functions == 0 || functions == count)
		return;
	profile->views[VIEW_MODULES] = KEY_BIT(KEY_MODULE);
	profile->views[VIEW_FUNCTIONS] = KEY_BIT(KEY_MODULE) | KEY_BIT(KEY_SYMBOL);
	profile->view_count = VIEW_COUNT;
}

static int write_group(struct emitter *e, const struct id_pair *members, size_t count,
		       struct error *err)
{
	const struct intake *s = e->intake;
	const struct group *group = &e->groups.items[members->first];
	struct profile profile;
	int status = 0;

	parse_profile_init(&profile, s->job, s->vtune ? "vtune" : "table",
			   names_get(&s->names, group->run), names_get(&s->names, group->bench));
	profile.named |= group->repeat != 0;
	profile.complete = s->options->complete || s->vtune;
	profile.skipped_lines = members->first == 0 ? s->skipped_lines : 0;
	set_views(&profile, s, members, count);
	for (size_t m = 0; m < e->metrics.count && status == 0; m++)
		status = profile_add_metric(&profile, &e->metrics.items[m], err);
	if (status == 0)
		status = writer_begin_profile(s->job->out, &profile, err);
	for (size_t i = 0; i < count && status == 0; i++)
		status = write_entry(e, members[i].second, err);
	if (status == 0)
		status = parse_end_profile(s->job, err);
	profile_release(&profile);
	return status;
}

static int write_groups(struct emitter *e, struct error *err)
{
	const struct id_pair *order = e->order.items;

	for (size_t start = 0, end = 0; start < e->order.count; start = end) {
		while (end < e->order.count && order[end].first == order[start].first)
			end++;
		if (write_group(e, order + start, end - start, err) < 0)
			return -1;
	}
	return 0;
}

int table_write(struct intake *s, struct error *err)
{
	struct emitter e = { .intake = s };
	int status = -1;

	if (sort_entries(&e, err) == 0 && find_overloads(&e, err) == 0 &&
	    describe_metrics(&e, err) == 0)
		status = write_groups(&e, err);
	SET_RELEASE(e.groups);
	ARRAY_RELEASE(e.order);
	SET_RELEASE(e.functions);
	ARRAY_RELEASE(e.signatures);
	ARRAY_RELEASE(e.metrics);
	ARRAY_RELEASE(e.values);
	return status;
}
