#include "explore/stacks.h"

#include "alloc/alloc.h"

struct weighted_stacks stacks_weigh(struct labels *labels, const struct table *t)
{
	const location_set *frames = &t->set->keys.frames;
	struct weighted_stacks stacks = { .t = t };

	for (uint32_t row = 0; row < t->rows.count; row++)
		for (size_t run = 0; run < t->runs.count; run = table_next_run(t, row, run)) {
			const double value = table_mean(t, row, run, 0);

			if (fabs(value) > 0)
				ARRAY_PUSH(stacks.weights,
					   (struct stack_weight){ row, (uint32_t)run, value });
		}
	for (uint32_t frame = 0; frame < SET_COUNT(*frames); frame++)
		ARRAY_PUSH(stacks.frame_labels,
			   labels_add_function(labels, t, frames->items[frame]));
	stacks.unknown = labels_add_function(labels, t, (struct location){ 0 });
	stacks.label_limit = SET_COUNT(labels->all);
	return stacks;
}

void stacks_release(struct weighted_stacks *stacks)
{
	ARRAY_RELEASE(stacks->weights);
	ARRAY_RELEASE(stacks->frame_labels);
}

void stacks_list_functions(const struct weighted_stacks *stacks, size_t row, id_array *functions)
{
	functions->count = 0;
	for (uint32_t stack = stacks_of_row(stacks, row); stack;
	     stack = stacks_parent(stacks, stack))
		ARRAY_PUSH(*functions, stacks_function(stacks, stack));
	if (functions->count == 0)
		ARRAY_PUSH(*functions, stacks->unknown);
}
