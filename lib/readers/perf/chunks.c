#include "readers/perf/chunks.h"

#include "alloc/alloc.h"
#include "base/lines.h"

enum {
	FIRST_PROBE = 4 << 10,
	/* To see that a sample has ended, the next one's first line is needed too. */
	MAX_PENDING = MAX_SAMPLE_SIZE + MAX_LINE_SIZE + CHUNK_SIZE,
};

void chunker_release(struct chunker *c)
{
	buffer_release(&c->pending);
}

static int read_range(const struct chunker *c, struct buffer *to, uint64_t offset, size_t size,
		      struct error *err)
{
	must(buffer_reserve(to, size));
	if (input_read_at(c->in, to->bytes + to->len, size, offset, err) < 0)
		return -1;
	to->len += size;
	return 0;
}

/* Extends text that starts at c->offset. Sets *last if the input ends there. */
static int read_more(struct chunker *c, struct buffer *text, bool *last, struct error *err)
{
	const size_t size = text->len < c->size ? c->size - text->len : c->size;

	if (!input_is_seekable(c->in)) {
		const ssize_t n = input_read_more(c->in, text, size, err);

		*last = n < (ssize_t)size;
		return n < 0 ? -1 : 0;
	}

	const uint64_t start = c->offset + text->len, left = c->in->size - start;

	*last = left <= size;
	return read_range(c, text, start, *last ? (size_t)left : size, err);
}

/* For a sample longer than a chunk. One buffer serves all threads, which bounds their memory. */
static int claim_long(struct chunker *c, struct chunk *chunk, struct error *err)
{
	size_t end = 0;

	while (end == 0 && !chunk->last) {
		const struct span seen = buffer_span(&c->pending);
		const size_t searched = span_find_last(span_head(seen, seen.len - 1), "\n") + 1;

		chunk->overlong = seen.len > MAX_PENDING || seen.len - searched > MAX_LINE_SIZE + 1;
		chunk->last = chunk->overlong;
		if (!chunk->last && read_more(c, &c->pending, &chunk->last, err) < 0)
			return -1;
		end = layout_last_boundary(c->layout, buffer_span(&c->pending), searched);
	}
	c->borrowed_size = chunk->last ? c->pending.len : end;
	chunk->text = span_head(buffer_span(&c->pending), c->borrowed_size);
	chunk->borrowed = true;
	return 0;
}

/* A file is only probed near the chunk's end, so that threads can read the rest side by side. */
static int claim_unread(struct chunker *c, struct buffer *space, struct chunk *chunk,
			struct error *err)
{
	const uint64_t left = c->in->size - c->offset;

	chunk->last = left <= c->size;
	chunk->text.len = chunk->last ? (size_t)left : 0;
	for (size_t probe = FIRST_PROBE; !chunk->last && !chunk->text.len; probe *= 4) {
		const size_t skipped = probe < c->size ? c->size - probe : 0;

		space->len = 0;
		if (read_range(c, space, c->offset + skipped, c->size - skipped, err) < 0)
			return -1;

		const size_t end = layout_last_boundary(c->layout, buffer_span(space), 0);

		if (end)
			chunk->text.len = skipped + end;
		else if (skipped == 0)
			return claim_long(c, chunk, err);
	}
	chunk->unread = true;
	return 0;
}

static int claim_read(struct chunker *c, struct buffer *space, struct chunk *chunk,
		      struct error *err)
{
	if (c->pending.len >= c->size)
		return claim_long(c, chunk, err);
	space->len = 0;
	buffer_add(space, buffer_span(&c->pending));
	if (read_more(c, space, &chunk->last, err) < 0)
		return -1;
	chunk->text = buffer_span(space);
	if (!chunk->last)
		chunk->text.len = layout_last_boundary(c->layout, chunk->text, 0);
	if (c->pending.capacity > 2 * c->size)
		buffer_release(&c->pending);
	c->pending.len = 0;
	buffer_add(&c->pending, span_from(buffer_span(space), chunk->text.len));
	return chunk->last || chunk->text.len ? 0 : claim_long(c, chunk, err);
}

int chunker_claim(struct chunker *c, struct buffer *space, struct chunk *chunk, struct error *err)
{
	const bool seekable = input_is_seekable(c->in);

	*chunk = (struct chunk){ .offset = c->offset };
	if (seekable)
		buffer_release(&c->pending);
	else
		buffer_consume(&c->pending, c->borrowed_size);
	c->borrowed_size = 0;
	if ((seekable ? claim_unread : claim_read)(c, space, chunk, err) < 0)
		return -1;
	c->offset += chunk->text.len;
	if (seekable)
		input_advance(c->in, c->offset);
	return 0;
}

int chunk_load(const struct chunker *c, struct buffer *space, const struct chunk *chunk,
	       struct span *text, struct error *err)
{
	space->len = 0;
	if (chunk->unread && read_range(c, space, chunk->offset, chunk->text.len, err) < 0)
		return -1;
	*text = chunk->unread ? buffer_span(space) : chunk->text;
	if (chunk->offset == 0)
		span_skip(text, BYTE_ORDER_MARK);
	return 0;
}

void chunk_keep_tail(struct chunk *chunk, size_t size)
{
	const size_t done = chunk->text.len - size;

	chunk->offset += done;
	chunk->text.len = size;
	if (!chunk->unread)
		chunk->text.ptr += done;
}
