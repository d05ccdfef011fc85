/* Reads an input, and adds its records to the aggregate. */
#include "alloc/alloc.h"
#include "calls/calls.h"
#include "stream/reader.h"

enum {
	MAX_EVENTS = 4096,
	/* What no one has asked for yet must not make a hot list grow with the distinct stacks. */
	MAX_ENTRIES_WITH_CALLERS = 1 << 17,
	MAX_UNASKED_GRAPH_SIZE = 400000,
	MAX_UNASKED_STACKS = 200000, /* where no other run is known to follow */
	/* Without a step, a time is rounded down to a power of ten, by at most 1/20 of it. */
	FINEST_STEP = 100000,
	MOST_STEPS = 200,
};

static const struct metric stack_changes = { "stack-changes", "", .estimated = true };

/* The entry that a stack last went to, and its samples there that the call graph has yet to get. */
struct stack_state {
	uint32_t entry_plus_one, samples;
};

/* What a frame is to stack-changes. Only named user-space frames have a function. */
struct counted_frame {
	uint32_t function_plus_one, path;
};

/* The state of reading one profile. */
struct collector {
	struct aggregate *agg;
	struct profile_sums *out;
	const struct dict *dict;
	bool flat, joined, inputs_follow, keeps_callers;
	bool estimates_calls, counts_changes, failed;
	struct callgraph graph;
	/* For each entry of the current dictionary: the aggregate's number, or what is known. */
	id_array names, contexts, locations, paths;
	id_array events; /* for each context, the position of its event in the profile's */
	ARRAY(struct stack_state) stacks;
	ARRAY(struct counted_frame) counted;
	/* For stack-changes: the functions of each thread's previous sample, from the root. */
	MAP(struct id_pair, id_array) previous; /* by event and thread */
	pair_set functions;
	id_array scratch;
};

static void forget_dictionary(struct collector *c)
{
	ARRAY_RELEASE(c->names);
	ARRAY_RELEASE(c->contexts);
	ARRAY_RELEASE(c->events);
	ARRAY_RELEASE(c->locations);
	ARRAY_RELEASE(c->paths);
	ARRAY_RELEASE(c->stacks);
	ARRAY_RELEASE(c->counted);
}

static void collector_release(struct collector *c)
{
	forget_dictionary(c);
	callgraph_release(&c->graph);
	for (size_t i = 0; i < c->previous.values.count; i++)
		ARRAY_RELEASE(c->previous.values.items[i]);
	MAP_RELEASE(c->previous);
	ARRAY_RELEASE(c->scratch);
	SET_RELEASE(c->functions);
}

static uint32_t name_if_wanted(const struct collector *c, enum key key, uint32_t string)
{
	return c->agg->detail.keys & KEY_BIT(key) ? c->names.items[string] : 0;
}

static uint32_t add_context(struct collector *c, const struct context *context)
{
	const struct context_key key = { c->names.items[context->event],
					 name_if_wanted(c, KEY_THREAD, context->thread),
					 name_if_wanted(c, KEY_COMM, context->comm),
					 name_if_wanted(c, KEY_WINDOW, context->window),
					 name_if_wanted(c, KEY_PROCESS, context->process),
					 name_if_wanted(c, KEY_CPU, context->cpu),
					 context->view,
					 context->flags,
					 0 };

	ARRAY_PUSH(c->events, pair_set_add(&c->out->events, key.event, key.flags));
	ARRAY_EXTEND(c->out->spans, SET_COUNT(c->out->events));
	return SET_ADD(c->agg->contexts, &key);
}

static uint32_t location_of_frame(struct collector *c, uint32_t frame)
{
	if (!c->locations.items[frame]) {
		const struct location location = location_of(dict_frame(c->dict, frame), &c->names);

		c->locations.items[frame] = aggregate_add_location(c->agg, &location) + 1;
	}
	return c->locations.items[frame] - 1;
}

static uint32_t extend_path(struct collector *c, uint32_t path, uint32_t stack)
{
	return aggregate_extend(c->agg, path,
				location_of_frame(c, tree_get(&c->dict->stacks, stack).frame));
}

static struct counted_frame count_frame(struct collector *c, uint32_t id)
{
	const struct frame *frame = dict_frame(c->dict, id);
	const uint32_t *names = c->names.items;

	if (!frame->symbol || frame->flags & FRAME_KERNEL || frame_is_folded(frame))
		return (struct counted_frame){ 0 };
	return (struct counted_frame){
		pair_set_add(&c->functions, names[frame->module], names[frame->symbol]) + 1,
		aggregate_extend(c->agg, 0, location_of_frame(c, id))
	};
}

