/* The threads that parse chunks side by side and commit the results in order. */
#ifndef READERS_PERF_CREW_H
#define READERS_PERF_CREW_H

#include "readers/perf/commit.h"

/* Works through the whole input on up to `threads` threads, the caller's among them. */
MUST_CHECK int crew_run(struct chunker *chunker, struct committer *committer, size_t threads,
			struct error *err);

#endif
