#include "readers/perfdata/source.h"

#include "base/output.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
	FILE_HEADER_BYTES = 104,
	READ_SIZE = 256 << 10,
	RESIDENT_SIZE = 16 << 20,
	MAX_HEADER_SIZE = 256 << 20,
};

static int fail_errno(const struct source *source, const char *action, struct error *err)
{
	return error_at(err, source->in->name, 0, "cannot %s: %s", action, strerror(errno));
}

static int read_header(const struct source *source, struct perf_header *header,
		       const struct file_parts *parts, struct error *err)
{
	if (perf_header_read(header, parts, err) == 0)
		return 0;
	error_locate(err, source->in->name, 0);
	return -1;
}

static int fail_cut(const struct source *source, struct error *err)
{
	return error_at(err, source->in->name, 0, "the file is cut short");
}

/* Where the first header of a recording starts in some bytes, or their length. */
static size_t find_recording(struct span bytes)
{
	for (struct span rest = bytes; rest.len >= PIPE_HEADER_SIZE; rest = span_from(rest, 1)) {
		rest = span_from(rest, span_find(rest, PERF_MAGIC));

		const uint64_t size =
			rest.len >= PIPE_HEADER_SIZE ? load_u64(rest.ptr + WORD_SIZE) : 0;

		if (size == PIPE_HEADER_SIZE || size == FILE_HEADER_BYTES)
			return bytes.len - rest.len;
	}
	return bytes.len;
}

/* As perf_header_locate, with a message that names the input. */
static int locate(struct source *source, struct span head, uint64_t *start, uint64_t *end,
		  struct error *err)
{
	if (perf_header_locate(head, &source->is_pipe, start, end, err) == 0)
		return 0;
	error_locate(err, source->in->name, 0);
	return -1;
}

/* Starts on the recording that `unread` starts with, and which is all mapped. */
static int begin_mapped(struct source *source, struct perf_header *header, struct error *err)
{
	const struct span file = source->unread;
	uint64_t start, end;

	if (locate(source, file, &start, &end, err) < 0)
		return -1;
	if (source->is_pipe)
		end = file.len;
	if (end > file.len)
		return fail_cut(source, err);

	const struct file_parts parts = { span_head(file, start), span_from(file, end), end,
					  span_from(span_head(file, end), start) };

	source->unread = span_from(span_head(file, end), start);
	source->position -= file.len - end;
	source->end = source->position;
	return source->is_pipe ? 0 : read_header(source, header, &parts, err);
}

/* The rest of the input is the `size` bytes at `offset` in the file. */
static int map_file(struct source *source, int fd, uint64_t offset, uint64_t size,
		    struct error *err)
{
	const char *bytes = mmap(NULL, offset + size, PROT_READ, MAP_PRIVATE, fd, 0);

	if (bytes == MAP_FAILED)
		return fail_errno(source, "map it", err);
	source->position += size - source->unread.len;
	source->mapping = (struct span){ bytes, offset + size };
	source->unread = span_from(source->mapping, offset);
	return 0;
}

/* A file has its build ids and event names at its end, and a pipe cannot be read twice. */
static int map_copy(struct source *source, struct error *err)
{
	const int fd = output_temporary_file(err);
	uint64_t size = source->unread.len;
	struct output copy;
	ssize_t n;

	if (fd < 0)
		return -1;
	output_init(&copy, fd, TEMPORARY_FILE_NAME);
	output_write(&copy, source->unread);
	source->buffer.len = 0;
	while ((n = input_read_more(source->in, &source->buffer, READ_SIZE, err)) > 0) {
		output_write(&copy, buffer_span(&source->buffer));
		size += source->buffer.len;
		source->buffer.len = 0;
	}
	if (n == 0)
		n = output_flush(&copy, err) < 0 ? -1 : map_file(source, fd, 0, size, err);
	output_release(&copy);
	close(fd);
	return (int)n;
}

#define HEADER_TOO_LARGE "the header is larger than the limit of 256 MiB"

/* Reads `size` bytes, and adds them to *kept unless that is NULL. */
static int read_part(struct source *source, uint64_t size, struct buffer *kept, struct error *err)
{
	if (kept && size > MAX_HEADER_SIZE)
		return error_at(err, source->in->name, 0, HEADER_TOO_LARGE);
	for (uint64_t left = size; left > 0;) {
		const ssize_t n = input_read_more(source->in, kept ? kept : &source->buffer,
						  left < READ_SIZE ? left : READ_SIZE, err);

		source->buffer.len = 0;
		if (n <= 0)
			return n == 0 ? fail_cut(source, err) : -1;
		left -= (uint64_t)n;
	}
	return 0;
}

/* Reads what follows a file's records: to the end of input, or into the next recording. */
static int read_features(struct source *source, struct buffer *features, struct error *err)
{
	ssize_t n;

	while ((n = input_read_more(source->in, features, READ_SIZE, err)) > 0) {
		const struct span piece =
			span_from(buffer_span(features), features->len - (size_t)n);

		if (find_recording(piece) < piece.len)
			return 0;
		if (features->len > MAX_HEADER_SIZE)
			return error_at(err, source->in->name, 0, HEADER_TOO_LARGE);
	}
	return (int)n;
}

