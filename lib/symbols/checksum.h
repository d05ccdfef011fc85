/* What tells one version of a source file from another. */
#ifndef SYMBOLS_CHECKSUM_H
#define SYMBOLS_CHECKSUM_H

#include "stream/profile.h"

/* MD5, as in DWARF 5. */
struct checksum checksum_of(struct span text);

/* When a regular file was last written, in nanoseconds since 1970; 0 if there is no such file. */
uint64_t modification_time(const char *path);

#endif
