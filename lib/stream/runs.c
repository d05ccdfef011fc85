#include "stream/runs.h"

#include "base/buffer.h"
#include "base/names.h"
#include "base/set.h"

#include <inttypes.h>

/* How many profiles go by each run name, in each benchmark. */
struct name_counts {
	struct names names;
	MAP(struct id_pair, uint32_t) counts; /* by run and bench */
	bool failed;
};

#define ALL_BENCHES UINT32_MAX

/* Adds to a counter and returns its new value, or 0 once memory has run out. */
static uint32_t count_name(struct name_counts *c, const char *run, uint32_t bench, uint32_t more)
{
	const struct id_pair key = { names_add(&c->names, span_of(run)), bench };
	uint32_t *count = MAP_TRY_ADD(c->counts, &key);

	c->failed |= !count || c->names.failed;
	return count && !c->failed ? *count += more : 0;
}

static uint32_t bench_of(struct name_counts *c, const struct profile *p)
{
	return names_add(&c->names, span_of(p->bench));
}

static void enter(struct name_counts *c, const struct profile *p)
{
	count_name(c, p->run, bench_of(c, p), 1);
	count_name(c, p->run, ALL_BENCHES, 1);
}

/* How many of those entered share a table and a name with p. No benchmark pairs with any. */
static uint32_t count_rivals(struct name_counts *c, const struct profile *p)
{
	if (!*p->bench)
		return count_name(c, p->run, ALL_BENCHES, 0);
	return count_name(c, p->run, bench_of(c, p), 0) + count_name(c, p->run, 0, 0);
}

