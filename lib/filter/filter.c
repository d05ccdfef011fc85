#include "filter/filter.h"

#include "base/optional_id.h"
#include "stream/reader.h"

#define VIEW_DROPPED UINT32_MAX

enum context_mark {
	CONTEXT_EVENT_KEPT = 1,
	CONTEXT_OTHERS_KEPT = 2,
};

/* What the selection says of a stack. A frame has the marks of a stack of that frame alone. */
enum stack_mark {
	/* About any of the stack's frames, before charging: */
	STACK_MODULE_WANTED = 1,
	STACK_SYMBOL_WANTED = 2,
	STACK_REJECTED = 4,
	STACK_HAS_UNCHARGED = 8, /* some frame can take the cost of charged frames */
	/* About the leaf after charging. The symbol is also any that the leaf is inlined into. */
	LEAF_MODULE_KEPT = 16,
	LEAF_SYMBOL_WANTED = 32,
	LEAF_SYMBOL_REJECTED = 64,
	/* About the last frame: */
	LAST_FRAME_CHARGED = 128,
	LAST_FRAME_LACKS_CALLER = 256, /* it should be charged, but no caller can take the cost */

	ANY_FRAME_MARKS =
		STACK_MODULE_WANTED | STACK_SYMBOL_WANTED | STACK_REJECTED | STACK_HAS_UNCHARGED,
	LEAF_SYMBOL_MARKS = LEAF_SYMBOL_WANTED | LEAF_SYMBOL_REJECTED,
	LEAF_MARKS = LEAF_MODULE_KEPT | LEAF_SYMBOL_MARKS,
};

enum {
	STRING_TRIED = 0x80, /* beside a string's outcomes */
};

typedef ARRAY(uint16_t) mark_array;

struct pass {
	struct filter *filter;
	const struct selection *selection;
	struct reader reader;
	/* The selection's decision on each entry of the reader's dictionary, made once. */
	struct {
		mark_array strings[SUBJECT_COUNT]; /* outcomes, and STRING_TRIED */
		mark_array contexts, frames, stacks;
	} marks;
	/* Each entry's number in the output, once it has been copied. */
	struct {
		optional_id_array strings, contexts, frames, stacks;
	} copies;
	id_array path;
	struct profile
		profile; /* as written to the output; its strings and metrics are the reader's */
	uint32_t views[MAX_VIEWS];
	uint32_t bench; /* in filter->benches */
	bool chosen, can_charge, begun, origin_sent;
};

#define pass_error(p, err, ...) error_at(err, (p)->reader.blocks.in->name, 0, __VA_ARGS__)

static inline unsigned try_string(struct pass *p, unsigned subject, uint32_t string)
{
	mark_array *tried = &p->marks.strings[subject];

	if (!p->selection->patterns[subject])
		return OUTCOME_WANTED;
	ARRAY_EXTEND(*tried, (size_t)string + 1);
	if (!tried->items[string])
		tried->items[string] =
			(uint16_t)(STRING_TRIED |
				   selection_try(p->selection, subject,
						 dict_string(&p->reader.dict, string).ptr));
	return tried->items[string] & ~(unsigned)STRING_TRIED;
}

static bool passes(struct pass *p, unsigned subject, uint32_t string)
{
	return try_string(p, subject, string) == OUTCOME_WANTED;
}

static unsigned mark_if(bool condition, unsigned mark)
{
	return condition ? mark : 0;
}

static unsigned mark_context(struct pass *p, const struct context *c)
{
	return mark_if(passes(p, KEY_EVENT, c->event), CONTEXT_EVENT_KEPT) |
	       mark_if(passes(p, KEY_THREAD, c->thread) && passes(p, KEY_PROCESS, c->process) &&
			       passes(p, KEY_CPU, c->cpu) && passes(p, KEY_COMM, c->comm) &&
			       passes(p, KEY_WINDOW, c->window),
		       CONTEXT_OTHERS_KEPT);
}