/* A parent's number is below its child's, so its path is known by then. */
static bool add_paths(struct collector *c)
{
	uint32_t stack = c->paths.count ? (uint32_t)c->paths.count : 1;

	if (!ARRAY_TRY_EXTEND(c->paths, c->stacks.count))
		return false;
	for (uint32_t *paths = c->paths.items; stack < c->paths.count; stack++)
		paths[stack] =
			extend_path(c, paths[tree_get(&c->dict->stacks, stack).parent], stack);
	return true;
}

/* Takes in what the dictionary has gained. */
static bool catch_up(struct collector *c)
{
	const struct dict *dict = c->dict;

	names_import(&c->agg->names, &dict->strings, &c->names);

	bool fine = !c->agg->names.failed &&
		    ARRAY_TRY_EXTEND(c->locations, SET_COUNT(dict->frames)) &&
		    ARRAY_TRY_EXTEND(c->stacks, tree_limit(&dict->stacks)) &&
		    (!c->agg->detail.whole_stacks || add_paths(c));

	for (uint32_t i = (uint32_t)c->contexts.count; i < SET_COUNT(dict->contexts) && fine; i++)
		fine = ARRAY_TRY_PUSH(c->contexts, add_context(c, dict_context(dict, i)));
	for (uint32_t i = (uint32_t)c->counted.count;
	     i < SET_COUNT(dict->frames) && c->counts_changes && fine; i++)
		fine = ARRAY_TRY_PUSH(c->counted, count_frame(c, i));
	c->failed |= !fine || aggregate_failed(c->agg) || SET_FAILED(c->out->events) ||
		     SET_FAILED(c->functions);
	return !c->failed;
}

static uint32_t path_of(struct collector *c, uint32_t stack)
{
	const uint32_t caller = stack ? tree_get(&c->dict->stacks, stack).parent : 0;
	const bool has_room =
		c->flat || (c->keeps_callers && SET_COUNT(c->out->sums[SUMS_STORED].entries) <
							MAX_ENTRIES_WITH_CALLERS);

	c->out->has_callers |= caller != 0;
	if (!stack)
		return 0;
	if (c->agg->detail.whole_stacks)
		return c->paths.items[stack];
	return extend_path(c, caller && has_room ? extend_path(c, 0, caller) : 0, stack);
}

/* Samples from different CPUs can be slightly out of order; none counts as before the first. */
static uint32_t timed_context(struct collector *c, const struct record *rec, uint64_t origin)
{
	const uint64_t elapsed = rec->time > origin ? rec->time - origin : 0;
	uint32_t *context = &c->contexts.items[rec->context];
	struct context_key key = c->agg->contexts.items[*context];
	uint64_t step = c->agg->detail.step;

	if (!step)
		for (step = FINEST_STEP; elapsed / step >= MOST_STEPS;)
			step *= 10;

	const uint64_t time = rec->has_time ? elapsed - elapsed % step + 1 : 0;

	if (time != key.time) {
		key.time = time;
		*context = SET_ADD(c->agg->contexts, &key);
		c->out->has_times |= rec->has_time;
		c->agg->duration = time > c->agg->duration ? time : c->agg->duration;
	}
	return *context;
}

static void pass_to_graph(struct collector *c, uint32_t stack)
{
	struct stack_state *state = &c->stacks.items[stack];
	const struct id_pair *entries = c->out->sums[SUMS_STORED].entries.items;

	if (state->samples && entries && c->estimates_calls)
		callgraph_add(&c->graph, entries[state->entry_plus_one - 1].first, stack,
			      state->samples);
	state->samples = 0;
}

static uint32_t find_entry(struct collector *c, uint32_t context, uint32_t stack)
{
	const struct sums *sums = &c->out->sums[SUMS_STORED];
	struct stack_state *state = &c->stacks.items[stack];
	const struct id_pair *last =
		state->entry_plus_one ? &sums->entries.items[state->entry_plus_one - 1] : NULL;

	if (!last || last->first != context) {
		pass_to_graph(c, stack);
		state->entry_plus_one =
			aggregate_add_entry(c->agg, SUMS_STORED, context,
					    last ? last->second : path_of(c, stack)) +
			1;
	}
	return state->entry_plus_one - 1;
}

/* A record that does not count its samples is one. */
static void count_samples(struct collector *c, uint32_t stack, double samples)
{
	struct stack_state *state = &c->stacks.items[stack];

	if (state->samples > INT32_MAX)
		pass_to_graph(c, stack);
	state->samples +=
		samples == 1 || isnan(samples) ? 1 : (uint32_t)fmin(fmax(samples, 0), INT32_MAX);
}

