#include "base/input.h"

#include "base/array.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum {
	PIPE_SIZE = 1 << 20, /* the most that Linux grants any user by default */
	PACKED_READ_SIZE = 128 << 10,
	SMALL_READ_SIZE = 4 << 10,
	READ_AHEAD_SIZE = 8 << 10,
	MAX_WINDOW_LOG = 27,
	GZIP_ONLY = 16, /* added to zlib's window bits */
};

struct decompressor {
	ZSTD_DStream *zstd; /* NULL for gzip */
	z_stream gzip;
	struct buffer packed;
	size_t used;
	bool inside_frame; /* or inside a gzip member */
};

static const struct {
	const char *magic, *advice;
} foreign_formats[] = {
	{ "\xfd\x37zXZ", "this is xz data; pipe it in with 'xzcat FILE'" },
	{ "BZh91AY&SY", "this is bzip2 data; pipe it in with 'bzcat FILE'" },
	{ "PK\x03\x04", "this is a zip archive or a workbook; unpack it, or save it as CSV" },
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

/* As read. A small request takes whatever more is ready too, so that the next needs no call. */
static ssize_t read_buffered(struct input *in, char *to, size_t size)
{
	if (in->ahead_used == in->ahead.len) {
		in->ahead_used = in->ahead.len = 0;
		if (size >= SMALL_READ_SIZE || !buffer_reserve(&in->ahead, READ_AHEAD_SIZE))
			return read(in->fd, to, size);

		const ssize_t n = read(in->fd, in->ahead.bytes, READ_AHEAD_SIZE);

		if (n <= 0)
			return n;
		in->ahead.len = (size_t)n;
	}

	const struct span held =
		span_head(span_from(buffer_span(&in->ahead), in->ahead_used), size);

	memcpy(to, held.ptr, held.len);
	in->ahead_used += held.len;
	return (ssize_t)held.len;
}

static ssize_t read_raw(struct input *in, char *to, size_t size, struct error *err)
{
	size_t done = 0;

	while (done < size) {
		const ssize_t n = read_buffered(in, to + done, size - done);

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

/* The two steps decompress some of the packed bytes. They return how many they wrote, or -1. */
static ssize_t step_zstd(const struct input *in, void *to, size_t size, struct error *err)
{
	struct decompressor *z = in->decompressor;
	ZSTD_inBuffer packed = { z->packed.bytes, z->packed.len, z->used };
	ZSTD_outBuffer out = { to, size, 0 };
	const size_t hint = ZSTD_decompressStream(z->zstd, &out, &packed);

	if (ZSTD_isError(hint))
		return fail_zstd(in, hint, err);
	z->used = packed.pos;
	z->inside_frame = hint != 0;
	return (ssize_t)out.pos;
}

static ssize_t step_gzip(const struct input *in, void *to, size_t size, struct error *err)
{
	struct decompressor *z = in->decompressor;
	const uInt room = size < UINT_MAX ? (uInt)size : UINT_MAX;

	if (!z->inside_frame) {
		/* As gzip does, pass over the zeros with which tar and tapes pad a file. */
		while (z->used < z->packed.len && z->packed.bytes[z->used] == '\0')
			z->used++;
		if (z->used == z->packed.len)
			return 0;
		inflateReset(&z->gzip);
	}
	z->gzip.next_in = (const Bytef *)z->packed.bytes + z->used;
	z->gzip.avail_in = (uInt)(z->packed.len - z->used);
	z->gzip.next_out = to;
	z->gzip.avail_out = room;

	const int code = inflate(&z->gzip, Z_NO_FLUSH);

	if (code == Z_MEM_ERROR)
		return error_memory(err);
	if (code != Z_OK && code != Z_STREAM_END && code != Z_BUF_ERROR)
		return error_at(err, in->name, 0, "damaged gzip data: %s",
				z->gzip.msg ? z->gzip.msg : zError(code));
	z->used = z->packed.len - z->gzip.avail_in;
	z->inside_frame = code != Z_STREAM_END;
	return (ssize_t)(room - z->gzip.avail_out);
}

static ssize_t read_compressed(struct input *in, char *to, size_t size, struct error *err)
{
	struct decompressor *z = in->decompressor;
	size_t done = 0;

	while (done < size) {
		ssize_t n;

		if (z->used == z->packed.len) {
			if ((n = read_raw(in, z->packed.bytes, PACKED_READ_SIZE, err)) < 0)
				return -1;
			z->packed.len = (size_t)n;
			z->used = 0;
		}
		if (z->packed.len == 0 && !z->inside_frame)
			break;
		if ((n = (z->zstd ? step_zstd : step_gzip)(in, to + done, size - done, err)) < 0)
			return -1;
		if (n == 0 && z->packed.len == 0 && z->inside_frame)
			return error_at(err, in->name, 0, "the %s data is truncated",
					z->zstd ? "zstd" : "gzip");
		done += (size_t)n;
	}
	return (ssize_t)done;
}

static ssize_t read_bytes(struct input *in, char *to, size_t size, struct error *err)
{
	return in->decompressor ? read_compressed(in, to, size, err) : read_raw(in, to, size, err);
}

ssize_t input_read(struct input *in, char *to, size_t size, struct error *err)
{
	const struct span held = span_head(span_from(input_head(in), in->head_used), size);
	ssize_t n;

	memcpy(to, held.ptr, held.len);
	in->head_used += held.len;
	if (held.len == size || in->head.len < INPUT_HEAD_SIZE)
		return (ssize_t)held.len;
	n = read_bytes(in, to + held.len, size - held.len, err);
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

static bool is_gzip(struct span head)
{
	return span_starts(head, "\x1f\x8b");
}

/* Hands the head to a decompressor. */
static int start_decompressor(struct input *in, struct error *err)
{
	struct decompressor *z = in->decompressor = calloc(1, sizeof *z);

	if (!z || !buffer_reserve(&z->packed, PACKED_READ_SIZE))
		return error_memory(err);
	buffer_add(&z->packed, input_head(in));
	if (is_gzip(input_head(in)))
		return inflateInit2(&z->gzip, MAX_WBITS + GZIP_ONLY) == Z_OK ? 0
									     : error_memory(err);
	if (!(z->zstd = ZSTD_createDStream()))
		return error_memory(err);
	ZSTD_DCtx_setParameter(z->zstd, ZSTD_d_windowLogMax, MAX_WINDOW_LOG);
	return 0;
}

static int fill_head(struct input *in, struct error *err)
{
	const ssize_t n = read_bytes(in, in->head.bytes, INPUT_HEAD_SIZE, err);

	if (n < 0)
		return -1;
	in->head.len = (size_t)n;
	return 0;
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
	if (!buffer_reserve(&in->head, INPUT_HEAD_SIZE))
		return error_memory(err);
	if (inspect(in, err) < 0 || fill_head(in, err) < 0)
		return -1;
	if ((is_zstd(input_head(in)) || is_gzip(input_head(in))) &&
	    (start_decompressor(in, err) < 0 || fill_head(in, err) < 0))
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
	if (in->decompressor) {
		ZSTD_freeDStream(in->decompressor->zstd);
		inflateEnd(&in->decompressor->gzip);
		buffer_release(&in->decompressor->packed);
		free(in->decompressor);
	}
	buffer_release(&in->head);
	buffer_release(&in->ahead);
	if (in->owns_fd)
		close(in->fd);
	in->decompressor = NULL;
	in->owns_fd = false;
}