/* Code that was inlined into a charged function goes with it. */
static bool is_charged(struct pass *p, const struct frame *f)
{
	return (p->selection->charge_kernel && f->flags & FRAME_KERNEL) ||
	       !passes(p, SUBJECT_UNCHARGED_MODULE, f->module) ||
	       !passes(p, SUBJECT_UNCHARGED_SYMBOL, f->symbol) ||
	       (f->host && !passes(p, SUBJECT_UNCHARGED_SYMBOL, f->host));
}

static unsigned mark_frame(struct pass *p, const struct frame *f)
{
	const unsigned module = try_string(p, SUBJECT_STACK_MODULE, f->module);
	const unsigned symbol = try_string(p, SUBJECT_STACK_SYMBOL, f->symbol);
	const unsigned leaf = try_string(p, KEY_SYMBOL, f->symbol) |
			      (f->host ? try_string(p, KEY_SYMBOL, f->host) : 0);

	return mark_if(module & OUTCOME_WANTED, STACK_MODULE_WANTED) |
	       mark_if(symbol & OUTCOME_WANTED, STACK_SYMBOL_WANTED) |
	       mark_if((module | symbol) & OUTCOME_REJECTED, STACK_REJECTED) |
	       mark_if(!is_charged(p, f), STACK_HAS_UNCHARGED) |
	       mark_if(passes(p, KEY_MODULE, f->module), LEAF_MODULE_KEPT) |
	       mark_if(leaf & OUTCOME_WANTED, LEAF_SYMBOL_WANTED) |
	       mark_if(leaf & OUTCOME_REJECTED, LEAF_SYMBOL_REJECTED);
}

/* The empty stack is judged as one unknown frame. */
static unsigned mark_stack(struct pass *p, uint32_t stack)
{
	if (!stack)
		return mark_frame(p, &(struct frame){ 0 });

	const struct node node = tree_get(&p->reader.dict.stacks, stack);
	const unsigned own = p->marks.frames.items[node.frame];
	const unsigned callers = node.parent ? p->marks.stacks.items[node.parent] : 0;
	const unsigned all = (own | callers) & ANY_FRAME_MARKS;
	const bool is_inlined = dict_frame(&p->reader.dict, node.frame)->flags & FRAME_INLINED;

	if (!(own & STACK_HAS_UNCHARGED) && callers & STACK_HAS_UNCHARGED && p->can_charge)
		return all | (callers & LEAF_MARKS) | LAST_FRAME_CHARGED;
	return all | (own & LEAF_MARKS) | mark_if(is_inlined, callers & LEAF_SYMBOL_MARKS) |
	       mark_if(!(own & STACK_HAS_UNCHARGED), LAST_FRAME_LACKS_CALLER);
}

static void mark_new_entries(struct pass *p)
{
	const struct dict *dict = &p->reader.dict;

	ARRAY_RESERVE(p->marks.contexts, SET_COUNT(dict->contexts));
	ARRAY_RESERVE(p->marks.frames, SET_COUNT(dict->frames));
	ARRAY_RESERVE(p->marks.stacks, tree_limit(&dict->stacks));
	ARRAY_EXTEND(p->copies.strings, names_limit(&dict->strings));
	ARRAY_EXTEND(p->copies.contexts, SET_COUNT(dict->contexts));
	ARRAY_EXTEND(p->copies.frames, SET_COUNT(dict->frames));
	ARRAY_EXTEND(p->copies.stacks, tree_limit(&dict->stacks));
	for (mark_array *m = &p->marks.contexts; m->count < SET_COUNT(dict->contexts); m->count++)
		m->items[m->count] = (uint16_t)mark_context(p, &dict->contexts.items[m->count]);
	for (mark_array *m = &p->marks.frames; m->count < SET_COUNT(dict->frames); m->count++)
		m->items[m->count] = (uint16_t)mark_frame(p, &dict->frames.items[m->count]);
	for (mark_array *m = &p->marks.stacks; m->count < tree_limit(&dict->stacks); m->count++)
		m->items[m->count] = (uint16_t)mark_stack(p, (uint32_t)m->count);
}

static void forget_copies(struct pass *p)
{
	optional_id_array *const maps[] = { &p->copies.strings, &p->copies.contexts,
					    &p->copies.frames, &p->copies.stacks };

	for (size_t i = 0; i < COUNT_OF(maps); i++)
		if (maps[i]->count)
			memset(maps[i]->items, 0, maps[i]->count * sizeof *maps[i]->items);
}