static bool count_change(struct collector *c, uint32_t context, uint32_t path)
{
	static const struct amount one = { AMOUNT_COUNT, { 1 } };
	const uint32_t entry = aggregate_add_entry(c->agg, SUMS_STACK_CHANGES, context, path);

	if (entry != SET_NOT_FOUND)
		sums_add(&c->out->sums[SUMS_STACK_CHANGES], entry, &one);
	return entry != SET_NOT_FOUND;
}

/* Counts each frame from the first that differs from the thread's previous sample. */
static bool count_changes(struct collector *c, const struct record *rec, uint32_t context)
{
	const struct context *own = dict_context(c->dict, rec->context);
	const struct id_pair thread = { c->names.items[own->event], c->names.items[own->thread] };
	id_array *functions = MAP_TRY_ADD(c->previous, &thread);
	size_t depth = 0;

	if (!functions || !tree_frames(&c->dict->stacks, rec->stack, &c->scratch))
		return false;
	for (size_t i = c->scratch.count; i-- > 0;) {
		const struct counted_frame frame = c->counted.items[c->scratch.items[i]];

		if (!frame.function_plus_one)
			continue;
		if (depth == functions->count ||
		    functions->items[depth] != frame.function_plus_one) {
			functions->count = depth;
			if (!ARRAY_TRY_PUSH(*functions, frame.function_plus_one) ||
			    !count_change(c, context, frame.path))
				return false;
		}
		depth++;
	}
	functions->count = depth;
	return true;
}

static bool calls_are_asked(const struct aggregate *agg)
{
	return agg->detail.calls == CALLS_WANTED || agg->counts_calls;
}

/* Few profiles are compared with counted calls, so a large one is estimated only if asked. */
static void limit_calls(struct collector *c)
{
	const bool asked = calls_are_asked(c->agg);

	c->graph.size_limit = asked ? 0 : MAX_UNASKED_GRAPH_SIZE;
	if (callgraph_is_too_large(&c->graph) ||
	    (!asked && !c->joined && !c->inputs_follow &&
	     tree_limit(&c->dict->stacks) > MAX_UNASKED_STACKS)) {
		c->estimates_calls = false;
		callgraph_release(&c->graph);
	}
}

static void add_records(struct collector *c, struct record_batch batch, uint64_t origin)
{
	const bool timed = c->agg->detail.keys & KEY_BIT(KEY_TIME);

	if (!catch_up(c))
		return;
	limit_calls(c);
	for (const struct record *rec = batch.items; rec < batch.items + batch.count; rec++) {
		const uint32_t context =
			timed ? timed_context(c, rec, origin) : c->contexts.items[rec->context];
		const uint32_t entry = find_entry(c, context, rec->stack);

		if (entry == SET_NOT_FOUND ||
		    (c->counts_changes && !count_changes(c, rec, context))) {
			c->failed = true;
			return;
		}
		if (rec->has_time)
			time_span_add(&c->out->spans.items[c->events.items[rec->context]],
				      rec->time);
		count_samples(c, rec->stack,
			      sums_add(&c->out->sums[SUMS_STORED], entry, rec->values));
	}
	c->failed |= aggregate_failed(c->agg);
}

static void end_dictionary(struct collector *c)
{
	if (c->estimates_calls && catch_up(c)) {
		limit_calls(c);
		for (uint32_t stack = 0; stack < c->stacks.count; stack++)
			pass_to_graph(c, stack);
		callgraph_end_dictionary(&c->graph);
		c->failed |= c->graph.failed;
		limit_calls(c);
	}
	forget_dictionary(c);
}

/* The reader has just begun a profile. `last` says that no other input follows. */
static bool collector_init(struct collector *c, struct aggregate *agg, const struct reader *reader,
			   bool last)
{
	const struct profile *profile = &reader->profile;
	const bool joined = reader->renames.announced, sampled = profile->kind == PROFILE_SAMPLES;
	const size_t count = agg->profiles.count + 1;

	if (!ARRAY_TRY_EXTEND(agg->sums, count) || !ARRAY_TRY_EXTEND(agg->profiles, count))
		return false;
	agg->counts_calls |= profile_find_metric(profile, SPAN(METRIC_CALLS)) >= 0;
	*c = (struct collector){ .agg = agg,
				 .out = &ARRAY_LAST(agg->sums),
				 .dict = &reader->dict,
				 .joined = joined,
				 .inputs_follow = !last,
				 .keeps_callers = agg->detail.callers || joined || profile->named,
				 .flat = profile->kind == PROFILE_FLAT,
				 .estimates_calls = sampled && agg->detail.calls,
				 .counts_changes = sampled && agg->detail.stack_changes,
				 .graph = { agg, &reader->dict, .names = &c->names } };
	c->out->call_method = CALLS_NOT_ESTIMATED;
	c->out->sums[SUMS_STORED] =
		(struct sums){ profile->metrics.items, profile->metrics.count,
			       .samples = profile_find_metric(profile, SPAN(METRIC_SAMPLES)) };
	c->out->sums[SUMS_STACK_CHANGES] = (struct sums){ &stack_changes, 1, .samples = 0 };
	return true;
}

