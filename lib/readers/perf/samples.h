/*
 * Turns a chunk's lines into samples. The fast path takes regular samples: a header, perhaps an
 * unbroken stack, and then the next header. It has no grammar of its own, and leaves every other
 * sample, and every error, to be read line by line.
 */
#ifndef READERS_PERF_SAMPLES_H
#define READERS_PERF_SAMPLES_H

#include "readers/perf/batch.h"
#include "readers/perf/chunks.h"
#include "readers/perf/scan.h"

enum {
	MAX_SCANNED_LINES = 4096, /* at once, which bounds the depth of a regular sample */
	LOOKUP_GROUP = 96,	  /* look-ups that are prefetched together */
	RECENT_STACKS = 256,
};

/* A stack of the batch, whose outer frames a later one may have too. */
struct recent_stack {
	struct span text; /* from the newline before its first line */
	uint32_t frames_end;
};

/* A sample that waits for its look-ups. */
struct pending_sample {
	uint32_t line; /* of its header, among those scanned */
	bool has_tail; /* and no stack */
};

/* One thread's state. All zeros is empty, but `lines` needs its cache. */
struct fast_path {
	struct cache_cursor lines;
	struct header_cache headers;
	uint64_t generation; /* of the line cache, as those two know it */
	/* The rest lasts for one batch. */
	struct batch *batch;
	const struct layout *layout;
	struct span text;
	const char *scanned; /* the start of the first scanned line */
	uint32_t line, line_count;
	uint32_t starts[1 + MAX_SCANNED_LINES + SCAN_SLACK]; /* of those lines, and of the next */
	struct recent_stack stacks[RECENT_STACKS], *last_stack; /* by context */
	struct pending_sample pending[LOOKUP_GROUP];
	size_t pending_count, query_count;
	struct line_query queries[LOOKUP_GROUP + MAX_SCANNED_LINES + SCAN_SLACK];
};

/* Starts on an empty batch and the text that will fill it. */
void fast_path_begin(struct fast_path *fast, struct batch *batch, const struct layout *layout,
		     struct span text);

/* Moves samples from *rest to the batch, until one is irregular or the batch is full. */
void fast_path_parse(struct fast_path *fast, struct span *rest);

/*
 * Parses samples into an empty batch, by the fast path or else line by line, and removes them from
 * *text. It stops early, between two samples, once the batch is full.
 */
void samples_parse(struct batch *batch, struct fast_path *fast, const struct layout *layout,
		   struct span *text, bool overlong);

#endif
