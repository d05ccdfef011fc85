/*
 * Estimates calls from samples. The few instructions at a function's entry, in its PLT stub and
 * just after its return run once per call however long the call takes, so the samples that land
 * there are in proportion to calls. profpipe-statistics(7) has the method.
 */
#include "alloc/alloc.h"
#include "base/optional_id.h"
#include "calls/callgraph.h"

enum {
	ENTRY_WINDOW = 32,  /* bytes over which a sample's weight falls to nothing */
	RETURN_WINDOW = 16, /* bytes after a return address */
};

/* The weight of a leaf whose distance from the entry is unknown. */
static const double blind_weight = 0.1;
/* A stub is a single jump, so it draws fewer samples for each call than an entry does. */
static const double stub_weight = 2;
/* By how much a function's samples after its returns may exceed all its other evidence. */
static const double return_allowance = 6;
/* With scant evidence, this much more is shared among all the calls that the stacks show. */
static const double prior_weight = 1, scant_evidence = 10;

/* What a recording lets the estimate use, the best first. */
enum call_method {
	CALLS_FROM_ENTRIES,
	CALLS_FROM_ADDRESSES,
	CALLS_FROM_LEAVES,
	CALLS_FROM_NAMES,
};

/* How far a call goes. One counts for a row only if it comes from outside the row. */
enum reach {
	WITHIN_FUNCTION,
	WITHIN_MODULE,
	BETWEEN_MODULES,
	REACH_COUNT,
};

struct called_function {
	double called[REACH_COUNT]; /* samples in which its caller is known */
	double stub_samples;	    /* of a module, which is kept as a function with no name */
	uint64_t lowest_address;
	double entered[REACH_COUNT];  /* the calls that its entry and its stubs tell of */
	double returned[REACH_COUNT]; /* samples just after it has returned */
};

/* A call that some stacks show. One step may be in several of these. */
struct call_edge {
	struct call_step step;
	double samples;
	struct optional_id next; /* among the edges of its site */
};

/* An address that calls return to. */
struct call_site {
	uint64_t address;
	uint32_t module;
	struct optional_id first_edge;
	double samples; /* of all its edges */
};

/* What has been found out about one of the graph's frames. */
struct frame_use {
	uint32_t function;
	struct optional_id site; /* the nearest at the frame, or within RETURN_WINDOW before it */
	bool calls;
};

enum credit_kind {
	IN_STUB,
	AFTER_RETURN,
};

/* Samples of one context that tell of the calls at one site. */
struct site_credit {
	uint32_t context, site, kind;
};

struct call_estimate {
	struct callgraph *graph;
	const struct aggregate *agg;
	enum call_method method;
	double evidence[REACH_COUNT];
	pair_set function_names; /* module and symbol */
	ARRAY(struct called_function) functions;
	ARRAY(struct frame_use) uses;
	ARRAY(struct call_site) sites;
	ARRAY(struct call_edge) edges;
	MAP(struct site_credit, double) credits; /* samples */
};

static const struct call_frame *frame_of(const struct call_estimate *e, uint32_t id)
{
	return &e->graph->frames.items[id];
}

static struct location location_at(const struct call_estimate *e, uint32_t frame)
{
	return e->agg->locations.items[frame_of(e, frame)->location];
}

static bool is_stub(const struct call_estimate *e, uint32_t frame)
{
	return location_at(e, frame).flags & FRAME_STUB;
}

/* These are locations. An unknown caller, which is NO_FRAME, counts as another module's. */
static enum reach reach_of(const struct call_estimate *e, uint32_t caller, uint32_t callee)
{
	const struct location *all = e->agg->locations.items;

	if (caller == NO_FRAME || all[caller].module != all[callee].module)
		return BETWEEN_MODULES;
	return all[caller].symbol != all[callee].symbol ? WITHIN_MODULE : WITHIN_FUNCTION;
}

static uint32_t caller_location(const struct call_estimate *e, struct call_step step)
{
	return step.caller == NO_FRAME ? NO_FRAME : frame_of(e, step.caller)->location;
}

static enum reach reach_of_step(const struct call_estimate *e, struct call_step step)
{
	return reach_of(e, caller_location(e, step), frame_of(e, step.callee)->location);
}

static struct called_function *function_at(const struct call_estimate *e, uint32_t frame)
{
	return &e->functions.items[e->uses.items[frame].function];
}

static struct called_function *module_at(const struct call_estimate *e, uint32_t frame)
{
	const struct id_pair name = { location_at(e, frame).module, 0 };

	return &e->functions.items[SET_FIND(e->function_names, &name)];
}