/* Decompresses a file once for its header, and opens it again for its records. */
static int read_header_first(struct source *source, struct perf_header *header, struct error *err)
{
	struct buffer before = { 0 }, after = { 0 };
	struct input *in = source->in;
	int status = -1;

	if (read_part(source, source->position, &before, err) == 0 &&
	    read_part(source, source->end - source->position, NULL, err) == 0 &&
	    read_features(source, &after, err) == 0)
		status =
			read_header(source, header,
				    &(struct file_parts){ buffer_span(&before), buffer_span(&after),
							  source->end, SPAN("") },
				    err);
	buffer_release(&before);
	buffer_release(&after);
	if (status < 0)
		return -1;
	if (lseek(in->fd, (off_t)in->start, SEEK_SET) < 0)
		return fail_errno(source, "read", err);
	if (input_open_fd(&source->reopened, in->fd, in->name, err) < 0)
		return -1;
	source->in = &source->reopened;
	return 0;
}

/* Starts on the recording that the input goes on with, in `unread` and after it. */
static int begin_streamed(struct source *source, struct perf_header *header, struct error *err)
{
	uint64_t start, end;

	source->end = UINT64_MAX;
	if (source->unread.len < FILE_HEADER_BYTES && source_read_more(source, err) < 0)
		return -1;
	if (locate(source, source->unread, &start, &end, err) < 0)
		return -1;
	if (!source->is_pipe)
		return map_copy(source, err) < 0 ? -1 : begin_mapped(source, header, err);
	source->unread = span_from(source->unread, start);
	return 0;
}

int source_open(struct source *source, struct input *in, struct perf_header *header,
		struct error *err)
{
	uint64_t start, end;

	*source = (struct source){ .in = in, .unread = SPAN("") };
	if (input_is_seekable(in))
		return map_file(source, in->fd, in->start, in->size, err) < 0
			       ? -1
			       : begin_mapped(source, header, err);
	if (locate(source, input_head(in), &start, &end, err) < 0)
		return -1;
	if (source->is_pipe || !in->regular)
		return begin_streamed(source, header, err);
	source->position = start;
	source->end = end;
	return read_header_first(source, header, err) < 0 ? -1
							  : read_part(source, start, NULL, err);
}

/* A header may start in the last bytes of what has been read so far. */
static int skip_streamed_features(struct source *source, struct error *err)
{
	struct span *unread = &source->unread;
	ssize_t n = 1;

	source->end = UINT64_MAX;
	while (n > 0 && find_recording(*unread) == unread->len) {
		if (unread->len > PIPE_HEADER_SIZE)
			*unread = span_from(*unread, unread->len - PIPE_HEADER_SIZE);
		n = source_read_more(source, err);
	}
	return n < 0 ? -1 : 0;
}

int source_find_next(struct source *source, struct error *err)
{
	read_ahead_stop(&source->read_ahead);
	if (source_is_mapped(source)) {
		const char *end = span_end(source->mapping);

		source->position += (uint64_t)(end - span_end(source->unread));
		source->unread = span_between(source->unread.ptr, end);
	} else if (!source->is_pipe && skip_streamed_features(source, err) < 0) {
		return -1;
	}
	if (!source->is_pipe)
		source->unread = span_from(source->unread, find_recording(source->unread));
	return source->unread.len > 0;
}

int source_begin_next(struct source *source, struct perf_header *header, struct error *err)
{
	return (source_is_mapped(source) ? begin_mapped : begin_streamed)(source, header, err);
}

void source_close(struct source *source)
{
	read_ahead_stop(&source->read_ahead);
	if (source_is_mapped(source))
		munmap((void *)source->mapping.ptr, source->mapping.len);
	if (source->in == &source->reopened)
		input_close(source->in);
	buffer_release(&source->buffer);
}

ssize_t source_read_more(struct source *source, struct error *err)
{
	const uint64_t left = source->end - source->position;
	ssize_t n;

	if (left == 0)
		return 0;
	buffer_consume(&source->buffer, source->buffer.len - source->unread.len);
	n = input_read_more(source->in, &source->buffer, left < READ_SIZE ? left : READ_SIZE, err);
	source->unread = buffer_span(&source->buffer);
	source->position += n > 0 ? (uint64_t)n : 0;
	return n;
}

void source_touch(struct source *source, size_t size)
{
	read_ahead_advance(&source->read_ahead, source->unread);
	source->touched += size;
	if (source->touched < RESIDENT_SIZE || !source_is_mapped(source))
		return;
	source->touched = 0;
	madvise((void *)source->mapping.ptr, (size_t)(source->unread.ptr - source->mapping.ptr),
		MADV_DONTNEED);
	if (input_is_seekable(source->in))
		input_advance(source->in, source->position - source->unread.len);
}
