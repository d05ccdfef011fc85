#include "calls/calls.h"

static struct known_frame add_frame(struct callgraph *graph, const struct frame *frame)
{
	struct location location = location_of(frame, graph->names);

	if (frame->host)
		return (struct known_frame){ .inlined = true };
	if (span_ends(dict_string(graph->dict, frame->symbol), "@plt"))
		location.flags |= FRAME_STUB;

	const struct call_frame own = { aggregate_add_location(graph->agg, &location),
					frame->flags & FRAME_HAS_OFFSET ? frame->offset : NO_OFFSET,
					frame->address };

	return (struct known_frame){ SET_ADD(graph->frames, &own),
				     .kernel = frame->flags & FRAME_KERNEL,
				     .has_module = frame->module };
}

static bool catch_up(struct callgraph *graph)
{
	const struct dict *dict = graph->dict;

	for (uint32_t i = (uint32_t)graph->known.count;
	     i < SET_COUNT(dict->frames) && !graph->failed; i++)
		graph->failed =
			!ARRAY_TRY_PUSH(graph->known, add_frame(graph, dict_frame(dict, i))) ||
			SET_FAILED(graph->frames) || aggregate_failed(graph->agg);
	graph->failed |= !ARRAY_TRY_EXTEND(graph->stack_samples, tree_limit(&dict->stacks));
	return !graph->failed && graph->known.items;
}

static struct known_frame leaf_of(const struct callgraph *graph, uint32_t stack)
{
	return graph->known.items[tree_get(&graph->dict->stacks, stack).frame];
}

static uint32_t skip_inlined(const struct callgraph *graph, uint32_t stack)
{
	while (stack && leaf_of(graph, stack).inlined)
		stack = tree_get(&graph->dict->stacks, stack).parent;
	return stack;
}

/* The stack's leaf must not be inlined. */
static inline struct step step_of(const struct callgraph *graph, uint32_t stack)
{
	const uint32_t below = skip_inlined(graph, tree_get(&graph->dict->stacks, stack).parent);
	const struct known_frame callee = leaf_of(graph, stack);
	const struct known_frame caller = below ? leaf_of(graph, below) : (struct known_frame){ 0 };

	return (struct step){ callee.number, caller.has_module && caller.kernel == callee.kernel
						     ? caller.number
						     : NO_FRAME };
}

static void add_samples(struct callgraph *graph, double *sum, double samples)
{
	graph->failed |= !sum;
	if (sum)
		*sum += samples;
}

void callgraph_add(struct callgraph *graph, uint32_t context, uint32_t stack, double samples)
{
	if (callgraph_is_too_large(graph) || !catch_up(graph) ||
	    !(stack = skip_inlined(graph, stack)))
		return;

	const struct leaf_step leaf = { context, step_of(graph, stack) };

	add_samples(graph, MAP_TRY_ADD(graph->leaves, &leaf), samples);
	graph->stack_samples.items[tree_get(&graph->dict->stacks, stack).parent] += samples;
}

/* A child's number is above its parent's, so one pass downward sums every subtree. */
void callgraph_end_dictionary(struct callgraph *graph)
{
	double *samples = graph->stack_samples.items;

	for (uint32_t stack = (uint32_t)graph->stack_samples.count;
	     stack-- > 1 && !callgraph_is_too_large(graph);) {
		samples[tree_get(&graph->dict->stacks, stack).parent] += samples[stack];
		if (samples[stack] == 0 || leaf_of(graph, stack).inlined)
			continue;

		const struct step step = step_of(graph, stack);

		add_samples(graph, MAP_TRY_ADD(graph->edges, &step), samples[stack]);
	}
	ARRAY_RELEASE(graph->known);
	ARRAY_RELEASE(graph->stack_samples);
}

void callgraph_release(struct callgraph *graph)
{
	SET_RELEASE(graph->frames);
	MAP_RELEASE(graph->leaves);
	MAP_RELEASE(graph->edges);
	ARRAY_RELEASE(graph->known);
	ARRAY_RELEASE(graph->stack_samples);
}
