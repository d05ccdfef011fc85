/* Writes batches to the stream. They must come in the order of the text, one at a time. */
#ifndef READERS_PERF_COMMIT_H
#define READERS_PERF_COMMIT_H

#include "readers/perf/batch.h"
#include "stream/writer.h"

struct committer {
	struct writer *out;
	struct profile *profile;
	const char *file; /* for messages */
	uint64_t lines, samples;
	id_array stacks; /* for each frame of the batch, the stack that it is the leaf of */
};

/* Gives a profile the metrics that commit_batch writes. */
MUST_CHECK int commit_declare_metrics(struct profile *profile, struct error *err);

/* The cache is the one that the batch was parsed with. A failed batch fails here, with its line. */
MUST_CHECK int commit_batch(struct committer *c, const struct batch *batch,
			    struct perf_cache *cache, struct error *err);

void committer_release(struct committer *c);

#endif
