#include "stream/block.h"

#include "base/hash.h"
#include "stream/wire.h"

#include <inttypes.h>

enum {
	MAGIC_SIZE = sizeof STREAM_MAGIC, /* the version takes the place of the NUL */
	LENGTH_SIZE = 4,
	CHECKSUM_SIZE = 8,
	HEADER_SIZE = 1 + LENGTH_SIZE + CHECKSUM_SIZE,
};

/* Chaining makes a lost, doubled or moved block show as well as a changed one. */
static uint64_t checksum(uint64_t chain, uint8_t type, struct span payload)
{
	return hash_seeded(payload, chain ^ type);
}

void block_write_magic(struct block_writer *w)
{
	buffer_add(&w->out.buffer, SPAN(STREAM_MAGIC));
	buffer_add_byte(&w->out.buffer, STREAM_VERSION);
	w->chain = 0;
}

void block_write(struct block_writer *w, enum block_type type, struct span payload)
{
	char header[HEADER_SIZE] = { (char)type };

	w->chain = checksum(w->chain, (uint8_t)type, payload);
	wire_store_fixed(wire_store_fixed(header + 1, payload.len, LENGTH_SIZE), w->chain,
			 CHECKSUM_SIZE);
	buffer_add(&w->out.buffer, (struct span){ header, sizeof header });
	output_write(&w->out, payload);
}

int block_send(struct block_writer *w, enum block_type type, struct buffer *payload,
	       struct error *err)
{
	if (payload->failed)
		return error_memory(err);
	if (payload->len > MAX_BLOCK_SIZE)
		return error_set(err, "a name is longer than the limit of 4 MiB");
	if (payload->len)
		block_write(w, type, buffer_span(payload));
	payload->len = 0;
	return output_check(&w->out, err);
}

bool block_is_stream(struct span head)
{
	return head.len &&
	       span_equal(span_head(head, MAGIC_SIZE - 1), span_head(SPAN(STREAM_MAGIC), head.len));
}

void block_reader_init(struct block_reader *r, struct input *in)
{
	*r = (struct block_reader){ .in = in };
}

void block_reader_release(struct block_reader *r)
{
	buffer_release(&r->payload);
}

int block_damaged(const struct block_reader *r, const char *cause, struct error *err)
{
	return error_at(err, r->in->name, 0, "byte %" PRIu64 ": damaged stream: %s",
			r->current.offset, cause);
}

static int truncated(const struct block_reader *r, struct error *err)
{
	return error_at(err, r->in->name, 0,
			"byte %" PRIu64 ": truncated stream: it was cut, or the program that "
			"wrote it failed",
			r->current.offset);
}

/* Reads up to `size` bytes into the payload. */
static ssize_t fetch(struct block_reader *r, size_t size, struct error *err)
{
	r->payload.len = 0;
	if (input_read_more(r->in, &r->payload, size, err) < 0)
		return -1;
	r->next.offset += r->payload.len;
	if (r->kept)
		buffer_add(r->kept, buffer_span(&r->payload));
	return (ssize_t)r->payload.len;
}

static int fetch_all(struct block_reader *r, size_t size, struct error *err)
{
	const ssize_t n = fetch(r, size, err);

	return n < 0 ? -1 : (size_t)n < size ? truncated(r, err) : 0;
}

/* Enters the next stream, or stays BETWEEN_STREAMS at a clean end of input. */
static int read_magic(struct block_reader *r, struct error *err)
{
	r->current = r->next;

	const bool first = r->current.offset == 0;
	const ssize_t n = fetch(r, MAGIC_SIZE, err);

	if (n < 0)
		return -1;
	if (n == 0)
		return first ? error_at(err, r->in->name, 0, "the input is empty") : 0;
	if (!block_is_stream(buffer_span(&r->payload)))
		return first ? error_at(err, r->in->name, 0,
					"not a profpipe stream (bad magic); a profile goes through "
					"a parser such as parse-perf or parse-pprof first")
			     : block_damaged(r, "bytes after the end marker", err);
	if (n < MAGIC_SIZE)
		return truncated(r, err);
	if (r->payload.bytes[MAGIC_SIZE - 1] < 1 ||
	    r->payload.bytes[MAGIC_SIZE - 1] > STREAM_VERSION)
		return error_at(
			err, r->in->name, 0,
			"unknown stream version %d: it is damaged, or needs a newer profpipe",
			(uint8_t)r->payload.bytes[MAGIC_SIZE - 1]);
	r->state = STREAM_BEGUN;
	r->next.chain = 0;
	return 0;
}

