#include "aggregate/collector.h"

#include "aggregate/harness.h"
#include "alloc/alloc.h"
#include "stream/event.h"

enum {
	/* Callers that no one asked for must not make a hot list grow with the distinct stacks. */
	MAX_ENTRIES_WITH_CALLERS = 1 << 17,
};

static void add_deriver(struct collector *c, size_t number, bool more_runs)
{
	const struct derived_request request = c->agg->detail.derived[number];
	const struct derived_metric *metric = request.metric;
	struct deriver *d = xcalloc(1, metric->state_size);
	const size_t width = metric->stored[1].name ? 2 : 1;

	*d = (struct deriver){ metric,
			       c->aggregator,
			       FIRST_DERIVED_TALLIES + number,
			       c->dict,
			       &c->names,
			       .needed = request.asked || c->aggregator->stored_somewhere[number],
			       .more_runs = more_runs };
	c->out->tallies[d->kind] =
		(struct tallies){ metric->stored, width, .samples = (int)width - 1 };
	c->derives_in_order |= metric->add_sample != NULL;
	c->derivers[c->deriver_count++] = d;
}

void collector_init(struct collector *c, struct aggregator *aggregator, const struct reader *reader,
		    bool inputs_follow)
{
	struct aggregate *agg = aggregator->agg;
	const struct profile *profile = &reader->profile;
	const bool joined = reader->renames.announced;
	const size_t count = agg->profiles.count + 1;

	ARRAY_EXTEND(agg->contents, count);
	ARRAY_EXTEND(agg->profiles, count);
	*c = (struct collector){ aggregator,
				 agg,
				 &ARRAY_LAST(agg->contents),
				 &reader->dict,
				 .period = profile_find_metric(profile, SPAN(METRIC_PERIOD)),
				 .flat = profile->kind == PROFILE_FLAT,
				 .whole_stacks = agg->detail.whole_stacks,
				 .keeps_callers = agg->detail.callers || joined || profile->named };
	c->out->tallies[STORED_TALLIES] =
		(struct tallies){ profile->metrics.items, profile->metrics.count,
				  .samples = profile_find_metric(profile, SPAN(METRIC_SAMPLES)) };
	for (size_t i = 0; i < MAX_DERIVED_METRICS; i++) {
		const struct derived_metric *metric = agg->detail.derived[i].metric;

		if (metric && profile_find_metric(profile, span_of(metric->stored->name)) >= 0)
			aggregator->stored_somewhere[i] = true;
		if (metric && profile->kind == PROFILE_SAMPLES)
			add_deriver(c, i, joined || inputs_follow);
	}
}

static void forget_dictionary(struct collector *c)
{
	ARRAY_RELEASE(c->names);
	ARRAY_RELEASE(c->contexts);
	ARRAY_RELEASE(c->paths);
	ARRAY_RELEASE(c->locations);
	ARRAY_RELEASE(c->events);
	ARRAY_RELEASE(c->stacks);
}

static void release_deriver(struct deriver *d)
{
	if (d->metric->release)
		d->metric->release(d);
	free(d);
}

void collector_release(struct collector *c)
{
	forget_dictionary(c);
	for (size_t i = 0; i < c->deriver_count; i++)
		release_deriver(c->derivers[i]);
	/* No entry of this profile is looked up again. */
	for (size_t kind = 0; kind < TALLIES_COUNT; kind++)
		index_release(&c->out->tallies[kind].entries.core.index);
}

static void add_context(struct collector *c, const struct context *context)
{
	struct context_key key = { .context = *context };
	uint32_t *const names[] = CONTEXT_NAMES(key.context);
	const uint32_t *const kept[] = CONTEXT_NAMES(c->agg->detail.kept);

	for (size_t i = 0; i < COUNT_OF(names); i++)
		*names[i] = *kept[i] ? c->names.items[*names[i]] : 0;
	key.context.event = c->names.items[context->event];
	ARRAY_PUSH(c->contexts, SET_ADD(c->agg->contexts, &key));
	ARRAY_PUSH(c->events,
		   (struct context_event){
			   pair_set_add(&c->out->events, key.context.event, context->flags),
			   c->period >= 0 && !(context->flags & CONTEXT_UNWEIGHTED) &&
				   event_is_cpu_clock(dict_string(c->dict, context->event)) });
	ARRAY_EXTEND(c->out->spans, SET_COUNT(c->out->events));
}