/* The caller is a location. A frame that is still marked inlined has no host, and is no call. */
static void add_calls(struct call_estimate *e, uint32_t context, uint32_t caller, uint32_t frame,
		      double calls, double samples)
{
	const struct amount values[] = { amount_real(calls), amount_real(samples) };
	struct aggregator *a = e->graph->deriver.aggregator;

	if (calls <= 0 || location_at(e, frame).flags & FRAME_INLINED)
		return;

	const uint32_t callee = frame_of(e, frame)->location;
	const uint32_t parent = caller == NO_FRAME ? 0 : aggregator_extend(a, 0, caller);

	deriver_add(&e->graph->deriver, context, aggregator_extend(a, parent, callee), values);
	e->evidence[reach_of(e, caller, callee)] += calls;
}

static void add_step(struct call_estimate *e, uint32_t context, struct call_step step, double calls,
		     double samples)
{
	add_calls(e, context, caller_location(e, step), step.callee, calls, samples);
}

/* Without offsets, the lowest address seen in a function stands for its entry. */
static double entry_weight(struct call_estimate *e, uint32_t leaf)
{
	const struct call_frame *frame = frame_of(e, leaf);
	double offset = frame->offset;

	if (frame->offset == NO_OFFSET) {
		if (!location_at(e, leaf).symbol || !frame->address)
			return e->method == CALLS_FROM_LEAVES ? 0 : blind_weight;
		offset = (double)(frame->address - function_at(e, leaf)->lowest_address);
	}
	return fmax(0, 1 - offset / ENTRY_WINDOW);
}

/* Samples with no caller. These fractions come from other modules, and from the rest of its own. */
static void add_unknown_callers(struct call_estimate *e, const struct leaf_step *at, double samples,
				double outside, double inside)
{
	const uint32_t leaf = at->step.callee;
	const struct location somewhere = { .module = location_at(e, leaf).module };
	const double calls = samples * entry_weight(e, leaf);
	double *entered = function_at(e, leaf)->entered;

	entered[BETWEEN_MODULES] += calls * outside;
	entered[WITHIN_MODULE] += calls * inside;
	add_calls(e, at->context, NO_FRAME, leaf, calls * outside, samples * outside);
	add_calls(e, at->context, aggregator_add_location(e->graph->deriver.aggregator, &somewhere),
		  leaf, calls * inside, samples * inside);
}

/* Credits the return address of a stub's caller, or the nearest one just before a leaf. */
static void credit_site(struct call_estimate *e, uint32_t context, uint32_t frame,
			enum credit_kind kind, double samples)
{
	const struct optional_id site = e->uses.items[frame].site;

	if (!has_id(site) ||
	    (kind == IN_STUB && e->sites.items[id_of(site)].address != frame_of(e, frame)->address))
		return;

	const struct site_credit key = { context, id_of(site), kind };

	*MAP_ADD(e->credits, &key) += samples;
}

static void count_credit(struct call_estimate *e, struct site_credit credit, struct call_step step,
			 double samples)
{
	struct called_function *callee = function_at(e, step.callee);

	if (credit.kind == IN_STUB)
		callee->entered[reach_of_step(e, step)] += samples * stub_weight;
	else
		callee->returned[reach_of_step(e, step)] += samples;
}

/*
 * The code after a return may wait for memory, as when it first writes to what was allocated, and
 * so draw many samples for few calls. They count only as far as the callee's entry bears them out.
 */
static void add_credit(struct call_estimate *e, struct site_credit credit, struct call_step step,
		       double samples)
{
	const struct called_function *callee = function_at(e, step.callee);
	const enum reach reach = reach_of_step(e, step);
	const double weight = credit.kind == IN_STUB
				      ? stub_weight
				      : fmin(1, (callee->entered[reach] + return_allowance) /
							callee->returned[reach]);

	add_step(e, credit.context, step, samples * weight, samples);
}

/* Splits each site's samples among the functions that it was seen to call. */
static void split_credits(struct call_estimate *e,
			  void (*take)(struct call_estimate *, struct site_credit, struct call_step,
				       double))
{
	const struct call_edge *edges = e->edges.items;

	for (size_t id = 0; id < e->credits.values.count; id++) {
		const struct site_credit credit = e->credits.keys.items[id];
		const struct call_site *site = &e->sites.items[credit.site];

		for (struct optional_id i = site->first_edge; has_id(i); i = edges[id_of(i)].next)
			take(e, credit, edges[id_of(i)].step,
			     e->credits.values.items[id] * edges[id_of(i)].samples / site->samples);
	}
}

