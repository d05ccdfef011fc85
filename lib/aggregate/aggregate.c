#include "aggregate/aggregate.h"

enum {
	SCREENFUL = 25, /* intervals */
};

/* Stands in the variance of a metric that does not combine, once it has had a second value. */
#define AMBIGUOUS INFINITY

static bool is_same(const struct location *a, const struct location *b)
{
	return a->module == b->module && a->symbol == b->symbol && a->source == b->source &&
	       a->host == b->host && a->flags == b->flags;
}

uint32_t aggregate_add_location(struct aggregate *agg, const struct location *location)
{
	if (!ARRAY_TRY_EXTEND(agg->symbol_locations, (size_t)location->symbol + 1))
		return SET_ADD(agg->locations, location);

	uint32_t *last = &agg->symbol_locations.items[location->symbol];

	if (*last >= SET_COUNT(agg->locations) || !is_same(&agg->locations.items[*last], location))
		*last = SET_ADD(agg->locations, location);
	return *last;
}

uint32_t aggregate_extend(struct aggregate *agg, uint32_t parent, uint32_t location)
{
	if (parent || !ARRAY_TRY_EXTEND(agg->root_paths, (size_t)location + 1))
		return tree_add(&agg->paths, parent, location);
	if (!agg->root_paths.items[location])
		agg->root_paths.items[location] = tree_add(&agg->paths, 0, location);
	return agg->root_paths.items[location];
}

/* A path's first entry is found by the path. Only those of further contexts are hashed. */
uint32_t aggregate_add_entry(struct aggregate *agg, enum sums_kind kind, uint32_t context,
			     uint32_t path)
{
	struct sums *sums = &ARRAY_LAST(agg->sums).sums[kind];
	const struct id_pair key = { context, path };

	if (!ARRAY_TRY_EXTEND(agg->first_entries[kind], (size_t)path + 1) ||
	    !ARRAY_TRY_RESERVE(sums->values, sums->values.count + sums->width))
		return SET_NOT_FOUND;

	uint32_t entry = agg->first_entries[kind].items[path];

	if (entry >= SET_COUNT(sums->entries) || sums->entries.items[entry].second != path)
		entry = agg->first_entries[kind].items[path] = SET_APPEND(sums->entries, &key);
	else if (sums->entries.items[entry].first != context)
		entry = SET_ADD(sums->entries, &key);
	while (sums->values.count < SET_COUNT(sums->entries) * sums->width)
		sums->values.items[sums->values.count++] = (struct sum){ .variance = NAN };
	return SET_FAILED(sums->entries) ? SET_NOT_FOUND : entry;
}

static struct amount value_of(const struct sum *sum, const struct metric *metric)
{
	if (isnan(sum->variance))
		return (struct amount){ 0 };
	return metric->real ? amount_real(sum->real) : amount_count(sum->count);
}

/* For a metric that is not summed. */
static void keep_largest(struct sum *sum, const struct metric *metric, struct amount value)
{
	const bool first = isnan(sum->variance);

	if (first || amount_exceeds(value, value_of(sum, metric)))
		sum->count = value.count;
	sum->variance = !first && metric->combine == COMBINE_NONE ? AMBIGUOUS : 0;
}

/* A value that rests on n samples of equal weight has a variance of its square over n. */
static bool add_value(struct sum *sum, struct amount value, double per_sample)
{
	const double x = amount_as_real(value);

	sum->variance = (isnan(sum->variance) ? 0 : sum->variance) + x * per_sample * x;
	if (value.kind == AMOUNT_REAL)
		return isfinite(sum->real += x);
	return !__builtin_add_overflow(sum->count, value.count, &sum->count);
}

double sums_add(struct sums *sums, uint32_t entry, const struct amount *values)
{
	const size_t width = sums->width;
	const struct metric *metrics = sums->metrics;
	struct sum *row = &sums->values.items[entry * width];
	const double samples = sums->samples < 0 ? NAN : amount_as_real(values[sums->samples]);
	const double per_sample = samples == 1 ? 1 : samples > 0 ? 1 / samples : 0;

	for (size_t i = 0; i < width; i++) {
		if (values[i].kind == AMOUNT_MISSING)
			continue;
		if (metrics[i].combine == COMBINE_MAX || metrics[i].combine == COMBINE_NONE)
			keep_largest(&row[i], &metrics[i], values[i]);
		else if (!add_value(&row[i], values[i], per_sample))
			sums->overflowed = metrics[i].name;
	}
	return samples;
}

struct tally sums_get(const struct sums *sums, uint32_t entry, size_t metric)
{
	const struct sum *row = &sums->values.items[entry * sums->width];
	const struct metric *m = &sums->metrics[metric];
	struct tally tally = { value_of(&row[metric], m), 0, 0 };

	if (tally.value.kind == AMOUNT_MISSING)
		return tally;
	if (m->combine == COMBINE_NONE)
		return row[metric].variance == AMBIGUOUS ? (struct tally){ .support = 2 }
							 : (struct tally){ tally.value, 0, 1 };
	tally.variance = m->estimated ? row[metric].variance : 0;
	if (m->estimated && sums->samples >= 0)
		tally.support = fmax(0, amount_as_real(value_of(&row[sums->samples],
								&sums->metrics[sums->samples])));
	return tally;
}

static void pair_names(struct renamer *r, uint32_t ours, uint32_t theirs)
{
	if (ours && theirs) {
		r->ours.items[theirs] = ours;
		r->theirs.items[ours] = theirs;
	}
}

