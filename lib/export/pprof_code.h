/* The Location, Function and Mapping messages that describe the stacks of a pprof export. */
#ifndef EXPORT_PPROF_CODE_H
#define EXPORT_PPROF_CODE_H

#include "export/pprof_mappings.h"

/* A stack's innermost location: a frame, and the frames after it that are inlined into it. */
struct stack_end {
	uint32_t chain, length; /* in pprof_code.chains */
	uint32_t caller;	/* the stack without that location */
};

struct exported_location {
	uint32_t chain, build;
	uint32_t is_return; /* its address is that after a call, where pprof wants one within it */
};

/* A message's id is its number here plus one. */
struct pprof_code {
	struct export_view *view;
	/* For each run, the first run that has the same binaries and source files. */
	id_array builds;
	struct tree chains;	      /* of the view's frames */
	ARRAY(struct stack_end) ends; /* for each of the view's stacks */
	SET(struct exported_location) locations;
	pair_set functions;		     /* each a symbol and a file */
	MAP(struct id_pair, uint32_t) files; /* a build's own path for a file */
	struct pprof_mappings mappings;
	struct buffer line;
};

/* Adds to the view's names from now on. */
void pprof_code_init(struct pprof_code *code, struct export_view *view);
void pprof_code_release(struct pprof_code *code);

/* Adds the ids of a stack's locations, from the leaf, as varints. */
void pprof_code_put_stack(struct pprof_code *code, uint32_t stack, uint32_t build,
			  struct buffer *out);

/* Each adds the fields of the message with this number, or is false past the last. */
bool pprof_code_location(struct pprof_code *code, uint32_t number, struct buffer *out);
bool pprof_code_function(const struct pprof_code *code, uint32_t number, struct buffer *out);
bool pprof_code_mapping(const struct pprof_code *code, uint32_t number, struct buffer *out);

#endif
