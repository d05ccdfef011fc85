#include "record/procfs.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

struct span procfs_read_path(const char *path, uint64_t offset, char *bytes, size_t size)
{
	const int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return SPAN("");

	const ssize_t count = pread(fd, bytes, size, (off_t)offset);

	close(fd);
	return count > 0 ? (struct span){ bytes, (size_t)count } : SPAN("");
}

struct span procfs_read(uint32_t id, const char *name, uint64_t offset, char *bytes, size_t size)
{
	char path[64];

	snprintf(path, sizeof path, "/proc/%" PRIu32 "/%s", id, name);
	return procfs_read_path(path, offset, bytes, size);
}
