/* The Debian package whose debug file would name the functions of an installed binary. */
#ifndef SYMBOLS_PACKAGE_H
#define SYMBOLS_PACKAGE_H

#include "base/buffer.h"

/* Whether the path is in the folders that belong to a package manager. */
bool path_is_packaged(const char *path);

/* Whether this machine's package manager is dpkg. */
bool dpkg_is_present(void);

/*
 * Replaces *name with a name such as "zstd-dbgsym", or with nothing. Only the packages that a file
 * of that name is usually in are checked, since reading all of dpkg's lists takes 20 ms or more.
 */
void debug_package_of(const char *path, struct buffer *name);

#endif
