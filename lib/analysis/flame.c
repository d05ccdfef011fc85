#include "analysis/flame.h"

#include "analysis/plan.h"
#include "stream/runs.h"

struct builder {
	struct flame *flame;
	const struct catalog *cat;
	const struct flame_query *query;
	const char *bench;
	struct names run_names;
	/* Of the repeat being read. */
	struct flame_run *run;
	bool has_event, has_other_event;
};

struct stack_sum {
	struct amount weight;
	uint32_t node;
	bool needed; /* it, or a stack that it leads to, has a weight */
};

/* One profile, added up by its own stack numbers. */
struct part {
	const struct profile *profile;
	const struct dict *dict;
	uint32_t metric, view;
	ARRAY(bool) counted; /* for each context */
	ARRAY(struct stack_sum) sums;
	id_array places; /* for each frame, its place plus one, or 0 */
};

static int overflow(const struct flame_run *run, struct error *err)
{
	return error_set(err, "the sum of '%s' in run '%s' overflows", run->metric->name,
			 run->name);
}

static int note_event(struct builder *b, struct span event, struct error *err)
{
	struct names *names = &b->flame->names;

	b->has_event = true;
	if (!b->run->event)
		b->run->event = names_get(names, names_add(names, event)).ptr;
	else if (!span_is(event, b->run->event))
		return error_set(err,
				 "run '%s' has the events '%s' and '%s', which do not add up; "
				 "choose one with filter-runs --event",
				 b->run->name, b->run->event, event.ptr);
	return 0;
}

/* Decides whether the records of the next new context count. */
static int learn_context(struct builder *b, struct part *p, struct error *err)
{
	const struct context *context = dict_context(p->dict, (uint32_t)p->counted.count);
	const struct span event = dict_string(p->dict, context->event);
	bool counted = context->view == p->view;

	if (counted && p->profile->keys & KEY_BIT(KEY_EVENT)) {
		counted = !b->query->event || span_is(event, b->query->event);
		b->has_other_event |= !counted;
		if (counted && note_event(b, event, err) < 0)
			return -1;
	}
	return ARRAY_PUSH(p->counted, counted) ? 0 : error_memory(err);
}

/* A call is a step into another function. */
static bool is_self_call(const struct dict *dict, uint32_t stack)
{
	if (!stack || !tree_get(&dict->stacks, stack).parent)
		return false;

	const struct node leaf = tree_get(&dict->stacks, stack);
	const struct frame *callee = dict_frame(dict, leaf.frame);
	const struct frame *caller = dict_frame(dict, tree_get(&dict->stacks, leaf.parent).frame);

	return caller->module == callee->module && caller->symbol == callee->symbol;
}

static int add_records(struct builder *b, struct part *p, struct reader *reader, struct error *err)
{
	const bool calls = b->run->metric->combine == COMBINE_CALLS;
	enum read_status status;
	struct record rec;

	while ((status = reader_next(reader, &rec, err)) == READ_RECORD) {
		while (p->counted.count <= rec.context)
			if (learn_context(b, p, err) < 0)
				return -1;
		if (!p->counted.items[rec.context] || (calls && is_self_call(p->dict, rec.stack)))
			continue;
		if (!ARRAY_EXTEND(p->sums, (size_t)rec.stack + 1))
			return error_memory(err);
		if (!amount_add(&p->sums.items[rec.stack].weight, rec.values[p->metric]))
			return overflow(b->run, err);
	}
	return status == READ_FAILED ? -1 : 0;
}

static uint32_t place_of(struct builder *b, struct part *p, uint32_t id)
{
	if (!p->places.items[id]) {
		const struct frame *frame = dict_frame(p->dict, id);
		struct names *names = &b->flame->names;
		struct flame_place place = { 0 };

		place.module = names_add(names, dict_string(p->dict, frame->module));
		place.symbol = names_add(names, dict_string(p->dict, frame->symbol));
		if (b->query->by_source)
			place.source = names_add(names, dict_string(p->dict, frame->source));
		p->places.items[id] = SET_ADD(b->flame->places, &place) + 1;
	}
	return p->places.items[id] - 1;
}

static void find_nodes(struct builder *b, struct part *p)
{
	const struct tree *stacks = &p->dict->stacks;
	struct stack_sum *sums = p->sums.items;

	for (uint32_t stack = (uint32_t)p->sums.count; stack-- > 1;) {
		sums[stack].needed |= sums[stack].weight.kind != AMOUNT_MISSING;
		sums[tree_get(stacks, stack).parent].needed |= sums[stack].needed;
	}
	for (uint32_t stack = 1; stack < p->sums.count; stack++) {
		const struct node leaf = tree_get(stacks, stack);
		uint32_t node = sums[leaf.parent].node;

		if (sums[stack].needed &&
		    !(node && frame_is_folded(dict_frame(p->dict, leaf.frame))))
			node = tree_add(&b->flame->tree, node, place_of(b, p, leaf.frame));
		sums[stack].node = node;
	}
}

static int merge_sums(struct builder *b, struct part *p, struct error *err)
{
	const struct flame *flame = b->flame;
	struct flame_run *run = b->run;

	if (!ARRAY_EXTEND(p->places, SET_COUNT(p->dict->frames) + (size_t)1))
		return error_memory(err);
	find_nodes(b, p);
	if (flame->names.failed || SET_FAILED(flame->places) || flame->tree.failed ||
	    !ARRAY_EXTEND(run->cells, tree_limit(&flame->tree)))
		return error_memory(err);
	for (size_t i = 0; i < p->sums.count; i++) {
		const struct stack_sum *sum = &p->sums.items[i];
		struct flame_cell *cell = &run->cells.items[sum->node];

		if (sum->weight.kind == AMOUNT_MISSING)
			continue;
		if (!amount_add(&cell->sum, sum->weight))
			return overflow(run, err);
		cell->repeats += cell->last_repeat != run->repeats;
		cell->last_repeat = run->repeats;
	}
	return 0;
}

