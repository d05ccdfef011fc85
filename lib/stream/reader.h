/* Reads a stream, or several in a row, checking every number in it. */
#ifndef STREAM_READER_H
#define STREAM_READER_H

#include "stream/renames.h"
#include "stream/spool.h"
#include "stream/wire.h"

enum {
	MAX_BATCH = 256, /* records that are decoded at a time */
};

enum read_status {
	READ_FAILED = -1,
	READ_END,
	READ_PROFILE, /* `profile` describes a profile that has just begun */
	READ_RECORD,
	READ_RESET,	  /* the next call empties the dictionary; reader_next passes over this */
	READ_PROFILE_END, /* `profile` is now filled in to the last field */
};

struct record_batch {
	const struct record *items;
	size_t count;
};

struct reader {
	struct profile profile;
	/*
	 * What records refer to. Equal strings and contexts have equal numbers. The numbers start
	 * afresh when the writer's did, which shows in dict.generation.
	 */
	struct dict dict;
	bool reset_due;
	/*
	 * Where a stream sends its names after its records, the reader looks ahead for them, and
	 * has to spool a pipe. A caller that sets `renames_later` gets the provisional names
	 * instead, and applies `renames` itself after READ_END.
	 */
	bool renames_later;
	struct renames renames;
	size_t profile_count; /* begun so far */
	bool has_origin;
	uint64_t origin; /* of the profile's times, once a record has had a time */
	struct spool spool;
	struct block_reader blocks;
	id_array strings, contexts; /* from the stream's numbers to the dictionary's */
	struct cursor records;
	uint64_t last_time;
	ARRAY(struct record) decoded;
	ARRAY(struct amount) values;
	struct record_batch unread; /* by reader_next */
};

/* Borrows the input. */
void reader_init(struct reader *r, struct input *in);
void reader_release(struct reader *r);

/* *rec is filled for READ_RECORD; its values last until the next call. */
MUST_CHECK enum read_status reader_next(struct reader *r, struct record *rec, struct error *err);

/* As reader_next, for up to MAX_BATCH records at once. Do not mix it with reader_next. */
MUST_CHECK enum read_status reader_next_batch(struct reader *r, struct record_batch *batch,
					      struct error *err);

/*
 * For callers that need only names: reads one block and takes it in, except that stacks and
 * records stay undecoded in blocks.payload. Do not mix it with reader_next.
 */
MUST_CHECK enum block_type reader_next_block(struct reader *r, struct error *err);

#endif