/* A path with the last frame of one of the dictionary's stacks added. */
static uint32_t extend_path(struct collector *c, uint32_t path, uint32_t stack)
{
	const uint32_t frame = tree_get(&c->dict->stacks, stack).frame;

	if (!has_id(c->locations.items[frame])) {
		struct location location = location_of(dict_frame(c->dict, frame), &c->names);

		if (c->agg->detail.addresses)
			location.address = (uint32_t)dict_frame(c->dict, frame)->address;
		c->locations.items[frame] =
			some_id(aggregator_add_location(c->aggregator, &location));
	}
	return aggregator_extend(c->aggregator, path, id_of(c->locations.items[frame]));
}

/* A parent's number is below its child's, so the parent's path is known first. */
static void add_whole_paths(struct collector *c)
{
	uint32_t stack = c->paths.count ? (uint32_t)c->paths.count : 1;

	ARRAY_EXTEND(c->paths, c->stacks.count);
	for (uint32_t *paths = c->paths.items; stack < c->paths.count; stack++)
		paths[stack] =
			extend_path(c, paths[tree_get(&c->dict->stacks, stack).parent], stack);
}

/* Takes in what the dictionary has gained. */
static void catch_up(struct collector *c)
{
	const struct dict *dict = c->dict;

	/* Under a harness, the stacks may be needed to tell the benchmarks apart. */
	for (size_t i = c->names.count;
	     i < names_limit(&dict->strings) && !c->flat && !c->whole_stacks; i++)
		c->whole_stacks = harness_frame_of(dict_string(dict, (uint32_t)i)).harness != NULL;
	names_import(&c->agg->names, &dict->strings, &c->names);
	ARRAY_EXTEND(c->locations, SET_COUNT(dict->frames));
	ARRAY_EXTEND(c->stacks, tree_limit(&dict->stacks));
	if (c->whole_stacks)
		add_whole_paths(c);
	while (c->contexts.count < SET_COUNT(dict->contexts))
		add_context(c, dict_context(dict, (uint32_t)c->contexts.count));
}

static uint32_t path_of(struct collector *c, uint32_t stack)
{
	const uint32_t caller = stack ? tree_get(&c->dict->stacks, stack).parent : 0;
	const uint32_t entries = SET_COUNT(c->out->tallies[STORED_TALLIES].entries);
	const bool has_room = c->flat || (c->keeps_callers && entries < MAX_ENTRIES_WITH_CALLERS);

	c->out->has_callers |= caller != 0;
	if (!stack)
		return 0;
	if (c->whole_stacks)
		return c->paths.items[stack];
	return extend_path(c, caller && has_room ? extend_path(c, 0, caller) : 0, stack);
}

static void give_stack(const struct collector *c, struct deriver *d, uint32_t stack)
{
	const struct stack_state state = c->stacks.items[stack];
	const struct id_pair *entries = c->out->tallies[STORED_TALLIES].entries.items;

	if (!state.samples || !d->metric->add_stack || d->gave_up)
		return;

	uint32_t context = entries[id_of(state.entry)].first;

	if (c->agg->detail.times &&
	    c->agg->detail.derived[d->kind - FIRST_DERIVED_TALLIES].timeless) {
		const struct context_key key = { .context =
							 c->agg->contexts.items[context].context };

		context = SET_ADD(c->agg->contexts, &key);
	}
	d->metric->add_stack(d, context, stack, state.samples);
}

/* Gives the derivers the samples that a stack has gathered. */
static void flush_stack(struct collector *c, uint32_t stack)
{
	for (size_t i = 0; i < c->deriver_count; i++)
		give_stack(c, c->derivers[i], stack);
	c->stacks.items[stack].samples = 0;
}

/* Keeps the entries from growing with the length of a recording. */
static void merge_intervals(struct collector *c)
{
	for (uint32_t stack = 0; stack < c->stacks.count; stack++) {
		flush_stack(c, stack);
		c->stacks.items[stack].entry = NO_ID;
	}
	aggregator_merge_intervals(c->aggregator);
}

/* Samples from different CPUs can be slightly out of order; none counts as before the first. */
static uint32_t timed_context(struct collector *c, const struct record *rec, uint64_t origin)
{
	const uint64_t elapsed = rec->time > origin ? rec->time - origin : 0;
	uint32_t *context = &c->contexts.items[rec->context];
	struct context_key key = c->agg->contexts.items[*context];

	if (rec->has_time && aggregator_see_time(c->aggregator, elapsed))
		merge_intervals(c);

	const uint64_t time = rec->has_time ? elapsed - elapsed % c->aggregator->grain + 1 : 0;

	if (time != key.time) {
		key.time = time;
		*context = SET_ADD(c->agg->contexts, &key);
		c->out->has_times |= rec->has_time;
	}
	return *context;
}

