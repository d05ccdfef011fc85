/* The threads that parse chunks side by side and commit the results in order. */
#ifndef READERS_PERF_CREW_H
#define READERS_PERF_CREW_H

#include "readers/perf/chunks.h"
#include "readers/perf/commit.h"
#include "readers/perf/perf.h"

/* Works through the whole input on several threads, the caller's among them. */
MUST_CHECK int crew_run(struct chunker *chunker, struct committer *committer,
			const struct perf_options *options, struct error *err);

#endif
