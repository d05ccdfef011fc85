/* Sorts the aggregate's profiles into repeats, and a repeat's entries into events. */
#include "alloc/alloc.h"
#include "stream/event.h"
#include "stream/runs.h"
#include "table/series.h"

/* A profile, and the first of its repeat. */
struct repeat_part {
	uint32_t profile, first;
	uint32_t later; /* it is not of the baseline */
};

struct repeats {
	struct aggregate *agg; /* only its names are added to */
	key_set keys;
	ARRAY(struct repeat_part) order;
	struct buffer text;
	/* Of the current repeat. A reference's group is the position of its event. */
	struct series_input input;
	pair_set events;
	id_array spellings; /* for each of those */
	id_array positions; /* for each spelling in the profile, its event's plus one */
	ARRAY(struct entry_ref) refs;
};

struct entry_refs entry_refs_take(struct entry_refs *rest, uint32_t group)
{
	struct entry_refs taken = { rest->items, 0 };

	for (; rest->count && rest->items->group == group; rest->count--, rest->items++)
		taken.count++;
	return taken;
}

static bool order_profiles(struct repeats *r)
{
	const profile_array *profiles = &r->agg->profiles;
	const char *baseline = runs_baseline(profiles);
	id_array firsts = { 0 };
	bool fine = runs_find_repeats(profiles, &firsts);

	for (uint32_t i = 0; i < firsts.count && fine; i++)
		fine = ARRAY_TRY_PUSH(
			r->order, (struct repeat_part){ i, firsts.items[i],
							strcmp(profiles->items[firsts.items[i]].run,
							       baseline) != 0 });
	ARRAY_RELEASE(firsts);
	return fine && ARRAY_TRY_SORT_BY(r->order, first) && ARRAY_TRY_SORT_BY(r->order, later);
}

/*
 * Kinds of core and marks of precision do not tell events apart, unless the keys name event. But
 * where one recording has the same event twice, both saw the same work, and must not be added.
 * `taken` has the profile's events so far.
 */
static bool place_event(struct repeats *r, uint32_t spelling, pair_set *taken)
{
	struct names *names = &r->agg->names;
	const struct span text = names_get(names, spelling);
	const bool hybrid = event_parse(text).hybrid, by_event = r->keys & KEY_BIT(KEY_EVENT);
	const uint32_t known = SET_COUNT(*taken);

	r->text.len = 0;
	if (hybrid && by_event)
		buffer_add(&r->text, span_head(text, span_find(text, "/") + 1));
	event_spell(&r->text, text);
	if (!hybrid && pair_set_add(taken, names_add(names, buffer_span(&r->text)), 0) < known)
		buffer_printf(&r->text, " %s", text.ptr);

	const uint32_t event = names_add(names, buffer_span(&r->text));
	const uint32_t position = pair_set_add(&r->events, event, 0);

	r->positions.items[spelling] = position + 1;
	return !SET_FAILED(r->events) && !SET_FAILED(*taken) && !r->text.failed &&
	       (position < r->spellings.count ||
		ARRAY_TRY_PUSH(r->spellings, hybrid && !by_event ? event : spelling));
}

static bool place_events(struct repeats *r, const pair_set *events)
{
	pair_set taken = { 0 };
	bool fine = ARRAY_TRY_EXTEND(r->positions, names_limit(&r->agg->names));

	for (uint32_t i = 0; i < SET_COUNT(*events) && fine; i++)
		r->positions.items[events->items[i].first] = 0;
	for (uint32_t i = 0; i < SET_COUNT(*events) && fine; i++)
		fine = r->positions.items[events->items[i].first] ||
		       place_event(r, events->items[i].first, &taken);
	SET_RELEASE(taken);
	return fine;
}

static bool add_profile(struct repeats *r, uint32_t number)
{
	const struct profile *profile = &r->agg->profiles.items[number];
	const struct profile_sums *sums = &r->agg->sums.items[number];
	const uint32_t view = profile_choose_view(
		profile, r->keys | (r->keys & KEY_BIT(KEY_STACK) ? FRAME_KEYS : 0));
	bool fine = place_events(r, &sums->events) && ARRAY_TRY_PUSH(r->input.profiles, number);

	r->input.series.ranks++;
	r->input.series.complete &= profile->complete;
	for (enum sums_kind kind = 0; kind < SUMS_KIND_COUNT; kind++) {
		const pair_set *entries = &sums->sums[kind].entries;

		for (uint32_t i = 0; i < SET_COUNT(*entries) && fine; i++) {
			const struct context_key *context =
				&r->agg->contexts.items[entries->items[i].first];
			const uint32_t event = r->positions.items[context->event] - 1;

			if (context->view == view)
				fine = ARRAY_TRY_PUSH(r->refs,
						      (struct entry_ref){ number, i, kind, event });
		}
	}
	return fine;
}

/* Takes in the repeat that starts at *at in the order, and moves past it. */
static bool load_repeat(struct repeats *r, size_t *at)
{
	const uint32_t first = r->order.items[*at].first;
	const struct profile *profile = &r->agg->profiles.items[first];

	r->input.series =
		(struct series){ .run = names_add(&r->agg->names, span_of(profile->run)),
				 .bench = names_add(&r->agg->names, span_of(profile->bench)),
				 .repeat = first,
				 .complete = true };
	r->input.profiles.count = r->spellings.count = r->refs.count = 0;
	SET_RELEASE(r->events);
	for (; *at < r->order.count && r->order.items[*at].first == first; ++*at)
		if (!add_profile(r, r->order.items[*at].profile))
			return false;
	/* A repeat without records still has a series. */
	if (!r->spellings.count)
		pair_set_add(&r->events, 0, 0);
	return !SET_FAILED(r->events) && ARRAY_TRY_EXTEND(r->spellings, 1) &&
	       ARRAY_TRY_SORT_BY(r->refs, group);
}

int series_visit(struct aggregate *agg, key_set keys, series_taker *take, void *taker,
		 struct error *err)
{
	struct repeats r = { agg, .keys = keys };
	int status = order_profiles(&r) ? 0 : error_memory(err);

	for (size_t at = 0; at < r.order.count && status == 0;) {
		status = load_repeat(&r, &at) ? 0 : error_memory(err);

		struct entry_refs rest = { r.refs.items, r.refs.count };

		for (uint32_t i = 0; i < r.spellings.count && status == 0; i++) {
			r.input.series.event = r.events.items[i].first;
			r.input.series.spelling = r.spellings.items[i];
			r.input.refs = entry_refs_take(&rest, i);
			r.input.spellings.count = 0;
			for (size_t k = 0; k < r.input.refs.count; k++) {
				const struct entry_ref p = r.input.refs.items[k];
				const struct id_pair own = {
					p.profile,
					agg->contexts.items[entry_ref_get(agg, p).first].event
				};

				if (!r.input.spellings.count ||
				    memcmp(&own, &ARRAY_LAST(r.input.spellings), sizeof own) != 0)
					ARRAY_PUSH(r.input.spellings, own);
			}
			status = take(taker, &r.input);
		}
	}
	ARRAY_RELEASE(r.order);
	buffer_release(&r.text);
	ARRAY_RELEASE(r.input.profiles);
	ARRAY_RELEASE(r.input.spellings);
	SET_RELEASE(r.events);
	ARRAY_RELEASE(r.spellings);
	ARRAY_RELEASE(r.positions);
	ARRAY_RELEASE(r.refs);
	return status;
}
