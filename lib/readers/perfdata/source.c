#include "readers/perfdata/source.h"

#include "base/output.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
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

/* The input is the `size` bytes at `offset` in the file. */
static int map_file(struct source *source, int fd, uint64_t offset, uint64_t size,
		    struct perf_header *header, struct error *err)
{
	const char *bytes = mmap(NULL, offset + size, PROT_READ, MAP_PRIVATE, fd, 0);
	const uint64_t start = source->position;
	const bool is_pipe = source->end == UINT64_MAX;

	if (bytes == MAP_FAILED)
		return fail_errno(source, "map it", err);
	source->mapping = (struct span){ bytes, offset + size };
	if (!is_pipe && source->end > size)
		return fail_cut(source, err);

	const struct span file = span_from(source->mapping, offset);
	const struct file_parts parts = { span_head(file, start), span_from(file, source->end),
					  source->end };

	source->position = source->end = is_pipe ? size : source->end;
	source->unread = span_from(span_head(file, source->end), start);
	return is_pipe ? 0 : read_header(source, header, &parts, err);
}

/* A file has its build ids and event names at its end, and a pipe cannot be read twice. */
static int map_copy(struct source *source, struct perf_header *header, struct error *err)
{
	const int fd = output_temporary_file(err);
	struct output copy;
	uint64_t size = 0;
	ssize_t n;

	if (fd < 0)
		return -1;
	output_init(&copy, fd, TEMPORARY_FILE_NAME);
	while ((n = input_read_more(source->in, &source->buffer, READ_SIZE, err)) > 0) {
		output_write(&copy, buffer_span(&source->buffer));
		size += source->buffer.len;
		source->buffer.len = 0;
	}
	if (n == 0)
		n = output_flush(&copy, err) < 0 ? -1 : map_file(source, fd, 0, size, header, err);
	output_release(&copy);
	close(fd);
	return (int)n;
}

/* Reads `size` bytes, or to the end of input, and adds them to *kept unless that is NULL. */
static int read_part(struct source *source, uint64_t size, struct buffer *kept, struct error *err)
{
	for (uint64_t left = size; left > 0;) {
		const ssize_t n = input_read_more(source->in, kept ? kept : &source->buffer,
						  left < READ_SIZE ? left : READ_SIZE, err);

		source->buffer.len = 0;
		if (n <= 0)
			return n == 0 && size != UINT64_MAX ? fail_cut(source, err) : (int)n;
		if (kept && kept->len > MAX_HEADER_SIZE)
			return error_at(err, source->in->name, 0,
					"the header is larger than the limit of 256 MiB");
		left -= (uint64_t)n;
	}
	return 0;
}

/* Decompresses a file once for its header, and opens it again for its records. */
static int read_header_first(struct source *source, struct perf_header *header, struct error *err)
{
	struct buffer before = { 0 }, after = { 0 };
	struct input *in = source->in;
	int status = -1;

	if (read_part(source, source->position, &before, err) == 0 &&
	    read_part(source, source->end - source->position, NULL, err) == 0 &&
	    read_part(source, UINT64_MAX, &after, err) == 0)
		status = read_header(source, header,
				     &(struct file_parts){ buffer_span(&before),
							   buffer_span(&after), source->end },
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

int source_open(struct source *source, struct input *in, struct perf_header *header,
		struct error *err)
{
	bool is_pipe;

	*source = (struct source){ .in = in, .unread = SPAN("") };
	if (perf_header_locate(input_head(in), &is_pipe, &source->position, &source->end, err) <
	    0) {
		error_locate(err, in->name, 0);
		return -1;
	}
	if (input_is_seekable(in))
		return map_file(source, in->fd, in->start, in->size, header, err);
	if (!is_pipe && !in->regular)
		return map_copy(source, header, err);
	if (!is_pipe && read_header_first(source, header, err) < 0)
		return -1;
	return read_part(source, source->position, NULL, err);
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
