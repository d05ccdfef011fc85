/* The functions of a callgrind file, what each cost and who called it. All zeros is empty. */
#ifndef READERS_CALLGRIND_GRAPH_H
#define READERS_CALLGRIND_GRAPH_H

#include "readers/parse.h"

/* Numbers in the graph's `names`; 0 is unknown. */
struct graph_function {
	uint32_t object, file, name;
};

/* The thread is a name's number; the other two are functions'. */
struct graph_edge {
	uint32_t thread, caller, callee;
};

/* Where calls arrive in a function. */
struct graph_entry {
	uint64_t line;
	bool varies;
};

/* Calls that are yet to be added, with others, so that their look-ups wait for memory together. */
struct graph_calls {
	struct id_pair spender;
	struct graph_function callee;
	uint64_t count, line;
};

struct graph {
	struct names names;
	SET(struct graph_function) functions;
	ARRAY(struct graph_entry) entries; /* for each function */
	size_t event_count;		   /* set before the first cost */
	pair_set spenders;		   /* a thread and a function */
	ARRAY(uint64_t) costs;		   /* event_count for each spender */
	SET(struct graph_edge) edges;
	ARRAY(uint64_t) calls; /* for each edge */
	uint64_t all_calls;
	struct id_pair current;			  /* of the spenders */
	id_array first_functions, first_spenders; /* for SET_ADD_BY */
	struct graph_calls waiting[SET_GROUP];
	size_t waiting_count;
};

/*
 * Makes a function the current one, and gives its own costs, to add to until the next call of this.
 * NULL when memory runs out.
 */
uint64_t *callgrind_graph_enter(struct graph *g, uint32_t thread,
				const struct graph_function *function);

/* Notes the current function's calls, which arrived at `line` of the callee; 0 is unknown. */
MUST_CHECK int callgrind_graph_add_calls(struct graph *g, const struct graph_function *callee,
					 uint64_t count, uint64_t line, struct error *err);

/* Writes the profile. It must have a metric for each event, and gains `calls` if there are any. */
MUST_CHECK int callgrind_graph_write(struct graph *g, struct profile *profile,
				     struct parse_job *job, struct error *err);

void callgrind_graph_release(struct graph *g);

#endif
