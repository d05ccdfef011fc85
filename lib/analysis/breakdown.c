#include "analysis/breakdown.h"

#include "analysis/pairing.h"
#include "analysis/sort.h"

static uint32_t find_parent(const struct dataset *whole, struct row_key key)
{
	for (enum key k = 0; k < ROW_KEY_COUNT; k++)
		if (!plan_has(whole->plan, k))
			key.names[k] = 0;
	if (!plan_has(whole->plan, KEY_TIME))
		key.interval = 0;
	if (!plan_has(whole->plan, KEY_CALLER))
		key.caller_module = 0;
	return SET_FIND(whole->rows.keys, &key);
}

static int by_parent(const void *left, const void *right)
{
	return COMPARE(((const struct row *)left)->parent, ((const struct row *)right)->parent);
}

/* Both datasets go through the aggregate in one order, and so number their stacks alike. */
int breakdown_build(struct breakdown *b, const struct dataset *whole, struct plan plan,
		    enum key key, struct error *err)
{
	*b = (struct breakdown){ .plan = plan };
	b->plan.needs_calls = false;
	plan_add_key(&b->plan, whole->rows.agg, key);
	if (dataset_build(&b->data, whole->rows.agg, &b->plan, err) < 0 ||
	    pairing_make_tables(&b->tables, &b->data, err) < 0)
		return -1;
	for (struct table *t = b->tables.items; t < b->tables.items + b->tables.count; t++) {
		for (size_t row = 0; row < t->rows.count; row++)
			t->rows.items[row].parent = find_parent(whole, *table_row_key(t, row));
		if (!ARRAY_SORT_BY(t->rows, parent))
			return error_memory(err);
	}
	return 0;
}

void breakdown_release(struct breakdown *b)
{
	tables_release(&b->tables);
	dataset_release(&b->data);
}

static size_t first_part(const struct table *t, uint32_t parent)
{
	return ARRAY_LOWER_BOUND(t->rows, &(struct row){ .parent = parent }, by_parent);
}

struct parts breakdown_parts(const struct breakdown *b, size_t index, const struct table *whole,
			     size_t row)
{
	const struct table *t = &b->tables.items[index];

	if (row == TOTAL_ROW)
		return (struct parts){ t, 0, t->rows.count };
	return (struct parts){ t, first_part(t, whole->rows.items[row].key),
			       first_part(t, whole->rows.items[row].key + 1) };
}
