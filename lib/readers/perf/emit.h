/* Writes batches to the stream, as one profile. They must come one at a time, in order. */
#ifndef READERS_PERF_EMIT_H
#define READERS_PERF_EMIT_H

#include "readers/perf/batch.h"
#include "readers/perf_profile.h"
#include "readers/waits.h"

/*
 * The samples whose stacks end in one cookie. The kernel unwinds their user stack later, and
 * perf script --no-merge-callchains prints it as a record of its own.
 */
struct deferred_group {
	uint64_t cookie;
	/* For each sample: its struct sample, then copies of its context and of its frames from the
	 * root, less the cookie. They are copies because the line cache may be emptied meanwhile.
	 */
	struct buffer samples;
};

struct batch_emitter {
	struct parse_job *job;
	struct profile profile;
	struct dict *dict;
	uint64_t lines, samples;
	size_t room;			/* that the dictionary is known to have */
	optional_id_array first_frames; /* for each symbol */
	/*
	 * The dictionary's stacks, by batch_hash_stack. Unlike the dictionary's own hash, that is
	 * known before the parent's number is, so a whole stack's slots can be prefetched at once.
	 * That saves about 10% on a Node.js recording.
	 */
	struct index stack_index;
	id_array stacks;      /* for each frame of the batch, the stack that it is the leaf of */
	uint32_t stacks_from; /* those before this belong to an earlier dictionary */
	ARRAY(struct deferred_group) deferred; /* the oldest first */
	size_t deferred_bytes;
	struct waits waits;
	uint64_t unmerged; /* samples that never got their deferred frames */
	bool has_unweighted, has_hostless;
};

/* Starts the profile. Release the emitter whatever the result. */
MUST_CHECK int emit_begin(struct batch_emitter *e, struct parse_job *job, struct error *err);

/* The lines are those that the batch was parsed with. A failed batch fails here, with its line. */
MUST_CHECK int emit_batch(struct batch_emitter *e, const struct batch *batch,
			  const struct line_table *lines, struct error *err);

/* Ends the profile. Fails if it had no samples. */
MUST_CHECK int emit_end(struct batch_emitter *e, struct error *err);

void emit_release(struct batch_emitter *e);

#endif
