#include "match/overlap.h"

/*
 * To keep the work linear, an item is compared only with the first MAX_HOLDERS items that have one
 * of its MAX_PROBES hottest elements.
 */
enum {
	MAX_HOT = 100,
	MAX_PROBES = 8,
	MAX_HOLDERS = 8,
};

/* The hot entries of one item, the hottest first. */
struct hot_list {
	const struct overlap_entry *entries;
	uint32_t count;
	float total;
	struct optional_id last_partner; /* the list that it was last compared with */
};

void overlap_add(struct overlap *o, uint32_t item, struct id_pair element, float weight)
{
	const struct overlap_entry fresh = { item, (uint32_t)o->entries.count, element, 0 };
	const uint32_t entry =
		id_map_index_or(&o->contents, item, element.first, element.second, fresh.number);

	if (entry == fresh.number)
		ARRAY_PUSH(o->entries, fresh);
	o->entries.items[entry].weight += weight;
}

static int compare_entries(const void *left, const void *right)
{
	const struct overlap_entry *a = left, *b = right;

	if (a->item != b->item)
		return COMPARE(a->item, b->item);
	if (a->weight != b->weight)
		return COMPARE(b->weight, a->weight);
	return COMPARE(a->number, b->number);
}

static int compare_pairs(const void *left, const void *right)
{
	const struct overlap_pair *a = left, *b = right;

	if (a->score != b->score)
		return COMPARE(b->score, a->score);
	return a->first != b->first ? COMPARE(a->first, b->first) : COMPARE(a->second, b->second);
}

/* Takes the item that starts at *at. Where no element has 1%, the hottest few count. */
static struct hot_list take_hot_list(const struct overlap *o, size_t *at)
{
	const struct overlap_entry *entries = &o->entries.items[*at];
	struct hot_list list = { .entries = entries };
	size_t count = 0;
	float total = 0;

	for (; *at < o->entries.count && entries[count].item == entries->item; ++*at)
		total += entries[count++].weight;

	const float least = entries->weight * MAX_HOT < total ? 0 : total / MAX_HOT;

	while (list.count < count && list.count < MAX_HOT && entries[list.count].weight >= least)
		list.total += entries[list.count++].weight;
	return list;
}

/* The share of a list's weight that another item has too. *count is that part's length. */
static float share_in(const struct overlap *o, const struct hot_list *list, uint32_t other,
		      uint32_t *count)
{
	float weight = 0;

	for (const struct overlap_entry *e = list->entries; e < list->entries + list->count; e++) {
		if (id_map_get(&o->contents, other, e->element.first, e->element.second)) {
			++*count;
			weight += e->weight;
		}
	}
	return list->total > 0 ? weight / list->total : 0;
}

static void compare_items(struct overlap *o, const struct hot_list *a, const struct hot_list *b)
{
	struct overlap_pair pair = { a->entries->item, b->entries->item, 0, 0 };
	uint32_t shared = 0;
	const float of_a = share_in(o, a, pair.second, &shared);
	const float of_b = share_in(o, b, pair.first, &pair.shared);
	const float by_number = (float)(shared + pair.shared) / (float)(a->count + b->count);
	const bool alike = by_number > 0.5F || (of_a > 0.5F && of_b > 0.5F);

	pair.score = by_number + of_a + of_b;
	if (alike && (!o->may_pair || o->may_pair(o->m, pair)))
		ARRAY_PUSH(o->pairs, pair);
}

/* Compares list number `last` with the earlier ones. */
static void find_partners(struct overlap *o, struct hot_list *lists, uint32_t last)
{
	const struct hot_list *list = &lists[last];

	for (uint32_t i = 0; i < list->count; i++) {
		const struct id_pair element = list->entries[i].element;

		for (uint32_t n = 0; n < MAX_HOLDERS; n++) {
			const uint32_t holder = id_map_index_or(&o->holders, element.first,
								element.second, n, last);

			if (holder == last)
				break;
			if (i >= MAX_PROBES || is_id(lists[holder].last_partner, last))
				continue;
			lists[holder].last_partner = some_id(last);
			compare_items(o, &lists[holder], list);
		}
	}
}

void overlap_find_pairs(struct overlap *o)
{
	ARRAY(struct hot_list) lists = { 0 };

	ARRAY_SORT(o->entries, compare_entries);
	for (size_t at = 0; at < o->entries.count;) {
		ARRAY_PUSH(lists, take_hot_list(o, &at));
		find_partners(o, lists.items, (uint32_t)lists.count - 1);
	}
	ARRAY_SORT(o->pairs, compare_pairs);
	ARRAY_RELEASE(lists);
}

/* An item is tied, and stays apart, if two partners from one owner are equally like it. */
void overlap_finish(struct overlap *o, struct item_groups *g, enum rule rule)
{
	struct id_map partners = { 0 }, tied = { 0 };

	for (size_t i = 0; i < 2 * o->pairs.count; i++) {
		const struct overlap_pair p = o->pairs.items[i / 2];
		const uint32_t item = i % 2 ? p.first : p.second,
			       partner = i % 2 ? p.second : p.first;
		const uint32_t score = (uint32_t)(p.score * 1e6F);

		if (!id_map_add(&partners, item, score, g->items.items[partner].owners.items[0]))
			id_map_add(&tied, item, score, 0);
	}
	for (size_t i = 0; i < o->pairs.count; i++) {
		const struct overlap_pair p = o->pairs.items[i];
		const uint32_t score = (uint32_t)(p.score * 1e6F);

		if (groups_leader(g, p.first) != groups_leader(g, p.second) &&
		    !id_map_get(&tied, p.first, score, 0) && !id_map_get(&tied, p.second, score, 0))
			groups_join(g, p.first, p.second, rule, MERGE_IF_UNAMBIGUOUS);
	}
	ARRAY_RELEASE(o->entries);
	ARRAY_RELEASE(o->pairs);
	ID_MAPS_RELEASE(&partners, &tied, &o->contents, &o->holders);
}
