/* Decides which samples of which profile belong to which benchmark. */
#include "aggregate/per_operation.h"

#include "aggregate/benchmark_stacks.h"
#include "alloc/alloc.h"
#include "base/optional_id.h"
#include "stream/runs.h"

enum {
	MOST_NAMED = 3, /* benchmarks in a note */
};

#define LEAST_NOTED_SHARE 0.05
#define MOST_UNNAMED_SHARE 0.02

/* Why a benchmark that a profile should cover is not broken down by function. */
enum obstacle {
	NO_OBSTACLE,
	SHARES_FUNCTION,
	NOT_IN_STACKS,
	MOSTLY_ELSEWHERE,
	HAS_NO_TIME,
	UNPROFILED_RUN,
	OBSTACLE_COUNT,
};

#define PROFILE_ALONE "; profile each benchmark alone, and give its name to the parser's --bench"

static const char *const obstacle_texts[OBSTACLE_COUNT] = {
	[SHARES_FUNCTION] = "several benchmarks run the same function" PROFILE_ALONE,
	[NOT_IN_STACKS] = "the stacks do not always show which benchmark was running" PROFILE_ALONE,
	[MOSTLY_ELSEWHERE] = "most samples are under no benchmark's function" PROFILE_ALONE,
	[HAS_NO_TIME] = "some result has no time per operation",
	[UNPROFILED_RUN] = "only some of the runs have a profile",
};

/* The results of one benchmark in one run. */
struct result_group {
	uint32_t bench, run; /* in scaler.labels */
	id_array results;
	struct benchmark_functions functions;
	profile_parts parts;
	enum obstacle obstacle;
};

struct profile_scaler {
	struct aggregate *agg;
	struct names labels;
	MAP(struct id_pair, struct result_group) groups; /* by benchmark and run */
	struct benchmark_stacks stacks;
	id_array candidates; /* the groups that the current profile may cover */
	bool *dropped;	     /* for each profile */
};

static struct result_group *group_at(const struct profile_scaler *s, size_t number)
{
	return &s->groups.values.items[number];
}

static struct profile *first_result(const struct profile_scaler *s, const struct result_group *g)
{
	return &s->agg->profiles.items[g->results.items[0]];
}

static void group_results(struct profile_scaler *s)
{
	for (uint32_t i = 0; i < s->agg->profiles.count; i++) {
		const struct profile *p = &s->agg->profiles.items[i];

		if (!p->benchmark.is_result)
			continue;

		const struct id_pair key = { names_add(&s->labels, span_of(p->bench)),
					     names_add(&s->labels, span_of(p->run)) };
		struct result_group *group = MAP_ADD(s->groups, &key);

		if (group->results.count == 0)
			*group = (struct result_group){ key.first, key.second,
							.functions = benchmark_stacks_expect(
								&s->stacks, p) };
		ARRAY_PUSH(group->results, i);
	}
}

/* The label "BenchmarkPack" covers "BenchmarkPack-8" and "BenchmarkPack/small-8". */
static bool is_covered(const char *bench, const char *label)
{
	struct span rest = span_of(bench);

	return !*label || (span_skip(&rest, label) && (rest.len == 0 || strchr("/- ", *rest.ptr)));
}

static void find_candidates(struct profile_scaler *s, const struct profile *p)
{
	const struct id_pair key = { names_find(&s->labels, span_of(p->bench)),
				     names_find(&s->labels, span_of(p->run)) };
	const uint32_t exact = key.first ? SET_FIND(s->groups.keys, &key) : SET_NOT_FOUND;

	s->candidates.count = 0;
	if (exact != SET_NOT_FOUND) {
		ARRAY_PUSH(s->candidates, exact);
		return;
	}
	for (uint32_t i = 0; i < s->groups.values.count; i++)
		if (group_at(s, i)->run == key.second &&
		    is_covered(first_result(s, group_at(s, i))->bench, p->bench))
			ARRAY_PUSH(s->candidates, i);
}

static struct stack_owner owner_of(const struct profile_scaler *s, const struct weighted_path *p)
{
	return s->stacks.owners.items[p->path];
}

static bool is_own(const struct result_group *group, struct stack_owner owner)
{
	for (size_t i = 0; i < MAX_BENCHMARK_FUNCTIONS; i++)
		if (owner.function && owner.function == group->functions.names[i])
			return true;
	return false;
}

static void add_path(struct result_group *group, uint32_t profile, const struct weighted_path *p)
{
	if (group->parts.count == 0 || ARRAY_LAST(group->parts).profile != profile)
		ARRAY_PUSH(group->parts, (struct profile_part){ .profile = profile });

	struct profile_part *part = &ARRAY_LAST(group->parts);

	ARRAY_PUSH(part->paths, *p);
	part->weight += p->weight;
}

