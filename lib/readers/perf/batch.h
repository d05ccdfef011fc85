/* Turns a chunk's lines into samples that refer to a thread's caches. */
#ifndef READERS_PERF_BATCH_H
#define READERS_PERF_BATCH_H

#include "readers/perf/chunks.h"
#include "readers/perf/header_cache.h"

/* All zeros is empty. */
struct perf_cache {
	struct frame_cache frames;
	struct header_cache headers;
};

size_t perf_cache_bytes(const struct perf_cache *cache);
void perf_cache_release(struct perf_cache *cache);

#define TOO_MANY_LOST "the number of lost samples overflows 64 bits"

struct sample {
	uint64_t time, period;
	uint32_t context;
	uint32_t size;	       /* bytes of text */
	uint32_t first, depth; /* its frames in the batch, leaf first */
	/* Its last `kept` frames are those that end at `kept_end`, in an earlier sample. */
	uint32_t kept, kept_end;
};

struct stack_frame {
	frame_ref ref;
	uint32_t hash; /* of the text of the stack from here to the root */
};

struct batch {
	uint64_t sequence; /* of its chunk */
	bool ends_chunk;
	ARRAY(struct sample) samples;
	ARRAY(struct stack_frame) frames;
	uint64_t lines, skipped_lines, lost_samples;
	bool failed;
	bool failed_on_line; /* the last that it counted; the message lacks file and line */
	struct error err;
};

/* Empties a batch but keeps its arrays. */
void batch_clear(struct batch *batch);
void batch_release(struct batch *batch);
size_t batch_bytes(const struct batch *batch);

/*
 * Parses samples into an empty batch and removes them from chunk->text. It stops early, between
 * two samples, once the batch and the cache hold more than `budget` bytes.
 */
void batch_parse(struct batch *batch, struct perf_cache *cache, const struct layout *layout,
		 struct chunk *chunk, size_t budget);

#endif