static void forget_dictionary(struct pass *p)
{
	for (size_t subject = 0; subject < SUBJECT_COUNT; subject++)
		ARRAY_RELEASE(p->marks.strings[subject]);
	ARRAY_RELEASE(p->marks.contexts);
	ARRAY_RELEASE(p->marks.frames);
	ARRAY_RELEASE(p->marks.stacks);
	ARRAY_RELEASE(p->copies.strings);
	ARRAY_RELEASE(p->copies.contexts);
	ARRAY_RELEASE(p->copies.frames);
	ARRAY_RELEASE(p->copies.stacks);
}

/* A view that lacks a tested key would keep all of its total or none, so it has to go. */
static int choose_views(struct pass *p, struct error *err)
{
	const struct profile *in = &p->reader.profile;
	key_set needed = 0;

	for (uint32_t i = 0; i < in->view_count; i++)
		for (enum key key = 0; key < KEY_COUNT; key++)
			needed |= p->selection->patterns[key] ? in->views[i] & KEY_BIT(key) : 0;
	p->views[0] = p->profile.view_count = 0;
	for (uint32_t i = 0; i < in->view_count; i++) {
		p->views[i] = needed & ~in->views[i] ? VIEW_DROPPED : p->profile.view_count++;
		if (p->views[i] != VIEW_DROPPED)
			p->profile.views[p->views[i]] = in->views[i];
	}
	if (!in->view_count || p->profile.view_count)
		return 0;

	const key_set covered = needed & in->views[profile_choose_view(in, needed)];

	return pass_error(p, err,
			  "run '%s' is broken down by %s and by %s, but not by both at once",
			  in->run, key_name((enum key)__builtin_ctz(covered)),
			  key_name((enum key)__builtin_ctz(needed & ~covered)));
}

/* Counted calls are tied to both their ends, and the costs beside them to no caller. */
static bool counts_calls(const struct profile *profile)
{
	for (size_t i = 0; i < profile->metrics.count; i++)
		if (profile->metrics.items[i].combine == COMBINE_CALLS)
			return true;
	return false;
}

static int begin_output(struct pass *p, struct error *err)
{
	p->profile.continues = p->filter->sum_begun.items[p->bench];
	p->begun = p->filter->sum_begun.items[p->bench] = true;
	return writer_begin_profile(p->filter->out, &p->profile, err);
}

static int start_profile(struct pass *p, struct error *err)
{
	const struct selection *s = p->selection;
	const struct profile *in = &p->reader.profile;
	const unsigned run = selection_try(s, SUBJECT_RUN, in->run);
	const unsigned bench = selection_try(s, KEY_BENCH, in->bench);
	const unsigned rank = selection_try(s, KEY_RANK, in->rank);

	p->bench = names_add(&p->filter->benches, span_of(in->bench));
	ARRAY_EXTEND(p->filter->sum_begun, (size_t)p->bench + 1);
	forget_dictionary(p);
	p->profile = *in;
	p->chosen = run == OUTCOME_WANTED && bench == OUTCOME_WANTED && rank == OUTCOME_WANTED;
	p->begun = p->origin_sent = false;
	p->filter->sum_begun.items[p->bench] &= in->continues;
	p->reader.blocks.relay = p->chosen ? &p->filter->out->blocks : NULL;
	p->can_charge = !counts_calls(in);
	if (!p->chosen)
		return 0;
	if (in->kind == PROFILE_FLAT &&
	    (s->patterns[SUBJECT_STACK_MODULE] || s->patterns[SUBJECT_STACK_SYMBOL]))
		return pass_error(p, err,
				  "run '%s' has no stacks to search; use --module or --symbol, or "
				  "leave it out with --not-run",
				  in->run);
	if (choose_views(p, err) < 0)
		return -1;
	return s->patterns[KEY_EVENT] ? 0 : begin_output(p, err);
}

/* The totals describe a whole execution, and say nothing of a part of its records. */
static struct execution kept_execution(const struct pass *p)
{
	const struct execution *whole = &p->reader.profile.execution;

