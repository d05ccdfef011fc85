#include "table/callers.h"

#include "alloc/alloc.h"

static int by_code(const void *left, const void *right)
{
	const struct call *a = left, *b = right;

	return a->run != b->run ? COMPARE(a->run, b->run) : COMPARE(a->code, b->code);
}

struct call_range calls_find(const call_array *calls, uint32_t run, uint32_t code)
{
	const struct call own = { .run = run, .code = code },
			  next = { .run = run, .code = code + 1 };

	if (calls->count == 0)
		return (struct call_range){ NULL, NULL };
	return (struct call_range){ calls->items + ARRAY_LOWER_BOUND(*calls, &own, by_code),
				    calls->items + ARRAY_LOWER_BOUND(*calls, &next, by_code) };
}

void calls_add(call_array *calls, uint32_t run, const pair_set *pairs)
{
	for (uint32_t i = 0; i < SET_COUNT(*pairs); i++) {
		const struct id_pair call = pairs->items[i];

		ARRAY_PUSH(*calls, (struct call){ run, call.first, call.second, true });
		ARRAY_PUSH(*calls, (struct call){ run, call.second, call.first, false });
	}
}

void calls_sort(call_array *calls)
{
	ARRAY_SORT_BY(*calls, other);
	ARRAY_SORT_BY(*calls, code);
	ARRAY_SORT_BY(*calls, run);
}

static void end_run(struct call_noter *n)
{
	calls_add(&n->set->calls, n->run, &n->calls);
	SET_RELEASE(n->calls);
}

void call_noter_begin_run(struct call_noter *n, uint32_t run)
{
	if (run != n->run)
		end_run(n);
	n->run = run;
}

void call_noter_add_last(struct call_noter *n, struct key_finder *f, uint32_t context_key,
			 uint32_t path)
{
	const uint32_t parent = aggregate_parent(n->set->agg, path);
	const uint32_t callee = key_of_code(n->set, key_finder_path(f, context_key, path));
	const uint32_t caller =
		parent ? key_of_code(n->set, key_finder_path(f, context_key, parent)) : callee;

	if (caller != callee)
		pair_set_add(&n->calls, caller, callee);
}

void call_noter_add_all(struct call_noter *n, struct key_finder *f, uint32_t context_key,
			uint32_t path, uint32_t batch)
{
	ARRAY_EXTEND(n->noted, tree_limit(&n->set->agg->paths));
	do {
		call_noter_add_last(n, f, context_key, path);
		n->noted.items[path] = batch;
		path = aggregate_parent(n->set->agg, path);
	} while (path && n->noted.items[path] != batch);
}

void call_noter_finish(struct call_noter *n)
{
	struct table_set *set = n->set;

	end_run(n);
	for (uint32_t key = 0; key < SET_COUNT(set->keys.all); key++)
		ARRAY_PUSH(set->codes, key_of_code(set, key));
	calls_sort(&set->calls);
}

void call_noter_release(struct call_noter *n)
{
	SET_RELEASE(n->calls);
	ARRAY_RELEASE(n->noted);
}
