#include "harness.h"

#include "stream/reader.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
	SMALL_DICTIONARY = 2 << 10,
};

void fuzz_require(bool holds, const char *promise, const char *detail)
{
	if (holds)
		return;
	fprintf(stderr, "broken promise: %s: %s\n", promise, detail);
	abort();
}

uint32_t fuzz_choose(uint64_t size, uint32_t salt, uint32_t choices)
{
	return hash_pair((uint32_t)size, salt) % choices;
}

void scratch_open(struct scratch *file, struct span contents)
{
	file->fd = memfd_create("fuzz", 0);
	fuzz_require(pwrite(file->fd, contents.ptr, contents.len, 0) == (ssize_t)contents.len,
		     "a scratch file can be made", "");
	snprintf(file->path, sizeof file->path, "/dev/fd/%d", file->fd);
}

void scratch_close(struct scratch *file)
{
	close(file->fd);
}

int fuzz_decode(struct span stream, struct error *err)
{
	struct scratch file;
	struct input in;
	struct reader reader;
	struct record rec;
	enum read_status status = READ_FAILED;

	scratch_open(&file, stream);
	if (input_open(&in, file.path, err) == 0) {
		reader_init(&reader, &in);
		do
			status = reader_next(&reader, &rec, err);
		while (status > READ_END);
		reader_release(&reader);
		input_close(&in);
	}
	scratch_close(&file);
	return status == READ_END ? 0 : -1;
}

static void read_back(const struct scratch *file, struct buffer *copy)
{
	const size_t size = (size_t)lseek(file->fd, 0, SEEK_END);
	char *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file->fd, 0);
	struct error err = { "" };

	fuzz_require(bytes != MAP_FAILED && fuzz_decode((struct span){ bytes, size }, &err) == 0,
		     "what was written reads back", err.text);
	if (copy)
		buffer_add(copy, (struct span){ bytes, size });
	munmap(bytes, size);
}

static int write_stream(fuzz_step *step, struct input *in, int fd, struct error *err)
{
	struct writer out;
	int status = writer_open(&out, fd, "output", err);

	if (fuzz_choose(in->size, 'd', 4) == 0)
		out.ceiling = SMALL_DICTIONARY;
	in->regular = in->regular && fuzz_choose(in->size, 'p', 4) != 0;
	if (status == 0)
		status = step(&(struct parse_job){ .in = in, .out = &out }, err);
	if (status == 0)
		status = writer_finish(&out, err);
	writer_release(&out);
	return status;
}

bool fuzz_run(fuzz_step *step, struct span data, struct buffer *stream)
{
	struct scratch from, to;
	struct input in;
	struct error err = { "" };
	int status;

	scratch_open(&from, data);
	scratch_open(&to, SPAN(""));
	status = input_open(&in, from.path, &err);
	if (status == 0) {
		status = write_stream(step, &in, to.fd, &err);
		input_close(&in);
	}
	if (status == 0)
		read_back(&to, stream);
	else
		fuzz_require(*err.text, "a failure names its cause", "no message");
	scratch_close(&from);
	scratch_close(&to);
	return status == 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	fuzz_target(size ? (struct span){ (const char *)data, size } : SPAN(""));
	return 0;
}
