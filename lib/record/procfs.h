/* Small reads from the kernel's files. */
#ifndef RECORD_PROCFS_H
#define RECORD_PROCFS_H

#include "base/error.h"

/* Up to `size` bytes of a file from an offset, in `bytes`. Empty if the file cannot be read. */
struct span procfs_read_path(const char *path, uint64_t offset, char *bytes, size_t size);

/* The same for /proc/ID/NAME, where the id is that of a process or a thread. */
struct span procfs_read(uint32_t id, const char *name, uint64_t offset, char *bytes, size_t size);

#endif