/* A lone benchmark gets all samples but the harness's own, and those of another benchmark. */
static void give_whole(struct profile_scaler *s, const struct profile_part *whole)
{
	struct result_group *group = group_at(s, s->candidates.items[0]);

	for (size_t i = 0; i < whole->paths.count; i++) {
		const struct stack_owner owner = owner_of(s, &whole->paths.items[i]);

		if (owner.function && owner.state == IN_TIMED_LOOP ? is_own(group, owner)
								   : owner.state != IN_HARNESS)
			add_path(group, whole->profile, &whole->paths.items[i]);
	}
	group->obstacle = NOT_IN_STACKS;
}

/* For each function, the one candidate that runs it; see is_shared. The caller frees it. */
static struct optional_id *index_functions(const struct profile_scaler *s)
{
	struct optional_id *groups = xcalloc(names_limit(&s->stacks.functions), sizeof *groups);

	for (size_t c = 0; c < s->candidates.count; c++) {
		const uint32_t number = s->candidates.items[c];

		for (size_t i = 0; i < MAX_BENCHMARK_FUNCTIONS; i++) {
			const uint32_t function = group_at(s, number)->functions.names[i];

			if (function)
				groups[function] = some_id(
					has_id(groups[function]) ? s->groups.values.count : number);
		}
	}
	return groups;
}

/* The number past the last group stands for several. */
static bool is_shared(const struct profile_scaler *s, struct optional_id group)
{
	return is_id(group, s->groups.values.count);
}

/* What a profile's stacks say of the harness. The shares are of all samples. */
struct harness_evidence {
	bool has_harness;
	double named_share;   /* under the timed loop, and with a benchmark's function */
	double unnamed_share; /* under the timed loop, but without one */
	double outside_share; /* under neither a benchmark nor the harness */
};

static struct harness_evidence find_evidence(const struct profile_scaler *s,
					     const struct profile_part *whole)
{
	struct harness_evidence found = { 0 };

	for (size_t i = 0; i < whole->paths.count; i++) {
		const struct stack_owner owner = owner_of(s, &whole->paths.items[i]);
		const double share = whole->paths.items[i].weight / whole->weight;

		found.has_harness |= owner.state != OUTSIDE_HARNESS;
		if (owner.state == IN_TIMED_LOOP)
			*(owner.function ? &found.named_share : &found.unnamed_share) += share;
		else if (owner.state == OUTSIDE_HARNESS && !owner.function)
			found.outside_share += share;
	}
	return found;
}

/* Without frame pointers, a stack skips the caller of its leaf, which may be the benchmark. */
static enum obstacle obstacle_to_splitting(struct harness_evidence evidence)
{
	if (evidence.unnamed_share > MOST_UNNAMED_SHARE * evidence.named_share)
		return NOT_IN_STACKS;
	return evidence.outside_share > evidence.named_share ? MOSTLY_ELSEWHERE : NO_OBSTACLE;
}

static void split_by_function(struct profile_scaler *s, const struct profile_part *whole,
			      struct harness_evidence evidence)
{
	struct optional_id *groups = index_functions(s);
	const enum obstacle obstacle = obstacle_to_splitting(evidence);

	for (size_t i = 0; i < whole->paths.count && !obstacle; i++) {
		const struct weighted_path *p = &whole->paths.items[i];
		const struct optional_id group = groups[owner_of(s, p).function];

		if (has_id(group) && !is_shared(s, group))
			add_path(group_at(s, id_of(group)), whole->profile, p);
	}
	for (size_t c = 0; c < s->candidates.count; c++) {
		struct result_group *group = group_at(s, s->candidates.items[c]);
		const bool shares = is_shared(s, groups[group->functions.names[0]]);

		group->obstacle = obstacle ? obstacle : shares ? SHARES_FUNCTION : NOT_IN_STACKS;
	}
	if (!obstacle && evidence.outside_share >= LEAST_NOTED_SHARE)
		profile_add_note(&s->agg->profiles.items[whole->profile],
				 "%.0f%% of the samples are under no benchmark's function, as in "
				 "other threads, and are left out",
				 100 * evidence.outside_share);
	free(groups);
}

/* A profile without a benchmark would pair with each, and one with a result's would repeat it. */
static void keep_apart(struct profile_scaler *s, struct profile *p)
{
	struct buffer label = { 0 };

	if (*p->bench && !names_find(&s->labels, span_of(p->bench)))
		return;
	buffer_printf(&label, "%s%sprofile", p->bench, *p->bench ? " " : "");
	p->bench = profile_keep(p, buffer_span(&label));
	buffer_release(&label);
}

/* What the reader said of a profile that is dropped still holds for the results. */
static void pass_on_notes(struct profile *to, const struct profile *from)
{
	for (size_t i = 0; i < from->notes.count; i++)
		profile_add_note(to, "%s", from->notes.items[i]);
	to->skipped_lines += from->skipped_lines;
	to->lost_samples += from->lost_samples;
}

