/*
 * Items, each seen in some runs or profiles ("owners"), merged into groups by one rule after
 * another. A group is led by its earliest item. All zeros is empty.
 */
#ifndef MATCH_GROUPS_H
#define MATCH_GROUPS_H

#include "base/array.h"

/* In the order that they are tried, for modules and for symbols. */
enum rule {
	RULE_EXACT,
	RULE_CLONE,
	RULE_ALIAS,
	RULE_FILE_NAME,
	RULE_LIBRARY_NAME,
	RULE_KERNEL,
	RULE_JIT_MAP,
	RULE_EXECUTABLE,
	RULE_SOURCE,
	RULE_OUTLINED_NAME,
	RULE_SPELLING,
	RULE_C_LIBRARY,
	RULE_ARGUMENTS,
	RULE_TEMPLATES,
	RULE_INLINED,
};

const char *rule_name(enum rule rule);

struct group_item {
	uint32_t parent;			/* itself, in a leader */
	enum rule rule;				/* that gave it this parent */
	uint32_t first_sighting, last_sighting; /* a leader's list is its whole group's */
};

#define NO_SIGHTING UINT32_MAX

struct sighting {
	uint32_t owner, next;
};

struct groups {
	ARRAY(struct group_item) items;
	ARRAY(struct sighting) sightings;
	ARRAY(bool) has_items; /* for each owner */
	uint32_t owners;       /* that have some */
};

/* What a rule makes of one item. */
struct likeness {
	uint32_t key; /* items with equal keys are alike; 0 leaves the item out */
	/* What the rule overlooks only on one side, such as an argument list; 0 if it has none. */
	uint32_t details[2];
};

/* Items must first be seen in the order of their numbers. False when memory runs out. */
MUST_CHECK bool groups_see(struct groups *g, uint32_t item, uint32_t owner);

/*
 * Merges groups with like items. Unless `forced`, it does so only where that is unambiguous: no
 * owner has two of them, and no two differ in a detail. Keys must be below `key_limit`.
 */
MUST_CHECK bool groups_merge(struct groups *g, enum rule rule, const struct likeness *likenesses,
			     size_t key_limit, bool forced);

uint32_t groups_leader(const struct groups *g, uint32_t item);

/* The loosest rule between an item and its leader. */
enum rule groups_rule(const struct groups *g, uint32_t item);

/* Whether every group has all those owners, so that no further rule can merge any. */
bool groups_are_settled(const struct groups *g);

void groups_release(struct groups *g);

#endif
