/* The stream's framing: magic, checksummed blocks, and their order. See profpipe-stream(5). */
#ifndef STREAM_BLOCK_H
#define STREAM_BLOCK_H

#include "base/input.h"
#include "base/output.h"

#define STREAM_MAGIC "\x89PRS\r\n\x1a"

enum {
	STREAM_VERSION = 2,
	BLOCK_TARGET = 64 << 10,
	MAX_BLOCK_SIZE = 5 << 20,
};

/* A lower-case letter is an optional block, which readers skip. */
enum block_type {
	BLOCK_FAILED = -1,
	BLOCK_END_OF_INPUT = 0,
	BLOCK_PROFILE = 'P',
	BLOCK_STRINGS = 'S',
	BLOCK_FRAMES = 'F',
	BLOCK_SHORT_CONTEXTS = 'C', /* as in version 1 */
	BLOCK_CONTEXTS = 'D',
	BLOCK_STACKS = 'K',
	BLOCK_RECORDS = 'R',
	BLOCK_RESET = 'Z',
	BLOCK_ORIGIN = 'O',
	BLOCK_TRAILER = 'T',
	BLOCK_NAMES_FOLLOW = 'H',
	BLOCK_LABELS = 'L',
	BLOCK_RENAMES = 'N',
	BLOCK_END = 'E',
};

struct block_writer {
	struct output out;
	uint64_t chain; /* the last checksum, which seeds the next */
};

/* Failures show in the output. */
void block_write_magic(struct block_writer *w);
void block_write(struct block_writer *w, enum block_type type, struct span payload);

/* Writes a payload as a block, unless it is empty, and empties it. */
MUST_CHECK int block_send(struct block_writer *w, enum block_type type, struct buffer *payload,
			  struct error *err);

/* A place between two blocks, from which reading can resume. */
struct block_position {
	uint64_t offset, chain;
};

enum block_state {
	BETWEEN_STREAMS,
	STREAM_BEGUN,
	BETWEEN_PROFILES,
	INSIDE_PROFILE,
	AFTER_PROFILES,
	BROKEN, /* reading has failed, and fails again without a new message */
};

struct block_reader {
	struct input *in;
	struct buffer *kept;	    /* if set, receives every byte read */
	struct block_writer *relay; /* if set, receives the optional blocks */
	bool relays_profiles;	    /* and with this, every block of each profile too */
	enum block_state state;
	struct block_position current; /* before the block last returned */
	struct block_position next;
	struct buffer payload; /* of the block last returned */
};

/* Whether an input starts with a stream's magic, or ends in the middle of that magic. */
bool block_is_stream(struct span head);

void block_reader_init(struct block_reader *r, struct input *in);
void block_reader_release(struct block_reader *r);

/* The next block, with its checksum verified. Optional blocks are passed over. */
MUST_CHECK enum block_type block_read(struct block_reader *r, struct error *err);

/* Fills *err with a message about the current block, and returns -1. */
MUST_CHECK int block_damaged(const struct block_reader *r, const char *cause, struct error *err);

#endif