static void place_profile(struct profile_scaler *s, uint32_t number)
{
	struct profile *p = &s->agg->profiles.items[number];
	struct profile_part whole = scaled_result_read_part(s->agg, number);
	const struct harness_evidence evidence = find_evidence(s, &whole);

	find_candidates(s, p);
	s->dropped[number] = whole.paths.count && (s->candidates.count == 1 ||
						   (s->candidates.count && evidence.has_harness));
	if (!s->dropped[number]) {
		keep_apart(s, p);
	} else {
		if (s->candidates.count == 1)
			give_whole(s, &whole);
		else
			split_by_function(s, &whole, evidence);
		pass_on_notes(first_result(s, group_at(s, s->candidates.items[0])), p);
	}
	ARRAY_RELEASE(whole.paths);
}

/* So far, a group's obstacle is what it would be if the group had got no samples. */
static enum obstacle own_obstacle(const struct profile_scaler *s, const struct result_group *group)
{
	if (group->parts.count == 0)
		return group->obstacle ? group->obstacle : UNPROFILED_RUN;
	for (size_t i = 0; i < group->results.count; i++)
		if (!scaled_result_has_time(s->agg, group->results.items[i]))
			return HAS_NO_TIME;
	return NO_OBSTACLE;
}

/* What holds for a benchmark over all its runs. */
struct bench_state {
	enum obstacle obstacle;
	bool is_profiled; /* in some run */
};

static void note_obstacle(const struct profile_scaler *s, const struct bench_state *benches,
			  enum obstacle obstacle)
{
	struct buffer list = { 0 };
	size_t count = 0;

	for (uint32_t bench = 0; bench < names_limit(&s->labels); bench++)
		if (benches[bench].is_profiled && benches[bench].obstacle == obstacle &&
		    count++ < MOST_NAMED)
			buffer_printf(&list, "%s%s", count > 1 ? ", " : "",
				      error_excerpt(names_get(&s->labels, bench)).text);
	if (count > MOST_NAMED)
		buffer_printf(&list, " and %zu more", count - MOST_NAMED);
	if (count)
		profile_add_note(first_result(s, group_at(s, 0)),
				 "no functions are shown for %s: %s", buffer_string(&list),
				 obstacle_texts[obstacle]);
	buffer_release(&list);
}

/* A benchmark is scaled in all of its runs or in none, or its functions would seem to vanish. */
static void scale_benchmarks(struct profile_scaler *s)
{
	struct bench_state *benches = xcalloc(names_limit(&s->labels), sizeof *benches);
	const struct result_group *const end = group_at(s, s->groups.values.count);

	for (const struct result_group *g = group_at(s, 0); g < end; g++) {
		struct bench_state *bench = &benches[g->bench];

		bench->is_profiled |= g->obstacle != NO_OBSTACLE;
		bench->obstacle = bench->obstacle ? bench->obstacle : own_obstacle(s, g);
	}
	for (const struct result_group *g = group_at(s, 0); g < end; g++)
		if (!benches[g->bench].obstacle)
			scaled_results_make(s->agg, &g->results, &g->parts);
	for (enum obstacle obstacle = NO_OBSTACLE + 1; obstacle < OBSTACLE_COUNT; obstacle++)
		note_obstacle(s, benches, obstacle);
	free(benches);
}

/* The baseline is the first profile's run, unless one is marked, and must stay so. */
static void drop_profiles(struct aggregate *agg, const bool *dropped)
{
	const char *baseline = runs_baseline(&agg->profiles);
	size_t kept = 0;

	for (size_t i = 0; i < agg->profiles.count; i++)
		agg->profiles.items[i].baseline = strcmp(agg->profiles.items[i].run, baseline) == 0;
	for (size_t i = 0; i < agg->profiles.count; i++) {
		if (dropped[i]) {
			aggregate_release_profile(agg, i);
			continue;
		}
		agg->profiles.items[kept] = agg->profiles.items[i];
		agg->contents.items[kept++] = agg->contents.items[i];
	}
	agg->profiles.count = agg->contents.count = kept;
}

static void scaler_release(struct profile_scaler *s)
{
	for (size_t i = 0; i < s->groups.values.count; i++) {
		struct result_group *group = group_at(s, i);

		for (size_t n = 0; n < group->parts.count; n++)
			ARRAY_RELEASE(group->parts.items[n].paths);
		ARRAY_RELEASE(group->parts);
		ARRAY_RELEASE(group->results);
	}
	MAP_RELEASE(s->groups);
	names_release(&s->labels);
	benchmark_stacks_release(&s->stacks);
	ARRAY_RELEASE(s->candidates);
	free(s->dropped);
}

void per_operation_scale(struct aggregate *agg)
{
	size_t results = 0;

	for (size_t i = 0; i < agg->profiles.count; i++)
		results += agg->profiles.items[i].benchmark.is_result;
	if (results == 0 || results == agg->profiles.count)
		return;

	struct profile_scaler s = { agg, .dropped = xcalloc(agg->profiles.count, sizeof(bool)) };

	group_results(&s);
	benchmark_stacks_find(&s.stacks, agg);
	for (uint32_t i = 0; i < agg->profiles.count; i++)
		if (!agg->profiles.items[i].benchmark.is_result)
			place_profile(&s, i);
	scale_benchmarks(&s);
	drop_profiles(agg, s.dropped);
	scaler_release(&s);
}
