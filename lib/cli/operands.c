#include "cli/operands.h"

#include "readers/bench/bench.h"
#include "readers/guess.h"
#include "readers/scaler/scaler.h"
#include "readers/table/table.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
	/* How long to wait for data on an inherited standard input, where none may ever come. */
	WAIT_MILLISECONDS = 250,
};

static int parse_text(struct parse_job *job, struct error *err)
{
	const char *parser = guess_parser(job->in);

	if (parser && strcmp(parser, "parse-bench") == 0)
		return bench_parse(job, &(struct bench_options){ 0 }, err);
	return table_parse(job, &(struct table_options){ 0 }, err);
}

static int write_stream(int fd, struct input *text, const char *path, struct error *err)
{
	struct writer out;
	struct parse_job job = { .in = text, .out = &out };
	int status = writer_open(&out, fd, path, err);

	if (status == 0)
		status = text ? parse_text(&job, err) : scaler_parse_directory(&job, path, err);
	if (status == 0)
		status = writer_finish(&out, err);
	writer_release(&out);
	return status;
}

/* Parses the text, or if that is NULL the folder `name`, and opens the stream, held in memory. */
static int open_parsed(struct input *in, struct input *text, const char *name, struct error *err)
{
	const int fd = memfd_create("table", 0);

	if (fd < 0)
		return error_at(err, name, 0, "cannot keep its stream: %s", strerror(errno));
	if (write_stream(fd, text, name, err) < 0 || lseek(fd, 0, SEEK_SET) < 0 ||
	    input_open_fd(in, fd, name, err) < 0) {
		close(fd);
		return -1;
	}
	in->owns_fd = true;
	return 0;
}

/* Parses an input that is no stream. Unknown binary data is most likely a damaged stream. */
static int make_stream(struct input *in, struct error *err)
{
	const struct span head = input_head(in);

	if (block_is_stream(head) || (memchr(head.ptr, '\0', head.len) && !guess_parser(in)))
		return 0;

	struct input text = *in;
	const int status = open_parsed(in, &text, text.name, err);

	input_close(&text);
	return status;
}

int operands_open(struct input *in, const char *path, struct error *err)
{
	struct stat file;

	if (strcmp(path, "-") != 0 && stat(path, &file) == 0 && S_ISDIR(file.st_mode))
		return open_parsed(in, NULL, path, err);
	return input_open(in, path, err) < 0 ? -1 : make_stream(in, err);
}

/* A file whose name holds '=' is taken as it stands. */
static const char *path_of(const char *operand)
{
	const char *equals = strchr(operand, '=');

	return equals && equals != operand && access(operand, F_OK) != 0 ? equals + 1 : operand;
}

static int add_and_close(struct join *join, struct input *in, struct span run, struct error *err)
{
	const int status = join_add(join, in, run, err);

	input_close(in);
	return status;
}

static int add_operand(struct join *join, const char *operand, struct error *err)
{
	const char *path = path_of(operand);
	struct input in;

	if (operands_open(&in, path, err) < 0)
		return -1;
	return add_and_close(join, &in,
			     path == operand ? SPAN("") : span_between(operand, path - 1), err);
}

static int add_standard_input_unless_empty(struct join *join, struct error *err)
{
	struct input in;

	if (input_open(&in, "-", err) < 0)
		return -1;
	if (input_head(&in).len == 0) {
		input_close(&in);
		return 0;
	}
	return make_stream(&in, err) < 0 ? -1 : add_and_close(join, &in, SPAN(""), err);
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/*
 * Whether standard input is a pipe that was made for this program, as in "A | join-runs". A shell
 * keeps no end of such a pipe. If the parent holds it too, it is inherited, and may never close.
 */
static bool is_own_pipe(const struct stat *input)
{
	char path[64];
	struct stat file;

	snprintf(path, sizeof path, "/proc/%ld/fd", (long)getppid());

	DIR *files = S_ISFIFO(input->st_mode) ? opendir(path) : NULL;
	bool own = files != NULL;

	for (const struct dirent *entry; own && (entry = readdir(files));)
		own = fstatat(dirfd(files), entry->d_name, &file, 0) < 0
			      ? errno == ENOENT
			      : !is_same_file(&file, input);
	if (files)
		closedir(files);
	return own;
}

static bool await_input(const struct stat *input)
{
	struct pollfd ready = { .fd = STDIN_FILENO, .events = POLLIN };

	return poll(&ready, 1, WAIT_MILLISECONDS) > 0 ||
	       (is_own_pipe(input) && poll(&ready, 1, -1) > 0);
}

/* Looks at what comes on standard input and leaves it there, since it may be a shell loop's. */
static ssize_t peek(const struct stat *input, char *to, size_t size)
{
	int copy[2];
	ssize_t n;

	if (S_ISREG(input->st_mode))
		return pread(STDIN_FILENO, to, size, lseek(STDIN_FILENO, 0, SEEK_CUR));
	if (!await_input(input))
		return 0;
	if (S_ISSOCK(input->st_mode))
		return recv(STDIN_FILENO, to, size, MSG_PEEK | MSG_DONTWAIT);
	if (pipe(copy) < 0)
		return 0;
	n = tee(STDIN_FILENO, copy[1], size, SPLICE_F_NONBLOCK);
	if (n > 0)
		n = read(copy[0], to, size);
	close(copy[0]);
	close(copy[1]);
	return n;
}

static bool names_standard_input(char *const *operands, size_t count, const struct stat *input)
{
	for (size_t i = 0; i < count; i++) {
		const char *path = path_of(operands[i]);
		struct stat file;

		if (strcmp(path, "-") == 0 ||
		    (stat(path, &file) == 0 && is_same_file(&file, input)))
			return true;
	}
	return false;
}

int operands_join(struct join *join, char *const *operands, size_t count, struct error *err)
{
	char head[sizeof STREAM_MAGIC];
	struct stat input;
	const bool unclaimed =
		fstat(STDIN_FILENO, &input) == 0 &&
		(S_ISFIFO(input.st_mode) || S_ISREG(input.st_mode) || S_ISSOCK(input.st_mode)) &&
		!names_standard_input(operands, count, &input);

	if (count == 0)
		return add_operand(join, "-", err);
	for (size_t i = 0; i < count; i++)
		if (add_operand(join, operands[i], err) < 0)
			return -1;
	if (!unclaimed)
		return 0;
	if (count == 1)
		return add_standard_input_unless_empty(join, err);

	const ssize_t n = peek(&input, head, sizeof head);

	if (n > 0 && block_is_stream((struct span){ head, (size_t)n }))
		return error_set(err,
				 "a stream is waiting on standard input; add - to the files to "
				 "read it");
	return 0;
}
