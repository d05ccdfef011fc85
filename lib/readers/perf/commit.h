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
	size_t room; /* that the dictionary is known to have */
	/* For each frame of the batch, the stack that it is the leaf of: first a guess, then for
	 * sure. */
	id_array stacks;
};

/* Gives a profile the metrics that commit_batch writes. */
MUST_CHECK int commit_declare_metrics(struct profile *profile, struct error *err);

/* The lines are those that the batch was parsed with. A failed batch fails here, with its line. */
MUST_CHECK int commit_batch(struct committer *c, const struct batch *batch,
			    const struct line_table *lines, struct error *err);

void committer_release(struct committer *c);

#endif