	return selection_splits_profiles(p->selection)
		       ? (struct execution){ .round = whole->round, .is_part = true }
		       : *whole;
}

static int end_profile(struct pass *p, struct error *err)
{
	/* An execution in a round was recorded with every event, even one of which it has no
	 * sample. */
	if (p->chosen && !p->begun && p->reader.profile.execution.round && begin_output(p, err) < 0)
		return -1;
	p->profile.keys = p->reader.profile.keys;
	p->profile.notes = p->reader.profile.notes;
	p->profile.build_ids = p->reader.profile.build_ids;
	p->profile.code_ranges = p->reader.profile.code_ranges;
	p->profile.source_versions = p->reader.profile.source_versions;
	p->profile.renamed_files = p->reader.profile.renamed_files;
	p->profile.execution = kept_execution(p);
	p->profile.benchmark = p->reader.profile.benchmark;
	p->profile.skipped_lines = p->reader.profile.skipped_lines;
	p->profile.lost_samples = p->reader.profile.lost_samples;
	p->reader.blocks.relay = &p->filter->out->blocks;
	return p->begun ? writer_end_profile(p->filter->out, err) : 0;
}

/* The output's dictionary starts afresh with the input's, whose numbers the copies go by. */
static int reset(struct pass *p, struct error *err)
{
	forget_dictionary(p);
	return p->begun ? writer_reset(p->filter->out, err) : 0;
}

/* Two full dictionaries would not fit in 64 MiB, so the output's gets half the usual room. */
static int make_room(struct pass *p, struct error *err)
{
	struct writer *out = p->filter->out;
	const uint64_t generation = out->dict.generation;

	if (writer_make_room(out, DICTIONARY_CEILING / 2, err) < 0)
		return -1;
	if (out->dict.generation != generation)
		forget_copies(p);
	p->copies.stacks.items[0] = some_id(0);
	return 0;
}

static uint32_t copy_string(struct pass *p, uint32_t id)
{
	struct optional_id *copy = &p->copies.strings.items[id];

	if (!has_id(*copy))
		*copy = some_id(names_append(&p->filter->out->dict.strings,
					     dict_string(&p->reader.dict, id)));
	return id_of(*copy);
}

static uint32_t copy_context(struct pass *p, uint32_t id)
{
	struct optional_id *copy = &p->copies.contexts.items[id];

	if (!has_id(*copy)) {
		struct context context = *dict_context(&p->reader.dict, id);
		uint32_t *const names[] = CONTEXT_NAMES(context);

		for (size_t i = 0; i < COUNT_OF(names); i++)
			*names[i] = copy_string(p, *names[i]);
		context.view = p->views[context.view];
		*copy = some_id(SET_APPEND(p->filter->out->dict.contexts, &context));
	}
	return id_of(*copy);
}

static uint32_t copy_frame(struct pass *p, uint32_t id)
{
	struct optional_id *copy = &p->copies.frames.items[id];

	if (!has_id(*copy)) {
		struct frame frame = *dict_frame(&p->reader.dict, id);
		uint32_t *const names[] = FRAME_NAMES(frame);

		for (size_t i = 0; i < COUNT_OF(names); i++)
			*names[i] = copy_string(p, *names[i]);
		*copy = some_id(SET_APPEND(p->filter->out->dict.frames, &frame));
	}
	return id_of(*copy);
}

/* Only charging, which leaves frames out, can make two stacks equal. */
static uint32_t extend_stack(struct pass *p, uint32_t stack, uint32_t frame)
{
	const struct selection *s = p->selection;
	const struct node node = { stack, copy_frame(p, frame) };
	struct tree *out = &p->filter->out->dict.stacks;

	if (s->patterns[SUBJECT_UNCHARGED_MODULE] || s->patterns[SUBJECT_UNCHARGED_SYMBOL])
		return tree_add(out, node.parent, node.frame);
	return tree_append(out, node);
}