/* Looks for the names that either table has gained in the other. */
static bool match_names(struct renamer *r)
{
	const struct names *ours = &r->agg->names, *theirs = &r->renames->names;
	uint32_t our_next = (uint32_t)r->theirs.count, their_next = (uint32_t)r->ours.count;

	if (!ARRAY_TRY_EXTEND(r->theirs, names_limit(ours)) ||
	    !ARRAY_TRY_EXTEND(r->ours, names_limit(theirs)))
		return false;
	for (; our_next < r->theirs.count; our_next++)
		pair_names(r, our_next, names_find(theirs, names_get(ours, our_next)));
	for (; their_next < r->ours.count; their_next++)
		pair_names(r, names_find(ours, names_get(theirs, their_next)), their_next);
	return true;
}

/* A name that the renames do not have matches none of their entries. */
static uint32_t their_name(const struct renamer *r, uint32_t name)
{
	return r->theirs.items[name] || !name ? r->theirs.items[name] : UINT32_MAX;
}

static uint32_t our_name(struct renamer *r, uint32_t name)
{
	return r->ours.items[name] ? r->ours.items[name]
				   : names_add(&r->agg->names, names_get(&r->renames->names, name));
}

static uint32_t rename_location(struct renamer *r, uint32_t id)
{
	struct location at = r->agg->locations.items[id];
	const struct location key = { their_name(r, at.module), their_name(r, at.symbol),
				      their_name(r, at.source), their_name(r, at.host), .flags = 0 };
	const struct location *entry = renames_find(r->renames, r->done, key);

	if (!entry)
		return id;
	at.module = our_name(r, entry->module);
	if (!entry->flags) {
		at.symbol = our_name(r, entry->symbol);
		at.source = our_name(r, entry->source);
		at.host = our_name(r, entry->host);
	}
	return aggregate_add_location(r->agg, &at);
}

static bool rename_path(struct renamer *r, uint32_t *path)
{
	struct tree *paths = &r->agg->paths;
	uint32_t at = *path;

	for (; at && r->paths.items[at].profile != r->done + 1; at = tree_get(paths, at).parent)
		if (!ARRAY_TRY_PUSH(r->pending, at))
			return false;
	for (*path = r->paths.items[at].path; r->pending.count; r->pending.count--) {
		at = ARRAY_LAST(r->pending);
		*path = aggregate_extend(r->agg, *path,
					 rename_location(r, tree_get(paths, at).frame));
		r->paths.items[at] = (struct renamed_path){ r->done + 1, *path };
	}
	return !aggregate_failed(r->agg);
}

/* Entries that come to have one path stay apart; every view adds such entries up anyway. */
static bool rename_profile(struct renamer *r, struct profile_sums *profile)
{
	if (!match_names(r) || !ARRAY_TRY_EXTEND(r->paths, tree_limit(&r->agg->paths)))
		return false;
	for (struct sums *s = profile->sums; s < profile->sums + SUMS_KIND_COUNT; s++)
		for (uint32_t i = 0; i < SET_COUNT(s->entries); i++)
			if (!rename_path(r, &s->entries.items[i].second))
				return false;
	return true;
}

bool renamer_advance(struct renamer *r, size_t count)
{
	for (; r->done < count; r->done++) {
		struct profile *profile = &r->agg->profiles.items[r->first + r->done];

		renames_label(r->renames, r->done, profile);
		if (profile->arena.failed ||
		    (renames_touch(r->renames, r->done) &&
		     !rename_profile(r, &r->agg->sums.items[r->first + r->done])))
			return false;
		MAP_RELEASE(r->renames->profiles.items[r->done].locations);
	}
	return true;
}

void renamer_release(struct renamer *r)
{
	ARRAY_RELEASE(r->ours);
	ARRAY_RELEASE(r->theirs);
	ARRAY_RELEASE(r->paths);
	ARRAY_RELEASE(r->pending);
}

static void release_sums(struct aggregate *agg, size_t profile)
{
	for (size_t kind = 0; kind < SUMS_KIND_COUNT; kind++) {
		SET_RELEASE(agg->sums.items[profile].sums[kind].entries);
		ARRAY_RELEASE(agg->sums.items[profile].sums[kind].values);
	}
	ARRAY_RELEASE(agg->sums.items[profile].spans);
}

void aggregate_release(struct aggregate *agg)
{
	for (size_t kind = 0; kind < SUMS_KIND_COUNT; kind++)
		ARRAY_RELEASE(agg->first_entries[kind]);
	for (size_t i = 0; i < agg->profiles.count; i++) {
		release_sums(agg, i);
		profile_release(&agg->profiles.items[i]);
		SET_RELEASE(agg->sums.items[i].events);
	}
	ARRAY_RELEASE(agg->profiles);
	ARRAY_RELEASE(agg->sums);
	names_release(&agg->names);
	SET_RELEASE(agg->locations);
	tree_release(&agg->paths);
	SET_RELEASE(agg->contexts);
	ARRAY_RELEASE(agg->symbol_locations);
	ARRAY_RELEASE(agg->root_paths);
}

struct time_span aggregate_span(const struct aggregate *agg, size_t profile)
{
	const struct profile_sums *sums = &agg->sums.items[profile];
	struct time_span all = { 0 };

	for (size_t i = 0; i < sums->spans.count; i++)
		if (sums->spans.items[i].known) {
			time_span_add(&all, sums->spans.items[i].first);
			time_span_add(&all, sums->spans.items[i].last);
		}
	return all;
}

/* It is 1, 2 or 5 times a power of ten, and so a multiple of what times were rounded down to. */
uint64_t aggregate_step(const struct aggregate *agg)
{
	static const uint64_t multiples[] = { 1, 2, 5 };

	for (uint64_t power = 100000; !agg->detail.step; power *= 10)
		for (size_t i = 0; i < COUNT_OF(multiples); i++)
			if (agg->duration / (power * multiples[i]) < SCREENFUL)
				return power * multiples[i];
	return agg->detail.step;
}