/* The aggregate takes the profile over from the reader, whatever the result. */
static int read_records(struct collector *c, struct reader *reader, struct error *err)
{
	struct profile *profile = &ARRAY_LAST(c->agg->profiles);
	const struct sums *sums = &c->out->sums[SUMS_STORED];
	enum read_status status;
	struct record_batch batch;

	do {
		status = reader_next_batch(reader, &batch, err);
		if (status == READ_RECORD)
			add_records(c, batch, reader->origin);
		else if (status == READ_RESET)
			end_dictionary(c);
	} while ((status == READ_RECORD || status == READ_RESET) && !c->failed &&
		 SET_COUNT(c->out->events) <= MAX_EVENTS);
	*profile = reader->profile;
	profile_init(&reader->profile);
	if (status == READ_FAILED)
		return -1;
	if (SET_COUNT(c->out->events) > MAX_EVENTS)
		return error_at(err, profile->origin, 0, "more events than the limit of %d",
				MAX_EVENTS);
	if (sums->overflowed)
		return error_at(err, profile->origin, 0, "the sum of '%s' in run '%s' overflows",
				sums->overflowed, profile->run);
	return c->failed ? error_memory(err) : 0;
}

/* Reads on to the next profile. One has all its renames once the labels of the next have come. */
static enum read_status next_profile(struct reader *reader, struct renamer *renamer,
				     struct error *err)
{
	enum block_type type;

	do {
		type = reader_next_block(reader, err);
		if (type == BLOCK_LABELS && !renamer_advance(renamer, reader->renames.labelled - 1))
			return error_memory(err);
	} while (type > BLOCK_END_OF_INPUT && type != BLOCK_PROFILE);
	return type == BLOCK_PROFILE ? READ_PROFILE : type == BLOCK_FAILED ? READ_FAILED : READ_END;
}

static void estimate_calls(struct collector *c)
{
	end_dictionary(c);
	c->failed = c->failed || (c->estimates_calls && !calls_estimate(&c->graph));
}

/*
 * Returns what follows the profile. That may settle that its calls are not wanted, so its last
 * dictionary is kept from the reader until then.
 */
static enum read_status end_profile(struct collector *c, struct reader *reader,
				    struct renamer *renamer, struct error *err)
{
	struct dict dict = reader->dict;

	reader->dict = (struct dict){ 0 };
	c->dict = c->graph.dict = &dict;

	/* If they surely are, the work is done while join-runs is still matching names. */
	const bool wanted = c->inputs_follow || calls_are_asked(c->agg);

	if (wanted)
		estimate_calls(c);

	const enum read_status next = next_profile(reader, renamer, err);

	if (!wanted && next == READ_PROFILE)
		estimate_calls(c);
	for (size_t kind = 0; kind < SUMS_KIND_COUNT; kind++)
		index_release(&c->out->sums[kind].entries.core.index);
	dict_release(&dict);
	c->dict = c->graph.dict = NULL;
	return c->failed || aggregate_failed(c->agg) ? error_memory(err) : next;
}

int aggregate_add(struct aggregate *agg, struct input *in, bool last, struct error *err)
{
	struct reader reader;
	struct renamer renamer = { agg, &reader.renames, .first = agg->profiles.count };

	reader_init(&reader, in);
	reader.renames_later = true;

	enum read_status status = next_profile(&reader, &renamer, err);

	while (status == READ_PROFILE) {
		struct collector c = { 0 };

		status = !collector_init(&c, agg, &reader, last) ? error_memory(err)
			 : read_records(&c, &reader, err) < 0
				 ? READ_FAILED
				 : end_profile(&c, &reader, &renamer, err);
		collector_release(&c);
	}
	if (status == READ_END && !renamer_advance(&renamer, reader.profile_count))
		status = error_memory(err);
	renamer_release(&renamer);
	reader_release(&reader);
	return status == READ_END ? 0 : -1;
}

int aggregate_add_paths(struct aggregate *agg, char *const *paths, size_t count, struct error *err)
{
	for (size_t i = 0; i < (count ? count : 1); i++) {
		struct input in;

		if (input_open(&in, count ? paths[i] : "-", err) < 0)
			return -1;

		const int status = aggregate_add(agg, &in, i + 1 >= count, err);

		input_close(&in);
		if (status < 0)
			return -1;
	}
	return 0;
}
