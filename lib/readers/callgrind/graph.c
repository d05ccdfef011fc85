#include "readers/callgrind/graph.h"

#include <inttypes.h>

static bool graph_failed(const struct graph *g)
{
	return g->names.failed || SET_FAILED(g->functions) || SET_FAILED(g->spenders) ||
	       SET_FAILED(g->edges);
}

static uint32_t add_function(struct graph *g, const struct graph_function *function)
{
	return SET_ADD_BY(g->functions, function, name, &g->first_functions);
}

uint64_t *callgrind_graph_enter(struct graph *g, uint32_t thread,
				const struct graph_function *function)
{
	g->current = (struct id_pair){ thread, add_function(g, function) };

	const size_t spender = SET_ADD_BY(g->spenders, &g->current, second, &g->first_spenders);

	if (graph_failed(g) || !ARRAY_EXTEND(g->costs, (spender + 1) * g->event_count))
		return NULL;
	return g->costs.items + spender * g->event_count;
}

static bool add_waiting(struct graph *g)
{
	const size_t count = g->waiting_count;
	struct graph_edge edges[SET_GROUP];
	uint32_t guesses[SET_GROUP];

	g->waiting_count = 0;
	for (size_t i = 0; i < count; i++)
		edges[i] = (struct graph_edge){ g->waiting[i].spender.first,
						g->waiting[i].spender.second,
						add_function(g, &g->waiting[i].callee) };
	if (graph_failed(g) || !ARRAY_EXTEND(g->entries, SET_COUNT(g->functions)))
		return false;
	SET_FORESEE(g->edges, edges, count, guesses);
	for (size_t i = 0; i < count; i++) {
		const size_t id = SET_ADD_GUESSED(g->edges, &edges[i], guesses[i]);
		struct graph_entry *entry = &g->entries.items[edges[i].callee];
		const uint64_t line = g->waiting[i].line;

		if (SET_FAILED(g->edges) || !ARRAY_EXTEND(g->calls, id + 1))
			return false;
		g->calls.items[id] += g->waiting[i].count;
		entry->varies |= (line == 0) | ((entry->line != 0) & (entry->line != line));
		entry->line = line;
	}
	return true;
}

int callgrind_graph_add_calls(struct graph *g, const struct graph_function *callee, uint64_t count,
			      uint64_t line, struct error *err)
{
	if (__builtin_add_overflow(g->all_calls, count, &g->all_calls))
		return error_set(err, "the sum of 'calls' overflows");
	if (callee->name < g->first_functions.count)
		__builtin_prefetch(&g->first_functions.items[callee->name]);
	g->waiting[g->waiting_count++] = (struct graph_calls){ g->current, *callee, count, line };
	return g->waiting_count < SET_GROUP || add_waiting(g) ? 0 : error_memory(err);
}

/* For each function of no known object, who might own it. */
struct claim {
	bool calls_on;
	uint32_t object;
	uint64_t calls;
};

struct claims {
	struct claim *best;    /* for each function */
	pair_set pairs;	       /* a function and an object that calls it */
	ARRAY(uint64_t) calls; /* for each pair */
};

static bool weigh_claims(const struct graph *g, struct claims *c)
{
	for (uint32_t i = 0; i < SET_COUNT(g->edges); i++) {
		const struct graph_edge edge = g->edges.items[i];
		const uint32_t object = g->functions.items[edge.caller].object;
		struct claim *best = &c->best[edge.callee];

		c->best[edge.caller].calls_on = true;
		if (!object || g->functions.items[edge.callee].object)
			continue;

		const size_t pair = pair_set_add(&c->pairs, edge.callee, object);

		if (SET_FAILED(c->pairs) || !ARRAY_EXTEND(c->calls, pair + 1))
			return false;
		c->calls.items[pair] += g->calls.items[i];
		if (c->calls.items[pair] >= best->calls)
			*best = (struct claim){ best->calls_on, object, c->calls.items[pair] };
	}
	return true;
}

/*
 * Valgrind knows no object for some PLT stubs. Left so, a library that calls itself through one
 * would seem to be called from outside.
 */
static bool adopt_stubs(struct graph *g)
{
	struct claims c = { .best = calloc(SET_COUNT(g->functions) + (size_t)1, sizeof *c.best) };
	const bool fine = c.best && weigh_claims(g, &c);

	for (size_t i = 0; i < SET_COUNT(g->functions) && fine; i++)
		if (c.best[i].calls_on && c.best[i].object)
			g->functions.items[i].object = c.best[i].object;
	free(c.best);
	SET_RELEASE(c.pairs);
	ARRAY_RELEASE(c.calls);
	return fine;
}

