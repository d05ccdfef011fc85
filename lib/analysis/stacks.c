#include "analysis/stacks.h"

/* Where the position of a lane's weight for a stack is kept, plus one. NULL on failure. */
static uint32_t *find_position(struct stack_weights *w, uint32_t lane, uint32_t stack)
{
	if (!ARRAY_EXTEND(w->first, (size_t)stack + 1))
		return NULL;

	uint32_t *first = &w->first.items[stack];

	if (*first == 0 || w->weights.items[*first - 1].lane == lane)
		return first;

	const uint32_t other = pair_set_add(&w->others, lane, stack);

	if (SET_FAILED(w->others) || !ARRAY_EXTEND(w->other_positions, (size_t)other + 1))
		return NULL;
	return &w->other_positions.items[other];
}

void weights_add(struct stack_weights *w, struct ledger *ledger, uint32_t lane, uint32_t stack,
		 const struct tally *main)
{
	uint32_t *position = find_position(w, lane, stack);

	if (position && *position) {
		if (!tally_add(&w->weights.items[*position - 1].main, main, COMBINE_SUM))
			ledger->overflowed = "inclusive";
	} else if (position &&
		   ARRAY_PUSH(w->weights, (struct stack_weight){ lane, stack, *main })) {
		*position = (uint32_t)w->weights.count;
	} else {
		ledger->failed = true;
	}
}

void weights_release(struct stack_weights *w)
{
	ARRAY_RELEASE(w->weights);
	ARRAY_RELEASE(w->first);
	SET_RELEASE(w->others);
	ARRAY_RELEASE(w->other_positions);
}

void stacks_charge_inclusive(const struct stack_weights *w, struct ledger *ledger, size_t measure)
{
	id_array charged = { 0 }; /* for each place, one more than the weight it last got */

	ledger->failed |= !ARRAY_EXTEND(charged, SET_COUNT(ledger->places));
	for (uint32_t i = 0; i < w->weights.count && !ledger->failed; i++) {
		const struct stack_weight *weight = &w->weights.items[i];
		uint32_t stack = weight->stack;

		do {
			const uint32_t place = ledger_leaf_place(ledger, stack);

			if (charged.items[place] != i + 1)
				ledger_charge(ledger, weight->lane, place, measure, &weight->main);
			charged.items[place] = i + 1;
		} while (stack && (stack = tree_get(&ledger->dict->stacks, stack).parent));
	}
	ARRAY_RELEASE(charged);
}

/* Leaf first. */
static bool list_named_user_frames(const struct dict *dict, uint32_t stack, id_array *frames)
{
	size_t kept = 0;

	if (!tree_frames(&dict->stacks, stack, frames))
		return false;
	for (size_t i = 0; i < frames->count; i++) {
		const struct frame *frame = dict_frame(dict, frames->items[i]);

		if (frame->symbol && !(frame->flags & FRAME_KERNEL) && !frame_is_folded(frame))
			frames->items[kept++] = frames->items[i];
	}
	frames->count = kept;
	return true;
}

void stacks_charge_changes(struct stack_history *h, struct ledger *ledger, const struct record *rec,
			   size_t measure)
{
	static const struct tally one = { { AMOUNT_COUNT, { 1 } }, 1, 1 };
	const struct context *context = dict_context(ledger->dict, rec->context);
	const uint32_t thread = pair_set_add(&h->threads, context->event, context->thread);
	const struct frame_role *roles = ledger->roles.items;

	if (SET_FAILED(h->threads) || !ARRAY_EXTEND(h->previous, (size_t)thread + 1) ||
	    !list_named_user_frames(ledger->dict, rec->stack, &h->current)) {
		ledger->failed = true;
		return;
	}

	const id_array now = h->current, before = h->previous.items[thread];
	size_t changed = now.count;

	for (size_t old = before.count; old && changed; old--, changed--)
		if (roles[now.items[changed - 1]].function != roles[before.items[old - 1]].function)
			break;
	for (size_t i = 0; i < changed; i++)
		ledger_charge(ledger, ledger->context_lanes.items[rec->context],
			      roles[now.items[i]].place, measure, &one);
	h->previous.items[thread] = now;
	h->current = before;
}

void history_release(struct stack_history *h)
{
	for (size_t i = 0; i < h->previous.count; i++)
		ARRAY_RELEASE(h->previous.items[i]);
	ARRAY_RELEASE(h->previous);
	ARRAY_RELEASE(h->current);
	SET_RELEASE(h->threads);
}