static int counts_close(struct name_counts *c, struct error *err)
{
	names_release(&c->names);
	MAP_RELEASE(c->counts);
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

enum fallback {
	USE_PARSED_PATH,
	USE_STREAM_PATH,
};

static void count_runs(struct name_counts *c, const profile_array *all)
{
	for (size_t i = 0; i < all->count; i++)
		if (!all->items[i].continues && !all->items[i].benchmark.is_result)
			enter(c, &all->items[i]);
}

static bool clashes(struct name_counts *c, const struct profile *p)
{
	return !p->named && count_rivals(c, p) > 1;
}

static const char *path_for(const struct profile *p, enum fallback fallback)
{
	if (fallback == USE_PARSED_PATH)
		return p->path;
	return strcmp(p->origin, "standard input") == 0 ? "" : p->origin;
}

/* A path helps only if no other clashing profile would take the same one. */
static int rename_by_path(profile_array *all, enum fallback fallback, struct error *err)
{
	struct name_counts runs = { 0 }, paths = { 0 };

	count_runs(&runs, all);
	for (uint32_t counting = 2; counting-- > 0;) {
		for (size_t i = 0; i < all->count; i++) {
			struct profile *p = &all->items[i];
			const char *path = path_for(&all->items[i], fallback);

			if (*path && clashes(&runs, p) &&
			    count_name(&paths, path, bench_of(&paths, p), counting) == 1 &&
			    !counting)
				p->run = profile_keep(p, span_of(path));
		}
	}
	return counts_close(&runs, err) | counts_close(&paths, err);
}

static int rename_by_number(profile_array *all, struct error *err)
{
	struct name_counts runs = { 0 }, seen = { 0 };

	count_runs(&runs, all);
	for (size_t i = 0; i < all->count; i++) {
		struct profile *p = &all->items[i];
		const char *name = p->run;

		if (!clashes(&runs, p))
			continue;
		do
			p->run = numbered(p, name, count_name(&seen, name, bench_of(&seen, p), 1));
		while (count_rivals(&runs, p) > 0 && !seen.failed && !p->arena.failed);
		enter(&runs, p);
	}
	return counts_close(&runs, err) | counts_close(&seen, err);
}

bool runs_find_repeats(const profile_array *all, id_array *firsts)
{
	struct names benches = { 0 };
	/* For each benchmark, the first profile of its last repeat plus one. */
	id_array latest = { 0 };
	bool fine = true;

	for (uint32_t i = 0; i < all->count && fine; i++) {
		const size_t bench = names_add(&benches, span_of(all->items[i].bench));

		fine = !benches.failed && ARRAY_TRY_EXTEND(latest, bench + 1);
		if (fine && !(all->items[i].continues && latest.items[bench]))
			latest.items[bench] = i + 1;
		fine = fine && ARRAY_TRY_PUSH(*firsts, latest.items[bench] - 1);
	}
	names_release(&benches);
	ARRAY_RELEASE(latest);
	return fine;
}

static int check_labels(const profile_array *all, struct error *err)
{
	for (size_t i = 0; i < all->count; i++)
		if (all->items[i].arena.failed)
			return error_memory(err);
	return 0;
}

/* Gives each later rank of a sum the name that its first now has. */
static int follow_first_ranks(profile_array *all, struct error *err)
{
	id_array firsts = { 0 };
	const bool fine = runs_find_repeats(all, &firsts);

	for (size_t i = 0; i < firsts.count && fine; i++)
		all->items[i].run = all->items[firsts.items[i]].run;
	ARRAY_RELEASE(firsts);
	return fine ? check_labels(all, err) : error_memory(err);
}

static int settle_names(profile_array *all, struct error *err)
{
	bool all_named = true;

	for (size_t i = 0; i < all->count; i++)
		all_named &= all->items[i].named;
	if (!all_named &&
	    (rename_by_path(all, USE_PARSED_PATH, err) < 0 ||
	     rename_by_path(all, USE_STREAM_PATH, err) < 0 || rename_by_number(all, err) < 0))
		return -1;
	return follow_first_ranks(all, err);
}

static bool is_unnamed_result(const struct profile *p)
{
	return p->benchmark.is_result && !p->named;
}

/* A filter may have dropped the first result of an input. */
static bool is_from_other_input(const struct profile *p, const struct profile *previous)
{
	return !previous || p->benchmark.opens_input || strcmp(p->path, previous->path) != 0 ||
	       strcmp(p->origin, previous->origin) != 0;
}

/* Lists a stand-in for each input of unnamed results, and for each such result its stand-in. */
static bool list_result_inputs(const profile_array *all, profile_array *inputs, id_array *input_of)
{
	const struct profile *previous = NULL;

	for (const struct profile *p = all->items; p < all->items + all->count; p++) {
		if (!is_unnamed_result(p))
			continue;
		if (is_from_other_input(p, previous) &&
		    !ARRAY_TRY_PUSH(*inputs, (struct profile){ .bench = "",
							       .run = p->run,
							       .path = p->path,
							       .origin = p->origin }))
			return false;
		if (!ARRAY_TRY_PUSH(*input_of, (uint32_t)inputs->count - 1))
			return false;
		previous = p;
	}
	return true;
}

/* All the results that one input gave are one run, so it is the inputs whose names may clash. */
static int name_results(profile_array *all, struct error *err)
{
	profile_array inputs = { 0 };
	id_array input_of = { 0 };
	const int status = list_result_inputs(all, &inputs, &input_of) ? settle_names(&inputs, err)
								       : error_memory(err);

	for (size_t i = 0, n = 0; n < input_of.count && status == 0; i++) {
		struct profile *p = &all->items[i];

		if (!is_unnamed_result(p))
			continue;
		p->run = profile_keep(p, span_of(inputs.items[input_of.items[n++]].run));
		p->named = true;
	}
	for (size_t i = 0; i < inputs.count; i++)
		profile_release(&inputs.items[i]);
	ARRAY_RELEASE(inputs);
	ARRAY_RELEASE(input_of);
	return status;
}

/* The results of different benchmarks must not become repeats of one. */
static void label_bench(struct profile *p, const char *bench)
{
	struct buffer text = { 0 };

	if (p->benchmark.is_result && *p->bench) {
		buffer_printf(&text, "%s/%s", bench, p->bench);
		bench = profile_keep(p, buffer_span(&text));
	}
	p->bench = bench;
	p->arena.failed |= text.failed;
	buffer_release(&text);
}

const char *runs_baseline(const profile_array *all)
{
	for (size_t i = 0; i < all->count; i++)
		if (all->items[i].baseline)
			return all->items[i].run;
	return all->count ? all->items[0].run : "";
}

static int set_baseline(profile_array *all, const char *run, struct error *err)
{
	bool found = false;

	for (size_t i = 0; i < all->count; i++) {
		struct profile *p = &all->items[i];

		p->baseline = strcmp(p->run, run) == 0;
		found |= p->baseline;
	}
	if (found)
		return 0;
	return error_set(err, "no run is named '%s'; the first is '%s'", run, runs_baseline(all));
}

/* A rank of a sum that is summed again keeps its name, unless that is taken. */
static void name_rank(struct name_counts *ranks, struct profile *p)
{
	const char *name = *p->rank ? p->rank : p->run;
	const uint32_t bench = bench_of(ranks, p);

	p->rank = name;
	for (uint32_t n = count_name(ranks, name, bench, 1); n > 1 && !p->arena.failed; n++) {
		p->rank = numbered(p, name, n);
		if (count_name(ranks, p->rank, bench, 1) <= 1)
			break;
	}
}

static int sum(profile_array *all, const char *run, struct error *err)
{
	struct name_counts ranks = { 0 }, benches = { 0 };

	for (struct profile *p = all->items; p < all->items + all->count; p++) {
		name_rank(&ranks, p);
		p->continues = count_name(&benches, p->bench, 0, 1) > 1;
		p->run = run ? run : "sum";
		p->named = run != NULL;
		p->baseline = false;
	}
	return (counts_close(&ranks, err) | counts_close(&benches, err)) < 0
		       ? -1
		       : check_labels(all, err);
}

/* A table has a cell for every row and run, so its size is the product of the two. */
static int check_run_count(const profile_array *all, struct error *err)
{
	struct name_counts runs = { 0 }, benches = { 0 };
	uint32_t most = 0;

	for (size_t i = 0; i < all->count && most <= MAX_RUNS; i++) {
		const struct profile *p = &all->items[i];

		if (count_name(&runs, p->run, bench_of(&runs, p), 1) == 1)
			most = count_name(&benches, p->bench, 0, 1);
	}
	if ((counts_close(&runs, err) | counts_close(&benches, err)) < 0)
		return -1;
	if (most > MAX_RUNS)
		return error_set(err,
				 "more runs than the limit of %d; add them up with join-runs "
				 "--sum, or make them repeats with --run",
				 MAX_RUNS);
	return 0;
}

int runs_label(profile_array *all, const struct run_labels *labels, struct error *err)
{
	for (size_t i = 0; i < all->count; i++) {
		struct profile *p = &all->items[i];

		if (labels->bench)
			label_bench(p, labels->bench);
		if (labels->run && !labels->sum) {
			p->run = labels->run;
			p->named = true;
		}
	}
	if (name_results(all, err) < 0 || settle_names(all, err) < 0 ||
	    (labels->sum && sum(all, labels->run, err) < 0) || check_run_count(all, err) < 0)
		return -1;
	return labels->baseline ? set_baseline(all, labels->baseline, err) : 0;
}
