#include "explore/labels.h"

void labels_init(struct labels *labels, struct key_list function_keys)
{
	*labels = (struct labels){ .function_keys = function_keys };
	SET_ADD(labels->all, &(struct name_list){ 0 });
}

void labels_release(struct labels *labels)
{
	names_release(&labels->names);
	SET_RELEASE(labels->all);
}

uint32_t labels_add_name(struct labels *labels, struct span name)
{
	const struct name_list label = { 1, { names_add(&labels->names, name) } };

	return SET_ADD(labels->all, &label);
}

uint32_t labels_add_row(struct labels *labels, const struct table *t, size_t row,
			const struct key_list *keys)
{
	struct name_list label = { .count = (uint32_t)keys->count };

	for (size_t i = 0; i < keys->count; i++)
		label.names[i] =
			names_add(&labels->names, table_row_name(t, row, keys->columns[i]));
	return SET_ADD(labels->all, &label);
}

uint32_t labels_add_function(struct labels *labels, const struct table *t, struct location at)
{
	struct name_list label = { .count = (uint32_t)labels->function_keys.count };

	for (size_t i = 0; i < label.count; i++) {
		const uint32_t name =
			labels->function_keys.columns[i] == KEY_MODULE ? at.module : at.symbol;

		label.names[i] = names_add(&labels->names, row_keys_name(&t->set->keys, name));
	}
	return SET_ADD(labels->all, &label);
}