static void weigh_with_stack(struct call_estimate *e, const struct leaf_step *at, double samples)
{
	const struct call_step step = at->step;

	if (is_stub(e, step.callee)) {
		if (step.caller != NO_FRAME)
			credit_site(e, at->context, step.caller, IN_STUB, samples);
		return;
	}
	credit_site(e, at->context, step.callee, AFTER_RETURN, samples);
	if (step.caller != NO_FRAME) {
		const double calls = samples * entry_weight(e, step.callee);

		function_at(e, step.callee)->entered[reach_of_step(e, step)] += calls;
		add_step(e, at->context, step, calls, samples);
		return;
	}

	const double *called = function_at(e, step.callee)->called;
	const double all =
		called[WITHIN_FUNCTION] + called[WITHIN_MODULE] + called[BETWEEN_MODULES] + 1;

	add_unknown_callers(e, at, samples, (called[BETWEEN_MODULES] + 1) / all,
			    called[WITHIN_MODULE] / all);
}

/* The more time a module spends in its own stubs, the more of its calls come from inside. */
static void weigh_leaf(struct call_estimate *e, const struct leaf_step *at, double samples)
{
	const double outside = 1 / sqrt(1 + module_at(e, at->step.callee)->stub_samples);

	if (!is_stub(e, at->step.callee))
		add_unknown_callers(e, at, samples, outside, 1 - outside);
}

/* Shares the prior among the distinct calls of this reach that the stacks show. */
static void share_prior(struct call_estimate *e, enum reach reach)
{
	const struct leaf_step *leaves = e->graph->leaves.keys.items;
	SET(struct leaf_step) calls = { 0 };

	for (size_t i = 0; i < e->edges.count; i++) {
		const struct leaf_step call = { leaves->context, e->edges.items[i].step };

		if (reach_of_step(e, call.step) == reach)
			SET_ADD(calls, &call);
	}
	for (size_t i = 0; i < e->graph->leaves.values.count; i++)
		if (e->method >= CALLS_FROM_LEAVES && reach == BETWEEN_MODULES &&
		    leaves[i].step.caller == NO_FRAME && !is_stub(e, leaves[i].step.callee))
			SET_ADD(calls, &leaves[i]);
	for (uint32_t i = 0; i < SET_COUNT(calls); i++)
		add_step(e, calls.items[i].context, calls.items[i].step,
			 prior_weight / SET_COUNT(calls), 0);
	SET_RELEASE(calls);
}

static void add_prior(struct call_estimate *e)
{
	double evidence = 0;

	for (enum reach reach = BETWEEN_MODULES; reach > WITHIN_FUNCTION; reach--) {
		evidence += e->evidence[reach];
		if (evidence < scant_evidence)
			share_prior(e, reach);
	}
}

static enum call_method choose_method(const struct callgraph *graph, const struct aggregate *agg)
{
	double user = 0, with_caller = 0;
	bool offsets = false, addresses = false;

	for (uint32_t i = 0; i < graph->leaves.values.count; i++) {
		const struct call_step step = graph->leaves.keys.items[i].step;
		const struct call_frame *leaf = &graph->frames.items[step.callee];

		offsets |= leaf->offset != NO_OFFSET;
		addresses |= leaf->address != 0;
		if (agg->locations.items[leaf->location].flags & FRAME_KERNEL)
			continue;
		user += graph->leaves.values.items[i];
		with_caller += step.caller != NO_FRAME ? graph->leaves.values.items[i] : 0;
	}
	if (!offsets && !addresses)
		return CALLS_FROM_NAMES;
	if (with_caller < user / 2)
		return CALLS_FROM_LEAVES;
	return offsets ? CALLS_FROM_ENTRIES : CALLS_FROM_ADDRESSES;
}

static void describe_functions(struct call_estimate *e)
{
	ARRAY_EXTEND(e->uses, SET_COUNT(e->graph->frames));
	for (uint32_t id = 0; id < e->uses.count; id++) {
		const struct location at = location_at(e, id);

		pair_set_add(&e->function_names, at.module, 0);
		e->uses.items[id].function = pair_set_add(&e->function_names, at.module, at.symbol);
		ARRAY_EXTEND(e->functions, SET_COUNT(e->function_names));

		uint64_t *lowest = &function_at(e, id)->lowest_address;

		if (*lowest == 0 || frame_of(e, id)->address < *lowest)
			*lowest = frame_of(e, id)->address;
	}
}

static void add_edge(struct call_estimate *e, struct call_step step, double samples)
{
	if (step.caller == NO_FRAME || is_stub(e, step.callee))
		return;
	function_at(e, step.callee)->called[reach_of_step(e, step)] += samples;
	e->uses.items[step.caller].calls = true;
	ARRAY_PUSH(e->edges, (struct call_edge){ step, .samples = samples });
}

static void list_edges(struct call_estimate *e)
{
	const struct callgraph *graph = e->graph;

	for (size_t i = 0; i < graph->edges.values.count; i++)
		add_edge(e, graph->edges.keys.items[i], graph->edges.values.items[i]);
	for (size_t i = 0; i < graph->leaves.values.count; i++) {
		const struct call_step step = graph->leaves.keys.items[i].step;

		if (is_stub(e, step.callee))
			module_at(e, step.callee)->stub_samples += graph->leaves.values.items[i];
		add_edge(e, step, graph->leaves.values.items[i]);
	}
}

