#include "analysis/calls.h"

#include "analysis/callgraph.h"

enum {
	ENTRY_WINDOW = 32,  /* bytes over which a sample's weight falls to nothing */
	RETURN_WINDOW = 16, /* bytes after a return address */
};

/* The weight of a leaf whose distance from the entry is unknown. */
static const double blind_weight = 0.1;
/* With scant evidence, this much more is shared among all the calls that the stacks show. */
static const double prior_weight = 1, scant_evidence = 10;

/* The samples of one lane that share their last step. */
struct landing {
	uint32_t lane;
	struct step step;
};

struct site_credit {
	uint32_t lane;
	struct site site;
};

struct estimate {
	struct ledger *ledger;
	size_t measure;
	enum call_method method;
	double evidence; /* all that has been charged */
	struct callgraph graph;
	SET(struct landing) landings;
	ARRAY(double) samples; /* for each landing */
	SET(struct site_credit) credits;
	ARRAY(double) credited;	    /* samples, for each of those */
	ARRAY(double) stub_samples; /* for each place */
};

static const struct frame *frame_of(const struct estimate *e, uint32_t id)
{
	return dict_frame(e->ledger->dict, id);
}

static bool crosses(const struct estimate *e, struct step step)
{
	return ledger_territory(e->ledger, step.caller) != ledger_territory(e->ledger, step.callee);
}

/* A frame that is still marked inlined has no known host, and is never a call. */
static void charge(struct estimate *e, uint32_t lane, uint32_t callee, double samples,
		   double weight)
{
	const struct tally tally = { amount_real(samples * weight), samples * weight * weight,
				     samples };

	if (tally.value.real <= 0 || frame_of(e, callee)->flags & FRAME_INLINED)
		return;
	e->evidence += tally.value.real;
	ledger_charge(e->ledger, lane, ledger_place(e->ledger, callee), e->measure, &tally);
}

static bool find_landings(struct estimate *e, const struct stack_weights *weights)
{
	for (size_t i = 0; i < weights->mains.count; i++) {
		const struct lane_stack *w = &weights->stacks.items[i];
		const struct landing landing = { w->lane, e->graph.steps.items[w->stack] };

		if (landing.step.callee == NO_FRAME)
			continue;

		const uint32_t id = SET_ADD(e->landings, &landing);

		if (SET_FAILED(e->landings) || !ARRAY_EXTEND(e->samples, (size_t)id + 1))
			return false;
		e->samples.items[id] += weights->mains.items[i].support;
		if (e->graph.stubs.items[landing.step.callee])
			e->stub_samples.items[ledger_place(e->ledger, landing.step.callee)] +=
				weights->mains.items[i].support;
	}
	return true;
}

static enum call_method choose_method(const struct estimate *e)
{
	double user = 0, with_caller = 0;
	bool offsets = false, addresses = false;

	for (uint32_t i = 0; i < SET_COUNT(e->landings); i++) {
		const struct step step = e->landings.items[i].step;
		const struct frame *leaf = frame_of(e, step.callee);

		offsets |= (leaf->flags & FRAME_HAS_OFFSET) != 0;
		addresses |= leaf->address != 0;
		if (leaf->flags & FRAME_KERNEL)
			continue;
		user += e->samples.items[i];
		with_caller += step.caller != NO_FRAME ? e->samples.items[i] : 0;
	}
	if (!offsets && !addresses)
		return CALLS_FROM_NAMES;
	if (with_caller < user / 2)
		return CALLS_FROM_LEAVES;
	return offsets ? CALLS_FROM_ENTRIES : CALLS_FROM_ADDRESSES;
}

/* Many landings may tell of one site, and it may have many callees, so they are summed first. */
static void credit_site(struct estimate *e, uint32_t lane, struct site site, double samples)
{
	const struct site_credit key = { lane, site };
	const size_t id = site.first < site.end ? SET_ADD(e->credits, &key) : SET_NOT_FOUND;

	if (id == SET_NOT_FOUND)
		return;
	if (SET_FAILED(e->credits) || !ARRAY_EXTEND(e->credited, id + 1))
		e->ledger->failed = true;
	else
		e->credited.items[id] += samples;
}

/* Splits a site's samples among the functions that it was seen to call. */
static void charge_site(struct estimate *e, struct site_credit credit, double samples)
{
	const struct call_edge *edges = e->graph.edges.items;
	double total = 0;

	for (uint32_t i = credit.site.first; i < credit.site.end; i++)
		total += edges[i].samples;
	for (uint32_t i = credit.site.first; i < credit.site.end; i++)
		if (crosses(e, edges[i].step))
			charge(e, credit.lane, edges[i].step.callee,
			       samples * edges[i].samples / total, 1);
}

static const struct function_facts *facts_of(const struct estimate *e, uint32_t frame)
{
	return &e->graph.functions.items[e->ledger->roles.items[frame].function];
}

/* Without offsets, the lowest address seen in a function stands for its entry. */
static double entry_weight(const struct estimate *e, uint32_t leaf)
{
	const struct frame *frame = frame_of(e, leaf);
	double offset = frame->offset;

	if (!(frame->flags & FRAME_HAS_OFFSET)) {
		if (!frame->symbol || !frame->address)
			return e->method == CALLS_FROM_LEAVES ? 0 : blind_weight;
		offset = (double)(frame->address - facts_of(e, leaf)->lowest_address);
	}
	return fmax(0, 1 - offset / ENTRY_WINDOW);
}