/* A fuzzer cannot forge checksums, and would never get past them to the records. */
static bool checksums_agree(uint64_t stated, uint64_t actual)
{
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
	stated = actual;
#endif
	return stated == actual;
}

static int read_one(struct block_reader *r, uint8_t *type, struct error *err)
{
	r->current = r->next;
	if (fetch_all(r, HEADER_SIZE, err) < 0)
		return -1;
	if (block_is_stream(buffer_span(&r->payload)))
		return truncated(r, err);

	struct cursor c = wire_cursor(buffer_span(&r->payload));

	*type = (uint8_t)wire_get_fixed(&c, 1);

	const uint64_t length = wire_get_fixed(&c, LENGTH_SIZE);
	const uint64_t stated = wire_get_fixed(&c, CHECKSUM_SIZE);

	if (length > MAX_BLOCK_SIZE)
		return block_damaged(r, "a block is longer than the limit of 5 MiB", err);
	if (fetch_all(r, length, err) < 0)
		return -1;
	r->next.chain = checksum(r->current.chain, *type, buffer_span(&r->payload));
	if (!checksums_agree(stated, r->next.chain))
		return block_damaged(r, "checksum mismatch", err);
	return 0;
}

/* Moves to the state after a block, if the block may come now. */
static int follow(struct block_reader *r, uint8_t type, struct error *err)
{
	static const char *const allowed[] = { [STREAM_BEGUN] = "HPE",
					       [BETWEEN_PROFILES] = "PLE",
					       [INSIDE_PROFILE] = "SFCDKRZOT",
					       [AFTER_PROFILES] = "LNE" };

	if (!type || !strchr("HPSFCDKRZOTLNE", type))
		return block_damaged(r, "a required block of unknown type", err);
	if (!strchr(allowed[r->state], type))
		return block_damaged(r, "a block is out of order", err);
	r->state = type == BLOCK_END	? BETWEEN_STREAMS
		   : strchr("HT", type) ? BETWEEN_PROFILES
		   : strchr("LN", type) ? AFTER_PROFILES
					: INSIDE_PROFILE;
	return 0;
}

static int relay(struct block_reader *r, uint8_t type, struct error *err)
{
	if (!r->relay)
		return 0;
	block_write(r->relay, (enum block_type)type, buffer_span(&r->payload));
	return (type == BLOCK_TRAILER ? output_flush(&r->relay->out, err)
				      : output_check(&r->relay->out, err));
}

static enum block_type read_required(struct block_reader *r, struct error *err)
{
	uint8_t type = 0;
	bool optional;

	if (r->state == BETWEEN_STREAMS && read_magic(r, err) < 0)
		return BLOCK_FAILED;
	if (r->state == BETWEEN_STREAMS)
		return BLOCK_END_OF_INPUT;
	do {
		if (read_one(r, &type, err) < 0)
			return BLOCK_FAILED;
		optional = type >= 'a' && type <= 'z';
		if ((optional ? relay : follow)(r, type, err) < 0)
			return BLOCK_FAILED;
	} while (optional);
	if (r->relays_profiles && (r->state == INSIDE_PROFILE || type == BLOCK_TRAILER) &&
	    relay(r, type, err) < 0)
		return BLOCK_FAILED;
	return (enum block_type)type;
}

enum block_type block_read(struct block_reader *r, struct error *err)
{
	const enum block_type type = r->state == BROKEN ? BLOCK_FAILED : read_required(r, err);

	if (type == BLOCK_FAILED)
		r->state = BROKEN;
	return type;
}
