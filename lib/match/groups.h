/*
 * Items, each seen in some runs or profiles (its "owners"), merged into groups by one rule after
 * another. A group's leader is its earliest item. All zeros is empty.
 */
#ifndef MATCH_GROUPS_H
#define MATCH_GROUPS_H

#include "alloc/alloc.h"

#define NO_ITEM UINT32_MAX

/* The reasons for which a name changes, from the strictest to the loosest. */
#define RULES(X)                                                                                   \
	X(RULE_EXACT, "exact name")                                                                \
	X(RULE_CLONE, "clone suffix")                                                              \
	X(RULE_TIER, "JIT tier")                                                                   \
	X(RULE_OWN_FILE, "told apart by source")                                                   \
	X(RULE_STRIPPED, "stripped, in several builds")                                            \
	X(RULE_ALIAS, "alias")                                                                     \
	X(RULE_FILE_NAME, "file name")                                                             \
	X(RULE_LIBRARY_NAME, "library name")                                                       \
	X(RULE_KERNEL, "kernel")                                                                   \
	X(RULE_JIT_MAP, "JIT map")                                                                 \
	X(RULE_OUTLINED_NAME, "outlined name")                                                     \
	X(RULE_OUTLINED_START, "outlined name") /* unless their first lines differ */              \
	X(RULE_SPELLING, "mangling, version or hash")                                              \
	X(RULE_HASH, "hash")                                                                       \
	X(RULE_EXECUTABLE, "executable")                                                           \
	X(RULE_SHARED_FUNCTIONS, "shared functions")                                               \
	X(RULE_POSITION, "moved code")                                                             \
	X(RULE_COUNTER, "counter or address")                                                      \
	X(RULE_SOURCE, "source location")                                                          \
	X(RULE_INSTRUCTION_SET, "instruction set")                                                 \
	X(RULE_C_LIBRARY, "C library variant")                                                     \
	X(RULE_ARGUMENTS, "argument list")                                                         \
	X(RULE_OVERLOADS, "overloads added up")                                                    \
	X(RULE_TEMPLATES, "template arguments")                                                    \
	X(RULE_ALLOCATOR, "allocator")                                                             \
	X(RULE_CUT_NAME, "cut name")                                                               \
	X(RULE_INLINED, "inlined into host")

#define RULE_CONSTANT(constant, name) constant,
enum rule {
	RULES(RULE_CONSTANT) RULE_COUNT
};

struct group_item {
	uint32_t parent; /* itself, in a leader */
	enum rule rule;	 /* that gave it this parent */
	id_array owners; /* in order; a leader has those of its whole group */
	bool candidate;	 /* for the merge that is being decided */
};

struct item_groups {
	ARRAY(struct group_item) items;
	id_array owners; /* of any item */
	id_array claims; /* for each owner, how many candidates it has */
};

/* What a rule makes of one item. */
struct item_key {
	uint32_t item;
	uint32_t text, module, file; /* items are alike if these are equal, and text is not 0 */
	/* What the rule overlooks only on one side, such as an argument list; 0 if it has none. */
	uint32_t details[2];
};

typedef ARRAY(struct item_key) key_array;

enum merge_mode {
	MERGE_ALWAYS,
	MERGE_IF_UNAMBIGUOUS, /* no owner has two of the groups, and no two differ in a detail */
};

/* Owners, and new items, must come in the order of their numbers. NO_ITEM is ignored. */
void groups_see(struct item_groups *g, uint32_t item, uint32_t owner);

/* Sorts the keys, and merges the groups of like items. */
void groups_merge(struct item_groups *g, key_array *keys, enum rule rule, enum merge_mode mode);

void groups_join(struct item_groups *g, uint32_t a, uint32_t b, enum rule rule,
		 enum merge_mode mode);

/* The leader of NO_ITEM is NO_ITEM. */
static inline uint32_t groups_leader(const struct item_groups *g, uint32_t item)
{
	while (item != NO_ITEM && g->items.items[item].parent != item)
		item = g->items.items[item].parent;
	return item;
}

/* The loosest rule between an item and its leader. */
enum rule groups_rule(const struct item_groups *g, uint32_t item);

/* Whether an item's group has all the owners. */
bool groups_is_complete(const struct item_groups *g, uint32_t item);

/* Whether every group is complete, so that no further rule can merge any. */
bool groups_are_settled(const struct item_groups *g);

void groups_release(struct item_groups *g);

#endif
