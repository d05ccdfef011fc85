#include "symbols/files.h"

#include "alloc/alloc.h"
#include "symbols/memory_cap.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
	READ_SIZE = 64 << 10,
	MAX_TEXT_SIZE = 1 << 30,
};

static int64_t nanoseconds_of(struct statx_timestamp time)
{
	return (int64_t)((uint64_t)time.tv_sec * 1000000000 + time.tv_nsec);
}

static bool get_status(struct file_status *status, int fd, const char *path, int flags)
{
	struct statx st;

	exit_if_memory_ran_out(); /* before errno is overwritten */
	if (statx(fd, path, flags, STATX_BASIC_STATS | STATX_BTIME, &st) < 0)
		return false;
	*status = (struct file_status){
		.inode = st.stx_ino,
		.size = st.stx_size,
		.created = st.stx_mask & STATX_BTIME ? nanoseconds_of(st.stx_btime) : 0,
		.modified = nanoseconds_of(st.stx_mtime),
		.status_changed = nanoseconds_of(st.stx_ctime),
		.is_regular = S_ISREG(st.stx_mode),
		.has_links = st.stx_nlink != 1,
	};
	return true;
}

bool file_status_of(struct file_status *status, const char *path)
{
	errno = errno == EACCES ? 0 : errno;
	return *path && get_status(status, AT_FDCWD, path, 0);
}

bool file_status_of_descriptor(struct file_status *status, int fd)
{
	return get_status(status, fd, "", AT_EMPTY_PATH);
}

int file_open_regular(const char *path, struct file_status *status)
{
	if (!file_status_of(status, path) || !status->is_regular)
		return -1;
	return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

bool file_read(struct buffer *text, const char *path)
{
	struct file_status status;
	const int fd = file_open_regular(path, &status);
	ssize_t n;

	text->len = 0;
	if (fd < 0)
		return false;
	while (text->len < MAX_TEXT_SIZE && buffer_reserve(text, READ_SIZE) &&
	       (n = read(fd, text->bytes + text->len, READ_SIZE)) > 0)
		text->len += (size_t)n;
	close(fd);
	return true;
}

struct span file_map(const char *path)
{
	struct file_status status;
	const int fd = file_open_regular(path, &status);

	if (fd < 0)
		return SPAN("");

	const size_t size = status.size < MAX_TEXT_SIZE ? status.size : MAX_TEXT_SIZE;
	const char *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);

	must(bytes != MAP_FAILED || errno != ENOMEM);
	close(fd);
	return bytes == MAP_FAILED ? SPAN("") : (struct span){ bytes, size };
}

void file_unmap(struct span mapping)
{
	if (mapping.len)
		munmap((void *)mapping.ptr, mapping.len);
}

const char *path_format(struct path *path, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	if (vsnprintf(path->text, sizeof path->text, format, args) >= PATH_MAX)
		path->text[0] = '\0';
	va_end(args);
	return path->text;
}
