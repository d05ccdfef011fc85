#include "aggregate/renamer.h"

#include "alloc/alloc.h"

static void pair_names(struct renamer *r, uint32_t in_aggregate, uint32_t in_renames)
{
	if (in_aggregate && in_renames) {
		r->to_aggregate.items[in_renames] = in_aggregate;
		r->to_renames.items[in_aggregate] = in_renames;
	}
}

/* Looks up the names that either table has gained in the other table. */
static void match_names(struct renamer *r)
{
	const struct names *ours = &r->aggregator->agg->names, *theirs = &r->renames->names;
	uint32_t our_next = (uint32_t)r->to_renames.count;
	uint32_t their_next = (uint32_t)r->to_aggregate.count;

	ARRAY_EXTEND(r->to_renames, names_limit(ours));
	ARRAY_EXTEND(r->to_aggregate, names_limit(theirs));
	for (; our_next < r->to_renames.count; our_next++)
		pair_names(r, our_next, names_find(theirs, names_get(ours, our_next)));
	for (; their_next < r->to_aggregate.count; their_next++)
		pair_names(r, names_find(ours, names_get(theirs, their_next)), their_next);
}

/* A name that the renames lack gets a number that matches none of their entries. */
static uint32_t to_renames(const struct renamer *r, uint32_t name)
{
	return r->to_renames.items[name] || !name ? r->to_renames.items[name] : UINT32_MAX;
}

static uint32_t to_aggregate(struct renamer *r, uint32_t name)
{
	if (r->to_aggregate.items[name])
		return r->to_aggregate.items[name];
	return names_add(&r->aggregator->agg->names, names_get(&r->renames->names, name));
}

static uint32_t rename_location(struct renamer *r, uint32_t id)
{
	struct location at = r->aggregator->agg->locations.items[id];
	const struct location key = { to_renames(r, at.module), to_renames(r, at.symbol),
				      to_renames(r, at.source), to_renames(r, at.host),
				      .flags = 0 };
	const struct location *entry = renames_find(r->renames, r->done, key);

	if (!entry)
		return id;
	at.module = to_aggregate(r, entry->module);
	if (!entry->flags) {
		at.symbol = to_aggregate(r, entry->symbol);
		at.source = to_aggregate(r, entry->source);
		at.host = to_aggregate(r, entry->host);
	}
	return aggregator_add_location(r->aggregator, &at);
}

static uint32_t rename_path(struct renamer *r, uint32_t path)
{
	const struct tree *paths = &r->aggregator->agg->paths;
	uint32_t renamed;

	for (; path && !is_id(r->paths.items[path].profile, r->done);
	     path = tree_get(paths, path).parent)
		ARRAY_PUSH(r->pending, path);
	for (renamed = r->paths.items[path].path; r->pending.count; r->pending.count--) {
		path = ARRAY_LAST(r->pending);
		renamed = aggregator_extend(r->aggregator, renamed,
					    rename_location(r, tree_get(paths, path).frame));
		r->paths.items[path] = (struct renamed_path){ some_id(r->done), renamed };
	}
	return renamed;
}

/* Entries that come to have the same path stay apart; every view adds such entries up anyway. */
static void rename_entries(struct renamer *r, struct profile_contents *contents)
{
	match_names(r);
	ARRAY_EXTEND(r->paths, tree_limit(&r->aggregator->agg->paths));
	for (size_t kind = 0; kind < TALLIES_COUNT; kind++) {
		pair_set *entries = &contents->tallies[kind].entries;

		for (uint32_t i = 0; i < SET_COUNT(*entries); i++)
			entries->items[i].second = rename_path(r, entries->items[i].second);
	}
}

void renamer_advance(struct renamer *r, size_t count)
{
	struct aggregate *agg = r->aggregator->agg;

	for (; r->done < count; r->done++) {
		renames_label(r->renames, r->done, &agg->profiles.items[r->first + r->done]);
		if (renames_touch(r->renames, r->done))
			rename_entries(r, &agg->contents.items[r->first + r->done]);
		MAP_RELEASE(r->renames->profiles.items[r->done].locations);
	}
}

void renamer_release(struct renamer *r)
{
	ARRAY_RELEASE(r->to_aggregate);
	ARRAY_RELEASE(r->to_renames);
	ARRAY_RELEASE(r->paths);
	ARRAY_RELEASE(r->pending);
}
