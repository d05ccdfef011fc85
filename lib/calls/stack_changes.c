/*
 * The metric stack-changes: a function counts once each time that it shows up in a thread's stack
 * where the thread's previous sample had something else.
 */
#include "aggregate/derived.h"
#include "alloc/alloc.h"
#include "base/optional_id.h"

/* Only a named frame in user space has a function, and counts. */
struct counted_frame {
	struct optional_id function;
	uint32_t path;
};

struct change_counter {
	struct deriver deriver;
	pair_set functions;		    /* each a module and a symbol */
	ARRAY(struct counted_frame) frames; /* for each frame of the current dictionary */
	/* For each event and thread, the functions of its previous sample, from the root. */
	MAP(struct id_pair, id_array) previous;
	id_array stack; /* the frames of the current sample, leaf first */
};

static struct counted_frame count_frame(struct change_counter *c, const struct frame *frame)
{
	struct aggregator *a = c->deriver.aggregator;
	const struct location at = location_of(frame, c->deriver.names);

	if (!frame->symbol || frame->flags & FRAME_KERNEL || frame_is_folded(frame))
		return (struct counted_frame){ 0 };
	return (struct counted_frame){ some_id(pair_set_add(&c->functions, at.module, at.symbol)),
				       aggregator_extend(a, 0, aggregator_add_location(a, &at)) };
}

/* Counts each frame from the first that differs from the thread's previous sample. */
static void add_sample(struct deriver *d, uint32_t context, const struct record *sample)
{
	static const struct amount one = { AMOUNT_COUNT, { 1 } };
	struct change_counter *c = (struct change_counter *)d;
	const struct context *own = dict_context(d->dict, sample->context);
	const struct id_pair thread = { d->names->items[own->event], d->names->items[own->thread] };
	id_array *previous = MAP_ADD(c->previous, &thread);
	size_t depth = 0;

	for (uint32_t i = (uint32_t)c->frames.count; i < SET_COUNT(d->dict->frames); i++)
		ARRAY_PUSH(c->frames, count_frame(c, dict_frame(d->dict, i)));
	must(tree_frames(&d->dict->stacks, sample->stack, &c->stack));
	for (size_t i = c->stack.count; i-- > 0;) {
		const struct counted_frame frame = c->frames.items[c->stack.items[i]];

		if (!has_id(frame.function))
			continue;
		if (depth == previous->count || !is_id(frame.function, previous->items[depth])) {
			previous->count = depth;
			ARRAY_PUSH(*previous, id_of(frame.function));
			deriver_add(d, context, frame.path, &one);
		}
		depth++;
	}
	previous->count = depth;
}

static void end_dictionary(struct deriver *d)
{
	((struct change_counter *)d)->frames.count = 0;
}

static void release(struct deriver *d)
{
	struct change_counter *c = (struct change_counter *)d;

	for (size_t i = 0; i < c->previous.values.count; i++)
		ARRAY_RELEASE(c->previous.values.items[i]);
	MAP_RELEASE(c->previous);
	SET_RELEASE(c->functions);
	ARRAY_RELEASE(c->frames);
	ARRAY_RELEASE(c->stack);
}

const struct derived_metric stack_changes = {
	.stored = { { "stack-changes", "", .estimated = true } },
	.skips_inlined = true,
	.state_size = sizeof(struct change_counter),
	.add_sample = add_sample,
	.end_dictionary = end_dictionary,
	.release = release,
};