static int choose_metric(struct builder *b, struct part *p, struct error *err)
{
	const char *wanted = b->query->metric ? b->query->metric : "";
	const struct supply supply = plan_supply(p->profile, span_of(wanted));
	const struct metric *metric = &p->profile->metrics.items[supply.index];
	struct flame_run *run = b->run;

	if (supply.derivation != STORED)
		return error_set(err,
				 "the records of run '%s' have no '%s'; their main metric is '%s'",
				 run->name, wanted, metric->name);
	if (!supply_adds_up(&supply))
		return error_set(err, "'%s' does not add up; choose another with --metric",
				 metric->name);
	if (run->metric && (strcmp(run->metric->name, metric->name) != 0 ||
			    strcmp(run->metric->unit, metric->unit) != 0))
		return error_set(err, "the profiles of run '%s' measure '%s' in different ways",
				 run->name, run->metric->name);
	run->metric = metric;
	p->metric = supply.index;
	return 0;
}

static int add_part(struct builder *b, size_t index, struct error *err)
{
	struct catalog_visit visit;
	struct part p = { .profile = &b->cat->entries.items[index].profile,
			  .dict = &visit.reader.dict };

	p.view = profile_choose_view(p.profile, FRAME_KEYS);
	b->run->complete &= p.profile->complete;
	if (choose_metric(b, &p, err) < 0 || catalog_visit_open(&visit, b->cat, index, err) < 0)
		return -1;

	const int status = add_records(b, &p, &visit.reader, err) < 0 ? -1 : merge_sums(b, &p, err);

	ARRAY_RELEASE(p.counted);
	ARRAY_RELEASE(p.sums);
	ARRAY_RELEASE(p.places);
	return catalog_visit_close(&visit, status, err);
}

/* NULL when memory runs out. */
static struct flame_run *find_run(struct builder *b, const char *name)
{
	const uint32_t id = names_add(&b->run_names, span_of(*name ? name : "-"));

	if (!id || (id > b->flame->runs.count &&
		    !ARRAY_PUSH(b->flame->runs, (struct flame_run){ name, .complete = true })))
		return NULL;
	return &b->flame->runs.items[id - 1];
}

/* A repeat is the profiles from `first` up to `end`. */
static int add_repeat(struct builder *b, size_t first, size_t end, struct error *err)
{
	const struct profile *profile = &b->cat->entries.items[first].profile;

	if (b->query->stacks_only && profile->kind == PROFILE_FLAT)
		return 0;
	if (*profile->bench && !b->bench)
		b->bench = profile->bench;
	if (*profile->bench && strcmp(profile->bench, b->bench) != 0)
		return b->query->bench ? 0
				       : error_set(err,
						   "the benchmarks '%s' and '%s' do not add up; "
						   "choose one with filter-runs --bench",
						   b->bench, profile->bench);
	b->run = find_run(b, profile->run);
	if (!b->run)
		return error_memory(err);
	b->has_event = b->has_other_event = false;
	b->run->repeats++;
	for (size_t i = first; i < end; i++)
		if (add_part(b, i, err) < 0)
			return -1;
	b->run->repeats -= b->has_other_event && !b->has_event;
	return 0;
}

static void drop_absent_runs(struct flame *flame)
{
	size_t kept = 0;

	for (size_t i = 0; i < flame->runs.count; i++) {
		if (flame->runs.items[i].repeats)
			flame->runs.items[kept++] = flame->runs.items[i];
		else
			ARRAY_RELEASE(flame->runs.items[i].cells);
	}
	flame->runs.count = kept;
}

int flame_build(struct flame *flame, const struct catalog *cat, const struct flame_query *query,
		struct error *err)
{
	struct builder b = { .flame = flame, .cat = cat, .query = query, .bench = query->bench };

	*flame = (struct flame){ 0 };

	int status = find_run(&b, runs_baseline(cat)) ? 0 : error_memory(err);

	for (size_t first = 0, end; first < cat->entries.count && status == 0; first = end) {
		end = first + 1;
		while (end < cat->entries.count && cat->entries.items[end].profile.continues)
			end++;
		status = add_repeat(&b, first, end, err);
	}
	drop_absent_runs(flame);
	names_release(&b.run_names);
	return status;
}

void flame_release(struct flame *flame)
{
	for (size_t i = 0; i < flame->runs.count; i++)
		ARRAY_RELEASE(flame->runs.items[i].cells);
	ARRAY_RELEASE(flame->runs);
	names_release(&flame->names);
	SET_RELEASE(flame->places);
	tree_release(&flame->tree);
}

struct amount flame_weight(const struct flame *flame, size_t run, uint32_t node)
{
	const struct flame_run *r = &flame->runs.items[run];

	if (node >= r->cells.count || r->cells.items[node].repeats == 0)
		return (struct amount){ 0 };

	const struct flame_cell *cell = &r->cells.items[node];
	const uint32_t repeats = r->complete ? r->repeats : cell->repeats;

	if (cell->sum.kind == AMOUNT_COUNT && cell->sum.count % repeats == 0)
		return amount_count(cell->sum.count / repeats);
	return amount_real(amount_as_real(cell->sum) / repeats);
}
