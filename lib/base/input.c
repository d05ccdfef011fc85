#include "base/input.h"

#include "base/array.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>
#include <zstd_errors.h>

enum {
	PIPE_SIZE = 1 << 20, /* the most that Linux grants any user by default */
	PACKED_READ_SIZE = 128 << 10,
	MAX_WINDOW_LOG = 27,
};

struct decompressor {
	ZSTD_DStream *stream;
	struct buffer packed;
	size_t used;
	bool inside_frame;
};

static const struct {
	const char *magic, *advice;
} foreign_formats[] = {
	{ "\x1f\x8b", "this is gzip data; pipe it in with 'zcat FILE'" },
	{ "\xfd\x37zXZ", "this is xz data; pipe it in with 'xzcat FILE'" },
	{ "BZh91AY&SY", "this is bzip2 data; pipe it in with 'bzcat FILE'" },
	{ "PK\x03\x04", "this is a zip archive or a workbook; unpack it, or save it as CSV" },
	{ "PERFILE2", "this is perf.data; use 'perf script -i FILE | parse-perf'" },
	{ "\xff\xfe", "this is UTF-16 text; pipe it in with 'iconv -f UTF-16 -t UTF-8 FILE'" },
	{ "\xfe\xff", "this is UTF-16 text; pipe it in with 'iconv -f UTF-16 -t UTF-8 FILE'" },
};

static int fail_errno(const struct input *in, const char *action, struct error *err)
{
	return error_at(err, in->name, 0, "cannot %s: %s", action, strerror(errno));
}

static int fail_shrunk(const struct input *in, struct error *err)
{
	return error_at(err, in->name, 0, "the file shrank while it was read");
}

void input_advance(struct input *in, uint64_t offset)
{
	in->offset = offset;
	if (in->progress)
		in->progress(in);
}

static ssize_t read_raw(struct input *in, char *to, size_t size, struct error *err)
{
	size_t done = 0;

	while (done < size) {
		const ssize_t n = read(in->fd, to + done, size - done);

		if (n == 0)
			break;
		if (n > 0)
			done += (size_t)n;
		else if (errno != EINTR)
			return fail_errno(in, "read", err);
	}
	input_advance(in, in->offset + done);
	if (done < size && in->regular && in->offset < in->size)
		return fail_shrunk(in, err);
	return (ssize_t)done;
}

static int fail_zstd(const struct input *in, size_t code, struct error *err)
{
	if (ZSTD_getErrorCode(code) == ZSTD_error_memory_allocation)
		return error_memory(err);
	if (ZSTD_getErrorCode(code) == ZSTD_error_frameParameter_windowTooLarge)
		return error_at(err, in->name, 0,
				"the zstd data asks for a window over the limit of 128 MiB; "
				"pipe it in with 'zstdcat --long=31 FILE'");
	return error_at(err, in->name, 0, "damaged zstd data: %s", ZSTD_getErrorName(code));
}

static ssize_t read_zstd(struct input *in, ZSTD_outBuffer out, struct error *err)
{
	struct decompressor *z = in->zstd;

	while (out.pos < out.size) {
		if (z->used == z->packed.len) {
			const ssize_t n = read_raw(in, z->packed.bytes, PACKED_READ_SIZE, err);

			if (n < 0)
				return -1;
			z->packed.len = (size_t)n;
			z->used = 0;
		}
		if (z->packed.len == 0 && !z->inside_frame)
			break;

		ZSTD_inBuffer packed = { z->packed.bytes, z->packed.len, z->used };
		const size_t before = out.pos;
		const size_t hint = ZSTD_decompressStream(z->stream, &out, &packed);

		if (ZSTD_isError(hint))
			return fail_zstd(in, hint, err);
		z->used = packed.pos;
		z->inside_frame = hint != 0;
		if (z->packed.len == 0 && z->inside_frame && out.pos == before)
			return error_at(err, in->name, 0, "the zstd data is truncated");
	}
	return (ssize_t)out.pos;
}

ssize_t input_read(struct input *in, char *to, size_t size, struct error *err)
{
	const struct span held = span_head(span_from(input_head(in), in->head_used), size);
	ssize_t n;

	memcpy(to, held.ptr, held.len);
	in->head_used += held.len;
	if (held.len == size || in->head.len < INPUT_HEAD_SIZE)
		return (ssize_t)held.len;
	if (in->zstd)
		return read_zstd(in, (ZSTD_outBuffer){ to, size, held.len }, err);
	n = read_raw(in, to + held.len, size - held.len, err);
	return n < 0 ? -1 : n + (ssize_t)held.len;
}

