#include "stream/runs.h"

#include <inttypes.h>

/* How many profiles go by each run name, in each benchmark. */
struct census {
	struct names names;
	pair_set pairs; /* of run and bench */
	id_array counts;
	bool failed;
};

#define ALL_BENCHES UINT32_MAX

/* The counter for a pair of names, or NULL when memory has run out. */
static uint32_t *counter(struct census *c, const char *run, uint32_t bench)
{
	const uint32_t id = pair_set_add(&c->pairs, names_add(&c->names, span_of(run)), bench);

	if (c->names.failed || SET_FAILED(c->pairs) || !ARRAY_EXTEND(c->counts, (size_t)id + 1))
		c->failed = true;
	return c->failed ? NULL : &c->counts.items[id];
}

/* Adds to a counter and returns its new value. */
static uint32_t tick(struct census *c, const char *run, uint32_t bench, uint32_t more)
{
	uint32_t *count = counter(c, run, bench);

	return count ? *count += more : 0;
}

static uint32_t bench_of(struct census *c, const struct profile *p)
{
	return names_add(&c->names, span_of(p->bench));
}

static void enter(struct census *c, const struct profile *p)
{
	tick(c, p->run, bench_of(c, p), 1);
	tick(c, p->run, ALL_BENCHES, 1);
}

/* How many of those entered share a table and a name with p. No benchmark pairs with any. */
static uint32_t namesakes(struct census *c, const struct profile *p)
{
	if (!*p->bench)
		return tick(c, p->run, ALL_BENCHES, 0);
	return tick(c, p->run, bench_of(c, p), 0) + tick(c, p->run, 0, 0);
}

static int census_close(struct census *c, struct error *err)
{
	names_release(&c->names);
	SET_RELEASE(c->pairs);
	ARRAY_RELEASE(c->counts);
	return c->failed ? error_memory(err) : 0;
}

static const char *numbered(struct profile *p, const char *name, uint32_t number)
{
	struct buffer text = { 0 };

	buffer_printf(&text, "%s#%" PRIu32, name, number);
	name = profile_keep(p, buffer_span(&text));
	p->arena.failed |= text.failed;
	buffer_release(&text);
	return name;
}

enum remedy {
	USE_PARSED_PATH,
	USE_STREAM_PATH,
};

static void take_census(struct census *c, const struct catalog *cat)
{
	for (size_t i = 0; i < cat->entries.count; i++)
		if (!cat->entries.items[i].profile.continues)
			enter(c, &cat->entries.items[i].profile);
}

static bool clashes(struct census *c, const struct profile *p)
{
	return !p->named && namesakes(c, p) > 1;
}

static const char *path_for(const struct catalog_entry *entry, enum remedy remedy)
{
	if (remedy == USE_PARSED_PATH)
		return entry->profile.path;
	return strcmp(entry->origin, "standard input") == 0 ? "" : entry->origin;
}

/* A path helps only if no other clashing profile would take the same one. */
static int rename_by_path(struct catalog *cat, enum remedy remedy, struct error *err)
{
	struct census runs = { 0 }, paths = { 0 };

	take_census(&runs, cat);
	for (uint32_t counting = 2; counting-- > 0;) {
		for (size_t i = 0; i < cat->entries.count; i++) {
			struct profile *p = &cat->entries.items[i].profile;
			const char *path = path_for(&cat->entries.items[i], remedy);

			if (*path && clashes(&runs, p) &&
			    tick(&paths, path, bench_of(&paths, p), counting) == 1 && !counting)
				p->run = profile_keep(p, span_of(path));
		}
	}
	return census_close(&runs, err) | census_close(&paths, err);
}

static int rename_by_number(struct catalog *cat, struct error *err)
{
	struct census runs = { 0 }, seen = { 0 };

	take_census(&runs, cat);
	for (size_t i = 0; i < cat->entries.count; i++) {
		struct profile *p = &cat->entries.items[i].profile;
		const char *name = p->run;

		if (!clashes(&runs, p))
			continue;
		do
			p->run = numbered(p, name, tick(&seen, name, bench_of(&seen, p), 1));
		while (namesakes(&runs, p) > 0 && !seen.failed && !p->arena.failed);
		enter(&runs, p);
	}
	return census_close(&runs, err) | census_close(&seen, err);
}

static int check_labels(const struct catalog *cat, struct error *err)
{
	for (size_t i = 0; i < cat->entries.count; i++)
		if (cat->entries.items[i].profile.arena.failed)
			return error_memory(err);
	return 0;
}

/* Gives each later part of a summed profile the name that its first part now has. */
static void follow_first_parts(struct catalog *cat)
{
	for (size_t i = 1; i < cat->entries.count; i++)
		if (cat->entries.items[i].profile.continues)
			cat->entries.items[i].profile.run = cat->entries.items[i - 1].profile.run;
}

