#include "table/repeats.h"

#include "alloc/alloc.h"
#include "stream/event.h"
#include "stream/runs.h"

/* A profile, and the first profile of its repeat. */
struct repeat_part {
	uint32_t profile, first;
	uint32_t later; /* its run is not the baseline */
};

typedef ARRAY(struct repeat_part) repeat_parts;

static void order_profiles(repeat_parts *parts, const struct table_set *set)
{
	const profile_array *profiles = &set->agg->profiles;
	id_array firsts = { 0 };

	must(runs_find_repeats(profiles, &firsts));
	for (uint32_t i = 0; i < firsts.count; i++) {
		const char *run = profiles->items[firsts.items[i]].run;

		ARRAY_PUSH(*parts, (struct repeat_part){ i, firsts.items[i],
							 strcmp(run, set->plan.baseline) != 0 });
	}
	ARRAY_RELEASE(firsts);
	ARRAY_SORT_BY(*parts, first);
	ARRAY_SORT_BY(*parts, later);
}

/* Sorts the events of one repeat's profiles into a struct repeat for each. */
struct event_sorter {
	struct table_set *set;
	struct repeat model;		  /* what those have in common */
	MAP(uint32_t, uint32_t) of_event; /* from an event's common name to its repeat */
	/* For the current profile. */
	MAP(uint32_t, uint32_t) of_spelling;
	SET(uint32_t) taken; /* common names */
	struct buffer text;
};

/*
 * Kinds of core and marks of precision do not tell events apart, unless the keys name event. But
 * where one recording has the same event twice, both saw the same work, and must not be added.
 */
static uint32_t common_name(struct event_sorter *s, struct span spelling, bool hybrid)
{
	struct row_keys *keys = &s->set->keys;
	const uint32_t known = SET_COUNT(s->taken);

	s->text.len = 0;
	if (hybrid && plan_has(&s->set->plan, KEY_EVENT))
		buffer_add(&s->text, span_head(spelling, span_find(spelling, "/") + 1));
	event_spell(&s->text, spelling);

	const uint32_t name = row_keys_add_name(keys, buffer_span(&s->text));

	if (hybrid || SET_ADD(s->taken, &name) == known)
		return name;
	buffer_printf(&s->text, " %s", spelling.ptr);
	return row_keys_add_name(keys, buffer_span(&s->text));
}

static uint32_t add_repeat(struct event_sorter *s, uint32_t event, uint32_t spelling)
{
	struct repeat repeat = s->model;

	repeat.number = (uint32_t)s->set->repeats.count;
	repeat.event = event;
	repeat.spelling = spelling;
	ARRAY_PUSH(s->set->repeats, repeat);
	return repeat.number;
}

static uint32_t repeat_of_spelling(struct event_sorter *s, uint32_t spelling)
{
	const uint32_t *known = MAP_FIND(s->of_spelling, &spelling);

	if (known)
		return *known;

	const struct span text = table_set_name(s->set, spelling);
	const bool hybrid = event_parse(text).hybrid;
	const bool merged = hybrid && !plan_has(&s->set->plan, KEY_EVENT);
	const uint32_t event = common_name(s, text, hybrid);

	known = MAP_FIND(s->of_event, &event);

	const uint32_t repeat = known ? *known : add_repeat(s, event, merged ? event : spelling);

	*MAP_ADD(s->of_event, &event) = repeat;
	*MAP_ADD(s->of_spelling, &spelling) = repeat;
	return repeat;
}

static void sort_events(struct event_sorter *s, uint32_t profile)
{
	struct table_set *set = s->set;
	const pair_set *events = &set->agg->contents.items[profile].events;

	set->profiles.items[profile].first_event = (uint32_t)set->event_repeats.count;
	for (uint32_t i = 0; i < SET_COUNT(*events); i++)
		ARRAY_PUSH(set->event_repeats, repeat_of_spelling(s, events->items[i].first));
	MAP_RELEASE(s->of_spelling);
	SET_RELEASE(s->taken);
}

/* Adds a repeat for each event of `count` profiles, which start at `first` in the set's order. */
static void add_repeats(struct table_set *set, uint32_t first, uint32_t count)
{
	const struct profile *profiles = set->agg->profiles.items;
	const uint32_t *numbers = &set->order.items[first];
	struct event_sorter s = {
		set, .model = { .first_profile = first, .profile_count = count, .complete = true }
	};

	s.model.run_name = row_keys_add_name(&set->keys, span_of(profiles[*numbers].run));
	s.model.bench = row_keys_add_name(&set->keys, span_of(profiles[*numbers].bench));
	for (uint32_t i = 0; i < count; i++)
		s.model.complete &= profiles[numbers[i]].complete;
	for (uint32_t i = 0; i < count; i++)
		sort_events(&s, numbers[i]);
	for (uint32_t i = 0; i < count; i++)
		set->profiles.items[numbers[i]].rank =
			row_keys_add_name(&set->keys, span_of(profiles[numbers[i]].rank));
	if (s.of_event.values.count == 0)
		add_repeat(&s, 0, 0);
	MAP_RELEASE(s.of_event);
	buffer_release(&s.text);
}

