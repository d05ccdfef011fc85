/*
 * Finds the items that consist of much the same things: two executables by their functions, or
 * two OpenMP bodies by their lines.
 */
#ifndef MATCH_OVERLAP_H
#define MATCH_OVERLAP_H

#include "match/matcher.h"

struct overlap_entry {
	uint32_t item, number;
	struct id_pair element;
	float weight;
};

struct overlap_pair {
	uint32_t first, second; /* items; the first is the earlier */
	uint32_t shared;	/* how many of the second's hot elements the first has */
	float score;
};

/* Set the first two fields, or neither, and zero the rest. */
struct overlap {
	const struct matcher *m;
	bool (*may_pair)(const struct matcher *, struct overlap_pair);
	struct id_map contents; /* for an item and an element: its entry */
	struct id_map holders;	/* for an element and N: the Nth hot list that has it */
	ARRAY(struct overlap_entry) entries;
	ARRAY(struct overlap_pair) pairs;
};

/* Adds to the weight of an element in an item. */
void overlap_add(struct overlap *o, uint32_t item, struct id_pair element, float weight);

/*
 * Lists the pairs that share most of their hot elements, by number or by weight, the most alike
 * first. An element is hot if it has 1% of its item's weight. It sorts the entries by item, the
 * hottest first, and none may be added after it.
 */
void overlap_find_pairs(struct overlap *o);

/* Merges each listed pair in turn, unless an owner has both or there is a tie. Releases *o. */
void overlap_finish(struct overlap *o, struct item_groups *g, enum rule rule);

#endif