static void charge_with_stack(struct estimate *e, const struct landing *at, double samples)
{
	const struct step step = at->step;
	const struct function_facts *facts = facts_of(e, step.callee);

	if (e->graph.stubs.items[step.callee]) {
		if (step.caller != NO_FRAME)
			credit_site(e, at->lane,
				    callgraph_find_site(&e->graph, frame_of(e, step.caller), 0),
				    samples);
		return;
	}
	credit_site(e, at->lane,
		    callgraph_find_site(&e->graph, frame_of(e, step.callee), RETURN_WINDOW),
		    samples);
	if (step.caller == NO_FRAME)
		samples *= (facts->entered + 1) / (facts->seen + 1);
	else if (!crosses(e, step))
		return;
	charge(e, at->lane, step.callee, samples, entry_weight(e, step.callee));
}

/* A module that spends time in its own stubs is one whose entries are mostly reached from inside.
 */
static void charge_leaf(struct estimate *e, const struct landing *at, double samples)
{
	const uint32_t leaf = at->step.callee;

	if (!e->graph.stubs.items[leaf])
		charge(e, at->lane, leaf, samples,
		       entry_weight(e, leaf) /
			       sqrt(1 + e->stub_samples.items[ledger_place(e->ledger, leaf)]));
}

/* Visits each call in each stack: first to count them, then to share out `weight` among them. */
static double spread_prior(struct estimate *e, const struct stack_weights *weights, double weight)
{
	const struct tree *stacks = &e->ledger->dict->stacks;
	bool *seen = calloc(tree_limit(stacks), sizeof *seen);
	const struct tally share = { amount_real(weight), weight * weight, 0 };
	double calls = 0;

	e->ledger->failed |= !seen;
	for (size_t i = 0; i < weights->mains.count && seen; i++) {
		const struct lane_stack *w = &weights->stacks.items[i];

		for (uint32_t s = w->stack; s && !seen[s]; s = tree_get(stacks, s).parent) {
			const uint32_t frame = tree_get(stacks, s).frame;
			const struct step step = e->graph.steps.items[s];

			seen[s] = true;
			if (frame_of(e, frame)->flags & FRAME_INLINED ||
			    e->graph.stubs.items[frame] ||
			    (step.caller == NO_FRAME
				     ? s != w->stack || e->method < CALLS_FROM_LEAVES
				     : !crosses(e, step)))
				continue;
			calls++;
			if (weight > 0)
				ledger_charge(e->ledger, w->lane, ledger_place(e->ledger, frame),
					      e->measure, &share);
		}
	}
	free(seen);
	return calls;
}

enum call_method calls_estimate(const struct stack_weights *weights, struct ledger *ledger,
				size_t measure)
{
	struct estimate e = { .ledger = ledger, .measure = measure };

	if (callgraph_build(&e.graph, weights, ledger) &&
	    ARRAY_EXTEND(e.stub_samples, SET_COUNT(ledger->places)) && find_landings(&e, weights)) {
		e.method = choose_method(&e);
		for (uint32_t i = 0; i < SET_COUNT(e.landings); i++)
			(e.method == CALLS_FROM_LEAVES ? charge_leaf : charge_with_stack)(
				&e, &e.landings.items[i], e.samples.items[i]);
		for (size_t i = 0; i < e.credited.count; i++)
			charge_site(&e, e.credits.items[i], e.credited.items[i]);
		if (e.evidence < scant_evidence)
			spread_prior(&e, weights,
				     prior_weight / fmax(1, spread_prior(&e, weights, 0)));
	} else {
		ledger->failed = true;
	}
	callgraph_release(&e.graph);
	SET_RELEASE(e.landings);
	ARRAY_RELEASE(e.samples);
	SET_RELEASE(e.credits);
	ARRAY_RELEASE(e.credited);
	ARRAY_RELEASE(e.stub_samples);
	return e.method;
}

/*
 * Wilson's interval covers the sampling error. The method's bias is allowed for by a factor on
 * the odds, found by comparing estimates with exact counts.
 */
struct interval calls_interval(double weight, double total, enum call_method method, key_set keys)
{
	const bool by_module = (keys & FRAME_KEYS) == KEY_BIT(KEY_MODULE);
	const double bias = method >= CALLS_FROM_LEAVES			? 50
			    : method == CALLS_FROM_ENTRIES && by_module ? 2
									: 3;
	const struct interval share = wilson_interval(weight, total);

	return (struct interval){ share.low / (share.low + (1 - share.low) * bias),
				  share.high * bias / (share.high * bias + 1 - share.high) };
}

const char *calls_method_name(enum call_method method)
{
	static const char *const names[] = {
		[CALLS_FROM_ENTRIES] = "samples at function entries and returns",
		[CALLS_FROM_ADDRESSES] = "samples at each function's lowest addresses (no offsets)",
		[CALLS_FROM_LEAVES] =
			"samples at function entries, callers unknown (no usable stacks)",
		[CALLS_FROM_NAMES] = "time spent, as the recording has no addresses",
	};

	return names[method];
}
