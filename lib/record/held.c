#include "record/held.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#define HELD_NAME "profile in memory"

static int fail(struct error *err)
{
	return error_at(err, HELD_NAME, 0, "%s", strerror(errno));
}

int held_open(struct held_stream *held, struct error *err)
{
	held->fd = memfd_create("profile", MFD_CLOEXEC);
	held->is_open = held->fd >= 0;
	return held->is_open ? writer_open(&held->writer, held->fd, HELD_NAME, err) : fail(err);
}

static int relay_profiles(int fd, struct writer *out, struct error *err)
{
	struct block_reader blocks;
	enum block_type type;
	struct input in;

	if (lseek(fd, 0, SEEK_SET) < 0)
		return fail(err);
	if (input_open_fd(&in, fd, HELD_NAME, err) < 0)
		return -1;
	block_reader_init(&blocks, &in);
	while ((type = block_read(&blocks, err)) > BLOCK_END_OF_INPUT && type != BLOCK_END)
		block_write(&out->blocks, type, buffer_span(&blocks.payload));
	block_reader_release(&blocks);
	input_close(&in);
	return type == BLOCK_FAILED ? -1 : output_check(&out->blocks.out, err);
}

int held_move(struct held_stream *held, struct writer *out, struct error *err)
{
	if (writer_finish(&held->writer, err) < 0 || relay_profiles(held->fd, out, err) < 0)
		return -1;
	held_close(held);
	return held_open(held, err);
}

void held_close(struct held_stream *held)
{
	if (!held->is_open)
		return;
	writer_release(&held->writer);
	close(held->fd);
	held->is_open = false;
}