struct emitter {
	const struct graph *graph;
	struct writer *out;
	id_array frames; /* for each function, its frame plus one, or 0 */
	uint64_t generation;
	struct buffer source;
	struct amount values[MAX_METRICS];
};

static uint32_t add_name(struct emitter *e, uint32_t name)
{
	return dict_add_string(&e->out->dict, names_get(&e->graph->names, name));
}

static uint32_t add_frame(struct emitter *e, uint32_t id)
{
	const struct graph_function *function = &e->graph->functions.items[id];
	const struct graph_entry *entry = &e->graph->entries.items[id];
	struct frame frame = { .module = add_name(e, function->object) };

	frame.symbol = add_name(e, function->name);
	e->source.len = 0;
	buffer_add(&e->source, names_get(&e->graph->names, function->file));
	if (function->file && entry->line && !entry->varies)
		buffer_printf(&e->source, ":%" PRIu64, entry->line);
	frame.source = dict_add_string(&e->out->dict, buffer_span(&e->source));
	return dict_add_frame(&e->out->dict, &frame);
}

/* Writes the current values for a stack of functions, root first. */
static int emit(struct emitter *e, uint32_t thread, const uint32_t *functions, size_t depth,
		struct error *err)
{
	struct dict *dict = &e->out->dict;
	struct record rec = { .values = e->values };

	if (writer_make_room(e->out, 0, err) < 0)
		return -1;
	if (e->generation != dict->generation)
		e->frames.count = 0;
	e->generation = dict->generation;
	for (size_t i = 0; i < depth; i++) {
		const size_t id = functions[i];

		if (!ARRAY_EXTEND(e->frames, id + 1))
			return error_memory(err);
		if (!e->frames.items[id])
			e->frames.items[id] = add_frame(e, functions[i]) + 1;
		rec.stack = dict_add_stack(dict, rec.stack, e->frames.items[id] - 1);
	}
	rec.context = dict_add_context(dict, &(struct context){ .thread = add_name(e, thread) });
	return e->source.failed ? error_memory(err) : writer_record(e->out, &rec, err);
}

static int emit_records(struct emitter *e, struct error *err)
{
	const struct graph *g = e->graph;
	const size_t events = g->event_count;

	for (size_t i = 0; i < SET_COUNT(g->spenders); i++) {
		for (size_t k = 0; k < events; k++)
			e->values[k] = amount_count(g->costs.items[i * events + k]);
		if (emit(e, g->spenders.items[i].first, &g->spenders.items[i].second, 1, err) < 0)
			return -1;
	}
	memset(e->values, 0, events * sizeof *e->values);
	for (size_t i = 0; i < SET_COUNT(g->edges); i++) {
		const struct graph_edge edge = g->edges.items[i];

		e->values[events] = amount_count(g->calls.items[i]);
		if (emit(e, edge.thread, (uint32_t[]){ edge.caller, edge.callee }, 2, err) < 0)
			return -1;
	}
	return 0;
}

int callgrind_graph_write(struct graph *g, struct profile *profile, struct parse_job *job,
			  struct error *err)
{
	static const struct metric calls = { "calls", "", .combine = COMBINE_CALLS };
	struct emitter e = { .graph = g, .out = job->out };

	if (!add_waiting(g) || !adopt_stubs(g))
		return error_memory(err);
	if (SET_COUNT(g->edges) && profile_add_metric(profile, &calls, err) < 0) {
		error_locate(err, job->in->name, 0);
		return -1;
	}
	if (writer_begin_profile(job->out, profile, err) < 0)
		return -1;

	const int status = emit_records(&e, err);

	ARRAY_RELEASE(e.frames);
	buffer_release(&e.source);
	return status < 0 ? -1 : parse_end_profile(job, err);
}

void callgrind_graph_release(struct graph *g)
{
	names_release(&g->names);
	SET_RELEASE(g->functions);
	ARRAY_RELEASE(g->entries);
	SET_RELEASE(g->spenders);
	ARRAY_RELEASE(g->costs);
	SET_RELEASE(g->edges);
	ARRAY_RELEASE(g->calls);
	ARRAY_RELEASE(g->first_functions);
	ARRAY_RELEASE(g->first_spenders);
}
