#include "record/procfs.h"

#include "base/number.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

static struct span read_path(const char *path, uint64_t offset, char *bytes, size_t size)
{
	const int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return SPAN("");

	const ssize_t count = pread(fd, bytes, size, (off_t)offset);

	close(fd);
	return count > 0 ? (struct span){ bytes, (size_t)count } : SPAN("");
}

bool procfs_read_setting(const char *name, uint64_t *value)
{
	char path[64], bytes[32];

	snprintf(path, sizeof path, "/proc/sys/kernel/%s", name);
	return number_parse_count(span_trim(read_path(path, 0, bytes, sizeof bytes)), value);
}

struct span procfs_read(uint32_t id, const char *name, uint64_t offset, char *bytes, size_t size)
{
	char path[64];

	snprintf(path, sizeof path, "/proc/%" PRIu32 "/%s", id, name);
	return read_path(path, offset, bytes, size);
}