static int settle_names(struct catalog *cat, struct error *err)
{
	if (rename_by_path(cat, USE_PARSED_PATH, err) < 0 ||
	    rename_by_path(cat, USE_STREAM_PATH, err) < 0 || rename_by_number(cat, err) < 0)
		return -1;
	follow_first_parts(cat);
	return check_labels(cat, err);
}

const char *runs_baseline(const struct catalog *cat)
{
	for (size_t i = 0; i < cat->entries.count; i++)
		if (cat->entries.items[i].profile.baseline)
			return cat->entries.items[i].profile.run;
	return cat->entries.count ? cat->entries.items[0].profile.run : "";
}

static int set_baseline(struct catalog *cat, const char *run, struct error *err)
{
	bool found = false;

	for (size_t i = 0; i < cat->entries.count; i++) {
		struct profile *p = &cat->entries.items[i].profile;

		p->baseline = strcmp(p->run, run) == 0;
		found |= p->baseline;
	}
	if (found)
		return 0;
	return error_set(err, "no run is named '%s'; the first is '%s'", run, runs_baseline(cat));
}

/* A rank of a sum that is summed again keeps its name, unless that is taken. */
static void name_rank(struct census *ranks, struct profile *p)
{
	const char *name = *p->rank ? p->rank : p->run;
	const uint32_t bench = bench_of(ranks, p);

	p->rank = name;
	for (uint32_t n = tick(ranks, name, bench, 1); n > 1 && !p->arena.failed; n++) {
		p->rank = numbered(p, name, n);
		if (tick(ranks, p->rank, bench, 1) <= 1)
			break;
	}
}

struct placing {
	uint32_t bench, position;
	struct catalog_entry entry;
};

static int compare_placings(const void *left, const void *right)
{
	const struct placing *a = left, *b = right;

	if (a->bench != b->bench)
		return a->bench < b->bench ? -1 : 1;
	return (a->position > b->position) - (a->position < b->position);
}

/* Brings each benchmark's profiles together, keeping the order otherwise. */
static int group_by_bench(struct catalog *cat, struct error *err)
{
	struct census c = { 0 };
	ARRAY(struct placing) order = { 0 };

	for (uint32_t i = 0; i < cat->entries.count && !c.failed; i++) {
		const struct catalog_entry *entry = &cat->entries.items[i];

		c.failed = !ARRAY_PUSH(order, (struct placing){ bench_of(&c, &entry->profile), i,
								*entry }) ||
			   c.names.failed;
	}
	ARRAY_SORT(order, compare_placings);
	for (size_t i = 0; i < order.count && !c.failed; i++)
		cat->entries.items[i] = order.items[i].entry;
	ARRAY_RELEASE(order);
	return census_close(&c, err);
}

static int sum(struct catalog *cat, const char *run, struct error *err)
{
	struct census ranks = { 0 };

	if (group_by_bench(cat, err) < 0)
		return -1;
	for (size_t i = 0; i < cat->entries.count; i++) {
		struct profile *p = &cat->entries.items[i].profile;

		name_rank(&ranks, p);
		p->continues =
			i > 0 && strcmp(p->bench, cat->entries.items[i - 1].profile.bench) == 0;
		p->run = run ? run : "sum";
		p->named = run != NULL;
		p->baseline = false;
	}
	return census_close(&ranks, err) < 0 ? -1 : check_labels(cat, err);
}

/* A table has a cell for every row and run, so its size is the product of the two. */
static int check_run_count(const struct catalog *cat, struct error *err)
{
	struct census runs = { 0 }, benches = { 0 };
	uint32_t most = 0;

	for (size_t i = 0; i < cat->entries.count && most <= MAX_RUNS; i++) {
		const struct profile *p = &cat->entries.items[i].profile;

		if (tick(&runs, p->run, bench_of(&runs, p), 1) == 1)
			most = tick(&benches, p->bench, 0, 1);
	}
	if ((census_close(&runs, err) | census_close(&benches, err)) < 0)
		return -1;
	if (most > MAX_RUNS)
		return error_set(err,
				 "more runs than the limit of %d; add them up with join-runs "
				 "--sum, or make them repeats with --run",
				 MAX_RUNS);
	return 0;
}

int runs_label(struct catalog *cat, const struct run_labels *labels, struct error *err)
{
	for (size_t i = 0; i < cat->entries.count; i++) {
		struct profile *p = &cat->entries.items[i].profile;

		if (labels->bench)
			p->bench = labels->bench;
		if (labels->run && !labels->sum) {
			p->run = labels->run;
			p->named = true;
		}
	}
	if (settle_names(cat, err) < 0 || (labels->sum && sum(cat, labels->run, err) < 0) ||
	    check_run_count(cat, err) < 0)
		return -1;
	return labels->baseline ? set_baseline(cat, labels->baseline, err) : 0;
}
