/* Small reads from the kernel's files. */
#ifndef RECORD_PROCFS_H
#define RECORD_PROCFS_H

#include "base/error.h"

/* Reads a number from /proc/sys/kernel/NAME. False if there is none, or it is negative. */
MUST_CHECK bool procfs_read_setting(const char *name, uint64_t *value);

/* Up to `size` bytes of a thread's /proc/ID/NAME, from an offset. Empty if it cannot be read. */
struct span procfs_read(uint32_t id, const char *name, uint64_t offset, char *bytes, size_t size);

#endif
