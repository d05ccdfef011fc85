/* Reading the files that a recording names. Only regular ones are opened, not devices or FIFOs. */
#ifndef SYMBOLS_FILES_H
#define SYMBOLS_FILES_H

#include "base/buffer.h"

#include <limits.h>

/* Times are in nanoseconds since 1970. */
struct file_status {
	uint64_t inode, size;
	int64_t created; /* 0 if the file system does not say */
	int64_t modified, status_changed;
	bool is_regular, has_links;
};

/* These are false if there is no such file. */
bool file_status_of(struct file_status *status, const char *path);
bool file_status_of_descriptor(struct file_status *status, int fd);

/* A descriptor, or -1. errno is EACCES if the file is there but may not be read. */
int file_open_regular(const char *path, struct file_status *status);

/* Replaces *text with up to 1 GiB of a file, even one in /proc. False if it is unreadable. */
bool file_read(struct buffer *text, const char *path);

/* Empty if the file cannot be mapped, as those in /proc cannot. */
struct span file_map(const char *path);
void file_unmap(struct span mapping);

struct path {
	char text[PATH_MAX];
};

/* Returns path->text. A path that is too long is empty, and so names no file. */
const char *path_format(struct path *path, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