static uint32_t copy_stack(struct pass *p, uint32_t id)
{
	const struct tree *stacks = &p->reader.dict.stacks;

	for (; !has_id(p->copies.stacks.items[id]); id = tree_get(stacks, id).parent)
		ARRAY_PUSH(p->path, id);

	uint32_t copy = id_of(p->copies.stacks.items[id]);

	for (; p->path.count; p->path.count--) {
		id = ARRAY_LAST(p->path);
		if (!(p->marks.stacks.items[id] & LAST_FRAME_CHARGED))
			copy = extend_stack(p, copy, tree_get(stacks, id).frame);
		p->copies.stacks.items[id] = some_id(copy);
	}
	return copy;
}

static int copy_record(struct pass *p, struct record rec, struct error *err)
{
	/* The first sample may have been dropped, and times are still to count from it. */
	if (rec.has_time && !p->origin_sent &&
	    writer_origin(p->filter->out, p->reader.origin, err) < 0)
		return -1;
	p->origin_sent |= rec.has_time;
	if ((!has_id(p->copies.contexts.items[rec.context]) ||
	     !has_id(p->copies.stacks.items[rec.stack])) &&
	    make_room(p, err) < 0)
		return -1;
	rec.context = copy_context(p, rec.context);
	rec.stack = copy_stack(p, rec.stack);
	return writer_record(p->filter->out, &rec, err);
}

static bool keeps_record(const struct pass *p, const struct record *rec)
{
	const unsigned needed =
		STACK_MODULE_WANTED | STACK_SYMBOL_WANTED | LEAF_MODULE_KEPT | LEAF_SYMBOL_WANTED;
	const unsigned rejected = STACK_REJECTED | LEAF_SYMBOL_REJECTED;
	/* Samples from different CPUs can be slightly out of order, even before the first. */
	const uint64_t elapsed = rec->time > p->reader.origin ? rec->time - p->reader.origin : 0;

	return (p->marks.stacks.items[rec->stack] & (needed | rejected)) == needed &&
	       p->marks.contexts.items[rec->context] & CONTEXT_OTHERS_KEPT &&
	       p->views[dict_context(&p->reader.dict, rec->context)->view] != VIEW_DROPPED &&
	       selection_keeps_time(p->selection, elapsed);
}

static int take_record(struct pass *p, const struct record *rec, struct error *err)
{
	if (!(p->marks.contexts.items[rec->context] & CONTEXT_EVENT_KEPT))
		return 0;
	if (p->selection->ranges.count && !rec->has_time)
		return pass_error(
			p, err, "run '%s' has a record without a time, so it cannot be cut by time",
			p->profile.run);
	if (!p->begun && begin_output(p, err) < 0)
		return -1;
	if (!keeps_record(p, rec))
		return 0;
	p->filter->kept++;
	p->filter->uncharged += (p->marks.stacks.items[rec->stack] & LAST_FRAME_LACKS_CALLER) != 0;
	return copy_record(p, *rec, err);
}

static int take_batch(struct pass *p, struct record_batch batch, struct error *err)
{
	p->filter->seen += batch.count;
	if (!p->chosen)
		return 0;
	mark_new_entries(p);
	for (size_t i = 0; i < batch.count; i++)
		if (take_record(p, &batch.items[i], err) < 0)
			return -1;
	return 0;
}

static int take_all(struct pass *p, struct error *err)
{
	enum read_status status;
	struct record_batch batch;

	while ((status = reader_next_batch(&p->reader, &batch, err)) > READ_END) {
		const int result = status == READ_RECORD    ? take_batch(p, batch, err)
				   : status == READ_RESET   ? reset(p, err)
				   : status == READ_PROFILE ? start_profile(p, err)
							    : end_profile(p, err);

		if (result < 0)
			return -1;
	}
	return status == READ_END ? 0 : -1;
}

int filter_input(struct filter *filter, struct input *in, struct error *err)
{
	struct pass p = { filter, .selection = filter->selection };

	reader_init(&p.reader, in);
	p.reader.blocks.relay = &filter->out->blocks;

	const int status = take_all(&p, err);

	forget_dictionary(&p);
	ARRAY_RELEASE(p.path);
	reader_release(&p.reader);
	return status;
}

void filter_release(struct filter *filter)
{
	names_release(&filter->benches);
	ARRAY_RELEASE(filter->sum_begun);
}
