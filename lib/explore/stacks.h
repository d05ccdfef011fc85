/* A table whose rows are stacks, in the form that flame graphs and callers are made from. */
#ifndef EXPLORE_STACKS_H
#define EXPLORE_STACKS_H

#include "explore/labels.h"

struct stack_weight {
	uint32_t row, run;
	double value; /* the mean over the run's repeats; never 0 */
};

struct weighted_stacks {
	const struct table *t;
	ARRAY(struct stack_weight) weights; /* in order of row */
	id_array frame_labels;		    /* for each frame of the table's stacks */
	uint32_t unknown;		    /* the label of the function of an empty stack */
	uint32_t label_limit;		    /* above all of those */
};

/* It borrows the table. */
struct weighted_stacks stacks_weigh(struct labels *labels, const struct table *t);
void stacks_release(struct weighted_stacks *stacks);

/* Replaces `functions` with the labels of a row's stack, from its leaf. There is at least one. */
void stacks_list_functions(const struct weighted_stacks *stacks, size_t row, id_array *functions);

/* A row's stack; and a stack's last function, and the stack that calls that, or 0. */
static inline uint32_t stacks_of_row(const struct weighted_stacks *stacks, size_t row)
{
	return table_row_key(stacks->t, row)->names[KEY_STACK];
}

static inline uint32_t stacks_function(const struct weighted_stacks *stacks, uint32_t stack)
{
	return stacks->frame_labels.items[tree_get(&stacks->t->set->keys.stacks, stack).frame];
}

static inline uint32_t stacks_parent(const struct weighted_stacks *stacks, uint32_t stack)
{
	return row_keys_parent(&stacks->t->set->keys, stack);
}

#endif
