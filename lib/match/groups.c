#include "match/groups.h"

#define NONE UINT32_MAX

const char *rule_name(enum rule rule)
{
	static const char *const names[] = {
		[RULE_EXACT] = "exact name",
		[RULE_CLONE] = "clone suffix",
		[RULE_ALIAS] = "alias",
		[RULE_FILE_NAME] = "file name",
		[RULE_LIBRARY_NAME] = "library name",
		[RULE_KERNEL] = "kernel",
		[RULE_JIT_MAP] = "JIT map",
		[RULE_EXECUTABLE] = "executable",
		[RULE_SOURCE] = "source location",
		[RULE_OUTLINED_NAME] = "outlined name",
		[RULE_SPELLING] = "mangling, version or hash",
		[RULE_C_LIBRARY] = "C library variant",
		[RULE_ARGUMENTS] = "argument list",
		[RULE_TEMPLATES] = "template arguments",
		[RULE_INLINED] = "inlined into host",
	};

	return names[rule];
}

bool groups_see(struct groups *g, uint32_t item, uint32_t owner)
{
	const uint32_t next = (uint32_t)g->sightings.count;

	if (!ARRAY_EXTEND(g->has_items, (size_t)owner + 1))
		return false;
	g->owners += !g->has_items.items[owner];
	g->has_items.items[owner] = true;
	if (item == g->items.count)
		return ARRAY_PUSH(g->sightings, (struct sighting){ owner, NO_SIGHTING }) &&
		       ARRAY_PUSH(g->items, (struct group_item){ item, RULE_EXACT, next, next });

	struct group_item *known = &g->items.items[item];

	if (g->sightings.items[known->last_sighting].owner == owner)
		return true;
	if (!ARRAY_PUSH(g->sightings, (struct sighting){ owner, NO_SIGHTING }))
		return false;
	g->sightings.items[known->last_sighting].next = next;
	known->last_sighting = next;
	return true;
}

uint32_t groups_leader(const struct groups *g, uint32_t item)
{
	while (g->items.items[item].parent != item)
		item = g->items.items[item].parent;
	return item;
}

enum rule groups_rule(const struct groups *g, uint32_t item)
{
	enum rule loosest = RULE_EXACT;

	for (; g->items.items[item].parent != item; item = g->items.items[item].parent)
		if (g->items.items[item].rule > loosest)
			loosest = g->items.items[item].rule;
	return loosest;
}

bool groups_are_settled(const struct groups *g)
{
	id_array met = { 0 }; /* for each owner, the leader it was last met in, plus one */
	const size_t limit = g->has_items.count;
	bool settled = limit == 0 || ARRAY_EXTEND(met, limit);

	for (uint32_t item = 0; item < g->items.count && limit && settled; item++) {
		uint32_t owners = 0;

		if (g->items.items[item].parent != item)
			continue;
		for (uint32_t s = g->items.items[item].first_sighting; s != NO_SIGHTING;
		     s = g->sightings.items[s].next) {
			owners += met.items[g->sightings.items[s].owner] != item + 1;
			met.items[g->sightings.items[s].owner] = item + 1;
		}
		settled = owners == g->owners;
	}
	ARRAY_RELEASE(met);
	return settled;
}

void groups_release(struct groups *g)
{
	ARRAY_RELEASE(g->items);
	ARRAY_RELEASE(g->sightings);
	ARRAY_RELEASE(g->has_items);
}

struct candidate {
	uint32_t leader;
	uint32_t owners; /* how many it has */
	bool out;
};

/* Which candidate an owner was last met in. */
struct claim {
	uint64_t round;
	uint32_t candidate;
};

/* The groups whose items share one key. */
struct bucket {
	struct groups *g;
	const struct likeness *likenesses;
	id_array next;	       /* for each item, the next with its key */
	id_array candidate_of; /* for each leader, its position plus one */
	ARRAY(struct candidate) candidates;
	ARRAY(struct claim) claims;
	uint64_t round;
};

static bool gather(struct bucket *b, uint32_t first)
{
	for (size_t i = 0; i < b->candidates.count; i++)
		b->candidate_of.items[b->candidates.items[i].leader] = 0;
	b->candidates.count = 0;
	for (uint32_t item = first; item != NONE; item = b->next.items[item]) {
		const uint32_t leader = groups_leader(b->g, item);

		if (b->candidate_of.items[leader])
			continue;
		if (!ARRAY_PUSH(b->candidates, (struct candidate){ .leader = leader }))
			return false;
		b->candidate_of.items[leader] = (uint32_t)b->candidates.count;
	}
	return true;
}