void repeats_list(struct table_set *set)
{
	repeat_parts parts = { 0 };
	uint32_t first = 0;

	order_profiles(&parts, set);
	ARRAY_EXTEND(set->profiles, parts.count);
	for (uint32_t i = 0; i < parts.count; i++) {
		ARRAY_PUSH(set->order, parts.items[i].profile);
		if (i + 1 < parts.count && parts.items[i + 1].first == parts.items[i].first)
			continue;
		add_repeats(set, first, i + 1 - first);
		first = i + 1;
	}
	ARRAY_RELEASE(parts);
}

void repeat_release(struct repeat *repeat)
{
	free(repeat->sources);
	free(repeat->wholes);
	ARRAY_RELEASE(repeat->keys);
	ARRAY_RELEASE(repeat->tallies);
}

struct entry_refs entry_refs_take(struct entry_refs *rest, uint32_t group)
{
	struct entry_refs taken = { rest->items, 0 };

	for (; rest->count && rest->items->group == group; rest->count--, rest->items++)
		taken.count++;
	return taken;
}

static uint32_t repeat_of_context(const struct table_set *set, uint32_t profile,
				  const struct context *context)
{
	const pair_set *events = &set->agg->contents.items[profile].events;
	const struct id_pair event = { context->event, context->flags };
	const uint32_t position = SET_COUNT(*events) == 1 ? 0 : SET_FIND(*events, &event);

	return set->event_repeats.items[set->profiles.items[profile].first_event + position];
}

/* Adds the entries of the profile's chosen view that belong to repeat number `from` or later. */
static void list_entries(struct entry_lister *lister, uint32_t profile, uint32_t from)
{
	const struct aggregate *agg = lister->set->agg;
	const key_set keys = lister->keys | (lister->keys & KEY_BIT(KEY_STACK) ? FRAME_KEYS : 0);
	const uint32_t view = profile_choose_view(&agg->profiles.items[profile], keys);

	for (uint32_t kind = 0; kind < TALLIES_COUNT; kind++) {
		const pair_set *entries = &agg->contents.items[profile].tallies[kind].entries;

		for (uint32_t i = 0; i < SET_COUNT(*entries); i++) {
			const struct context *context =
				&agg->contexts.items[entries->items[i].first].context;
			const uint32_t repeat = repeat_of_context(lister->set, profile, context);

			if (context->view == view && repeat >= from)
				ARRAY_PUSH(lister->refs,
					   (struct entry_ref){ profile, kind, i, repeat });
		}
	}
}

/* The repeats of all events of the same profiles are listed at once, in one pass over them. */
struct entry_refs entry_lister_get(struct entry_lister *lister, const struct repeat *repeat)
{
	if (!is_id(lister->next, repeat->number) ||
	    lister->set->repeats.items[repeat->number - 1].first_profile != repeat->first_profile) {
		lister->refs.count = 0;
		for (uint32_t i = 0; i < repeat->profile_count; i++)
			list_entries(lister, lister->set->order.items[repeat->first_profile + i],
				     repeat->number);
		ARRAY_SORT_BY(lister->refs, group);
		lister->rest = (struct entry_refs){ lister->refs.items, lister->refs.count };
	}
	lister->next = some_id(repeat->number + 1);
	return entry_refs_take(&lister->rest, repeat->number);
}

void entry_lister_release(struct entry_lister *lister)
{
	ARRAY_RELEASE(lister->refs);
}

void table_path_costs(const struct table *t, size_t repeat, size_t measure, path_cost_array *costs)
{
	const struct aggregate *agg = t->set->agg;
	const struct repeat *own = &t->repeats.items[repeat];
	struct entry_lister lister = { t->set, .keys = t->plan->keys.set };
	const struct entry_refs refs = entry_lister_get(&lister, own);
	struct metric_source source = { 0 };
	struct id_pair known = { UINT32_MAX, 0 }; /* the profile and flags that `source` is for */

	costs->count = 0;
	for (size_t i = 0; i < refs.count; i++) {
		const struct entry_ref ref = refs.items[i];
		struct path_cost cost = { entry_ref_context(agg, ref),
					  .path = entry_ref_path(agg, ref) };
		const uint32_t flags = agg->contexts.items[cost.context].context.flags;

		if (ref.profile != known.first || flags != known.second)
			source = measure_source(&agg->profiles.items[ref.profile],
						table_name(t, own->spelling), flags,
						t->plan->measures.items[measure]);
		known = (struct id_pair){ ref.profile, flags };
		if (!source.derivation || source.tallies != ref.tallies)
			continue;
		cost.tally = tallies_get(entry_ref_tallies(agg, ref), ref.entry, source.index);
		if (source.unit.dimension)
			tally_scale(&cost.tally,
				    source.unit.factor / own->sources[measure].unit.factor);
		if (cost.tally.value.kind != AMOUNT_MISSING)
			ARRAY_PUSH(*costs, cost);
	}
	entry_lister_release(&lister);
}
