#include "base/output.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
	DRAIN_SIZE = 32 << 10,
};

void output_init(struct output *out, int fd, const char *name)
{
	*out = (struct output){ .fd = fd, .name = name };
}

void output_release(struct output *out)
{
	buffer_release(&out->buffer);
}

static void write_all(struct output *out, struct span bytes)
{
	while (bytes.len && !out->failure) {
		const ssize_t n = write(out->fd, bytes.ptr, bytes.len);

		if (n >= 0)
			bytes = span_from(bytes, (size_t)n);
		else if (errno != EINTR)
			out->failure = errno;
	}
}

static void write_buffer(struct output *out)
{
	if (out->buffer.failed && !out->failure)
		out->failure = ENOMEM;
	write_all(out, buffer_span(&out->buffer));
	out->buffer.len = 0;
}

void output_drain(struct output *out)
{
	if (out->buffer.len >= DRAIN_SIZE)
		write_buffer(out);
}

void output_write(struct output *out, struct span bytes)
{
	if (bytes.len >= DRAIN_SIZE) {
		write_buffer(out);
		write_all(out, bytes);
	} else {
		buffer_add(&out->buffer, bytes);
		output_drain(out);
	}
}

int output_check(const struct output *out, struct error *err)
{
	if (out->failure == ENOMEM)
		return error_memory(err);
	if (out->failure)
		return error_at(err, out->name, 0, "cannot write: %s", strerror(out->failure));
	return 0;
}

int output_flush(struct output *out, struct error *err)
{
	write_buffer(out);
	return output_check(out, err);
}

int output_temporary_file(struct error *err)
{
	const char *directory = getenv("TMPDIR");
	char path[PATH_MAX];
	int fd;

	if (!directory || !*directory)
		directory = "/tmp";
	snprintf(path, sizeof path, "%s/profpipe-XXXXXX", directory);
	fd = mkstemp(path);
	if (fd < 0)
		return error_at(err, directory, 0, "cannot make a temporary file: %s; set TMPDIR",
				strerror(errno));
	unlink(path);
	return fd;
}