struct placed_frame {
	uint64_t address;
	uint32_t module, frame;
	uint32_t is_leaf; /* it was never seen to call */
};

/* Frames must come in order of module and address, and at one address the callers first. */
static void place_frame(struct call_estimate *e, struct placed_frame at)
{
	struct frame_use *use = &e->uses.items[at.frame];
	const struct call_site last =
		e->sites.count ? ARRAY_LAST(e->sites) : (struct call_site){ .module = UINT32_MAX };
	const uint64_t distance = last.module == at.module ? at.address - last.address : UINT64_MAX;

	if (use->calls && distance)
		ARRAY_PUSH(e->sites, (struct call_site){ at.address, .module = at.module });
	use->site = use->calls || distance <= RETURN_WINDOW ? some_id(e->sites.count - 1) : NO_ID;
}

static void list_sites(struct call_estimate *e)
{
	ARRAY(struct placed_frame) order = { 0 };

	for (uint32_t id = 0; id < e->uses.count; id++)
		if (frame_of(e, id)->address)
			ARRAY_PUSH(order, (struct placed_frame){ frame_of(e, id)->address,
								 location_at(e, id).module, id,
								 !e->uses.items[id].calls });
	ARRAY_SORT_BY(order, is_leaf);
	ARRAY_SORT_BY(order, address);
	ARRAY_SORT_BY(order, module);
	for (size_t i = 0; i < order.count; i++)
		place_frame(e, order.items[i]);
	for (uint32_t i = 0; i < e->edges.count; i++) {
		const struct optional_id id = e->uses.items[e->edges.items[i].step.caller].site;

		if (!has_id(id))
			continue;

		struct call_site *site = &e->sites.items[id_of(id)];

		e->edges.items[i].next = site->first_edge;
		site->first_edge = some_id(i);
		site->samples += e->edges.items[i].samples;
	}
	ARRAY_RELEASE(order);
}

/* Adds each caller's calls of each callee to the profile's tallies. */
static void estimate_calls(struct deriver *d)
{
	struct callgraph *graph = (struct callgraph *)d;
	const struct aggregate *agg = d->aggregator->agg;
	struct call_estimate e = { graph, agg, .method = choose_method(graph, agg) };

	d->method = e.method;
	describe_functions(&e);
	list_edges(&e);
	list_sites(&e);
	for (uint32_t i = 0; i < graph->leaves.values.count; i++)
		(e.method == CALLS_FROM_LEAVES ? weigh_leaf : weigh_with_stack)(
			&e, &graph->leaves.keys.items[i], graph->leaves.values.items[i]);
	split_credits(&e, count_credit);
	split_credits(&e, add_credit);
	add_prior(&e);
	SET_RELEASE(e.function_names);
	ARRAY_RELEASE(e.functions);
	ARRAY_RELEASE(e.uses);
	ARRAY_RELEASE(e.sites);
	ARRAY_RELEASE(e.edges);
	MAP_RELEASE(e.credits);
}

/*
 * Wilson's interval covers the sampling error. The method's bias is allowed for by a factor on
 * the odds, found by comparing estimates with exact counts.
 */
static struct interval share_interval(double part, double whole, uint32_t method, key_set keys)
{
	const bool by_module = (keys & FRAME_KEYS) == KEY_BIT(KEY_MODULE);
	const double bias = method >= CALLS_FROM_LEAVES			? 50
			    : method == CALLS_FROM_ENTRIES && by_module ? 2.5
									: 3;
	const struct interval share = wilson_interval(part, whole);

	return (struct interval){ share.low / (share.low + (1 - share.low) * bias),
				  share.high * bias / (share.high * bias + 1 - share.high) };
}

static const char *const methods[] = {
	[CALLS_FROM_ENTRIES] = "samples at function entries and returns",
	[CALLS_FROM_ADDRESSES] = "samples at each function's lowest addresses (no offsets)",
	[CALLS_FROM_LEAVES] = "samples at function entries, callers unknown (no usable stacks)",
	[CALLS_FROM_NAMES] = "time spent, as the recording has no addresses",
};

const struct derived_metric estimated_calls = {
	.stored = { { METRIC_CALLS, "", COMBINE_CALLS, .real = true, .estimated = true },
		    { METRIC_SAMPLES, "", COMBINE_CALLS, .real = true } },
	.relative = true,
	.stands_in = true,
	.state_size = sizeof(struct callgraph),
	.add_stack = callgraph_add_stack,
	.end_dictionary = callgraph_end_dictionary,
	.end_profile = estimate_calls,
	.release = callgraph_release,
	.methods = methods,
	.share_interval = share_interval,
};
