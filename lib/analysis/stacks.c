#include "analysis/stacks.h"

void weights_foresee(const struct stack_weights *w, struct record_run run)
{
	for (const struct record *rec = run.items; rec < run.items + run.count; rec++) {
		if (rec->stack >= w->firsts.count || w->mains.count == 0)
			continue;
		__builtin_prefetch(&w->stacks.items[w->firsts.items[rec->stack]]);
		__builtin_prefetch(&w->mains.items[w->firsts.items[rec->stack]]);
	}
}

void weights_add(struct stack_weights *w, struct ledger *ledger, uint32_t lane, uint32_t stack,
		 const struct tally *main)
{
	const struct lane_stack key = { lane, stack };
	const uint32_t id = SET_ADD_BY(w->stacks, &key, stack, &w->firsts);

	if (SET_FAILED(w->stacks) ||
	    (id == w->mains.count && !ARRAY_PUSH(w->mains, (struct tally){ 0 })))
		ledger->failed = true;
	else if (!tally_add(&w->mains.items[id], main, COMBINE_SUM))
		ledger->overflowed = "inclusive";
}

void weights_release(struct stack_weights *w)
{
	SET_RELEASE(w->stacks);
	ARRAY_RELEASE(w->firsts);
	ARRAY_RELEASE(w->mains);
}

void stacks_charge_inclusive(const struct stack_weights *w, struct ledger *ledger, size_t measure)
{
	/* For each place, one more than the position of the weight that it last got. */
	uint32_t *charged = calloc(SET_COUNT(ledger->places), sizeof *charged);

	ledger->failed |= !charged;
	for (uint32_t i = 0; i < w->mains.count && charged; i++) {
		const struct lane_stack *weight = &w->stacks.items[i];
		uint32_t stack = weight->stack;

		do {
			const uint32_t place = ledger_leaf_place(ledger, stack);

			if (charged[place] != i + 1)
				ledger_charge(ledger, weight->lane, place, measure,
					      &w->mains.items[i]);
			charged[place] = i + 1;
		} while (stack && (stack = tree_get(&ledger->dict->stacks, stack).parent));
	}
	free(charged);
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
	const uint32_t thread = pair_set_add(&h->threads, ledger->names.items[context->event],
					     ledger->names.items[context->thread]);
	const struct frame_role *roles = ledger->roles.items;

	if (SET_FAILED(h->threads) || !ARRAY_EXTEND(h->previous, (size_t)thread + 1) ||
	    !list_named_user_frames(ledger->dict, rec->stack, &h->current)) {
		ledger->failed = true;
		return;
	}

	const id_array now = h->current, before = h->previous.items[thread];
	size_t changed = now.count;

	for (size_t old = before.count; old && changed; old--, changed--)
		if (roles[now.items[changed - 1]].function != before.items[old - 1])
			break;
	for (size_t i = 0; i < changed; i++)
		ledger_charge(ledger, ledger->context_lanes.items[rec->context],
			      roles[now.items[i]].place, measure, &one);
	for (size_t i = 0; i < now.count; i++)
		now.items[i] = roles[now.items[i]].function;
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
