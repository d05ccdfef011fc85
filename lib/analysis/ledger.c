#include "analysis/ledger.h"

static uint32_t add_place(struct ledger *ledger, struct place place)
{
	const uint32_t id = SET_ADD_BY(ledger->places, &place, symbol, &ledger->data->first_places);

	ledger->failed |=
		SET_FAILED(ledger->places) || !ARRAY_EXTEND(ledger->recent, (size_t)id + 1);
	return id;
}

void ledger_init(struct ledger *ledger, struct dataset *data, const struct dict *dict,
		 const char *rank)
{
	*ledger =
		(struct ledger){ .data = data, .repeat = &ARRAY_LAST(data->repeats), .dict = dict };
	if (data->plan->keys & KEY_BIT(KEY_RANK))
		ledger->rank = names_add(&data->names, span_of(rank));
	add_place(ledger, (struct place){ 0 });
}

void ledger_release(struct ledger *ledger)
{
	ARRAY_RELEASE(ledger->names);
	ARRAY_RELEASE(ledger->context_lanes);
	ARRAY_RELEASE(ledger->roles);
	SET_RELEASE(ledger->lanes);
	SET_RELEASE(ledger->places);
	SET_RELEASE(ledger->functions);
	ARRAY_RELEASE(ledger->first_functions);
	ARRAY_RELEASE(ledger->recent);
}

static uint32_t if_key(const struct ledger *ledger, enum key key, uint32_t string)
{
	return ledger->data->plan->keys & KEY_BIT(key) ? ledger->names.items[string] : 0;
}

static uint32_t event_position(struct ledger *ledger, uint32_t string)
{
	const uint32_t event = ledger->names.items[string];
	uint32_t i = 0;

	while (i < ledger->repeat->events.count && ledger->repeat->events.items[i].event != event)
		i++;
	if (i == MAX_EVENTS)
		ledger->too_many_events = ledger->failed = true;
	else if (i == ledger->repeat->events.count)
		ledger->failed |=
			!ARRAY_PUSH(ledger->repeat->events, (struct event_total){ .event = event });
	return i;
}

static bool learn_context(struct ledger *ledger, const struct context *context)
{
	const struct lane lane = { event_position(ledger, context->event),
				   if_key(ledger, KEY_THREAD, context->thread),
				   if_key(ledger, KEY_COMM, context->comm),
				   if_key(ledger, KEY_WINDOW, context->window) };

	return ARRAY_PUSH(ledger->context_lanes, SET_ADD(ledger->lanes, &lane));
}

static inline bool learn_frame(struct ledger *ledger, const struct frame *frame)
{
	const struct id_pair function = { ledger->names.items[frame->module],
					  ledger->names.items[frame->symbol] };
	struct frame_role role = { 0 };

	role.place = add_place(ledger, (struct place){ if_key(ledger, KEY_MODULE, frame->module),
						       if_key(ledger, KEY_SYMBOL, frame->symbol),
						       if_key(ledger, KEY_SOURCE, frame->source) });
	if (ledger->needs_functions)
		role.function =
			SET_ADD_BY(ledger->functions, &function, second, &ledger->first_functions);
	return ARRAY_PUSH(ledger->roles, role);
}

/* Takes in a group of frames, whose look-ups wait for memory together. */
static bool learn_frames(struct ledger *ledger, const struct frame *frames, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		SET_FORESEE_BY(ledger->places, if_key(ledger, KEY_SYMBOL, frames[i].symbol),
			       &ledger->data->first_places);
		SET_FORESEE_BY(ledger->functions, ledger->names.items[frames[i].symbol],
			       &ledger->first_functions);
	}
	for (size_t i = 0; i < count; i++)
		if (!learn_frame(ledger, &frames[i]))
			return false;
	return true;
}

bool ledger_learn(struct ledger *ledger)
{
	const struct dict *dict = ledger->dict;

	if (ledger->generation != dict->generation)
		ledger->names.count = ledger->context_lanes.count = ledger->roles.count = 0;
	ledger->generation = dict->generation;
	names_import(&ledger->data->names, &dict->strings, &ledger->names);

	bool fine = !ledger->failed && !ledger->data->names.failed;

	for (size_t i = ledger->context_lanes.count; i < SET_COUNT(dict->contexts) && fine; i++)
		fine = learn_context(ledger, dict_context(dict, (uint32_t)i)) && !ledger->failed;
	for (size_t i = ledger->roles.count; i < SET_COUNT(dict->frames) && fine; i += SET_GROUP)
		fine = learn_frames(ledger, dict_frame(dict, (uint32_t)i),
				    set_group_size(SET_COUNT(dict->frames) - i));
	ledger->failed |= !fine || SET_FAILED(ledger->lanes) || SET_FAILED(ledger->functions);
	return !ledger->failed;
}

uint32_t ledger_find_entry(struct ledger *ledger, uint32_t lane_id, uint32_t place_id)
{
	const struct lane *lane = &ledger->lanes.items[lane_id];
	const struct place *place = &ledger->places.items[place_id];
	const struct row_key key = { {
		[KEY_MODULE] = place->module,
		[KEY_SYMBOL] = place->symbol,
		[KEY_SOURCE] = place->source,
		[KEY_THREAD] = lane->thread,
		[KEY_COMM] = lane->comm,
		[KEY_WINDOW] = lane->window,
		[KEY_RANK] = ledger->rank,
	} };
	struct repeat *repeat = ledger->repeat;
	const struct id_pair pair = { lane->event,
				      SET_ADD_BY(ledger->data->rows, &key, names[KEY_SYMBOL],
						 &ledger->data->first_rows) };
	const uint32_t entry =
		SET_ADD_BY(repeat->entries, &pair, second, &ledger->data->first_entries);

	if (SET_FAILED(repeat->entries) || SET_FAILED(ledger->data->rows) ||
	    !ARRAY_EXTEND(repeat->tallies,
			  (entry + (size_t)1) * ledger->data->plan->measures.count)) {
		ledger->failed = true;
		return SET_NOT_FOUND;
	}
	ledger->recent.items[place_id] = (struct id_pair){ lane_id + 1, entry };
	return entry;
}
