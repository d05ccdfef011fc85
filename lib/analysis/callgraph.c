#include "analysis/calls.h"

static bool catch_up(struct callgraph *graph)
{
	const struct dict *dict = graph->dict;

	while (graph->known.count < SET_COUNT(dict->frames) && !graph->failed) {
		const struct frame *frame = &dict->frames.items[graph->known.count];
		const struct known_frame known = {
			.inlined = frame->host,
			.kernel = frame->flags & FRAME_KERNEL,
			.stub = frame->flags & FRAME_STUB ||
				span_ends(dict_string(dict, frame->symbol), "@plt"),
			.has_module = frame->module,
		};

		graph->failed = !ARRAY_PUSH(graph->known, known);
	}
	graph->failed |= !ARRAY_EXTEND(graph->stack_samples, tree_limit(&dict->stacks));
	return !graph->failed;
}

static struct known_frame *leaf_of(const struct callgraph *graph, uint32_t stack)
{
	return &graph->known.items[tree_get(&graph->dict->stacks, stack).frame];
}

static uint32_t skip_inlined(const struct callgraph *graph, uint32_t stack)
{
	while (stack && leaf_of(graph, stack)->inlined)
		stack = tree_get(&graph->dict->stacks, stack).parent;
	return stack;
}

static uint32_t add_frame(struct callgraph *graph, struct known_frame *known)
{
	const struct frame *frame = &graph->dict->frames.items[known - graph->known.items];
	struct location location = location_of(frame, graph->names);

	location.flags |= known->stub ? FRAME_STUB : 0;

	const struct call_frame own = { aggregate_add_location(graph->agg, &location),
					frame->flags & FRAME_HAS_OFFSET ? frame->offset : NO_OFFSET,
					frame->address };

	known->number_plus_one = SET_ADD(graph->frames, &own) + 1;
	graph->failed |= SET_FAILED(graph->frames) || aggregate_failed(graph->agg);
	return known->number_plus_one - 1;
}

static uint32_t number_of(struct callgraph *graph, struct known_frame *known)
{
	return known->number_plus_one ? known->number_plus_one - 1 : add_frame(graph, known);
}

/* The stack's leaf must not be inlined. */
static inline struct step step_of(struct callgraph *graph, uint32_t stack)
{
	const uint32_t below = skip_inlined(graph, tree_get(&graph->dict->stacks, stack).parent);
	struct known_frame *callee = leaf_of(graph, stack);
	struct known_frame *caller = below ? leaf_of(graph, below) : NULL;
	struct step step = { number_of(graph, callee), NO_FRAME };

	if (caller && caller->has_module && caller->kernel == callee->kernel)
		step.caller = number_of(graph, caller);
	return step;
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

	add_samples(graph, MAP_ADD(graph->leaves, &leaf), samples);
	graph->stack_samples.items[stack] += samples;
}

/* A child's number is above its parent's, so one pass downward sums every subtree. */
void callgraph_end_dictionary(struct callgraph *graph)
{
	double *samples = graph->stack_samples.items;

	for (uint32_t stack = (uint32_t)graph->stack_samples.count;
	     stack-- > 1 && !callgraph_is_too_large(graph);) {
		samples[tree_get(&graph->dict->stacks, stack).parent] += samples[stack];
		if (samples[stack] == 0 || leaf_of(graph, stack)->inlined)
			continue;

		const struct step step = step_of(graph, stack);

		if (step.caller != NO_FRAME && !leaf_of(graph, stack)->stub)
			add_samples(graph, MAP_ADD(graph->edges, &step), samples[stack]);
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