ssize_t input_read_more(struct input *in, struct buffer *to, size_t size, struct error *err)
{
	ssize_t n;

	if (!buffer_reserve(to, size))
		return error_memory(err);
	n = input_read(in, to->bytes + to->len, size, err);
	if (n > 0)
		to->len += (size_t)n;
	return n;
}

int input_read_at(const struct input *in, char *to, size_t size, uint64_t offset, struct error *err)
{
	for (size_t done = 0; done < size;) {
		const ssize_t n =
			pread(in->fd, to + done, size - done, (off_t)(in->start + offset + done));

		if (n == 0)
			return fail_shrunk(in, err);
		if (n > 0)
			done += (size_t)n;
		else if (errno != EINTR)
			return fail_errno(in, "read", err);
	}
	return 0;
}

/* pzstd starts its files with a skippable frame. */
static bool is_zstd(struct span head)
{
	return span_starts(head, "\x28\xb5\x2f\xfd") ||
	       (span_starts(span_from(head, 1), "\x2a\x4d\x18") && (head.ptr[0] & 0xf0) == 0x50);
}

/* Hands the head to a decompressor. */
static int start_zstd(struct input *in, struct error *err)
{
	struct decompressor *z = in->zstd = calloc(1, sizeof *z);

	if (!z || !(z->stream = ZSTD_createDStream()) ||
	    !buffer_reserve(&z->packed, PACKED_READ_SIZE))
		return error_memory(err);
	ZSTD_DCtx_setParameter(z->stream, ZSTD_d_windowLogMax, MAX_WINDOW_LOG);
	buffer_add(&z->packed, input_head(in));
	return 0;
}

static int fill_head(struct input *in, struct error *err)
{
	const ssize_t n =
		in->zstd
			? read_zstd(in, (ZSTD_outBuffer){ in->head.bytes, INPUT_HEAD_SIZE, 0 }, err)
			: read_raw(in, in->head.bytes, INPUT_HEAD_SIZE, err);

	if (n < 0)
		return -1;
	in->head.len = (size_t)n;
	return buffer_pad(&in->head) ? 0 : error_memory(err);
}

static int inspect(struct input *in, struct error *err)
{
	struct stat st;

	if (fstat(in->fd, &st) < 0)
		return fail_errno(in, "read", err);
	if (S_ISDIR(st.st_mode))
		return error_at(err, in->name, 0, "is a directory");
#ifdef F_SETPIPE_SZ
	if (S_ISFIFO(st.st_mode))
		fcntl(in->fd, F_SETPIPE_SZ, PIPE_SIZE); /* a narrow pipe is only slower */
#endif
	const off_t start = S_ISREG(st.st_mode) ? lseek(in->fd, 0, SEEK_CUR) : -1;

	if (start >= 0 && start < st.st_size) {
		in->regular = true;
		in->start = (uint64_t)start;
		in->size = (uint64_t)(st.st_size - start);
	}
	return 0;
}

static int start(struct input *in, struct error *err)
{
	if (!buffer_reserve(&in->head, INPUT_HEAD_SIZE + BUFFER_PADDING))
		return error_memory(err);
	if (inspect(in, err) < 0 || fill_head(in, err) < 0)
		return -1;
	if (is_zstd(input_head(in)) && (start_zstd(in, err) < 0 || fill_head(in, err) < 0))
		return -1;
	for (size_t i = 0; i < COUNT_OF(foreign_formats); i++)
		if (span_starts(input_head(in), foreign_formats[i].magic))
			return error_at(err, in->name, 0, "%s", foreign_formats[i].advice);
	return 0;
}

static int start_or_close(struct input *in, struct error *err)
{
	if (start(in, err) == 0)
		return 0;
	input_close(in);
	return -1;
}

int input_open_fd(struct input *in, int fd, const char *name, struct error *err)
{
	*in = (struct input){ .fd = fd, .name = name, .path = "" };
	return start_or_close(in, err);
}

int input_open(struct input *in, const char *path, struct error *err)
{
	if (strcmp(path, "-") == 0)
		return input_open_fd(in, STDIN_FILENO, "standard input", err);
	*in = (struct input){ .fd = open(path, O_RDONLY | O_CLOEXEC), .name = path, .path = path };
	if (in->fd < 0)
		return fail_errno(in, "open", err);
	in->owns_fd = true;
	return start_or_close(in, err);
}

void input_close(struct input *in)
{
	if (in->zstd) {
		ZSTD_freeDStream(in->zstd->stream);
		buffer_release(&in->zstd->packed);
		free(in->zstd);
	}
	buffer_release(&in->head);
	if (in->owns_fd)
		close(in->fd);
	in->zstd = NULL;
	in->owns_fd = false;
}
