#include "record/backlog.h"

#include "alloc/alloc.h"

#include <zstd.h>

enum {
	COMPRESSION_LEVEL = 1,
};

/* With room enough and its own output as input, zstd can fail only for lack of memory. */
static size_t checked(size_t result)
{
	must(!ZSTD_isError(result));
	return result;
}

void backlog_add(struct backlog *backlog, struct span batch)
{
	const size_t room = ZSTD_compressBound(batch.len);
	char *scratch = xmalloc(room);
	const size_t size =
		checked(ZSTD_compress(scratch, room, batch.ptr, batch.len, COMPRESSION_LEVEL));
	struct buffer packed = { 0 };

	buffer_add(&packed, (struct span){ scratch, size });
	free(scratch);
	ARRAY_PUSH(backlog->batches, packed);
	backlog->bytes += size;
}

void backlog_take(struct backlog *backlog, struct buffer *batch)
{
	struct buffer *oldest = backlog->batches.items;
	const size_t size = (size_t)ZSTD_getFrameContentSize(oldest->bytes, oldest->len);

	batch->len = 0;
	must(buffer_reserve(batch, size));
	batch->len = checked(ZSTD_decompress(batch->bytes, size, oldest->bytes, oldest->len));
	backlog->bytes -= oldest->len;
	buffer_release(oldest);
	memmove(oldest, oldest + 1, --backlog->batches.count * sizeof *oldest);
}

void backlog_release(struct backlog *backlog)
{
	for (size_t i = 0; i < backlog->batches.count; i++)
		buffer_release(&backlog->batches.items[i]);
	ARRAY_RELEASE(backlog->batches);
}
