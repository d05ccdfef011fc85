#include "match/groups.h"

static void add_owner(id_array *owners, uint32_t owner)
{
	if (owners->count == 0 || ARRAY_LAST(*owners) != owner)
		ARRAY_PUSH(*owners, owner);
}

void groups_see(struct item_groups *g, uint32_t item, uint32_t owner)
{
	if (item == NO_ITEM)
		return;
	if (item == g->items.count)
		ARRAY_PUSH(g->items, (struct group_item){ .parent = item });
	ARRAY_EXTEND(g->claims, (size_t)owner + 1);
	add_owner(&g->owners, owner);
	add_owner(&g->items.items[item].owners, owner);
}

static struct group_item *group_of(const struct item_groups *g, uint32_t item)
{
	return &g->items.items[groups_leader(g, item)];
}

enum rule groups_rule(const struct item_groups *g, uint32_t item)
{
	enum rule loosest = RULE_EXACT;

	for (; g->items.items[item].parent != item; item = g->items.items[item].parent)
		if (g->items.items[item].rule > loosest)
			loosest = g->items.items[item].rule;
	return loosest;
}

bool groups_is_complete(const struct item_groups *g, uint32_t item)
{
	return group_of(g, item)->owners.count == g->owners.count;
}

bool groups_are_settled(const struct item_groups *g)
{
	for (uint32_t item = 0; item < g->items.count; item++)
		if (!groups_is_complete(g, item))
			return false;
	return true;
}

/* The owners of both lists, in order. */
static id_array union_of(const id_array *x, const id_array *y)
{
	id_array all = { 0 };
	size_t j = 0;

	for (size_t i = 0; i < x->count; i++) {
		for (; j < y->count && y->items[j] < x->items[i]; j++)
			add_owner(&all, y->items[j]);
		add_owner(&all, x->items[i]);
	}
	for (; j < y->count; j++)
		add_owner(&all, y->items[j]);
	return all;
}

/* False, with nothing changed, if the lists share an owner and the mode forbids that. */
static bool add_owners(id_array *owners, const id_array *more, enum merge_mode mode)
{
	/* The usual case, in which the new owners come later, needs no new list. */
	if (ARRAY_LAST(*owners) < more->items[0]) {
		for (size_t i = 0; i < more->count; i++)
			ARRAY_PUSH(*owners, more->items[i]);
		return true;
	}

	id_array all = union_of(owners, more);

	if (mode != MERGE_ALWAYS && all.count < owners->count + more->count) {
		ARRAY_RELEASE(all);
		return false;
	}
	ARRAY_RELEASE(*owners);
	*owners = all;
	return true;
}

void groups_join(struct item_groups *g, uint32_t a, uint32_t b, enum rule rule,
		 enum merge_mode mode)
{
	const bool in_order = groups_leader(g, a) < groups_leader(g, b);
	struct group_item *leader = group_of(g, in_order ? a : b);
	struct group_item *other = group_of(g, in_order ? b : a);

	if (add_owners(&leader->owners, &other->owners, mode)) {
		other->parent = leader->parent;
		other->rule = rule;
	}
}

/*
 * Drops the candidates that share an owner, since a run with two of them makes the match ambiguous.
 * A candidate that already has every owner needs no partner, and does not rule out the others.
 */
static void drop_ambiguous(struct item_groups *g, const uint32_t *first, const uint32_t *end)
{
	uint32_t *claims = g->claims.items, owners = 0, complete = 0;
	struct group_item *items = g->items.items;

	for (const uint32_t *c = first; c < end; c++)
		for (size_t i = 0; i < items[*c].owners.count; i++)
			owners += claims[items[*c].owners.items[i]]++ == 0;
	for (const uint32_t *c = first; c < end; c++)
		complete += !(items[*c].candidate = items[*c].owners.count < owners);
	for (const uint32_t *c = first; c < end; c++)
		for (size_t i = 0; i < items[*c].owners.count; i++)
			items[*c].candidate &= claims[items[*c].owners.items[i]] == complete + 1;
	for (const uint32_t *c = first; c < end; c++)
		for (size_t i = 0; i < items[*c].owners.count; i++)
			claims[items[*c].owners.items[i]] = 0;
}

static bool details_agree(const struct item_groups *g, const struct item_key *keys, size_t count)
{
	for (size_t d = 0; d < COUNT_OF(keys->details); d++) {
		uint32_t known = 0;

		for (size_t i = 0; i < count; i++) {
			if (!keys[i].details[d] || !group_of(g, keys[i].item)->candidate)
				continue;
			if (known && known != keys[i].details[d])
				return false;
			known = keys[i].details[d];
		}
	}
	return true;
}

static void merge_alike(struct item_groups *g, const struct item_key *keys, size_t count,
			enum rule rule, enum merge_mode mode)
{
	id_array leaders = { 0 };
	uint32_t first = NO_ITEM;

	for (size_t i = 0; i < count; i++) {
		struct group_item *group = group_of(g, keys[i].item);

		if (!group->candidate)
			ARRAY_PUSH(leaders, group->parent);
		group->candidate = true;
	}
	if (leaders.count && mode == MERGE_IF_UNAMBIGUOUS)
		drop_ambiguous(g, leaders.items, leaders.items + leaders.count);

	const bool agreed = details_agree(g, keys, count);

	for (size_t i = 0; i < leaders.count; i++) {
		if (g->items.items[leaders.items[i]].candidate && first == NO_ITEM)
			first = leaders.items[i];
		else if (g->items.items[leaders.items[i]].candidate && agreed)
			groups_join(g, first, leaders.items[i], rule, mode);
		g->items.items[leaders.items[i]].candidate = false;
	}
	ARRAY_RELEASE(leaders);
}

static int compare_names(const struct item_key *a, const struct item_key *b)
{
	if (a->text != b->text)
		return COMPARE(a->text, b->text);
	return a->module != b->module ? COMPARE(a->module, b->module) : COMPARE(a->file, b->file);
}

static int compare_keys(const void *left, const void *right)
{
	const struct item_key *a = left, *b = right;

	return compare_names(a, b) ? compare_names(a, b) : COMPARE(a->item, b->item);
}

void groups_merge(struct item_groups *g, key_array *keys, enum rule rule, enum merge_mode mode)
{
	ARRAY_SORT(*keys, compare_keys);
	for (size_t start = 0, end = 0; start < keys->count; start = end) {
		const struct item_key *first = &keys->items[start];

		while (end < keys->count && compare_names(first, &keys->items[end]) == 0)
			end++;
		if (first->text && end - start > 1)
			merge_alike(g, first, end - start, rule, mode);
	}
}

void groups_release(struct item_groups *g)
{
	for (size_t i = 0; i < g->items.count; i++)
		ARRAY_RELEASE(g->items.items[i].owners);
	ARRAY_RELEASE(g->items);
	ARRAY_RELEASE(g->owners);
	ARRAY_RELEASE(g->claims);
}