static uint32_t find_entry(struct collector *c, uint32_t context, uint32_t stack)
{
	const struct id_pair *entries = c->out->tallies[STORED_TALLIES].entries.items;
	struct stack_state *state = &c->stacks.items[stack];
	uint32_t path;

	if (!has_id(state->entry)) {
		path = path_of(c, stack);
	} else if (entries[id_of(state->entry)].first != context) {
		path = entries[id_of(state->entry)].second;
		flush_stack(c, stack);
	} else {
		return id_of(state->entry);
	}
	state->entry = some_id(aggregator_add_entry(c->aggregator, STORED_TALLIES, context, path));
	return id_of(state->entry);
}

/* A record that does not count its samples is one sample. */
static void count_samples(struct collector *c, uint32_t stack, double samples)
{
	struct stack_state *state = &c->stacks.items[stack];

	if (state->samples > INT32_MAX)
		flush_stack(c, stack);
	state->samples +=
		samples == 1 || isnan(samples) ? 1 : (uint32_t)fmin(fmax(samples, 0), INT32_MAX);
}

static void give_sample(const struct collector *c, uint32_t context, const struct record *rec)
{
	for (size_t i = 0; i < c->deriver_count; i++) {
		struct deriver *d = c->derivers[i];

		if (d->metric->add_sample && !d->gave_up)
			d->metric->add_sample(d, context, rec);
	}
}

/* Takes the leading records that have the same event into its span. Returns how many they are. */
static size_t extend_span(struct collector *c, const struct record *records, size_t count)
{
	const struct context_event *events = c->events.items, event = events[records->context];
	struct time_span span = c->out->spans.items[event.position];
	size_t i = 0;

	for (; i < count && events[records[i].context].position == event.position; i++) {
		const struct record *rec = &records[i];

		if (!rec->has_time)
			continue;
		if (event.has_clock_period && span.known && rec->time > span.last) {
			const struct amount *period = &rec->values[c->period];
			const uint64_t gap = rec->time - span.last;

			if (gap / 2 > period->count && period->kind == AMOUNT_COUNT)
				span.idle += gap - 2 * period->count;
		}
		time_span_add(&span, rec->time);
	}
	c->out->spans.items[event.position] = span;
	return i;
}

void collector_add(struct collector *c, struct record_batch batch, uint64_t origin)
{
	struct tallies *stored = &c->out->tallies[STORED_TALLIES];
	const bool timed = c->agg->detail.times;

	catch_up(c);
	for (size_t i = 0; i < batch.count;)
		i += extend_span(c, &batch.items[i], batch.count - i);
	for (const struct record *rec = batch.items; rec < batch.items + batch.count; rec++) {
		const uint32_t context =
			timed ? timed_context(c, rec, origin) : c->contexts.items[rec->context];
		const uint32_t entry = find_entry(c, context, rec->stack);

		count_samples(c, rec->stack, tallies_add(stored, entry, rec->values));
		if (c->derives_in_order)
			give_sample(c, context, rec);
	}
}

static void end_dictionary_for(struct collector *c, struct deriver *d)
{
	if (d->gave_up)
		return;
	catch_up(c);
	for (uint32_t stack = 0; stack < c->stacks.count && d->metric->add_stack && !d->gave_up;
	     stack++)
		give_stack(c, d, stack);
	if (d->metric->end_dictionary && !d->gave_up)
		d->metric->end_dictionary(d);
}

void collector_end_dictionary(struct collector *c)
{
	for (size_t i = 0; i < c->deriver_count; i++)
		end_dictionary_for(c, c->derivers[i]);
	forget_dictionary(c);
}

void collector_move_dictionary(struct collector *c, const struct dict *dict)
{
	c->dict = dict;
	for (size_t i = 0; i < c->deriver_count; i++)
		c->derivers[i]->dict = dict;
}

static void end_deriver(struct collector *c, struct deriver *d)
{
	end_dictionary_for(c, d);
	if (d->metric->end_profile && !d->gave_up)
		d->metric->end_profile(d);
	c->out->derived[d->kind - FIRST_DERIVED_TALLIES] =
		(struct derived_result){ !d->gave_up, d->method };
	release_deriver(d);
}

void collector_derive(struct collector *c, bool only_needed)
{
	size_t kept = 0;

	for (size_t i = 0; i < c->deriver_count; i++) {
		struct deriver *d = c->derivers[i];

		if (only_needed && !d->needed)
			c->derivers[kept++] = d;
		else
			end_deriver(c, d);
	}
	c->deriver_count = kept;
	if (kept == 0)
		forget_dictionary(c);
}
