/* Cuts perf script text into chunks of whole samples. */
#ifndef READERS_PERF_CHUNKS_H
#define READERS_PERF_CHUNKS_H

#include "base/input.h"
#include "readers/perf/layout.h"

enum {
	MAX_SAMPLE_SIZE = 8 << 20,
	CHUNK_SIZE = 256 << 10, /* it stays in a core's own cache from reading to parsing */
};

#define SAMPLE_TOO_LONG "a sample is longer than the limit of 8 MiB"

struct chunk {
	struct span text;
	uint64_t offset;
	bool unread; /* only text.len is set */
	bool shared; /* the text is the chunker's: no other chunk may be claimed while it is used */
	bool overlong; /* it is as long as a sample may be, and there is more of that sample */
	bool last;
};

struct chunker {
	struct input *in;
	const struct layout *layout;
	size_t size;	       /* what a chunk should be */
	uint64_t offset;       /* of the next chunk */
	struct buffer pending; /* read from there onward */
	size_t lent;	       /* bytes before that, which the last chunk shared */
};

void chunker_release(struct chunker *c);

/* Takes the next chunk, using *space for its text. Only one thread may be here at a time. */
MUST_CHECK int chunker_claim(struct chunker *c, struct buffer *space, struct chunk *chunk,
			     struct error *err);

/* Gives the text, read into *space if claiming did not. Several threads may do this at once. */
MUST_CHECK int chunk_load(const struct chunker *c, struct buffer *space, const struct chunk *chunk,
			  struct span *text, struct error *err);

/* Cuts a chunk down to its last `size` bytes. */
void chunk_leave(struct chunk *chunk, size_t size);

#endif
