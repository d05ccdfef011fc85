#include "analysis/callgraph.h"

static bool find_steps(struct callgraph *graph, const struct dict *dict)
{
	if (!ARRAY_RESERVE(graph->steps, tree_limit(&dict->stacks)))
		return false;

	struct step *steps = graph->steps.items;

	graph->steps.count = tree_limit(&dict->stacks);
	steps[0] = (struct step){ NO_FRAME, NO_FRAME };
	for (uint32_t stack = 1; stack < graph->steps.count; stack++) {
		const struct node node = tree_get(&dict->stacks, stack);
		const struct frame *callee = dict_frame(dict, node.frame);
		const uint32_t below = steps[node.parent].callee;
		const bool usable =
			below != NO_FRAME && dict_frame(dict, below)->module &&
			!((dict_frame(dict, below)->flags ^ callee->flags) & FRAME_KERNEL);

		steps[stack] = callee->host
				       ? steps[node.parent]
				       : (struct step){ node.frame, usable ? below : NO_FRAME };
	}
	return true;
}

static bool describe_frames(struct callgraph *graph, const struct ledger *ledger)
{
	if (!ARRAY_EXTEND(graph->stubs, ledger->roles.count) ||
	    !ARRAY_EXTEND(graph->functions, SET_COUNT(ledger->functions)))
		return false;
	for (uint32_t id = 0; id < ledger->roles.count; id++) {
		const struct frame *frame = dict_frame(ledger->dict, id);
		uint64_t *lowest =
			&graph->functions.items[ledger->roles.items[id].function].lowest_address;

		graph->stubs.items[id] =
			span_ends(dict_string(ledger->dict, frame->symbol), "@plt");
		if (*lowest == 0 || frame->address < *lowest)
			*lowest = frame->address;
	}
	return true;
}

static bool add_edge(struct callgraph *graph, struct index *known, const struct ledger *ledger,
		     struct step step, double samples)
{
	struct probe p = index_probe(hash_pair(step.caller, step.callee));
	const struct frame *caller = dict_frame(ledger->dict, step.caller);

	while (index_next(known, &p)) {
		struct call_edge *edge = &graph->edges.items[p.id];

		if (edge->step.caller == step.caller && edge->step.callee == step.callee) {
			edge->samples += samples;
			return true;
		}
	}
	return ARRAY_PUSH(graph->edges,
			  (struct call_edge){ caller->module, caller->address, step, samples }) &&
	       index_add(known, p.hash, graph->edges.count - 1);
}

/* A child's number is above its parent's, so one pass downward sums every subtree. */
static bool find_edges(struct callgraph *graph, const struct stack_weights *weights,
		       const struct ledger *ledger)
{
	double *samples = calloc(graph->steps.count, sizeof *samples);
	struct index known = { 0 };
	bool fine = samples != NULL;

	for (size_t i = 0; i < weights->mains.count && fine; i++)
		samples[weights->stacks.items[i].stack] += weights->mains.items[i].support;
	for (uint32_t stack = (uint32_t)graph->steps.count - 1; stack > 0 && fine; stack--) {
		const struct node node = tree_get(&ledger->dict->stacks, stack);
		const struct step step = graph->steps.items[stack];

		samples[node.parent] += samples[stack];
		if (samples[stack] > 0 && step.callee == node.frame && step.caller != NO_FRAME &&
		    !graph->stubs.items[step.callee])
			fine = add_edge(graph, &known, ledger, step, samples[stack]);
	}
	index_release(&known);
	free(samples);
	return fine;
}

static int compare_site(const struct call_edge *edge, uint32_t module, uint64_t address)
{
	if (edge->module != module)
		return edge->module < module ? -1 : 1;
	return (edge->address > address) - (edge->address < address);
}

static int compare_edges(const void *left, const void *right)
{
	const struct call_edge *a = left, *b = right;
	const int order = compare_site(a, b->module, b->address);

	return order ? order
		     : (a->step.callee > b->step.callee) - (a->step.callee < b->step.callee);
}

bool callgraph_build(struct callgraph *graph, const struct stack_weights *weights,
		     const struct ledger *ledger)
{
	if (!find_steps(graph, ledger->dict) || !describe_frames(graph, ledger) ||
	    !find_edges(graph, weights, ledger))
		return false;
	ARRAY_SORT(graph->edges, compare_edges);
	for (size_t i = 0; i < graph->edges.count; i++) {
		const struct call_edge *edge = &graph->edges.items[i];
		struct function_facts *callee =
			&graph->functions.items[ledger->roles.items[edge->step.callee].function];

		callee->seen += edge->samples;
		if (ledger_territory(ledger, edge->step.caller) !=
		    ledger_territory(ledger, edge->step.callee))
			callee->entered += edge->samples;
	}
	return true;
}

void callgraph_release(struct callgraph *graph)
{
	ARRAY_RELEASE(graph->steps);
	ARRAY_RELEASE(graph->stubs);
	ARRAY_RELEASE(graph->edges);
	ARRAY_RELEASE(graph->functions);
}

/* The number of edges whose site is at or before the address. */
static uint32_t count_up_to(const struct callgraph *graph, uint32_t module, uint64_t address)
{
	uint32_t low = 0, high = (uint32_t)graph->edges.count;

	while (low < high) {
		const uint32_t middle = low + (high - low) / 2;

		if (compare_site(&graph->edges.items[middle], module, address) <= 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct site callgraph_find_site(const struct callgraph *graph, const struct frame *frame,
				uint64_t reach)
{
	const uint32_t end = count_up_to(graph, frame->module, frame->address);
	const struct call_edge *last = end ? &graph->edges.items[end - 1] : NULL;

	if (!last || last->module != frame->module || last->address == 0 ||
	    frame->address - last->address > reach)
		return (struct site){ 0, 0 };
	return (struct site){ count_up_to(graph, last->module, last->address - 1), end };
}
