#include "calls/callgraph.h"

#include "alloc/alloc.h"

/* Few profiles are compared with counted calls, so a large one is estimated only if asked. */
enum {
	MAX_UNASKED_GRAPH_SIZE = 400000,
	MAX_UNASKED_STACKS = 200000, /* where no other run is known to follow */
};

static struct known_frame add_frame(struct callgraph *graph, const struct frame *frame)
{
	struct location location = location_of(frame, graph->deriver.names);

	if (frame->host)
		return (struct known_frame){ .inlined = true };
	if (span_ends(dict_string(graph->deriver.dict, frame->symbol), "@plt"))
		location.flags |= FRAME_STUB;

	const struct call_frame own = {
		aggregator_add_location(graph->deriver.aggregator, &location),
		frame->flags & FRAME_HAS_OFFSET ? frame->offset : NO_OFFSET, frame->address
	};

	return (struct known_frame){ SET_ADD(graph->frames, &own),
				     .kernel = frame->flags & FRAME_KERNEL,
				     .has_module = frame->module };
}

/* Takes in what the dictionary has gained. */
static void catch_up(struct callgraph *graph)
{
	const struct dict *dict = graph->deriver.dict;

	for (uint32_t i = (uint32_t)graph->known.count; i < SET_COUNT(dict->frames); i++)
		ARRAY_PUSH(graph->known, add_frame(graph, dict_frame(dict, i)));
	ARRAY_EXTEND(graph->stack_samples, tree_limit(&dict->stacks));
}

static struct known_frame leaf_of(const struct callgraph *graph, uint32_t stack)
{
	return graph->known.items[tree_get(&graph->deriver.dict->stacks, stack).frame];
}

static uint32_t skip_inlined(const struct callgraph *graph, uint32_t stack)
{
	while (stack && leaf_of(graph, stack).inlined)
		stack = tree_get(&graph->deriver.dict->stacks, stack).parent;
	return stack;
}

/* The stack's leaf must not be inlined. */
static inline struct call_step step_of(const struct callgraph *graph, uint32_t stack)
{
	const uint32_t below =
		skip_inlined(graph, tree_get(&graph->deriver.dict->stacks, stack).parent);
	const struct known_frame callee = leaf_of(graph, stack);
	const struct known_frame caller = below ? leaf_of(graph, below) : (struct known_frame){ 0 };

	return (struct call_step){ callee.number,
				   caller.has_module && caller.kernel == callee.kernel
					   ? caller.number
					   : NO_FRAME };
}

static bool gives_up(struct callgraph *graph)
{
	struct deriver *d = &graph->deriver;
	const size_t size =
		SET_COUNT(graph->frames) + graph->leaves.values.count + graph->edges.values.count;

	if (d->needed || (size <= MAX_UNASKED_GRAPH_SIZE &&
			  (d->more_runs || tree_limit(&d->dict->stacks) <= MAX_UNASKED_STACKS)))
		return false;
	callgraph_release(d);
	return d->gave_up = true;
}

void callgraph_add_stack(struct deriver *d, uint32_t context, uint32_t stack, double samples)
{
	struct callgraph *graph = (struct callgraph *)d;

	if (gives_up(graph))
		return;
	catch_up(graph);
	stack = skip_inlined(graph, stack);
	if (!stack)
		return;

	const struct leaf_step leaf = { context, step_of(graph, stack) };

	*MAP_ADD(graph->leaves, &leaf) += samples;
	graph->stack_samples.items[tree_get(&d->dict->stacks, stack).parent] += samples;
}

/* A child's number is above its parent's, so one pass downward sums every subtree. */
void callgraph_end_dictionary(struct deriver *d)
{
	struct callgraph *graph = (struct callgraph *)d;
	double *samples = graph->stack_samples.items;

	for (uint32_t stack = (uint32_t)graph->stack_samples.count;
	     !gives_up(graph) && stack-- > 1;) {
		samples[tree_get(&d->dict->stacks, stack).parent] += samples[stack];
		if (samples[stack] == 0 || leaf_of(graph, stack).inlined)
			continue;

		const struct call_step step = step_of(graph, stack);

		*MAP_ADD(graph->edges, &step) += samples[stack];
	}
	ARRAY_RELEASE(graph->known);
	ARRAY_RELEASE(graph->stack_samples);
}

void callgraph_release(struct deriver *d)
{
	struct callgraph *graph = (struct callgraph *)d;

	SET_RELEASE(graph->frames);
	MAP_RELEASE(graph->leaves);
	MAP_RELEASE(graph->edges);
	ARRAY_RELEASE(graph->known);
	ARRAY_RELEASE(graph->stack_samples);
}
