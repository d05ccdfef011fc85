/* The stacks of many profiles as one tree of functions, with each run's own weight in each node. */
#ifndef ANALYSIS_FLAME_H
#define ANALYSIS_FLAME_H

#include "stream/catalog.h"

/* A profile with no benchmark, or with no event, pairs with any. */
struct flame_query {
	const char *bench;  /* NULL: there must be only one */
	const char *event;  /* NULL: each run must have only one, however it is spelled */
	const char *metric; /* NULL: each run's main one; A/B takes B in a run without A */
	bool stacks_only;   /* leave out flat profiles */
	bool by_source;	    /* tell a function's source locations apart */
};

/* Numbers in flame.names; 0 is unknown. */
struct flame_place {
	uint32_t module, symbol, source;
};

struct flame_cell {
	struct amount sum;
	uint32_t repeats, last_repeat; /* those that have a value here */
};

struct flame_run {
	const char *name;
	const struct metric *metric;
	const char *event; /* NULL if it has none */
	uint32_t repeats;
	bool complete;
	ARRAY(struct flame_cell) cells; /* read them through flame_weight */
};

struct flame {
	struct names names;
	SET(struct flame_place) places;
	/* A node's `frame` is its place. Node 0 is the root, and holds the records with no stack.
	 */
	struct tree tree;
	ARRAY(struct flame_run) runs; /* those that the query covers, the baseline first */
};

/*
 * Reads a labelled catalog, which must outlast the result. Frames that are folded into their host
 * are passed over. Release it whatever the result.
 */
MUST_CHECK int flame_build(struct flame *flame, const struct catalog *cat,
			   const struct flame_query *query, struct error *err);
void flame_release(struct flame *flame);

/*
 * What the stacks that end at a node weigh: the mean over repeats, and a count where that is whole.
 * It is missing if no record of the run ends there, which in a complete run means 0.
 */
struct amount flame_weight(const struct flame *flame, size_t run, uint32_t node);

/* The place of a node other than the root. */
static inline struct flame_place flame_place(const struct flame *flame, uint32_t node)
{
	return flame->places.items[tree_get(&flame->tree, node).frame];
}

#endif
