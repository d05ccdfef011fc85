/* A chunk's samples, or some of them, as references to the line cache. */
#ifndef READERS_PERF_BATCH_H
#define READERS_PERF_BATCH_H

#include "alloc/alloc.h"
#include "readers/perf/header_cache.h"

enum {
	BATCH_SIZE = 192 << 10, /* bytes, after which it takes no further sample */
};

#define TOO_MANY_LOST "the number of lost samples overflows 64 bits"

struct sample {
	uint64_t time, period;
	line_ref context;
	line_ref leaf;	       /* on the header's line, in a sample with no stack; or NOT_A_FRAME */
	uint32_t size;	       /* bytes of text */
	uint32_t first, depth; /* its stack in the batch, leaf first */
	/* Its `common` outermost frames equal those before `common_end`, in an earlier sample. */
	uint32_t common, common_end;
};

struct stack_frame {
	line_ref ref;
	uint32_t hash; /* of the stack from here to the root */
};

/* All zeros is empty. */
struct batch {
	bool ends_chunk;
	ARRAY(struct sample) samples;
	ARRAY(struct stack_frame) frames;
	uint64_t lines, skipped_lines, lost_samples;
	bool failed;
	bool failed_on_line; /* on the last of `lines`; the message lacks file and line */
	struct error err;
};

/* A stack's hash, from that of its parent (0 at the root) and that of its leaf. */
static inline uint32_t batch_hash_stack(uint32_t parent, uint32_t leaf)
{
	return (parent << 7 | parent >> 25) * 0x9e3779b1U + leaf;
}

/* Adds a sample that has no frames yet. */
static inline void batch_add_sample(struct batch *batch, const struct sample_header *fields,
				    struct span header)
{
	ARRAY_PUSH(batch->samples, (struct sample){ .time = fields->time,
						    .period = fields->period,
						    .context = fields->context,
						    .size = (uint32_t)header.len,
						    .first = (uint32_t)batch->frames.count });
}

static inline bool batch_is_full(const struct batch *batch)
{
	return batch->samples.count * sizeof *batch->samples.items +
		       batch->frames.count * sizeof *batch->frames.items >
	       BATCH_SIZE;
}

/* Empties a batch but keeps its arrays. */
static inline void batch_clear(struct batch *batch)
{
	batch->samples.count = batch->frames.count = 0;
	batch->lines = batch->skipped_lines = batch->lost_samples = 0;
	batch->failed = batch->failed_on_line = false;
	batch->ends_chunk = true;
}

static inline void batch_release(struct batch *batch)
{
	ARRAY_RELEASE(batch->samples);
	ARRAY_RELEASE(batch->frames);
}

#endif
