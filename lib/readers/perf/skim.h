/*
 * The quick way through regular samples: a header, perhaps an unbroken stack, and then the next
 * header. It has no grammar of its own, and it leaves every other sample, and every fault, to be
 * read line by line.
 */
#ifndef READERS_PERF_SKIM_H
#define READERS_PERF_SKIM_H

#include "base/scan.h"
#include "readers/perf/batch.h"
#include "readers/perf/layout.h"

enum {
	SKIM_LINES = 4096, /* in sight at once, which bounds the depth of a regular sample */
	SKIM_GROUP = 96,   /* look-ups that wait for memory together */
	KNOWN_STACKS = 256,
};

/* A stack of the batch, which a later one may end like. */
struct known_stack {
	struct span text; /* from the newline before its first line */
	uint32_t frames_end;
};

/* A sample that waits for its look-ups. */
struct skimmed {
	uint32_t line; /* of its header, among those in sight */
	bool has_tail; /* and no stack */
};

/* One thread's state. All zeros is empty, but `lines` needs its cache. */
struct skimmer {
	struct line_hand lines;
	struct header_cache headers;
	uint64_t epoch; /* of the line cache, as those two know it */
	/* The rest lasts for one batch. */
	struct batch *batch;
	const struct layout *layout;
	struct span text;
	const char *sight; /* the start of the first line in sight */
	uint32_t line, line_count;
	uint32_t starts[1 + SKIM_LINES + SCAN_SLACK];	      /* of those lines, and of the next */
	struct known_stack stacks[KNOWN_STACKS], *last_stack; /* by context */
	struct skimmed waiting[SKIM_GROUP];
	size_t waiting_count, query_count;
	struct line_query queries[SKIM_GROUP + SKIM_LINES + SCAN_SLACK];
};

/* Readies it for an empty batch, and the text that the batch is made from. */
void skim_begin(struct skimmer *s, struct batch *batch, const struct layout *layout,
		struct span text);

/*
 * Moves samples from *rest to the batch, until one is irregular or the batch is full. False when
 * memory runs out.
 */
MUST_CHECK bool skim_samples(struct skimmer *s, struct span *rest);

void skim_release(struct skimmer *s);

#endif