/* Counts the owners of each candidate that is still in, and of all. Can rule out rivals. */
static uint32_t survey(struct bucket *b, bool rule_out_rivals)
{
	const struct sighting *sightings = b->g->sightings.items;
	uint32_t owners = 0;

	b->round++;
	for (uint32_t i = 0; i < b->candidates.count; i++) {
		struct candidate *c = &b->candidates.items[i];
		uint32_t s = c->out ? NO_SIGHTING : b->g->items.items[c->leader].first_sighting;

		for (c->owners = 0; s != NO_SIGHTING; s = sightings[s].next) {
			struct claim *claim = &b->claims.items[sightings[s].owner];
			const bool met = claim->round == b->round;

			if (met && claim->candidate == i)
				continue;
			if (met && rule_out_rivals)
				c->out = b->candidates.items[claim->candidate].out = true;
			owners += !met;
			c->owners++;
			*claim = (struct claim){ b->round, i };
		}
	}
	return owners;
}

static bool details_agree(const struct bucket *b, uint32_t first)
{
	uint32_t known[COUNT_OF(b->likenesses->details)] = { 0 };

	for (uint32_t item = first; item != NONE; item = b->next.items[item]) {
		if (b->candidates.items[b->candidate_of.items[groups_leader(b->g, item)] - 1].out)
			continue;
		for (size_t d = 0; d < COUNT_OF(known); d++) {
			const uint32_t detail = b->likenesses[item].details[d];

			if (detail && known[d] && detail != known[d])
				return false;
			known[d] = detail ? detail : known[d];
		}
	}
	return true;
}

/* A group that every owner here already has is settled, and is nobody's rival. */
static bool narrow(struct bucket *b, uint32_t first)
{
	const uint32_t owners = survey(b, false);

	for (size_t i = 0; i < b->candidates.count; i++)
		b->candidates.items[i].out = b->candidates.items[i].owners == owners;
	survey(b, true);
	return details_agree(b, first);
}

static void unite(struct bucket *b, enum rule rule)
{
	struct group_item *items = b->g->items.items;
	uint32_t leader = NONE;

	for (size_t i = 0; i < b->candidates.count; i++)
		if (!b->candidates.items[i].out && b->candidates.items[i].leader < leader)
			leader = b->candidates.items[i].leader;
	for (size_t i = 0; i < b->candidates.count; i++) {
		struct group_item *other = &items[b->candidates.items[i].leader];

		if (b->candidates.items[i].out || other == &items[leader])
			continue;
		other->parent = leader;
		other->rule = rule;
		b->g->sightings.items[items[leader].last_sighting].next = other->first_sighting;
		items[leader].last_sighting = other->last_sighting;
	}
}

bool groups_merge(struct groups *g, enum rule rule, const struct likeness *likenesses,
		  size_t key_limit, bool forced)
{
	if (g->items.count == 0 || g->owners == 0)
		return true;

	struct bucket b = { .g = g, .likenesses = likenesses };
	id_array firsts = { 0 }; /* for each key, its first item plus one */
	bool fine = key_limit > 0 && ARRAY_EXTEND(firsts, key_limit) &&
		    ARRAY_EXTEND(b.next, g->items.count) &&
		    ARRAY_EXTEND(b.candidate_of, g->items.count) &&
		    ARRAY_EXTEND(b.claims, g->has_items.count);

	for (uint32_t item = (uint32_t)g->items.count; fine && item-- > 0;) {
		b.next.items[item] = firsts.items[likenesses[item].key] - 1;
		firsts.items[likenesses[item].key] = item + 1;
	}
	for (size_t key = 1; key < key_limit && fine; key++) {
		const uint32_t first = firsts.items[key] - 1;

		fine = gather(&b, first);
		if (fine && b.candidates.count > 1 && (forced || narrow(&b, first)))
			unite(&b, rule);
	}
	ARRAY_RELEASE(firsts);
	ARRAY_RELEASE(b.next);
	ARRAY_RELEASE(b.candidate_of);
	ARRAY_RELEASE(b.candidates);
	ARRAY_RELEASE(b.claims);
	return fine;
}
