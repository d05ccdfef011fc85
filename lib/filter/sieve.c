#include "filter/sieve.h"

static unsigned try_string(struct sieve *sieve, enum subject subject, uint32_t string)
{
	mark_array *tried = &sieve->strings[subject];

	if (!selection_tests(sieve->selection, subject))
		return OUTCOME_WANTED;
	if (!ARRAY_EXTEND(*tried, (size_t)string + 1)) {
		sieve->failed = true;
		return OUTCOME_FAILED;
	}
	if (!tried->items[string]) {
		const unsigned outcome = selection_try(sieve->selection, subject,
						       dict_string(sieve->dict, string).ptr);

		sieve->failed |= (outcome & OUTCOME_FAILED) != 0;
		tried->items[string] = (uint8_t)(outcome + 1);
	}
	return tried->items[string] - 1U;
}

static bool passes(struct sieve *sieve, enum subject subject, uint32_t string)
{
	return try_string(sieve, subject, string) == OUTCOME_WANTED;
}

static unsigned mark_if(bool condition, unsigned mark)
{
	return condition ? mark : 0;
}

static unsigned mark_context(struct sieve *sieve, const struct context *c)
{
	return mark_if(passes(sieve, SUBJECT_EVENT, c->event), CONTEXT_EVENT_KEPT) |
	       mark_if(passes(sieve, SUBJECT_THREAD, c->thread) &&
			       passes(sieve, SUBJECT_COMM, c->comm) &&
			       passes(sieve, SUBJECT_WINDOW, c->window),
		       CONTEXT_OTHERS_KEPT);
}

/* Code that was inlined into a charged function goes with it. */
static bool is_charged(struct sieve *sieve, const struct frame *f)
{
	return (sieve->selection->charge_kernel && f->flags & FRAME_KERNEL) ||
	       !passes(sieve, SUBJECT_UNCHARGED_MODULE, f->module) ||
	       !passes(sieve, SUBJECT_UNCHARGED_SYMBOL, f->symbol) ||
	       (f->host && !passes(sieve, SUBJECT_UNCHARGED_SYMBOL, f->host));
}

static unsigned mark_frame(struct sieve *sieve, const struct frame *f)
{
	const unsigned module = try_string(sieve, SUBJECT_STACK_MODULE, f->module);
	const unsigned symbol = try_string(sieve, SUBJECT_STACK_SYMBOL, f->symbol);

	return mark_if(module & OUTCOME_WANTED, STACK_MODULE_WANTED) |
	       mark_if(symbol & OUTCOME_WANTED, STACK_SYMBOL_WANTED) |
	       mark_if((module | symbol) & OUTCOME_REJECTED, STACK_REJECTED) |
	       mark_if(!is_charged(sieve, f), STACK_PAYS) |
	       mark_if(passes(sieve, SUBJECT_MODULE, f->module) &&
			       passes(sieve, SUBJECT_SYMBOL, f->symbol),
		       STACK_LEAF_KEPT);
}

/* The empty stack is judged as one unknown frame. */
static unsigned mark_stack(struct sieve *sieve, uint32_t stack)
{
	if (!stack)
		return mark_frame(sieve, &(struct frame){ 0 });

	const struct node node = tree_get(&sieve->dict->stacks, stack);
	const unsigned own = sieve->frames.items[node.frame];
	const unsigned callers = node.parent ? sieve->stacks.items[node.parent] : 0;
	const unsigned all = (own | callers) & (STACK_MODULE_WANTED | STACK_SYMBOL_WANTED |
						STACK_REJECTED | STACK_PAYS);

	if (!(own & STACK_PAYS) && callers & STACK_PAYS && sieve->can_charge)
		return all | (callers & STACK_LEAF_KEPT) | STACK_LEAF_CHARGED;
	return all | (own & STACK_LEAF_KEPT) | mark_if(!(own & STACK_PAYS), STACK_LEAF_STRANDED);
}

bool sieve_learn(struct sieve *sieve)
{
	const struct dict *dict = sieve->dict;

	if (!ARRAY_RESERVE(sieve->contexts, SET_COUNT(dict->contexts)) ||
	    !ARRAY_RESERVE(sieve->frames, SET_COUNT(dict->frames)) ||
	    !ARRAY_RESERVE(sieve->stacks, tree_limit(&dict->stacks)))
		return false;
	for (mark_array *m = &sieve->contexts; m->count < SET_COUNT(dict->contexts); m->count++)
		m->items[m->count] = (uint8_t)mark_context(sieve, &dict->contexts.items[m->count]);
	for (mark_array *m = &sieve->frames; m->count < SET_COUNT(dict->frames); m->count++)
		m->items[m->count] = (uint8_t)mark_frame(sieve, &dict->frames.items[m->count]);
	for (mark_array *m = &sieve->stacks; m->count < tree_limit(&dict->stacks); m->count++)
		m->items[m->count] = (uint8_t)mark_stack(sieve, (uint32_t)m->count);
	return !sieve->failed;
}

void sieve_release(struct sieve *sieve)
{
	for (size_t subject = 0; subject < SUBJECT_COUNT; subject++)
		ARRAY_RELEASE(sieve->strings[subject]);
	ARRAY_RELEASE(sieve->contexts);
	ARRAY_RELEASE(sieve->frames);
	ARRAY_RELEASE(sieve->stacks);
}
