/* A profile may ask to drop some frames, such as its allocator's, with all that they call. */
#ifndef READERS_PPROF_PRUNE_H
#define READERS_PPROF_PRUNE_H

#include "base/buffer.h"

#include <regex.h>

/* All zeros drops nothing. */
struct pprof_pruner {
	regex_t drop, keep;
	bool has_drop, has_keep;
	struct buffer text;
};

/*
 * Takes the profile's two regular expressions, which are in RE2's syntax. False, and nothing is
 * dropped, if either uses syntax that regexec would match slowly or differently.
 */
bool pprof_pruner_init(struct pprof_pruner *p, struct span drop, struct span keep);
void pprof_pruner_release(struct pprof_pruner *p);

bool pprof_pruner_drops(struct pprof_pruner *p, struct span function);

#endif
