/* The bytes of a file or pipe, with zstd or gzip compression undone. */
#ifndef BASE_INPUT_H
#define BASE_INPUT_H

#include "base/buffer.h"

#include <sys/types.h>

enum {
	INPUT_HEAD_SIZE = 64 << 10,
};

struct input {
	const char *name; /* the path, or "standard input" */
	const char *path; /* "" for standard input */
	struct buffer head;
	size_t head_used;
	struct buffer ahead; /* read from the descriptor, but not yet asked for */
	size_t ahead_used;
	int fd;
	bool owns_fd;
	bool regular;			   /* a regular file, so start and size are known */
	uint64_t start;			   /* where in the file reading began */
	uint64_t size;			   /* bytes from there to the end, on opening */
	uint64_t offset;		   /* bytes taken from the descriptor */
	struct decompressor *decompressor; /* NULL if the input is not compressed */
	/* Called as reading goes on, if set. */
	void (*progress)(struct input *in);
	double progress_due;
};

/*
 * Opens a path, which it borrows, or standard input for "-". Directories, xz, bzip2, zip
 * and UTF-16 text are refused with advice. Nothing needs closing after a failure.
 */
MUST_CHECK int input_open(struct input *in, const char *path, struct error *err);

/* The same for a borrowed descriptor, from its current position. */
MUST_CHECK int input_open_fd(struct input *in, int fd, const char *name, struct error *err);

void input_close(struct input *in);

/* The first INPUT_HEAD_SIZE bytes, or all if there are fewer. Looking does not consume them. */
static inline struct span input_head(const struct input *in)
{
	return buffer_span(&in->head);
}

/* Whether it starts with perf's magic, in either byte order. */
static inline bool input_is_perf_data(const struct input *in)
{
	return span_starts(input_head(in), "PERFILE2") || span_starts(input_head(in), "2ELIFREP");
}

/* Reads `size` bytes, or fewer at the end of input only. -1 on failure. */
MUST_CHECK ssize_t input_read(struct input *in, char *to, size_t size, struct error *err);

/* Adds up to `size` bytes to a buffer, likewise. */
MUST_CHECK ssize_t input_read_more(struct input *in, struct buffer *to, size_t size,
				   struct error *err);

/* Whether input_read_at works: a regular file that is not compressed. */
static inline bool input_is_seekable(const struct input *in)
{
	return in->regular && !in->decompressor;
}

/* Reads exactly `size` bytes at an offset within in->size. Several threads may call it at once. */
MUST_CHECK int input_read_at(const struct input *in, char *to, size_t size, uint64_t offset,
			     struct error *err);

/* Notes that a caller of input_read_at has come this far. */
void input_advance(struct input *in, uint64_t offset);

#endif
